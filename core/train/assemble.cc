#include "core/train/assemble.h"

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "core/train/cold_start.h"
#include "core/train/popularity.h"
#include "core/train/taste_maps.h"

namespace potluck {
namespace {

// Lays the blocks side by side, and frees them. Each has `rows` rows, or no columns.
Matrix SideBySide(std::size_t rows, std::initializer_list<Matrix*> blocks) {
  std::size_t columns = 0;
  for (const Matrix* block : blocks) columns += block->columns();
  Matrix joined(rows, columns);
  for (std::size_t row = 0; row < rows; ++row) {
    auto out = joined.Row(row).begin();
    for (const Matrix* block : blocks) out = std::ranges::copy(block->Row(row), out).out;
  }
  for (Matrix* block : blocks) *block = Matrix();
  return joined;
}

Matrix BiasesOf(const TrainingSet& data, const CagrModel& cagr, const TimeSvdModel& time_svd) {
  Matrix biases(kBiasCount + time_svd.timeline.bins, data.tables.catalogue.size());
  std::ranges::copy(cagr.item_biases, biases.Row(Ordinal(Bias::kCagr)).begin());
  std::ranges::copy(time_svd.item_biases, biases.Row(Ordinal(Bias::kTimeSvd)).begin());
  for (std::size_t bin = 0; bin < time_svd.timeline.bins; ++bin) {
    std::ranges::copy(time_svd.bin_biases.Row(bin), biases.Row(kBiasCount + bin).begin());
  }
  SetPopularity(data, biases);
  return biases;
}

template <typename T>
T TakeOrEmpty(std::vector<T>& by_user, std::size_t user) {
  return by_user.empty() ? T{} : std::move(by_user[user]);
}

}  // namespace

TrainedModel Assemble(const TrainingSet& data, Parts parts) {
  TrainedModel trained;
  Model& model = trained.model;
  model.catalogue = data.tables.catalogue;
  model.index = CatalogueIndex(model.catalogue);
  model.liked_from = data.liked_from;
  model.end_time = data.end_time;
  if (parts.time_svd) model.timeline = parts.time_svd->timeline;

  CagrModel cagr = std::move(parts.cagr).value_or(CagrModel{});
  AlsModel als = std::move(parts.als).value_or(AlsModel{});
  TimeSvdModel time_svd = std::move(parts.time_svd).value_or(TimeSvdModel{});
  model.attention = cagr.attention;

  const std::vector widths = {cagr.items.columns(), als.items.columns(), time_svd.items.columns()};
  Matrix factors = SideBySide(model.catalogue.size(), {&cagr.items, &als.items, &time_svd.items});
  Matrix biases = BiasesOf(data, cagr, time_svd);
  time_svd.bin_biases = Matrix();
  FillColdItems(data, factors, biases);
  model.items = ItemMatrix(std::move(factors), widths, std::move(biases));

  Matrix tastes = SideBySide(data.histories.size(), {&cagr.users, &als.users});
  const std::vector<bool> known = FillColdUsers(data, tastes, time_svd.users);
  model.taste_maps = FitTasteMaps(data, model, tastes, time_svd.users);
  for (std::size_t user = 0; user < known.size(); ++user) {
    if (!known[user]) continue;
    trained.members.Put(data.tables.users[static_cast<UserIndex>(user)],
                        {.taste = {tastes.Row(user).begin(), tastes.Row(user).end()},
                         .ratings = TakeOrEmpty(time_svd.users, user),
                         .history = data.histories[user],
                         .similar_items = TakeOrEmpty(parts.similar_items, user)});
  }
  return trained;
}

}  // namespace potluck
