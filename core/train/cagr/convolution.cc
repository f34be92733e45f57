#include "core/train/cagr/convolution.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/model/kernels.h"
#include "core/train/cagr/backward.h"

namespace potluck {
namespace {

void ReluInPlace(std::span<float> values) {
  for (float& value : values) value = std::max(value, 0.0F);
}

// Returns the factor that it applied. A vector of zeros stays as it is.
float Normalise(std::span<float> values) {
  const float factor = 1 / std::sqrt(InnerProduct(values, values) + 1e-12F);
  for (float& value : values) value *= factor;
  return factor;
}

void NormaliseBackward(std::span<const float> outputs, float factor, std::span<float> gradients) {
  const float along = InnerProduct(outputs, gradients);
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    gradients[i] = factor * (gradients[i] - along * outputs[i]);
  }
}

// Calls `consume(field, neighbour, share)` for each term of each field's mean.
template <typename Consume>
void ForEachNeighbour(const Lists<std::uint32_t>& fields, const Consume& consume) {
  for (std::size_t field = 0; field < fields.size(); ++field) {
    for (const std::uint32_t neighbour : fields[field]) {
      consume(field, neighbour, 1 / static_cast<float>(fields[field].size()));
    }
  }
}

}  // namespace

Convolution::Convolution(std::size_t dimensions, std::size_t views, bool residual)
    : views_(views), residual_(residual) {
  ParameterLayout layout;
  message_ = layout.WeightsAndBias(dimensions, dimensions);
  from_self_ = layout.WeightsAndBias(dimensions, dimensions);
  from_friends_ = layout.Weights(dimensions, dimensions);
  vote_ = layout.Weights(views * dimensions, views);
  gate_ = layout.Vector(1);
  parameter_count_ = layout.size();
}

std::vector<float> Convolution::InitialParameters(Random& random) const {
  std::vector<float> parameters(parameter_count_);
  for (const Linear& layer : {message_, from_self_, from_friends_}) {
    InitialiseWeights(layer, random, parameters);
  }
  return parameters;
}

Convolution::Pass Convolution::Forward(std::span<const float> parameters, Inputs inputs,
                                       const Lists<std::uint32_t>& fields) const {
  Pass pass{.inputs = std::move(inputs)};
  pass.messages = message_.Apply(parameters, pass.inputs.neighbours);
  ReluInPlace(pass.messages.values());
  pass.pooled = Matrix(fields.size(), message_.outputs);
  ForEachNeighbour(fields, [&](std::size_t field, std::size_t neighbour, float share) {
    Accumulate(share, pass.messages.Row(neighbour), pass.pooled.Row(field));
  });

  const Matrix own_parts = from_self_.Apply(parameters, pass.inputs.users);
  pass.views = from_friends_.Apply(parameters, pass.pooled);
  pass.inverse_lengths.resize(fields.size());
  for (std::size_t field = 0; field < fields.size(); ++field) {
    Accumulate(1, own_parts.Row(field / views_), pass.views.Row(field));
    ReluInPlace(pass.views.Row(field));
    pass.inverse_lengths[field] = Normalise(pass.views.Row(field));
  }
  Fuse(parameters, pass);
  return pass;
}

void Convolution::Fuse(std::span<const float> parameters, Pass& pass) const {
  const Matrix& embeddings = pass.inputs.users;
  pass.votes = vote_.Apply(parameters, Concatenated(pass.views));
  pass.users = residual_ ? embeddings : Matrix(embeddings.rows(), embeddings.columns());
  for (std::size_t user = 0; user < embeddings.rows(); ++user) {
    SoftmaxInPlace(pass.votes.Row(user));
    for (std::size_t view = 0; view < views_; ++view) {
      Accumulate(Gate(parameters) * pass.votes.Row(user)[view],
                 pass.views.Row(user * views_ + view), pass.users.Row(user));
    }
  }
}

// Returns the gradients of the views, a row for each user.
Matrix Convolution::FuseBackward(std::span<const float> parameters, const Pass& pass,
                                 const Matrix& user_gradients, std::span<float> gradients) const {
  const float gate = Gate(parameters);
  Matrix vote_gradients(pass.votes.rows(), views_);
  for (std::size_t user = 0; user < pass.votes.rows(); ++user) {
    for (std::size_t view = 0; view < views_; ++view) {
      const float along =
          InnerProduct(user_gradients.Row(user), pass.views.Row(user * views_ + view));
      vote_gradients.Row(user)[view] = gate * along;
      if (residual_) gate_.MutableOf(gradients)[0] += pass.votes.Row(user)[view] * along;
    }
    SoftmaxBackward(pass.votes.Row(user), vote_gradients.Row(user));
  }

  Matrix view_gradients =
      LinearBackward(vote_, parameters, Concatenated(pass.views), vote_gradients, gradients);
  const std::size_t width = user_gradients.columns();
  for (std::size_t user = 0; user < pass.votes.rows(); ++user) {
    for (std::size_t view = 0; view < views_; ++view) {
      Accumulate(gate * pass.votes.Row(user)[view], user_gradients.Row(user),
                 view_gradients.Row(user).subspan(view * width, width));
    }
  }
  return view_gradients;
}

Convolution::Inputs Convolution::Backward(std::span<const float> parameters, const Pass& pass,
                                          const Lists<std::uint32_t>& fields,
                                          const Matrix& user_gradients,
                                          std::span<float> gradients) const {
  const std::size_t width = user_gradients.columns();
  Matrix view_gradients = FuseBackward(parameters, pass, user_gradients, gradients);
  Matrix own_gradients(user_gradients.rows(), width);
  for (std::size_t field = 0; field < fields.size(); ++field) {
    const std::span gradient = view_gradients.values().subspan(field * width, width);
    NormaliseBackward(pass.views.Row(field), pass.inverse_lengths[field], gradient);
    ReluBackward(pass.views.Row(field), gradient);
    Accumulate(1, gradient, own_gradients.Row(field / views_));
  }

  const Matrix pooled_gradients =
      LinearBackward(from_friends_, parameters, pass.pooled,
                     {view_gradients.values(), fields.size(), width}, gradients);
  Matrix message_gradients(pass.messages.rows(), width);
  ForEachNeighbour(fields, [&](std::size_t field, std::size_t neighbour, float share) {
    Accumulate(share, pooled_gradients.Row(field), message_gradients.Row(neighbour));
  });
  ReluBackward(pass.messages.values(), message_gradients.values());

  const auto& [users, neighbours] = pass.inputs;
  Inputs result = {LinearBackward(from_self_, parameters, users, own_gradients, gradients),
                   LinearBackward(message_, parameters, neighbours, message_gradients, gradients)};
  if (residual_) Accumulate(1, user_gradients.values(), result.users.values());
  return result;
}

MatrixRef Convolution::Concatenated(const Matrix& views) const {
  return {views.values(), views.rows() / views_, views_ * views.columns()};
}

float Convolution::Gate(std::span<const float> parameters) const {
  return residual_ ? gate_.Of(parameters)[0] : 1;
}

}  // namespace potluck
