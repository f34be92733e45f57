#include "storage/events/live_members.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

#include "core/data/status.h"
#include "core/model/fold_in_history.h"
#include "storage/events/overrides.h"
#include "storage/models/lru_cache.h"
#include "storage/models/stored_members.h"

namespace potluck {
namespace {

using SharedMember = std::shared_ptr<const Member>;

constexpr std::size_t kCacheBytes = std::size_t{128} << 20;

History MergedHistory(History history, std::span<const LiveVisit> live) {
  const std::vector<Visit*> matches = MatchLiveVisits(std::span(history), live);
  History added;
  for (std::size_t event = 0; event < live.size(); ++event) {
    if (live[event].retracted) continue;
    if (matches[event] == nullptr) {
      added.push_back(live[event].visit);
    } else if (matches[event]->party == Party::kAlone) {
      matches[event]->party = live[event].visit.party;  // The tables may not say who else came.
    }
  }
  std::erase_if(history, [](const Visit& visit) { return visit.count == 0; });
  history.append_range(added);
  std::ranges::stable_sort(history, {},
                           [](const Visit& visit) { return std::tuple(visit.item, visit.time); });
  return history;
}

// Null if `trained` is, and the events name no item that the model has.
SharedMember WithEvents(const Model& model, const Member* trained,
                        std::span<const StoredVisit> stored) {
  const Member newcomer;
  const Member& before = trained != nullptr ? *trained : newcomer;
  History history = MergedHistory(before.history, LiveVisitsOf(model.catalogue, stored));
  const auto catalogue_end = std::ranges::lower_bound(
      history, static_cast<ItemIndex>(model.catalogue.size()), {}, &Visit::item);
  History uncatalogued(catalogue_end, history.end());
  history.erase(catalogue_end, history.end());
  if (trained == nullptr && history.empty()) return nullptr;
  Member member = FoldInHistory(model, before, std::move(history));
  member.uncatalogued = std::move(uncatalogued);
  return std::make_shared<const Member>(std::move(member));
}

class MembersWithEvents final : public MemberSource {
 public:
  MembersWithEvents(const Model& model, std::shared_ptr<const MemberSource> trained,
                    std::shared_ptr<const EventLog> log)
      : model_(model), trained_(std::move(trained)), log_(std::move(log)) {}

  absl::StatusOr<std::vector<SharedMember>> Find(
      std::span<const std::string_view> ids) const override {
    POTLUCK_ASSIGN_OR_RETURN(std::vector<SharedMember> members, trained_->Find(ids));
    for (std::size_t index = 0; index < ids.size(); ++index) {
      POTLUCK_ASSIGN_OR_RETURN(Folded folded, Fold(DigestOf(ids[index]), members[index].get()));
      if (folded.member != nullptr) members[index] = std::move(folded.member);
    }
    return members;
  }

 private:
  struct Folded {
    std::uint32_t revision = 0;
    SharedMember member;  // Null if the events have nothing to add.
  };

  absl::StatusOr<Folded> Fold(const std::string& digest, const Member* trained) const {
    Folded folded{.revision = log_->RevisionOf(digest)};
    std::optional<Folded> cached = cache_.Find(digest);
    if (cached && cached->revision == folded.revision) return *std::move(cached);
    POTLUCK_ASSIGN_OR_RETURN(const std::vector<StoredVisit> stored, log_->VisitsOf(digest));
    if (!stored.empty()) folded.member = WithEvents(model_, trained, stored);
    cache_.Put(digest, folded, folded.member != nullptr ? BytesOf(*folded.member) : 0);
    return folded;
  }

  const Model& model_;
  std::shared_ptr<const MemberSource> trained_;
  std::shared_ptr<const EventLog> log_;
  mutable LruCache<Folded> cache_{kCacheBytes, live_member_lookups};
};

}  // namespace

std::vector<LiveVisit> LiveVisitsOf(const Catalogue& catalogue,
                                    std::span<const StoredVisit> stored) {
  IdTable<ItemIndex> unknown;
  const auto index_of = [&](const std::string& id) {
    if (const std::optional<ItemIndex> item = catalogue.Find(id)) return *item;
    return static_cast<ItemIndex>(catalogue.size() + Ordinal(unknown.Intern(id)));
  };
  std::vector<LiveVisit> live;
  live.reserve(stored.size());
  for (const auto& [event_id, record] : stored) {
    live.push_back({.visit = {.time = record.time(),
                              .item = index_of(record.item_id()),
                              .rating = record.has_rating() ? record.rating() : kNoRating,
                              .count = record.count(),
                              .party = static_cast<Party>(record.party()),
                              .event = LiveKeyOf(event_id)},
                    .retracted = record.retracted()});
  }
  return live;
}

std::unique_ptr<const MemberSource> LiveMembers(const Model& model,
                                                std::shared_ptr<const MemberSource> trained,
                                                std::shared_ptr<const EventLog> log) {
  return std::make_unique<MembersWithEvents>(model, std::move(trained), std::move(log));
}

}  // namespace potluck
