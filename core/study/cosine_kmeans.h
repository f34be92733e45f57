// k-means under cosine distance (Jia et al. 2021, sections 3.2 and 4.1).

#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/data/matrix.h"
#include "core/study/sparse_matrix.h"

namespace potluck {

// The rows of weights × basisᵀ + corrections. In this form, every user's filled-in ratings of a
// whole catalogue take no more room than the ratings that were given.
struct Points {
  Matrix weights;            // A row per point.
  Matrix basis;              // A row per dimension.
  SparseMatrix corrections;  // A row per point.
};

// Points that are just the rows of a matrix.
Points DensePoints(Matrix rows);

// The positions of the points in each cluster, in order. It starts from random points as centres,
// and a cluster may end up empty. Requires from 1 to as many clusters as points.
std::vector<std::vector<std::size_t>> ClusterByCosine(const Points& points, std::size_t clusters,
                                                      std::uint64_t seed);

}  // namespace potluck
