// `potluck events record` and `potluck events retract`.

#pragma once

#include "cli/command.h"

namespace potluck {

void AddEventsRecord(Command events);
void AddEventsRetract(Command events);

}  // namespace potluck
