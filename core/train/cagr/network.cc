#include "core/train/cagr/network.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "core/model/kernels.h"
#include "core/train/cagr/backward.h"
#include "core/train/cagr/losses.h"
#include "core/train/cagr/negatives.h"

namespace potluck {
namespace {

constexpr float kInitialSpread = 0.02F;

// The sum Σ λ × in-group vector backwards, and on through the pooling to the members' vectors.
Matrix PoolingBackward(const GroupMembers& members, const GroupPooling::Pass& pass,
                       const Matrix& group_gradients, std::span<float> gradients) {
  std::vector<float> logit_gradients(pass.weights.size());
  Matrix in_group_gradients(pass.in_group.rows(), pass.in_group.columns());
  for (std::size_t group = 0; group < members.group_count(); ++group) {
    const Slice rows = {members.starts[group], members.starts[group + 1] - members.starts[group]};
    for (std::size_t row = rows.offset; row < rows.offset + rows.size; ++row) {
      logit_gradients[row] = InnerProduct(group_gradients.Row(group), pass.in_group.Row(row));
      Accumulate(pass.weights[row], group_gradients.Row(group), in_group_gradients.Row(row));
    }
    SoftmaxBackward(rows.Of(pass.weights), rows.MutableOf(logit_gradients));
  }
  return pass.backward(logit_gradients, in_group_gradients, gradients);
}

}  // namespace

// It stays where it is made, because `pooling` refers to `members`.
struct CagrNetwork::Pass {
  Convolution::Pass convolution;  // Without convolution, only its `users` are set.
  GroupMembers members;
  GroupPooling::Pass pooling;
  Matrix choosers;
};

CagrNetwork::CagrNetwork(const CagrOptions& options, std::size_t views, const GroupPooling& pooling)
    : options_(options), pooling_(pooling) {
  if (views > 0) convolution_.emplace(options.dimensions, views, options.residual);
}

CagrParameters CagrNetwork::InitialParameters(const ChoiceGraph& users, std::size_t item_count,
                                              Random& random) const {
  CagrParameters parameters{.users = Matrix(users.chooser_count(), options_.dimensions),
                            .items = Matrix(item_count, options_.dimensions + 1)};
  const auto scatter = [&](std::span<float> values) {
    for (float& value : values) value = kInitialSpread * random.Normal();
  };
  // A user who is never drawn would keep the noise for ever.
  for (std::size_t user = 0; user < users.chooser_count(); ++user) {
    if (!users.ItemsOf(user).empty()) scatter(parameters.users.Row(user));
  }
  // Log degrees are the best biases while the embeddings say nothing.
  const std::vector<double> degrees = ItemDegrees(users, item_count);
  for (std::size_t item = 0; item < item_count; ++item) {
    scatter(EmbeddingIn(parameters.items.Row(item)));
    if (options_.item_bias && options_.loss == CagrLoss::kSoftmax) {
      parameters.items.Row(item).back() = static_cast<float>(std::log(degrees[item]));
    }
  }
  if (convolution_) parameters.convolution = convolution_->InitialParameters(random);
  parameters.pooling = pooling_.InitialParameters(random);
  return parameters;
}

void CagrNetwork::Forward(const CagrParameters& parameters, const Choosers& choosers,
                          Pass& pass) const {
  Matrix embeddings = GatherRows(parameters.users, choosers.users);
  if (convolution_) {
    pass.convolution = convolution_->Forward(
        parameters.convolution,
        {std::move(embeddings), GatherRows(parameters.users, choosers.neighbours)},
        choosers.fields);
  } else {
    pass.convolution.users = std::move(embeddings);
  }
  const Matrix& users = pass.convolution.users;

  pass.choosers = Matrix(choosers.size(), options_.dimensions);
  for (std::size_t i = 0; i < choosers.individuals.size(); ++i) {
    std::ranges::copy(users.Row(choosers.individuals[i]),
                      pass.choosers.Row(choosers.groups.size() + i).begin());
  }
  if (choosers.groups.empty()) return;

  pass.members = {.vectors = GatherRows(users, choosers.groups.values()),
                  .starts = choosers.groups.starts()};
  for (const auto member : choosers.groups.values()) {
    pass.members.users.push_back(choosers.users[member]);
  }
  pass.pooling = pooling_.Forward(parameters.pooling, pass.members);
  for (std::size_t group = 0, row = 0; group < choosers.groups.size(); ++group) {
    for (; row < pass.members.starts[group + 1]; ++row) {
      Accumulate(pass.pooling.weights[row], pass.pooling.in_group.Row(row),
                 pass.choosers.Row(group));
    }
  }
}

Matrix CagrNetwork::Encode(const CagrParameters& parameters, const Choosers& choosers) const {
  Pass pass;
  Forward(parameters, choosers, pass);
  return std::move(pass.choosers);
}

double CagrNetwork::Differentiate(const CagrParameters& parameters, const CagrBatch& batch,
                                  CagrGradients& gradients) const {
  const Choosers& choosers = batch.choosers;
  Pass pass;
  Forward(parameters, choosers, pass);
  BatchLoss loss = MeasureLoss(batch, pass.choosers, parameters.items, options_);
  gradients.users.clear();
  gradients.items = std::move(loss.item_gradients);
  gradients.convolution.assign(parameters.convolution.size(), 0);
  gradients.pooling.assign(parameters.pooling.size(), 0);

  Matrix user_gradients(choosers.users.size(), options_.dimensions);
  for (std::size_t i = 0; i < choosers.individuals.size(); ++i) {
    Accumulate(1, loss.chooser_gradients.Row(choosers.groups.size() + i),
               user_gradients.Row(choosers.individuals[i]));
  }
  if (!choosers.groups.empty()) {
    const Matrix member_gradients =
        PoolingBackward(pass.members, pass.pooling, loss.chooser_gradients, gradients.pooling);
    for (std::size_t row = 0; row < member_gradients.rows(); ++row) {
      Accumulate(1, member_gradients.Row(row), user_gradients.Row(choosers.groups.values()[row]));
    }
  }

  if (convolution_) {
    Convolution::Inputs inputs =
        convolution_->Backward(parameters.convolution, pass.convolution, choosers.fields,
                               user_gradients, gradients.convolution);
    user_gradients = std::move(inputs.users);
    gradients.users.emplace_back(choosers.neighbours, std::move(inputs.neighbours));
  }
  gradients.users.emplace_back(choosers.users, std::move(user_gradients));
  return loss.value;
}

}  // namespace potluck
