// Many short lists in one allocation.

#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace potluck {

// Built in order: Add the values of a list, then Close it.
template <typename T>
class Lists {
 public:
  void Add(const T& value) { values_.push_back(value); }
  void Close() { starts_.push_back(values_.size()); }

  std::size_t size() const { return starts_.size() - 1; }
  bool empty() const { return size() == 0; }

  std::span<const T> operator[](std::size_t list) const {
    return values().subspan(starts_[list], starts_[list + 1] - starts_[list]);
  }

  // All lists, end to end.
  std::span<const T> values() const { return values_; }

  // Where each list starts in values(), and then where the last one ends.
  std::span<const std::size_t> starts() const { return starts_; }

 private:
  std::vector<T> values_;
  std::vector<std::size_t> starts_ = {0};
};

}  // namespace potluck
