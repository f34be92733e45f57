// Tastes for people whom training never saw.

#pragma once

#include <span>

#include "core/model/member.h"
#include "core/model/model.h"

namespace potluck {

// A member who has had and liked `items`, and who likes each of `kinds`: the items that share a
// tag. A kind counts as much as one item. Requires at least one item or kind, and no empty kind.
Member FoldIn(const Model& model, std::span<const ItemIndex> items,
              std::span<const std::span<const ItemIndex>> kinds);

}  // namespace potluck
