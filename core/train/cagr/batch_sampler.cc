#include "core/train/cagr/batch_sampler.h"

#include <utility>

namespace potluck {

BatchSampler::BatchSampler(const TrainingSet& data, const ReceptiveFields& fields,
                           const CagrOptions& options)
    : tables_(data.tables),
      fields_(fields),
      options_(options),
      users_(UserChoices(data, options)),
      groups_(GroupChoices(data, options)),
      user_noise_(users_, tables_.catalogue.size()),
      group_noise_(groups_, tables_.catalogue.size()) {}

CagrBatch BatchSampler::Draw(double group_share, Random& random) const {
  std::size_t group_count = 0;
  for (std::size_t example = 0; example < options_.batch_size; ++example) {
    if (random.Uniform() < group_share) ++group_count;
  }

  CagrBatch batch;
  ChoosersBuilder choosers(fields_, random);
  const bool shares_negatives = options_.loss == CagrLoss::kSoftmax;
  groups_.Choosers().DrawEach(group_count, random, [&](std::size_t group) {
    choosers.AddGroup(tables_.groups[group]);
    AddPositives(groups_, group, random, batch);
    if (!shares_negatives) AddGroupNegatives(tables_.groups[group], random, batch);
  });
  users_.Choosers().DrawEach(options_.batch_size - group_count, random, [&](std::size_t user) {
    choosers.AddIndividual(static_cast<UserIndex>(user));
    AddPositives(users_, user, random, batch);
    if (!shares_negatives) AddNegatives(user_noise_, random, batch);
  });
  batch.choosers = std::move(choosers).Build();

  if (shares_negatives) {
    user_noise_.Items().DrawSpread(options_.negatives, random, [&](auto position, auto times) {
      const auto item = static_cast<ItemIndex>(position);
      batch.shared_negatives.push_back(
          {item, static_cast<float>(times), user_noise_.LogChance(item)});
    });
  }
  return batch;
}

// Several events of one chooser share the cost of its vector and of scoring the negatives.
void BatchSampler::AddPositives(const ChoiceGraph& graph, std::size_t chooser, Random& random,
                                CagrBatch& batch) const {
  const std::size_t count = options_.events_per_example;
  graph.EdgesOf(chooser).DrawSpread(count, random, [&](std::size_t edge, std::size_t times) {
    const ItemIndex item = graph.ItemsOf(chooser)[edge];
    batch.positives.Add(
        {item, static_cast<float>(times) / static_cast<float>(count), user_noise_.LogChance(item)});
  });
  batch.positives.Close();
}

void BatchSampler::AddGroupNegatives(std::span<const UserIndex> members, Random& random,
                                     CagrBatch& batch) const {
  if (options_.group_negatives == CagrNegatives::kByDegree) {
    AddNegatives(group_noise_, random, batch);
    return;
  }
  const GroupAwareNoise noise(users_, members, tables_.catalogue.size(), options_.gamma);
  for (std::size_t drawn = 0; drawn < options_.negatives; ++drawn) {
    batch.own_negatives.Add({.item = noise.Draw(random)});
  }
  batch.own_negatives.Close();
}

void BatchSampler::AddNegatives(const DegreeNoise& noise, Random& random, CagrBatch& batch) const {
  noise.Items().DrawEach(options_.negatives, random, [&](std::size_t item) {
    batch.own_negatives.Add({.item = static_cast<ItemIndex>(item)});
  });
  batch.own_negatives.Close();
}

}  // namespace potluck
