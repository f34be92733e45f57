// The version that new requests get.

#pragma once

#include <memory>
#include <mutex>
#include <utility>

#include "storage/models/model_store.h"

namespace potluck {

// Safe to call from many threads. A request takes one handle and keeps it to its end, so it never
// sees two versions.
class ServedModel {
 public:
  using Handle = std::shared_ptr<const ModelVersion>;

  explicit ServedModel(ModelVersion version)
      : current_(std::make_shared<const ModelVersion>(std::move(version))) {}

  Handle Current() const {
    const std::lock_guard lock(mutex_);
    return current_;
  }

  // Returns the former version, so that the caller rather than a request can be the one to free it.
  Handle Replace(ModelVersion version) {
    auto next = std::make_shared<const ModelVersion>(std::move(version));
    const std::lock_guard lock(mutex_);
    return std::exchange(current_, std::move(next));
  }

 private:
  mutable std::mutex mutex_;
  Handle current_;
};

}  // namespace potluck
