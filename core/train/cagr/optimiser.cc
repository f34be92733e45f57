#include "core/train/cagr/optimiser.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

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

std::vector<RowGradients*> AllLists(std::span<CagrGradients> batches,
                                    std::vector<RowGradients> CagrGradients::* table) {
  std::vector<RowGradients*> lists;
  for (CagrGradients& batch : batches) {
    for (RowGradients& list : batch.*table) lists.push_back(&list);
  }
  return lists;
}

const float* SumIntoFirst(std::span<CagrGradients> batches,
                          std::vector<float> CagrGradients::* network) {
  for (CagrGradients& batch : batches.subspan(1)) {
    Accumulate(1, batch.*network, batches.front().*network);
  }
  return (batches.front().*network).data();
}

}  // namespace

Optimiser::Optimiser(const CagrOptions& options, CagrParameters& parameters)
    : options_(options),
      users_(MakeTable(parameters.users.values(), parameters.users.columns())),
      items_(MakeTable(parameters.items.values(), parameters.items.columns())),
      convolution_(MakeTable(parameters.convolution, parameters.convolution.size())),
      pooling_(MakeTable(parameters.pooling, parameters.pooling.size())) {}

Optimiser::Table Optimiser::MakeTable(std::span<float> values, std::size_t width) const {
  const bool adam = options_.optimiser == CagrOptimiser::kAdam;
  return {.values = values,
          .width = width,
          .moments = std::vector<float>(adam ? 2 * values.size() : 0),
          .sums = std::vector<float*>(values.empty() ? 0 : values.size() / width)};
}

void Optimiser::Step(std::span<CagrGradients> batches, float pace) {
  if (options_.optimiser == CagrOptimiser::kAdam) pace *= AdamCorrection(++steps_);
  const std::vector user_lists = AllLists(batches, &CagrGradients::users);
  const std::vector item_lists = AllLists(batches, &CagrGradients::items);

  // Each row belongs to one part and is summed in the order of the batches, however many parts
  // there are.
  const std::size_t parts =
      std::bit_ceil(std::min<std::size_t>(batches.size(), tbb::this_task_arena::max_concurrency()));
  tbb::parallel_for(std::size_t{0}, parts, [&](std::size_t part) {
    UpdateRows(users_, user_lists, part, parts, pace * options_.embedding_rate);
    UpdateRows(items_, item_lists, part, parts, pace * options_.embedding_rate);
    const float rate = pace * options_.network_rate;
    if (part == 0) {
      UpdateRow(convolution_, 0, SumIntoFirst(batches, &CagrGradients::convolution), rate);
    }
    if (part == parts - 1) {
      UpdateRow(pooling_, 0, SumIntoFirst(batches, &CagrGradients::pooling), rate);
    }
  });
}

// Requires `parts` to be a power of two.
void Optimiser::UpdateRows(Table& table, std::span<RowGradients* const> lists, std::size_t part,
                           std::size_t parts, float rate) const {
  constexpr std::size_t kRun = 32;  // Adjacent rows share cache lines, so they share a part.
  std::vector<std::size_t> touched;
  for (RowGradients* list : lists) {
    for (std::size_t i = 0; i < list->rows.size(); ++i) {
      const std::size_t row = list->rows[i];
      if ((row / kRun & (parts - 1)) != part) continue;
      if (table.sums[row] == nullptr) {
        table.sums[row] = list->values.Row(i).data();
        touched.push_back(row);
      } else {
        Accumulate(1, list->values.Row(i), {table.sums[row], table.width});
      }
    }
  }
  for (std::size_t i = 0; i < touched.size(); ++i) {
    if (i + kRowsAhead < touched.size()) {
      Prefetch(table.ValuesOf(touched[i + kRowsAhead]));
      Prefetch(table.MomentsOf(touched[i + kRowsAhead]));
    }
    UpdateRow(table, touched[i], std::exchange(table.sums[touched[i]], nullptr), rate);
  }
}

void Optimiser::UpdateRow(Table& table, std::size_t row, const float* gradients, float rate) const {
  const std::size_t width = table.width;
  const std::span values = table.ValuesOf(row);
  if (options_.optimiser == CagrOptimiser::kSgd) {
    Accumulate(-rate, {gradients, width}, values);
    return;
  }
  float* moments = table.MomentsOf(row).data();
  AdamUpdate(width, gradients, rate, moments, moments + width, values.data());
}

}  // namespace potluck
