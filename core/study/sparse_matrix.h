// A matrix of which only some entries are stored.

#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace potluck {

struct SparseEntry {
  std::uint32_t column = 0;
  float value = 0;
};

struct SparseMatrix {
  std::size_t columns = 0;
  std::vector<std::vector<SparseEntry>> rows;
};

}  // namespace potluck
