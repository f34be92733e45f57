// The version that new requests get.

#pragma once

#include <memory>
#include <utility>

#include "core/data/latest.h"
#include "storage/events/live_version.h"

namespace potluck {

// Safe to call from many threads. A request takes one handle and keeps it to its end, so it never
// sees two versions.
class ServedModel {
 public:
  using Handle = std::shared_ptr<const ModelVersion>;

  explicit ServedModel(std::shared_ptr<LiveVersion> version) : version_(std::move(version)) {}

  Handle Current() const { return version_.Get()->Current(); }
  void Replace(std::shared_ptr<LiveVersion> version) { version_.Set(std::move(version)); }

 private:
  Latest<LiveVersion> version_;
};

}  // namespace potluck
