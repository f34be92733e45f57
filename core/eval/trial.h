// Puts test cases to the engine, and notes where the right answers came.

#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/eval/test_case.h"
#include "core/model/member.h"
#include "core/model/model.h"

namespace potluck {

// The fields of a request that an evaluation varies. Unspecified means the model's default.
struct Method {
  v1::Scorer scorer = v1::SCORER_UNSPECIFIED;
  v1::Aggregation aggregation = v1::AGGREGATION_UNSPECIFIED;
  v1::SeenPolicy seen_policy = v1::SEEN_POLICY_UNSPECIFIED;

  bool operator==(const Method&) const = default;
};

// An item's place in a ranking. Its rank is equally likely to be any of above + 1 to above + tied,
// since the order of equal scores says nothing about the model.
struct Standing {
  std::size_t above = 0;
  std::size_t tied = 1;  // The item itself included.
};

// One distinct right answer of a case.
struct Answer {
  std::size_t events = 1;
  std::optional<Standing> standing;  // Absent if unknown, filtered out or below the depth.
};

struct CaseResult {
  std::vector<Answer> answers;
  std::vector<ItemIndex> list;  // As served, down to the depth.
  // For each member who went on to like something, those items; unknown ones are empty entries.
  std::vector<std::vector<std::optional<ItemIndex>>> liked_by_member;
};

v1::RecommendForGroupRequest RequestFor(const TestCase& test_case, const Method& method);

// One result for each case, looking `depth` items down each list (less than kMaxLimit). Runs on all
// threads, and fails if the engine refuses a request.
absl::StatusOr<std::vector<CaseResult>> RunCases(const Model& model, const MemberSource& members,
                                                 std::span<const TestCase> cases,
                                                 const Method& method, std::size_t depth);

}  // namespace potluck
