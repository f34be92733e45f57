// Which items a request may get.

#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/engine/plan.h"

namespace potluck {

using IdList = google::protobuf::RepeatedPtrField<std::string>;

// The items that share one tag.
using TaggedItems = std::span<const ItemIndex>;

// These return what the model knows, and add the rest to `unknown`. Repeated tags count once.
std::vector<ItemIndex> FindItems(const Model& model, const IdList& ids, Unknowns& unknown);
std::vector<TaggedItems> FindTags(const Model& model, const IdList& tags, Unknowns& unknown);

// The available items that pass the request's candidates, exclusions and tags.
ItemSet AllowedItems(const Model& model, const v1::RecommendForGroupRequest& request,
                     Unknowns& unknown);

void RemoveSeen(const Group& group, v1::SeenPolicy policy, ItemSet& allowed);

}  // namespace potluck
