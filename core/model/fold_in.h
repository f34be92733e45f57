// Tastes for people whom training never saw.

#pragma once

#include <span>
#include <vector>

#include "core/model/member.h"
#include "core/model/model.h"

namespace potluck {

// The sum of the factors of `items`, and of the mean factors of each of `kinds`.
std::vector<float> SumOfLikes(const Matrix& factors, std::span<const ItemIndex> items,
                              std::span<const std::span<const ItemIndex>> kinds);

// Sets `taste`, one block wide, from a sum of liked items' factors. A few likes say which way a
// taste points but not how strong it is, so it gets the usual length. No likes give zeros.
void MapToTaste(const Model& model, Block block, std::span<const float> likes,
                std::span<float> taste);

// A member who has had and liked `items`, and who likes each of `kinds`: the items that share a
// tag. A kind counts as much as one item. Requires at least one item or kind, and no empty kind.
Member FoldIn(const Model& model, std::span<const ItemIndex> items,
              std::span<const std::span<const ItemIndex>> kinds);

}  // namespace potluck
