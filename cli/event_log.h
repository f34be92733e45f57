// The flags that name the replicas' event log, and the subcommands that work on it.

#pragma once

#include "cli/command.h"
#include "storage/replication/stream_options.h"

namespace potluck {

// Returns the rules of --event-log itself.
OptionRules AddEventLogFlags(Command& command, StreamOptions& options);

// A WrongCall for flags that could never work.
absl::Status CheckEventLogFlags(const StreamOptions& options);

void AddEventsMove(Command events);
void AddEventsTrim(Command events);

}  // namespace potluck
