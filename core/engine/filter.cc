#include "core/engine/filter.h"

#include <algorithm>
#include <optional>
#include <set>
#include <string_view>

namespace potluck {
namespace {

void KeepOnly(const Model& model, std::span<const TaggedItems> lists, ItemSet& allowed) {
  ItemSet kept = ItemSet::None(model.catalogue.size());
  for (const std::span<const ItemIndex> list : lists) {
    for (const ItemIndex item : list) kept.Add(item);
  }
  allowed.Intersect(kept);
}

void RemoveAll(std::span<const ItemIndex> items, ItemSet& allowed) {
  for (const ItemIndex item : items) allowed.Remove(item);
}

void ApplyTags(const Model& model, const v1::TagFilter& tags, Unknowns& unknown, ItemSet& allowed) {
  for (const TaggedItems& tagged : FindTags(model, tags.all_of(), unknown)) {
    KeepOnly(model, {&tagged, 1}, allowed);
  }
  const auto is_unknown = [&](const std::string& tag) { return unknown.tags.contains(tag); };
  if (std::ranges::any_of(tags.all_of(), is_unknown)) KeepOnly(model, {}, allowed);
  if (!tags.any_of().empty()) KeepOnly(model, FindTags(model, tags.any_of(), unknown), allowed);
  for (const TaggedItems tagged : FindTags(model, tags.none_of(), unknown)) {
    RemoveAll(tagged, allowed);
  }
}

}  // namespace

std::vector<ItemIndex> FindItems(const Model& model, const IdList& ids, Unknowns& unknown) {
  std::vector<ItemIndex> items;
  for (const std::string& id : ids) {
    if (const std::optional<ItemIndex> item = model.catalogue.Find(id)) {
      items.push_back(*item);
    } else {
      unknown.item_ids.insert(id);
    }
  }
  return items;
}

std::vector<TaggedItems> FindTags(const Model& model, const IdList& tags, Unknowns& unknown) {
  std::vector<TaggedItems> found;
  for (const std::string_view tag : std::set<std::string_view>(tags.begin(), tags.end())) {
    if (const TaggedItems tagged = model.index.ItemsTagged(tag); !tagged.empty()) {
      found.push_back(tagged);
    } else {
      unknown.tags.emplace(tag);
    }
  }
  return found;
}

ItemSet AllowedItems(const Model& model, const v1::RecommendForGroupRequest& request,
                     Unknowns& unknown) {
  ItemSet allowed = model.index.available();
  if (request.has_candidates()) {
    const std::vector<ItemIndex> items = FindItems(model, request.candidates().item_ids(), unknown);
    const std::span<const ItemIndex> candidates = items;
    KeepOnly(model, {&candidates, 1}, allowed);
  }
  RemoveAll(FindItems(model, request.excluded_item_ids(), unknown), allowed);
  if (request.has_tags()) ApplyTags(model, request.tags(), unknown, allowed);
  return allowed;
}

void RemoveSeen(const Group& group, v1::SeenPolicy policy, ItemSet& allowed) {
  if (policy == v1::SEEN_POLICY_KEEP) return;
  if (policy == v1::SEEN_POLICY_EXCLUDE_ALL) {
    RemoveAll(ItemsAllHaveHad(group), allowed);
    return;
  }
  for (const GroupMember& one : group.members) {
    for (const Visit& visit : one.member->history) {
      if (policy == v1::SEEN_POLICY_EXCLUDE_ANY || visit.party == group.party) {
        allowed.Remove(visit.item);
      }
    }
  }
}

}  // namespace potluck
