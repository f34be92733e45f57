// The kinds of call. Each needs a right of its own, and has workers of its own.

#pragma once

#include <array>
#include <cstddef>

namespace potluck {

enum class Right { kRead, kRecord, kAdminister };

inline constexpr std::size_t kRightCount = 3;
inline constexpr std::array<const char*, kRightCount> kRightNames = {"read", "record",
                                                                     "administer"};

}  // namespace potluck
