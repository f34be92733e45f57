#include <cstddef>
#include <iostream>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "cli/event_log.h"
#include "cli/events_record.h"
#include "cli/live_access.h"
#include "cli/print_json.h"
#include "cli/subcommands.h"
#include "storage/events/backup.h"
#include "storage/tables/text.h"
#include "storage/tables/write_dataset.h"

namespace potluck {
namespace {

struct ExportArguments {
  LiveFlags live;
  std::string user;
  bool csv = false;
  bool retracted = false;
};

struct FileArguments {
  LiveFlags live;
  std::string file;
};

void WriteRows(const v1::Event& event) {
  const std::string rating = event.has_rating() ? absl::StrCat(event.rating()) : "";
  const std::string outing = event.user_ids_size() > 1 ? event.event_id() : "";
  for (const std::string& user : event.user_ids()) {
    WriteRow(std::cout, {user, event.item_id(), rating, TimeCell(event.time().seconds()),
                         event.count(), event.event_id(), outing});
  }
}

absl::Status Export(const ExportArguments& arguments) {
  POTLUCK_ASSIGN_OR_RETURN(const auto live, LiveAccess::Open(arguments.live, LiveNeed::kEvents));
  bool heading = arguments.csv;
  v1::ExportEventsRequest request;
  request.set_user_id(arguments.user);
  return live.Export(request, [&](const v1::ExportEventsResponse& page) -> absl::Status {
    if (std::exchange(heading, false)) {
      WriteRow(std::cout, {"user", "item", "rating", "timestamp", "count", "event_id", "outing"});
    }
    for (const v1::LiveEvent& stored : page.events()) {
      if (stored.retracted() != arguments.retracted) continue;
      if (arguments.csv) {
        WriteRows(stored.event());
      } else {
        POTLUCK_ASSIGN_OR_RETURN(const std::string line, JsonLine(stored.event()));
        std::cout << line;
      }
    }
    return absl::OkStatus();
  });
}

absl::Status CompactLog(const LiveFlags& flags) {
  POTLUCK_ASSIGN_OR_RETURN(const auto live, LiveAccess::Open(flags, LiveNeed::kEvents));
  POTLUCK_ASSIGN_OR_RETURN(const auto counts,
                           live.Call<v1::CompactEventsResponse>(v1::CompactEventsRequest()));
  std::cout << "Dropped " << Counted(counts.dropped_events(), "event")
            << " that every version has from its tables, and kept " << counts.kept_events()
            << ".\n";
  return absl::OkStatus();
}

absl::Status BackUp(const FileArguments& arguments) {
  POTLUCK_ASSIGN_OR_RETURN(const auto live, LiveAccess::Open(arguments.live, LiveNeed::kEvents));
  POTLUCK_ASSIGN_OR_RETURN(const auto writer, BackupWriter::Create(arguments.file));
  std::size_t events = 0;
  v1::ExportEventsRequest request;
  request.set_snapshot(true);
  v1::Overrides overrides;
  POTLUCK_RETURN_IF_ERROR(live.Export(request, [&](const v1::ExportEventsResponse& page) {
    events += page.events_size();
    overrides = page.overrides();
    return writer->Add(page);
  }));
  if (!overrides.has_as_of()) {  // Only a replica takes a snapshot.
    POTLUCK_ASSIGN_OR_RETURN(overrides, live.Overrides());
  }
  POTLUCK_RETURN_IF_ERROR(writer->Finish(overrides));
  std::cout << "Saved " << Counted(events, "event") << ", "
            << Counted(overrides.item_edits_size(), "edited item") << " and "
            << Counted(overrides.deleted_user_digests_size(), "deletion") << " in "
            << Printable(arguments.file) << ".\n";
  return absl::OkStatus();
}

absl::Status Restore(const FileArguments& arguments) {
  POTLUCK_ASSIGN_OR_RETURN(const auto live, LiveAccess::Open(arguments.live, LiveNeed::kEvents));
  std::size_t restored = 0;
  std::size_t present = 0;
  std::size_t refused = 0;
  POTLUCK_ASSIGN_OR_RETURN(BackupReader backup, BackupReader::Open(arguments.file));
  POTLUCK_RETURN_IF_ERROR(
      backup.ForEachRequest([&](const v1::RestoreRequest& part) -> absl::Status {
        POTLUCK_ASSIGN_OR_RETURN(const auto counts, live.Call<v1::RestoreResponse>(part));
        restored += counts.restored_events();
        present += counts.present_events();
        refused += counts.refused_events();
        return absl::OkStatus();
      }));
  std::cout << "Restored " << Counted(restored, "event") << ". Already there: " << present
            << ". Since retracted, deleted or replaced: " << refused << ".\n";
  return absl::OkStatus();
}

void AddExport(Command events) {
  Command command =
      events.Subcommand("export", "Print the live events as lines of JSON",
                        "potluck events export --csv > data/interactions/live-$(date +%F).csv");
  ExportArguments& arguments = command.Runs(Export);
  command.Option("--user", arguments.user, "Only this user's events").Named("ID");
  command.Flag("--csv", arguments.csv, "Print an interactions table instead, for training");
  command.Flag("--retracted", arguments.retracted, "Print the retracted events instead");
  AddLiveFlags(command, arguments.live, LiveNeed::kEvents);
}

void AddCompact(Command events) {
  Command command =
      events.Subcommand("compact", "Drop the events that every version has from its tables",
                        "potluck events compact");
  LiveFlags& flags = command.Runs(CompactLog);
  flags.server.timeout_seconds = 3'600;
  AddLiveFlags(command, flags, LiveNeed::kEvents);
}

void AddFileCommand(Command command, absl::Status (*run)(const FileArguments&)) {
  FileArguments& arguments = command.Runs(run);
  command.Option("file", arguments.file, "The backup").Required().Named("FILE");
  AddLiveFlags(command, arguments.live, LiveNeed::kEvents);
}

}  // namespace

void AddEvents(Command program) {
  Command events = program.Subcommand("events", "Record, export, compact and back up live events",
                                      "potluck events record ana --item cafe-7");
  AddEventsRecord(events);
  AddEventsRetract(events);
  AddExport(events);
  AddCompact(events);
  AddFileCommand(events.Subcommand("backup", "Save the events, edits and deletions in a new file",
                                   "potluck events backup monday.backup"),
                 BackUp);
  AddFileCommand(events.Subcommand("restore", "Add whatever a backup has that the store lacks",
                                   "potluck events restore monday.backup"),
                 Restore);
  AddEventsMove(events);
  AddEventsTrim(events);
}

}  // namespace potluck
