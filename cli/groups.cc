#include <iostream>
#include <map>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "cli/subcommands.h"
#include "cli/table_flags.h"
#include "cli/threads.h"
#include "core/data/status.h"
#include "core/engine/validate.h"
#include "core/study/group_mining.h"
#include "storage/tables/write_dataset.h"

namespace potluck {
namespace {

constexpr std::size_t kMostRows = 10'000'000;

struct GroupsArguments {
  TableOptions tables;
  std::string method = "nmf";
  MiningOptions mining;
  std::size_t threads = 1;
};

Mining MethodNamed(const std::string& name) {
  if (name == "nmf") return Mining::kNmf;
  return name == "random" ? Mining::kRandom : Mining::kRatingVectors;
}

absl::Status RunGroups(const GroupsArguments& arguments) {
  MiningOptions mining = arguments.mining;
  mining.method = MethodNamed(arguments.method);
  if (mining.size * mining.count > kMostRows) {
    return WrongCall(absl::StrCat("--size times --count is ", mining.size * mining.count,
                                  ", but the most is ", kMostRows));
  }
  const auto limit = LimitThreads(arguments.threads);
  POTLUCK_ASSIGN_OR_RETURN(Dataset tables, ReadTablesAloud(arguments.tables));
  TrainingSet data = MakeTrainingSet(Canonical(std::move(tables)));
  POTLUCK_ASSIGN_OR_RETURN(data.tables.groups, MineGroups(data, mining));
  WriteGroups(data.tables, std::cout);
  if (!std::cout.flush()) return absl::DataLossError("could not write the groups");
  return absl::OkStatus();
}

}  // namespace

void AddGroups(Command program) {
  Command command =
      program.Subcommand("groups", "Print a table of groups of like-minded or random users",
                         "potluck groups ml-latest-small --size 5 --count 200 > mined.csv");
  GroupsArguments& arguments = command.Runs(RunGroups);
  MiningOptions& mining = arguments.mining;
  AddTableFlags(command, arguments.tables);
  command.Option("--method", arguments.method, "What users are clustered by")
      .OneOf({"nmf", "rating-vectors", "random"});
  command.Option("--size", mining.size, "Members of each group").InRange(1, kMaxMembers);
  command.Option("--count", mining.count, "Groups").InRange(1, kMostRows);
  command.Option("--factors", mining.factors, "Factors of the NMF").InRange(1, 256);
  command
      .Option("--clusters", mining.clusters,
              "Clusters of users (default: the root of half the users, at most 100)")
      .InRange(1, 1000);
  command.Option("--seed", mining.seed, "The same seed gives the same groups").Named("N");
  AddThreadsFlag(command, arguments.threads);
}

}  // namespace potluck
