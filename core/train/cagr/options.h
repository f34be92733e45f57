// The settings of CAGR. Every variant in the paper's experiments is one of them.

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "absl/status/status.h"

namespace potluck {

// Which events are learned from, and in what order (section 4).
enum class CagrSchedule {
  kJoint,      // Users' and groups' events mixed (Algorithm 2).
  kTwoStage,   // Users' events, then groups'.
  kSimple,     // Groups' events alone.
  kUsersOnly,  // Users' events alone: no attention. Without convolution this is plain BGEM.
};

// Which friends shape a user's vector (section 3.3).
enum class CagrConvolution {
  kNone,
  kGraphSage,   // A fresh uniform sample each time.
  kCentrality,  // The most central ones, in four views that are then fused.
};

enum class CagrLoss {
  kSoftmax,  // Against negatives that a batch shares, corrected for how they were drawn.
  kSigmoid,  // Equations 11 and 14, with each example's own negatives.
};

// How the sigmoid loss draws a group's negatives (section 4.1).
enum class CagrNegatives { kByDegree, kGroupAware };

enum class CagrOptimiser { kAdaptive, kSgd };

struct CagrOptions {
  std::uint64_t seed = 1;

  // The network.
  std::size_t dimensions = 64;
  std::size_t heads = 4;  // Must divide the dimensions.
  CagrConvolution convolution = CagrConvolution::kCentrality;
  std::size_t neighbours = 4;  // In each view.
  bool residual = true;        // Convolution and attention add to a vector through a learned gate.
  bool item_bias = true;

  // The objective. An example is a user or a group, with some of its events.
  CagrSchedule schedule = CagrSchedule::kJoint;
  std::optional<double> eta;  // Users drawn for each group. Unset: to suit their numbers of events.
  std::size_t events_per_example = 8;
  double visit_power = 0.9;  // An edge weighs its number of visits to this power.
  float recency_boost = 4;   // A visit counts 1 + this × its Recency.
  CagrLoss loss = CagrLoss::kSoftmax;
  std::size_t negatives = 256;
  CagrNegatives group_negatives = CagrNegatives::kByDegree;
  double gamma = 1;      // The smoothing of group-aware negatives.
  float penalty = 0.06;  // On the squared lengths of an example's vector and of its items'.

  // The descent. Over a run both rates rise from 0 and fall back; larger steps go higher.
  CagrOptimiser optimiser = CagrOptimiser::kAdaptive;
  float embedding_rate = 0.16;
  float network_rate = 0.0003;
  std::size_t batch_size = 128;         // Examples. A step takes more batches on more data.
  std::optional<std::size_t> examples;  // The paper's N. Unset: to suit the size of the data.
  // Where to stop: pass CagrModel::steps to repeat an early stop on more data. Unset: when held-out
  // events stop improving or, with too few of them, after the planned examples.
  std::optional<std::size_t> steps;

  bool operator==(const CagrOptions&) const = default;
};

// CAGR as published, with the best settings of its section 6.4.
CagrOptions PaperCagrOptions();

// Fails with INVALID_ARGUMENT naming the setting.
absl::Status Validate(const CagrOptions& options);

}  // namespace potluck
