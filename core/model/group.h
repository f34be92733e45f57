// The people whom one list is for.

#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "core/data/matrix.h"
#include "core/model/member.h"
#include "core/search/item_set.h"

namespace potluck {

struct GroupMember {
  std::string id;
  std::shared_ptr<const Member> member;
  bool is_guest = false;
  double weight = 1;  // Within a group, these sum to 1.
};

struct Group {
  std::vector<GroupMember> members;  // May be empty.
  Party party = Party::kAlone;
  Time time = kNoTime;  // The moment of the recommendation.
  // What recency is measured from: `time`, but no later than the newest event that is known. So
  // a model that is a week old still tells last month's visits from last year's.
  Time recency_time = kNoTime;
  Matrix attended;  // Under attention, each member's in-group CAGR vector; otherwise empty.
};

// The items that some member has had.
ItemSet ItemsAnyHasHad(const Group& group, std::size_t catalogue_size);

// The items that every member has had, in item order.
std::vector<ItemIndex> ItemsAllHaveHad(const Group& group);

}  // namespace potluck
