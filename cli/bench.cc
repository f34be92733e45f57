#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <iostream>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "cli/recommend_flags.h"
#include "cli/server_flags.h"
#include "cli/subcommands.h"
#include "cli/table_flags.h"
#include "client/load.h"
#include "core/data/random.h"
#include "core/data/status.h"
#include "core/engine/validate.h"
#include "storage/tables/text.h"

namespace potluck {
namespace {

using Ids = std::vector<std::string>;

struct BenchArguments {
  RecommendFlags request;  // Its members are people to draw from.
  std::string data;
  std::string ids;
  ServerFlags server;
  std::size_t size = 5;
  std::optional<float> rate;
  std::size_t in_flight = LoadOptions().in_flight;
  double seconds = LoadOptions().duration.count();
  std::size_t seed = 1;
  bool json = false;
};

constexpr auto kPercentiles = std::to_array<std::pair<const char*, double>>(
    {{"p50", 0.5}, {"p90", 0.9}, {"p99", 0.99}, {"p99.9", 0.999}, {"max", 1}});

absl::Status AddIdsIn(const std::string& path, Ids& ids) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (line.ends_with('\r')) line.pop_back();
    if (line.size() > kMaxIdBytes || ValidTextLength(line) < line.size()) {
      return absl::InvalidArgumentError(absl::StrCat(Printable(path), ": ", Quoted(line),
                                                     " is not an id; write one on each line"));
    }
    if (!line.empty()) ids.push_back(line);
  }
  return file.eof() ? absl::OkStatus() : absl::ErrnoToStatus(errno, Printable(path));
}

absl::StatusOr<Ids> PeopleToDrawFrom(const BenchArguments& arguments) {
  Ids ids = arguments.request.members;
  if (!arguments.ids.empty()) POTLUCK_RETURN_IF_ERROR(AddIdsIn(arguments.ids, ids));
  if (!arguments.data.empty()) {
    POTLUCK_ASSIGN_OR_RETURN(const Tables tables, ReadTables({.data = arguments.data}));
    for (std::size_t user = 0; user < tables.data.users.size(); ++user) {
      ids.push_back(tables.data.users[static_cast<UserIndex>(user)]);
    }
  }
  std::ranges::sort(ids);
  ids.erase(std::ranges::unique(ids).begin(), ids.end());
  if (ids.size() >= arguments.size) return ids;
  return WrongCall(absl::StrCat("groups of ", arguments.size, " cannot be drawn from ",
                                Counted(ids.size(), "member"),
                                "; name more, or pass --data DATA or --ids FILE"));
}

void PrintResult(const LoadResult& result, bool json) {
  std::vector<std::string> latencies;
  for (const auto& [name, share] : kPercentiles) {
    const double milliseconds = 1e3 * result.Percentile(share).count();
    latencies.push_back(json ? absl::StrFormat(R"("%s": %.3f)", name, milliseconds)
                             : absl::StrFormat("%s %.3f", name, milliseconds));
  }
  std::vector<std::string> failures;
  for (const auto& [code, count] : result.failures) {
    const std::string name = absl::StatusCodeToString(code);
    failures.push_back(json ? absl::StrCat("\"", name, "\": ", count)
                            : absl::StrCat(count, " ", name));
  }
  const std::size_t answered = result.latencies.size();
  const double rate = static_cast<double>(answered) / result.elapsed.count();
  if (json) {
    std::cout << absl::StrFormat(
        R"({"answered": %d, "per_second": %.1f, "latency_ms": {%s}, "failed": {%s}, "unsent": %d})"
        "\n",
        answered, rate, absl::StrJoin(latencies, ", "), absl::StrJoin(failures, ", "),
        result.unsent);
    return;
  }
  std::cout << absl::StrFormat("answered      %d, or %.0f a second\nlatency, ms   %s\n", answered,
                               rate, absl::StrJoin(latencies, ", "));
  if (!failures.empty()) std::cout << "failed        " << absl::StrJoin(failures, ", ") << '\n';
  if (result.unsent > 0) std::cout << "never sent    " << result.unsent << '\n';
}

absl::Status RunBench(const BenchArguments& arguments) {
  POTLUCK_ASSIGN_OR_RETURN(Ids people, PeopleToDrawFrom(arguments));
  if (!arguments.request.weights.empty()) return WrongCall("--weight needs a fixed group");
  RecommendFlags flags = arguments.request;
  flags.members.assign(people.begin(),
                       people.begin() + static_cast<std::ptrdiff_t>(arguments.size));
  POTLUCK_ASSIGN_OR_RETURN(v1::RecommendForGroupRequest request, ToRequest(flags));
  Random random(arguments.seed);
  const auto next_request = [&]() -> const v1::RecommendForGroupRequest& {
    for (std::size_t drawn = 0; std::string& id : *request.mutable_member_ids()) {
      std::swap(people[drawn], people[drawn + random.Below(people.size() - drawn)]);
      id = people[drawn++];
    }
    return request;
  };

  // One call first, so that a mistake is explained and not merely counted.
  const std::string& address = arguments.server.address;
  ClientOptions client = ClientOptionsFrom(arguments.server);
  client.retry = false;
  POTLUCK_ASSIGN_OR_RETURN(const auto reply,
                           Client(address, client).RecommendForGroup(next_request()));
  if (!reply.unknown_member_ids().empty()) {
    std::cerr << "warning: the server does not know " << Quoted(reply.unknown_member_ids(0))
              << ", and unknown members make a call cheaper\n";
  }
  const LoadOptions load{Seconds(arguments.seconds), arguments.rate, arguments.in_flight};
  PrintResult(GenerateLoad(address, client, load, next_request), arguments.json);
  return absl::OkStatus();
}

}  // namespace

void AddBench(Command program) {
  Command command = program.Subcommand("bench", "Measure a server under calls for random groups",
                                       "potluck bench --data town --rate 2000 --seconds 30");
  BenchArguments& arguments = command.Runs(RunBench);
  command.Option("--data", arguments.data, "Draw members from the users in these tables")
      .Named("DATA");
  command.Option("--ids", arguments.ids, "Draw members from a file with an id on each line")
      .Named("FILE");
  command.Option("--size", arguments.size, "Members of each group").InRange(1, kMaxMembers);
  AddServerFlags(command, arguments.server);
  command
      .Option("--rate", arguments.rate, "Evenly spaced calls a second (default: all it can take)")
      .InRange(0.01, 1e6);
  command.Option("--in-flight", arguments.in_flight, "Calls at once, without a rate")
      .InRange(1, 10'000)
      .Excludes("--rate");
  command.Option("--seconds", arguments.seconds, "How long to go on").InRange(0.01, 3600);
  command.Option("--seed", arguments.seed, "The same seed draws the same groups").Named("N");
  command.Flag("--json", arguments.json, "Print the figures as JSON");
  AddRecommendFlags(command, arguments.request);
}

}  // namespace potluck
