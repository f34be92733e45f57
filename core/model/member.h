// What a model knows of one person, and where the engine gets it.

#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/data/history.h"
#include "core/model/time_svd.h"

namespace potluck {

// An item that goes with the member's own, worked out at training time.
struct Lead {
  ItemIndex item{};
  float strength = 0;

  bool operator==(const Lead&) const = default;
};

struct Member {
  std::vector<float> taste;  // The CAGR vector, then the ALS vector.
  RatingTerms ratings;
  History history;
  std::vector<Lead> similar_items;  // Sorted by item.
  // Live visits to items that the catalogue lacks, numbered among themselves. They count only as
  // activity, and are never stored.
  History uncatalogued;
};

// The members of one model version. Safe to call from many threads.
class MemberSource {
 public:
  virtual ~MemberSource() = default;

  // One entry for each id, null if the id is unknown. Fails only if storage does.
  virtual absl::StatusOr<std::vector<std::shared_ptr<const Member>>> Find(
      std::span<const std::string_view> ids) const = 0;
};

}  // namespace potluck
