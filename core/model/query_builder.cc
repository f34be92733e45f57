#include "core/model/query_builder.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <tuple>
#include <utility>
#include <vector>

#include "core/data/random.h"
#include "core/model/kernels.h"

namespace potluck {
namespace {

// Most counts are 0 or 1, and a logarithm is the dearest step of a member's signals.
float LogCount(float count) {
  if (count == 0) return 0;
  return count == 1 ? std::numbers::ln2_v<float> : std::log(1 + count);
}

// One member's visits to one item with one party.
struct Attendance {
  ItemIndex item;
  Party party;
  float visits;
};

// An outing that one member alone was at says nothing about the group. Most are such, and dropping
// them by hash is far cheaper than sorting them. A collision merely keeps a few.
void DropUnshared(Party group, std::vector<Attendance>& attendances) {
  const std::size_t buckets = std::bit_ceil(8 * attendances.size());
  std::vector<std::uint8_t> counts(buckets);
  const auto count_of = [&](const Attendance& one) -> std::uint8_t& {
    return counts[Mix(Ordinal(one.item) << 32 | Ordinal(one.party)) & (buckets - 1)];
  };
  for (const Attendance& one : attendances) count_of(one) = count_of(one) == 0 ? 1 : 2;
  std::erase_if(attendances,
                [&](const Attendance& one) { return count_of(one) < 2 && one.party != group; });
}

// Sorted by item and party, with one entry for each member who was there.
std::vector<Attendance> AttendancesOf(const Group& group) {
  std::vector<Attendance> attendances;
  for (const GroupMember& one : group.members) {
    ForEachItem(one.member->history, [&](ItemIndex item, std::span<const Visit> visits) {
      const auto first = std::ssize(attendances);
      for (const Visit& visit : visits) {
        if (visit.party == Party::kAlone) continue;
        auto same = std::ranges::find(attendances.begin() + first, attendances.end(), visit.party,
                                      &Attendance::party);
        if (same == attendances.end()) same = attendances.insert(same, {item, visit.party, 0});
        same->visits += static_cast<float>(visit.count);
      }
    });
  }
  DropUnshared(group.party, attendances);
  std::ranges::sort(attendances, {},
                    [](const Attendance& one) { return std::tuple(one.item, one.party); });
  return attendances;
}

}  // namespace

float Recency(Time time, Time now) {
  if (time == kNoTime || now == kNoTime) return 0;
  const float days = static_cast<float>(std::abs(now - time)) / kSecondsPerDay;
  return std::exp2(-std::min(days / kHalfLifeDays, 64.0F));  // Stops short of denormals.
}

QueryBuilder::QueryBuilder(const Model& model, const Group& group, const SignalWeights& weights)
    : model_(model),
      group_(group),
      weights_(weights),
      query_{.factors = std::vector<float>(model.items.factors().columns()),
             .bias_weights = std::vector<float>(model.items.biases().rows())},
      boosted_(ItemSet::None(model.items.size())),
      boosts_(std::make_unique_for_overwrite<float[]>(model.items.size())) {}

QueryBuilder& QueryBuilder::AddMember(std::size_t index, float share) {
  const Member& member = *group_.members[index].member;
  const std::span taste(member.taste);
  const std::span<const float> cagr = group_.attended.rows() > 0
                                          ? group_.attended.Row(index)
                                          : BlockOf(model_, Block::kCagr, taste);
  // A negative weight on a taste only offsets the similar items, which overlap with it. Guests and
  // newcomers have none, and would be given the opposite of what they like.
  const auto liking = [&](Signal signal) {
    return share * (member.similar_items.empty() ? std::abs(Weight(signal)) : Weight(signal));
  };
  Accumulate(liking(Signal::kCagr), cagr, Factors(Block::kCagr));
  Accumulate(liking(Signal::kAls), BlockOf(model_, Block::kAls, taste), Factors(Block::kAls));
  if (model_.timeline && UsesAny({Signal::kTimeSvd, Signal::kRatingOffset})) {
    const RatingProfile profile = ProfileAt(*model_.timeline, member.ratings, group_.time);
    Accumulate(share * Weight(Signal::kTimeSvd), profile.factors, Factors(Block::kTimeSvd));
    query_.offset += share * Weight(Signal::kRatingOffset) * profile.offset;
  }
  AddVisits(member.history, share);
  if (const float scale = share * Weight(Signal::kSimilarItems); scale != 0) {
    for (const Lead& lead : member.similar_items) AddBoost(lead.item, scale * lead.strength);
  }
  return *this;
}

QueryBuilder& QueryBuilder::AddShared() {
  AddItemBiases();
  if (Weight(Signal::kAllHad) != 0) {
    for (const ItemIndex item : ItemsAllHaveHad(group_)) AddBoost(item, Weight(Signal::kAllHad));
  }
  AddPastOutings();
  return *this;
}

QueryBuilder& QueryBuilder::Add(const Query& query, float share) {
  Accumulate(share, query.factors, query_.factors);
  Accumulate(share, query.bias_weights, query_.bias_weights);
  query_.offset += share * query.offset;
  for (const Boost& boost : query.boosts) AddBoost(boost.item, share * boost.amount);
  return *this;
}

Query QueryBuilder::Build(const ItemSet& allowed) {
  boosted_.Intersect(allowed);
  query_.boosts.reserve(boosted_.Count());
  boosted_.ForEach(
      [&](ItemIndex item) { query_.boosts.push_back({item, boosts_[Ordinal(item)]}); });
  return std::move(query_);
}

bool QueryBuilder::UsesAny(std::initializer_list<Signal> signals) const {
  return std::ranges::any_of(signals, [&](Signal signal) { return Weight(signal) != 0; });
}

void QueryBuilder::AddBoost(ItemIndex item, float amount) {
  if (amount == 0) return;
  float& boost = boosts_[Ordinal(item)];
  boost = boosted_.Contains(item) ? boost + amount : amount;
  boosted_.Add(item);
}

void QueryBuilder::AddVisits(const History& history, float share) {
  using enum Signal;
  if (!UsesAny({kHad, kDisliked, kVisits, kRecentVisits, kVisitShare, kOutings})) return;
  const float total = TotalCount(history);
  ForEachItem(history, [&](ItemIndex item, std::span<const Visit> visits) {
    if (!IsLiked(visits, model_.liked_from)) {
      AddBoost(item, share * Weight(kDisliked));
      return;
    }
    float all = 0, recent = 0, outings = 0;
    for (const Visit& visit : visits) {
      const auto count = static_cast<float>(visit.count);
      all += count;
      recent += count * Recency(visit.time, group_.recency_time);
      if (visit.party != Party::kAlone) outings += count;
    }
    AddBoost(item, share * (Weight(kHad) + Weight(kVisits) * LogCount(all) +
                            Weight(kRecentVisits) * LogCount(recent) +
                            Weight(kVisitShare) * std::sqrt(all / total) +
                            Weight(kOutings) * LogCount(outings)));
  });
}

void QueryBuilder::AddItemBiases() {
  std::vector<float>& rows = query_.bias_weights;
  rows[Ordinal(Bias::kCagr)] += Weight(Signal::kCagrBias);
  rows[Ordinal(Bias::kTimeSvd)] += Weight(Signal::kRatingBias);
  rows[Ordinal(Bias::kPopularity)] += Weight(Signal::kPopularity);
  rows[Ordinal(Bias::kOutingShare)] += Weight(Signal::kOutingShare);
  rows[Ordinal(Bias::kRecentPopularity)] += Weight(Signal::kRecentPopularity);
  if (model_.timeline && model_.timeline->bins > 0) {
    rows[kBiasCount + BinOf(*model_.timeline, group_.time)] += Weight(Signal::kRatingBias);
  }
}

void QueryBuilder::AddPastOutings() {
  using enum Signal;
  if (group_.members.size() < 2 || !UsesAny({kTogether, kGroupTaste, kOverlap})) return;
  const auto pairs_among = [](auto people) { return static_cast<float>(people * (people - 1)); };
  const std::vector<Attendance> attendances = AttendancesOf(group_);
  std::vector<float> taste(WidthOf(model_, Block::kCagr));
  float outings = 1;  // One more than there are, so that a single outing does not make a taste.
  ForEachRun(std::span(attendances), &Attendance::item, [&](std::span<const Attendance> to_item) {
    float overlap = 0;
    ForEachRun(to_item, &Attendance::party, [&](std::span<const Attendance> present) {
      const Attendance& first = present.front();
      overlap += first.visits * pairs_among(present.size()) / pairs_among(group_.members.size());
      if (first.party != group_.party) return;
      const float together = LogCount(first.visits);
      AddBoost(first.item, Weight(kTogether) * together);
      Accumulate(together,
                 BlockOf(model_, Block::kCagr, model_.items.factors().Row(Ordinal(first.item))),
                 taste);
      outings += together;
    });
    AddBoost(to_item.front().item, Weight(kOverlap) * LogCount(overlap));
  });
  Accumulate(Weight(kGroupTaste) / outings, taste, Factors(Block::kCagr));
}

Query GroupQuery(const Model& model, const Group& group, const SignalWeights& weights,
                 const ItemSet& allowed) {
  QueryBuilder builder(model, group, weights);
  for (std::size_t index = 0; index < group.members.size(); ++index) {
    builder.AddMember(index, static_cast<float>(group.members[index].weight));
  }
  return builder.AddShared().Build(allowed);
}

}  // namespace potluck
