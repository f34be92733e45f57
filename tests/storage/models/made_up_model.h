// A model of random numbers in which every part is present, made without training.

#pragma once

#include <cstddef>
#include <cstdint>

#include "core/model/member_table.h"
#include "core/model/model.h"

namespace potluck {

// Items are "item-00000" onwards, and users "user-0" onwards.
struct MadeUpModel {
  explicit MadeUpModel(std::uint64_t seed = 1, std::size_t items = 30, std::size_t users = 12);

  Model model;
  MemberTable members;
};

}  // namespace potluck
