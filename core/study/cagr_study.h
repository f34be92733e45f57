// CAGR's four experiments (Yin et al., section 5.4). Each varies one thing in a given CAGR.

#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/data/progress.h"
#include "core/eval/estimate.h"
#include "core/study/cagr_protocol.h"
#include "core/train/cagr/options.h"

namespace potluck {

inline constexpr std::size_t kCagrExperiments = 4;
inline constexpr std::array<std::size_t, 4> kHitsCutoffs = {1, 5, 10, 20};
inline constexpr std::size_t kHeadlineCutoff = 2;  // A position in kHitsCutoffs.

struct CagrStudyOptions {
  CagrOptions base;
  std::size_t seeds = 1;  // Each figure is a mean over this many, from that of `base` up.
  std::vector<std::size_t> experiments = {1, 2, 3, 4};  // Each from 1 to kCagrExperiments.
};

struct CagrTable {
  struct Row {
    std::string method;
    bool is_base = false;
    std::array<Estimate, kHitsCutoffs.size()> hits;  // Equation 17.
    Estimate mrr;                                    // Equation 18.
    Estimate gain;  // The headline Hits less that of the base, on the same groups.
  };

  std::size_t experiment = 0;
  std::string title;
  std::vector<Row> rows;
};

struct CagrStudy {
  CagrOptions base;               // With its examples set.
  std::vector<CagrTable> tables;  // One for each experiment.
};

// A variant that several share is trained once. The result does not
// depend on the number of threads.
absl::StatusOr<CagrStudy> RunCagrStudy(const CagrStudyData& data, const CagrStudyOptions& options,
                                       const ProgressSink& progress = IgnoreProgress);

}  // namespace potluck
