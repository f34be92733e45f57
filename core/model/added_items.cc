#include "core/model/added_items.h"

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/model/fold_in.h"

namespace potluck {
namespace {

Matrix FactorsFor(const Model& trained, const Catalogue& grown) {
  const Matrix& known = trained.items.factors();
  Matrix factors(grown.size(), known.columns());
  for (std::size_t row = 0; row < factors.rows(); ++row) {
    const auto item = static_cast<ItemIndex>(row);
    if (const auto old = trained.catalogue.Find(grown.id(item))) {
      std::ranges::copy(known.Row(Ordinal(*old)), factors.Row(row).begin());
      continue;
    }
    std::vector<std::span<const ItemIndex>> kinds;
    for (const std::string& tag : grown.tags(item)) {
      if (const auto kind = trained.index.ItemsTagged(tag); !kind.empty()) kinds.push_back(kind);
    }
    if (kinds.empty()) continue;
    std::ranges::transform(SumOfLikes(known, {}, kinds), factors.Row(row).begin(),
                           [&](float sum) { return sum / static_cast<float>(kinds.size()); });
  }
  return factors;
}

// Zero is neutral for every other bias, but would put a new item above most in CAGR's.
float CagrBiasOfLeastPopular(const Matrix& biases) {
  const std::span<const float> popularity = biases.Row(Ordinal(Bias::kPopularity));
  if (popularity.empty()) return 0;
  const float least = std::ranges::min(popularity);
  double sum = 0;
  for (std::size_t item = 0; item < popularity.size(); ++item) {
    if (popularity[item] == least) sum += biases.Row(Ordinal(Bias::kCagr))[item];
  }
  return static_cast<float>(sum / static_cast<double>(std::ranges::count(popularity, least)));
}

Matrix BiasesFor(const Model& trained, const Catalogue& grown) {
  const Matrix& known = trained.items.biases();
  const std::vector<ItemIndex> places = PlacesIn(grown, trained.catalogue);
  Matrix biases(known.rows(), grown.size());
  std::ranges::fill(biases.Row(Ordinal(Bias::kCagr)), CagrBiasOfLeastPopular(known));
  for (std::size_t row = 0; row < known.rows(); ++row) {
    for (std::size_t item = 0; item < places.size(); ++item) {
      biases.Row(row)[Ordinal(places[item])] = known.Row(row)[item];
    }
  }
  return biases;
}

}  // namespace

Catalogue WithIds(const Catalogue& trained, std::span<const std::string_view> ids) {
  Catalogue grown;
  auto next = ids.begin();
  for (std::size_t index = 0; index < trained.size(); ++index) {
    const auto item = static_cast<ItemIndex>(index);
    while (next != ids.end() && *next < trained.id(item)) grown.Intern(*next++);
    grown.Describe(grown.Intern(trained.id(item)), trained.DetailsOf(item));
  }
  while (next != ids.end()) grown.Intern(*next++);
  return grown;
}

std::vector<ItemIndex> PlacesIn(const Catalogue& grown, const Catalogue& trained) {
  std::vector<ItemIndex> places(trained.size());
  for (std::size_t item = 0; item < places.size(); ++item) {
    places[item] = *grown.Find(trained.id(static_cast<ItemIndex>(item)));
  }
  return places;
}

ItemMatrix WithAddedItems(const Model& trained, const Catalogue& grown) {
  const ItemMatrix& items = trained.items;
  if (grown.size() == items.size()) return items;
  return {FactorsFor(trained, grown),
          {items.block_widths().begin(), items.block_widths().end()},
          BiasesFor(trained, grown)};
}

Member Renumbered(Member member, std::span<const ItemIndex> places) {
  const auto renumber = [places](auto& entries) {
    for (auto& entry : entries) entry.item = places[Ordinal(entry.item)];
  };
  renumber(member.history);
  renumber(member.similar_items);
  return member;
}

}  // namespace potluck
