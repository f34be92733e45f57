// A value that one thread replaces while others read it.

#pragma once

#include <memory>
#include <mutex>
#include <utility>

namespace potluck {

// Safe to call from many threads. ThreadSanitizer cannot follow std::atomic<std::shared_ptr>.
template <typename Value>
class Latest {
 public:
  using Handle = std::shared_ptr<const Value>;

  explicit Latest(Handle value = nullptr) : value_(std::move(value)) {}

  Handle Get() const {
    const std::lock_guard lock(mutex_);
    return value_;
  }

  // Lets go of the former value outside the lock.
  void Set(Handle value) {
    const std::lock_guard lock(mutex_);
    value_.swap(value);
  }

 private:
  mutable std::mutex mutex_;
  Handle value_;
};

}  // namespace potluck
