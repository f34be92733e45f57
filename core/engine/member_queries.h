// A query for each member, for the aggregations that compare members with each other.

#pragma once

#include <vector>

#include "core/engine/plan.h"
#include "core/search/query.h"

namespace potluck {

// Maps a member's raw scores to the scale on which members are compared.
struct Standardisation {
  float scale = 1;
  float shift = 0;
};

struct MemberQueries {
  std::vector<Query> queries;  // Each member's own signals and the shared ones, standardised.
  std::vector<Standardisation> standardisations;
};

// Under least misery, most pleasure and fair lists, each member's scores are brought to mean 0 and
// deviation 1 over a fixed sample of the catalogue, whatever the filters; otherwise the member
// with the widest range would always decide. Predicted ratings already share a scale.
MemberQueries BuildMemberQueries(const Model& model, const Plan& plan);

}  // namespace potluck
