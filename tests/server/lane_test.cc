#include "server/lane.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <deque>
#include <functional>
#include <map>
#include <string>
#include <utility>

namespace potluck {
namespace {

using std::chrono::seconds;
using testing::ElementsAre;

struct NotedJob final : Job {
  void Run() override {
    outcome = "OK";
    work();
  }
  void Refuse(const absl::Status& reason) override {
    outcome = absl::StatusCodeToString(reason.code());
  }
  std::string Caller() const override { return caller; }
  std::size_t Bytes() const override { return bytes; }
  Deadline deadline() const override { return end; }
  std::chrono::duration<double> Age() const override { return age; }

  std::string caller;
  std::size_t bytes = 1;
  Deadline end = kNoDeadline;
  seconds age{0};
  std::function<void()> work = [] {};
  std::string outcome;
};

// Submits `jobs` while the only worker is busy, and returns what became of each.
std::vector<std::string> OutcomesOf(std::deque<NotedJob>& jobs, const LaneOptions& options) {
  Lane lane(options);
  NotedJob first;
  first.work = [&] {
    for (NotedJob& job : jobs) lane.Submit(job, Lending::kWhileOthersWait);
  };
  lane.Submit(first, Lending::kWhileOthersWait);
  std::vector<std::string> outcomes;
  outcomes.reserve(jobs.size());
  for (const NotedJob& job : jobs) outcomes.push_back(job.outcome);
  return outcomes;
}

TEST(Lane, ShedsTheNewestCallsOfWhoeverHasMostWaiting) {
  std::deque<NotedJob> jobs(5);
  jobs[4].caller = "modest";
  EXPECT_THAT(OutcomesOf(jobs, {.most_waiting = 3}),
              ElementsAre("OK", "OK", "UNAVAILABLE", "UNAVAILABLE", "OK"));
}

TEST(Lane, ShedsTheBulkiestCallerWhenMemoryRunsShort) {
  std::deque<NotedJob> jobs(3);
  jobs[0].caller = "bulky";
  jobs[0].bytes = 99;
  EXPECT_THAT(OutcomesOf(jobs, {.most_waiting_bytes = 100}),
              ElementsAre("UNAVAILABLE", "OK", "OK"));
}

TEST(Lane, DropsLateCallsAndLetsStaleOnesGiveWay) {
  std::deque<NotedJob> jobs(5);
  jobs[0].end = Deadline::clock::now() - seconds(1);
  jobs[1].age = seconds(101);
  jobs[2].age = seconds(90);
  jobs[2].end = Deadline::clock::now() + seconds(60);
  jobs[3].age = seconds(90);
  jobs[4].age = seconds(101);  // Nobody is behind it.
  EXPECT_THAT(OutcomesOf(jobs, {.patience = seconds(100)}),
              ElementsAre("DEADLINE_EXCEEDED", "UNAVAILABLE", "UNAVAILABLE", "OK", "OK"));
}

TEST(WaitingRoom, SharesTimeEquallyBetweenDearAndCheapCalls) {
  const std::map<std::string, double> cost = {{"dear", 10}, {"cheap", 1}};
  WaitingRoom room(1'000, 1'000);
  for (int call = 0; call < 200; ++call) room.Add({.caller = "dear"});
  for (int call = 0; call < 200; ++call) room.Add({.caller = "cheap"});
  std::map<std::string, int> turns;
  for (int turn = 0; turn < 110; ++turn) {
    const std::string caller = room.Take().caller;
    room.Charge(caller, cost.at(caller));
    ++turns[caller];
  }
  EXPECT_EQ(turns, (std::map<std::string, int>{{"dear", 10}, {"cheap", 100}}));
}

TEST(WaitingRoom, LetsNoStreamOfNewCallersStarveAnOldOne) {
  WaitingRoom room(1'000, 1'000);
  for (int call = 0; call < 200; ++call) room.Add({.caller = "old"});
  int turns = 0;
  for (int turn = 0; turn < 100; ++turn) {
    room.Add({.caller = std::to_string(turn)});
    const std::string caller = room.Take().caller;
    room.Charge(caller, 1);
    if (caller == "old") ++turns;
  }
  EXPECT_GE(turns, 5);
}

}  // namespace
}  // namespace potluck
