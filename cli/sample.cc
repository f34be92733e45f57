#include "core/data/sample.h"

#include <iostream>
#include <string>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "cli/subcommands.h"
#include "core/data/status.h"
#include "storage/tables/text.h"
#include "storage/tables/write_dataset.h"

namespace potluck {
namespace {

struct SampleArguments {
  std::string folder;
  SampleOptions options;
};

absl::Status RunSample(const SampleArguments& arguments) {
  POTLUCK_RETURN_IF_ERROR(CheckFreeForTables(arguments.folder));
  const Dataset town = GenerateSample(arguments.options);
  POTLUCK_RETURN_IF_ERROR(WriteDataset(town, arguments.folder));
  std::cout << absl::StrFormat(
      "Wrote a made-up town to %s: %d people, %s, %s and %s.\nSome friends who live there:\n",
      Printable(arguments.folder), town.users.size(), Counted(town.catalogue.size(), "place"),
      Counted(town.interactions.size(), "visit"), Counted(town.outings.size(), "outing"));
  for (const Resident& resident : SampleFriends(arguments.options)) {
    std::cout << absl::StrFormat("  %-6s likes %s%s\n", resident.id,
                                 absl::StrJoin(resident.favourite_tags, ", then "),
                                 resident.leads ? ", and usually gets to choose" : "");
  }
  return absl::OkStatus();
}

}  // namespace

void AddSample(Command program) {
  Command command = program.Subcommand("sample", "Write the tables of a made-up town",
                                       "potluck sample town --users 1000 --items 400");
  SampleArguments& arguments = command.Runs(RunSample);
  SampleOptions& options = arguments.options;
  command.Option("DIR", arguments.folder, "A new or empty folder").Required();
  command.Option("--users", options.users, "People").InRange(2, 1e7);
  command.Option("--items", options.items, "Places").InRange(1, 1e7);
  command.Option("--visits", options.visits, "People's own visits; by default 30 for each")
      .InRange(1, 3e8);
  command
      .Option("--outings", options.outings, "Visits by groups; by default one for every 4 visits")
      .InRange(0, 1e8);
  command.Option("--seed", options.seed, "The same seed gives the same town");
}

}  // namespace potluck
