// The flags that choose CAGR's variant and settings, shared by the commands that train.

#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "cli/command.h"
#include "core/train/cagr/options.h"

namespace potluck {

// What the command line said. Whatever is unset or empty comes from the preset.
struct CagrFlags {
  std::string preset = "default";
  std::string schedule;
  std::string convolution;
  std::string loss;
  std::string group_negatives;
  std::string optimiser;
  std::string residual;
  std::string item_bias;
  std::optional<std::size_t> dimensions;
  std::optional<std::size_t> heads;
  std::optional<std::size_t> neighbours;
  std::optional<std::size_t> negatives;
  std::optional<std::size_t> examples;
  std::optional<std::size_t> events_per_example;
  std::optional<std::size_t> batch_size;
  std::optional<float> eta;
  std::optional<float> gamma;
  std::optional<float> visit_power;
  std::optional<float> recency_boost;
  std::optional<float> penalty;
  std::optional<float> embedding_rate;
  std::optional<float> network_rate;
};

// Declares `--preset` and the `--cagr-...` options.
void AddCagrFlags(Command& command, CagrFlags& flags);

// Leaves the seed at its default. Settings that do not go together are a WrongCall.
absl::StatusOr<CagrOptions> CagrOptionsFrom(const CagrFlags& flags);

}  // namespace potluck
