#include "core/study/cosine_kmeans.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <utility>

#include "core/data/parallel.h"
#include "core/data/random.h"
#include "core/model/kernels.h"

namespace potluck {
namespace {

constexpr int kMostIterations = 50;

using Clusters = std::vector<std::vector<std::size_t>>;

float InverseLength(float squared_length) {
  return squared_length > 0 ? 1 / std::sqrt(squared_length) : 0;
}

std::vector<float> InverseLengths(const Points& points) {
  const Matrix through_gram =
      Product(points.weights, Product(Transposed(points.basis), points.basis));
  std::vector<float> inverses(points.weights.rows());
  for (std::size_t point = 0; point < inverses.size(); ++point) {
    const std::span<const float> weights = points.weights.Row(point);
    float squares = InnerProduct(weights, through_gram.Row(point));
    for (const auto [dimension, correction] : points.corrections.rows[point]) {
      squares += correction * (correction + 2 * InnerProduct(weights, points.basis.Row(dimension)));
    }
    inverses[point] = InverseLength(squares);
  }
  return inverses;
}

// The mean direction of each cluster, as a column of length 1.
Matrix Centres(const Points& points, std::span<const float> inverse_lengths,
               const Clusters& clusters) {
  Matrix weights(clusters.size(), points.weights.columns());
  Matrix centres(points.basis.rows(), clusters.size());
  for (std::size_t cluster = 0; cluster < clusters.size(); ++cluster) {
    for (const std::size_t point : clusters[cluster]) {
      Accumulate(inverse_lengths[point], points.weights.Row(point), weights.Row(cluster));
      for (const auto [dimension, correction] : points.corrections.rows[point]) {
        centres.Row(dimension)[cluster] += inverse_lengths[point] * correction;
      }
    }
  }
  AddProduct(points.basis, Transposed(weights), centres.values());

  std::vector<float> scales(clusters.size());
  for (std::size_t dimension = 0; dimension < centres.rows(); ++dimension) {
    std::ranges::transform(scales, centres.Row(dimension), scales.begin(),
                           [](float squares, float value) { return squares + value * value; });
  }
  std::ranges::transform(scales, scales.begin(), InverseLength);
  for (std::size_t dimension = 0; dimension < centres.rows(); ++dimension) {
    const std::span<float> values = centres.Row(dimension);
    std::ranges::transform(values, scales, values.begin(), std::multiplies());
  }
  return centres;
}

Clusters AssignToNearest(const Points& points, const Matrix& centres) {
  const Matrix basis_by_centre = Product(Transposed(points.basis), centres);
  std::vector<std::ptrdiff_t> nearest(points.weights.rows());
  ParallelFor(nearest.size(), [&](std::size_t point) {
    // A point's own length scales all of its cosines alike, so it is left out.
    std::vector<float> closeness(centres.columns());
    AddProduct({points.weights.Row(point), 1, points.weights.columns()}, basis_by_centre,
               closeness);
    for (const auto [dimension, correction] : points.corrections.rows[point]) {
      Accumulate(correction, centres.Row(dimension), closeness);
    }
    nearest[point] = std::ranges::max_element(closeness) - closeness.begin();
  });
  Clusters clusters(centres.columns());
  for (std::size_t point = 0; point < nearest.size(); ++point) {
    clusters[static_cast<std::size_t>(nearest[point])].push_back(point);
  }
  return clusters;
}

}  // namespace

Points DensePoints(Matrix rows) {
  const std::size_t dimensions = rows.columns();
  Points points{.weights = std::move(rows),
                .basis = Matrix(dimensions, dimensions),
                .corrections = {.columns = dimensions}};
  for (std::size_t axis = 0; axis < dimensions; ++axis) points.basis.Row(axis)[axis] = 1;
  points.corrections.rows.resize(points.weights.rows());
  return points;
}

Clusters ClusterByCosine(const Points& points, std::size_t clusters, std::uint64_t seed) {
  std::vector<std::size_t> order(points.weights.rows());
  std::ranges::iota(order, 0);
  Random(seed).Shuffle(std::span(order));
  Clusters current;
  for (const std::size_t point : std::span(order).first(clusters)) current.push_back({point});

  const std::vector<float> inverse_lengths = InverseLengths(points);
  for (int iteration = 0; iteration < kMostIterations; ++iteration) {
    Clusters next = AssignToNearest(points, Centres(points, inverse_lengths, current));
    if (next == current) break;
    current = std::move(next);
  }
  return current;
}

}  // namespace potluck
