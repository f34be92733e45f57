#include "cli/events_record.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <iostream>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "cli/live_access.h"
#include "cli/message_text.h"
#include "storage/events/changes.h"
#include "storage/tables/text.h"

namespace potluck {
namespace {

// Counted in users, since an event may have one or a thousand.
constexpr int kUsersPerBatch = 2'000;

struct RecordArguments {
  LiveFlags live;
  std::vector<std::string> users;
  std::string item;
  std::string id;
  std::optional<float> rating;
  int count = 1;
  std::string time;
  std::string file;
};

struct RetractArguments {
  LiveFlags live;
  std::vector<std::string> ids;
};

// Counts verdicts, and reports each refusal as it comes.
class Outcomes {
 public:
  void Add(const std::string& subject, const v1::Verdict& verdict) {
    ++counts_[verdict.outcome()];
    if (verdict.outcome() != v1::OUTCOME_REFUSED) return;
    std::cerr << Printable(subject) << ": " << verdict.reason() << '\n';
  }

  // Prints the counts, and fails if anything was refused.
  absl::Status Summarise(const char* verb) const {
    std::cout << verb << ' ' << Counted(counts_[v1::OUTCOME_APPLIED], "event");
    if (const std::size_t repeats = counts_[v1::OUTCOME_DUPLICATE]; repeats > 0) {
      std::cout << "; " << repeats << " already had been";
    }
    std::cout << ".\n";
    if (counts_[v1::OUTCOME_REFUSED] == 0) return absl::OkStatus();
    return absl::FailedPreconditionError(Counted(counts_[v1::OUTCOME_REFUSED], "event") +
                                         " refused");
  }

 private:
  std::array<std::size_t, v1::Outcome_ARRAYSIZE> counts_{};
};

std::string RandomId() {
  std::random_device random;
  return absl::StrFormat("%08x%08x%08x%08x", random(), random(), random(), random());
}

absl::StatusOr<v1::Event> EventFrom(const RecordArguments& arguments) {
  if (arguments.users.empty() || arguments.item.empty()) {
    return WrongCall("pass one or more users and --item, or --file");
  }
  v1::Event event;
  event.set_event_id(arguments.id.empty() ? RandomId() : arguments.id);
  event.mutable_user_ids()->Add(arguments.users.begin(), arguments.users.end());
  event.set_item_id(arguments.item);
  if (arguments.rating) event.set_rating(*arguments.rating);
  event.set_count(arguments.count);
  if (!arguments.time.empty()) {
    POTLUCK_ASSIGN_OR_RETURN(*event.mutable_time(), TimeFlag(arguments.time));
  }
  return event;
}

absl::Status RecordOne(const RecordArguments& arguments) {
  v1::RecordEventsRequest request;
  POTLUCK_ASSIGN_OR_RETURN(*request.add_events(), EventFrom(arguments));
  POTLUCK_ASSIGN_OR_RETURN(const auto live, LiveAccess::Open(arguments.live, LiveNeed::kEvents));
  POTLUCK_ASSIGN_OR_RETURN(const auto reply, live.Call<v1::RecordEventsResponse>(request));
  const v1::Verdict& verdict = reply.verdicts(0);
  if (verdict.outcome() == v1::OUTCOME_REFUSED) {
    return absl::FailedPreconditionError("refused: " + verdict.reason());
  }
  std::cout << (verdict.outcome() == v1::OUTCOME_APPLIED ? "Recorded" : "Already recorded")
            << " as " << Printable(request.events(0).event_id()) << '\n';
  return absl::OkStatus();
}

absl::Status RecordFile(const RecordArguments& arguments) {
  POTLUCK_ASSIGN_OR_RETURN(const auto live, LiveAccess::Open(arguments.live, LiveNeed::kEvents));
  Outcomes outcomes;
  v1::RecordEventsRequest batch;
  std::vector<std::size_t> lines;
  int users = 0;
  const auto send = [&]() -> absl::Status {
    POTLUCK_ASSIGN_OR_RETURN(const auto reply, live.Call<v1::RecordEventsResponse>(batch));
    auto line = lines.begin();
    for (const v1::Verdict& verdict : reply.verdicts()) {
      outcomes.Add(absl::StrCat(arguments.file, ":", *line++), verdict);
    }
    batch.Clear();
    lines.clear();
    users = 0;
    return absl::OkStatus();
  };
  v1::Event event;
  absl::Status status = ReadJsonLines(arguments.file, event, [&](std::size_t line) {
    *batch.add_events() = event;
    lines.push_back(line);
    users += std::max(event.user_ids_size(), 1);
    return users < kUsersPerBatch ? absl::OkStatus() : send();
  });
  if (status.ok()) status = send();
  status.Update(outcomes.Summarise("Recorded"));
  return status;
}

absl::Status Record(const RecordArguments& arguments) {
  return arguments.file.empty() ? RecordOne(arguments) : RecordFile(arguments);
}

absl::Status Retract(const RetractArguments& arguments) {
  v1::RetractEventsRequest request;
  request.mutable_event_ids()->Add(arguments.ids.begin(), arguments.ids.end());
  POTLUCK_ASSIGN_OR_RETURN(const auto live, LiveAccess::Open(arguments.live, LiveNeed::kEvents));
  POTLUCK_ASSIGN_OR_RETURN(const auto reply, live.Call<v1::RetractEventsResponse>(request));
  Outcomes outcomes;
  auto id = arguments.ids.begin();
  for (const v1::Verdict& verdict : reply.verdicts()) outcomes.Add(*id++, verdict);
  return outcomes.Summarise("Retracted");
}

}  // namespace

void AddEventsRecord(Command events) {
  Command command =
      events.Subcommand("record", "Record a visit, a rating or an outing",
                        "potluck events record ana ben --item cafe-7 --id booking-41");
  RecordArguments& arguments = command.Runs(Record);
  command.Option("users", arguments.users, "Who was there; several for an outing").Named("USER");
  command.Option("--item", arguments.item, "What they had").Named("ID");
  command.Option("--id", arguments.id, "The event's id (default: a random one)").Named("ID");
  command.Option("--rating", arguments.rating, "On the scale of the training data").Named("X");
  command.Option("--count", arguments.count, "How many visits it stands for")
      .InRange(1, kMaxEventCount)
      .Named("N");
  command.Option("--time", arguments.time, "When, as in 2024-03-01T19:30:00Z (default: now)")
      .Named("TIME");
  OptionRules file = command.Option("--file", arguments.file,
                                    "Instead, events as lines of JSON (- is standard input)");
  for (const char* other : {"users", "--item", "--id", "--rating", "--count", "--time"}) {
    file.Excludes(other).Named("FILE");
  }
  AddLiveFlags(command, arguments.live, LiveNeed::kEvents);
}

void AddEventsRetract(Command events) {
  Command command =
      events.Subcommand("retract", "Take events back", "potluck events retract booking-41");
  RetractArguments& arguments = command.Runs(Retract);
  command.Option("ids", arguments.ids, "The events' ids").Required().Named("ID");
  AddLiveFlags(command, arguments.live, LiveNeed::kEvents);
}

}  // namespace potluck
