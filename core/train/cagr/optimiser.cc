#include "core/train/cagr/optimiser.h"

#include <tbb/task_arena.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "core/data/parallel.h"
#include "core/model/kernels.h"

namespace potluck {
namespace {

constexpr float kFirstDecay = 0.9F;
constexpr float kSecondDecay = 0.999F;

void AdamUpdate(std::size_t size, const float* __restrict gradients, float rate,
                float* __restrict first, float* __restrict second, float* __restrict values) {
  for (std::size_t i = 0; i < size; ++i) {
    // The nudge keeps idle moments from decaying into denormal numbers, which are slow.
    const float gradient = gradients[i] + 1e-15F;
    first[i] = kFirstDecay * first[i] + (1 - kFirstDecay) * gradient;
    second[i] = kSecondDecay * second[i] + (1 - kSecondDecay) * gradient * gradient;
    values[i] -= rate * first[i] / (std::sqrt(second[i]) + 1e-8F);
  }
}

// Makes up for the moments' start at zero.
float AdamCorrection(std::size_t steps) {
  return static_cast<float>(std::sqrt(1 - std::pow(kSecondDecay, steps)) /
                            (1 - std::pow(kFirstDecay, steps)));
}

// With few users or items, many gradients of a step add up on one row, and SGD would overshoot.
float EmbeddingRate(const CagrOptions& options, std::size_t fewest_rows) {
  constexpr float kAmpleRows = 1000;
  if (options.optimiser != CagrOptimiser::kSgd) return options.embedding_rate;
  return options.embedding_rate *
         std::sqrt(std::min(static_cast<float>(fewest_rows) / kAmpleRows, 1.0F));
}

std::vector<RowGradients*> AllLists(std::span<CagrGradients> batches,
                                    std::vector<RowGradients> CagrGradients::* table) {
  std::vector<RowGradients*> lists;
  for (CagrGradients& batch : batches) {
    for (RowGradients& list : batch.*table) lists.push_back(&list);
  }
  return lists;
}

std::span<const float> SumIntoFirst(std::span<CagrGradients> batches,
                                    std::vector<float> CagrGradients::* network) {
  for (CagrGradients& batch : batches.subspan(1)) {
    Accumulate(1, batch.*network, batches.front().*network);
  }
  return batches.front().*network;
}

}  // namespace

Optimiser::Optimiser(const CagrOptions& options, CagrParameters& parameters)
    : options_(options),
      users_(parameters.users),
      items_(parameters.items),
      convolution_(parameters.convolution),
      pooling_(parameters.pooling) {}

void Optimiser::Step(std::span<CagrGradients> batches, float pace) {
  ++steps_;
  const float row_rate =
      pace * EmbeddingRate(options_, std::min(users_.values.rows(), items_.values.rows()));
  const std::vector user_lists = AllLists(batches, &CagrGradients::users);
  const std::vector item_lists = AllLists(batches, &CagrGradients::items);

  // Each row belongs to one part and is summed in the order of the batches, however many parts
  // there are.
  const std::size_t parts =
      std::bit_ceil(std::min<std::size_t>(batches.size(), tbb::this_task_arena::max_concurrency()));
  ParallelFor(parts, [&](std::size_t part) {
    UpdateRows(users_, user_lists, part, parts, row_rate);
    UpdateRows(items_, item_lists, part, parts, row_rate);
    const float rate = pace * options_.network_rate;
    if (part == 0) {
      UpdateNetwork(convolution_, SumIntoFirst(batches, &CagrGradients::convolution), rate);
    }
    if (part == parts - 1) {
      UpdateNetwork(pooling_, SumIntoFirst(batches, &CagrGradients::pooling), rate);
    }
  });
}

// Requires `parts` to be a power of two.
void Optimiser::UpdateRows(Embeddings& table, std::span<RowGradients* const> lists,
                           std::size_t part, std::size_t parts, float rate) const {
  constexpr std::size_t kRun = 32;  // Adjacent rows share cache lines, so they share a part.
  const std::size_t width = table.values.columns();
  std::vector<std::size_t> touched;
  for (RowGradients* list : lists) {
    for (std::size_t i = 0; i < list->rows.size(); ++i) {
      const std::size_t row = list->rows[i];
      if ((row / kRun & (parts - 1)) != part) continue;
      if (table.sums[row] == nullptr) {
        table.sums[row] = list->values.Row(i).data();
        touched.push_back(row);
      } else {
        Accumulate(1, list->values.Row(i), {table.sums[row], width});
      }
    }
  }
  for (std::size_t i = 0; i < touched.size(); ++i) {
    if (i + kRowsAhead < touched.size()) {
      const std::size_t ahead = touched[i + kRowsAhead];
      Prefetch(table.values.Row(ahead));
      Prefetch(std::span(table.sums[ahead], width));
      Prefetch(std::span(&table.squares[ahead], 1));
    }
    const std::size_t row = touched[i];
    const std::span<const float> gradient(std::exchange(table.sums[row], nullptr), width);
    float scale = rate;
    if (options_.optimiser == CagrOptimiser::kAdaptive) {
      table.squares[row] += InnerProduct(gradient, gradient) / static_cast<float>(width);
      scale /= std::sqrt(table.squares[row] + 1e-12F);
    }
    Accumulate(-scale, gradient, table.values.Row(row));
  }
}

void Optimiser::UpdateNetwork(Network& network, std::span<const float> gradients,
                              float rate) const {
  if (options_.optimiser == CagrOptimiser::kSgd) {
    Accumulate(-rate, gradients, network.values);
    return;
  }
  AdamUpdate(gradients.size(), gradients.data(), rate * AdamCorrection(steps_),
             network.first.data(), network.second.data(), network.values.data());
}

}  // namespace potluck
