// Memory for large arrays that are read out of order.

#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <memory>
#include <vector>

namespace potluck {

// `count` zeros, on huge pages as far as the kernel will grant them. With small pages, translating
// a row's address can take longer than reading the row.
template <typename T>
std::vector<T> OnHugePages(std::size_t count) {
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  std::vector<T> values;
  values.reserve(count);
  void* start = values.data();
  std::size_t bytes = count * sizeof(T);
  if (std::align(kHugePage, kHugePage, start, bytes) != nullptr) {
    madvise(start, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
  }
  values.resize(count);
  return values;
}

}  // namespace potluck
