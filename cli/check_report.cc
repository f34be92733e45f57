#include "cli/check_report.h"

#include <algorithm>
#include <cstddef>
#include <map>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "core/data/training_set.h"

namespace potluck {
namespace {

using cli::CheckReport;
using Members = std::vector<UserIndex>;

// How many outings each set of people made.
std::map<Members, std::size_t> CountParties(const Dataset& data) {
  std::vector<std::size_t> outings(data.groups.size());
  for (const Outing& outing : data.outings) ++outings[Ordinal(outing.group)];
  std::map<Members, std::size_t> parties;
  for (std::size_t group = 0; group < outings.size(); ++group) {
    if (outings[group] == 0) continue;
    Members members = data.groups[group];
    std::ranges::sort(members);
    members.erase(std::unique(members.begin(), members.end()), members.end());
    parties[std::move(members)] += outings[group];
  }
  return parties;
}

std::vector<Friendship> DistinctFriendships(const Dataset& data) {
  std::vector<Friendship> pairs;
  for (const auto& [first, second] : data.friendships) {
    if (first != second) pairs.push_back({std::min(first, second), std::max(first, second)});
  }
  std::ranges::sort(pairs);
  pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
  return pairs;
}

Members MostActive(const std::vector<std::size_t>& events) {
  Members users;
  for (std::size_t user = 0; user < events.size(); ++user) {
    if (events[user] > 0) users.push_back(static_cast<UserIndex>(user));
  }
  std::ranges::stable_sort(users, std::greater(),
                           [&](UserIndex user) { return events[Ordinal(user)]; });
  users.resize(std::min<std::size_t>(users.size(), 3));
  return users;
}

void ReportPeople(const Dataset& data, CheckReport& report) {
  std::vector<std::size_t> events(data.users.size());
  for (const Interaction& row : data.interactions) ++events[Ordinal(row.user)];
  const std::map<Members, std::size_t> parties = CountParties(data);
  Members example;
  std::size_t most_outings = 0;
  for (const auto& [members, outings] : parties) {
    for (const UserIndex member : members) events[Ordinal(member)] += outings;
    if (members.size() < 2 || members.size() > 8 || outings <= most_outings) continue;
    example = members;
    most_outings = outings;
  }
  if (example.empty()) example = MostActive(events);
  for (const UserIndex member : example) report.add_example_group(data.users[member]);

  const std::vector<Friendship> friendships = DistinctFriendships(data);
  std::vector<bool> known(events.begin(), events.end());
  for (const auto& [first, second] : friendships) {
    known[Ordinal(first)] = known[Ordinal(second)] = true;
  }
  report.mutable_counts()->set_users(std::count(known.begin(), known.end(), true));
  report.mutable_counts()->set_groups(parties.size());
  report.mutable_counts()->set_friendships(friendships.size());
}

void ReportEvents(const Dataset& data, CheckReport& report) {
  std::vector<char> used(data.catalogue.size());
  for (std::size_t item = 0; item < used.size(); ++item) {
    used[item] = data.catalogue.listed(static_cast<ItemIndex>(item)) ? 1 : 0;
  }
  Time first = std::numeric_limits<Time>::max();
  Time last = kNoTime;
  const auto count = [&](const auto& event) {
    used[Ordinal(event.item)] = 1;
    if (event.time != kNoTime) first = std::min(first, event.time);
    last = std::max(last, event.time);
  };
  std::ranges::for_each(data.interactions, count);
  std::ranges::for_each(data.outings, count);
  report.mutable_counts()->set_items(std::ranges::count(used, 1));
  report.mutable_counts()->set_interactions(data.interactions.size());
  report.mutable_counts()->set_outings(data.outings.size());
  if (last == kNoTime) return;
  report.mutable_first_time()->set_seconds(first);
  report.mutable_last_time()->set_seconds(last);
}

void ReportRatings(std::span<const Interaction> interactions, CheckReport& report) {
  const std::optional<RatingScale> scale = ScaleOf(interactions);
  if (!scale) return;
  double sum = 0;
  std::size_t ratings = 0;
  for (const Interaction& row : interactions) {
    if (!IsRated(row.rating)) continue;
    sum += row.rating;
    ++ratings;
  }
  report.mutable_counts()->set_ratings(ratings);
  report.set_mean_rating(sum / static_cast<double>(ratings));
  report.mutable_scale()->set_lowest(scale->lowest);
  report.mutable_scale()->set_highest(scale->highest);
  report.mutable_scale()->set_liked_from(scale->Midpoint());
}

void ReportTable(const TableSummary& summary, CheckReport& report) {
  CheckReport::Table& table = *report.add_tables();
  table.set_name(NameOf(summary.table));
  table.mutable_files()->Assign(summary.files.begin(), summary.files.end());
  table.set_separator(summary.separator);
  table.set_rows(summary.rows);
  for (const auto& [role, name] : summary.columns) {
    CheckReport::Column& column = *table.add_columns();
    column.set_role(NameOf(role));
    column.set_name(name);
  }
  for (const std::string& name : summary.ignored_columns) table.add_ignored_columns(name);
  report.mutable_counts()->set_skipped_rows(report.counts().skipped_rows() + summary.bad_rows);
}

void ReportTraining(CheckReport& report) {
  const auto add = [&report](const std::string& part, bool possible, const char* lacking) {
    if (possible) {
      report.add_will_train(part);
    } else {
      report.add_left_out(part + " (no " + lacking + ")");
    }
  };
  for (const char* part : {"CAGR", "ALS", "popularity"}) report.add_will_train(part);
  add("attention", report.counts().outings() > 0, "outings");
  add("social convolution", report.counts().friendships() > 0, "friends");
  add("timeSVD++", report.counts().ratings() > 0, "ratings");
}

}  // namespace

CheckReport ReportOn(const Tables& tables) {
  CheckReport report;
  ReportPeople(tables.data, report);
  ReportEvents(tables.data, report);
  ReportRatings(tables.data.interactions, report);
  for (const TableSummary& summary : tables.summaries) ReportTable(summary, report);
  ReportTraining(report);
  report.mutable_notes()->Assign(tables.notes.begin(), tables.notes.end());
  return report;
}

}  // namespace potluck
