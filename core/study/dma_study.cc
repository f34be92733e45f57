#include "core/study/dma_study.h"

#include <array>
#include <map>
#include <span>
#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/data/status.h"
#include "core/study/dma_trial.h"
#include "core/study/group_mining.h"

namespace potluck {
namespace {

using Groups = std::vector<std::vector<UserIndex>>;
using enum SvdVariant;

struct DmaMethod {
  const char* name;
  SvdVariant variant;
  DmaRule rule;
};

// The first two are the pair whose difference is the gain.
constexpr auto kMethods = std::to_array<DmaMethod>({
    {"DMA", kTimeSvdPlusPlus, DmaRule::kActivity},
    {"timeSVD++ average", kTimeSvdPlusPlus, DmaRule::kAverage},
    {"timeSVD++ least misery", kTimeSvdPlusPlus, DmaRule::kLeastMisery},
    {"timeSVD++ most pleasure", kTimeSvdPlusPlus, DmaRule::kMostPleasure},
    {"SVD activity", kSvd, DmaRule::kActivity},
    {"SVD average", kSvd, DmaRule::kAverage},
    {"SVD least misery", kSvd, DmaRule::kLeastMisery},
    {"SVD most pleasure", kSvd, DmaRule::kMostPleasure},
    {"WBF", kSvd, DmaRule::kWbf},
    {"MCS", kSvd, DmaRule::kMcs},
});

// The defaults are what the paper holds fixed in its sweeps.
struct Setting {
  std::string label;
  Mining mining = Mining::kNmf;
  std::size_t size = 20;
  std::size_t factors = 20;
  std::size_t n = 10;
  int window_days = 90;
};

struct Experiment {
  std::string name;
  std::string axis;
  std::vector<Setting> settings;
};

std::vector<Experiment> Experiments() {
  Experiment groups{"groups", "kind and size of group"};
  for (const auto& [label, mining] :
       {std::pair("NMF", Mining::kNmf), std::pair("vectors", Mining::kRatingVectors),
        std::pair("random", Mining::kRandom)}) {
    for (const std::size_t size : {5, 10, 20}) {
      groups.settings.push_back({absl::StrCat(label, " ", size), mining, size});
    }
  }
  Experiment factors{"factors", "number of factors"};
  for (const std::size_t count : {5, 10, 20, 40, 80}) {
    factors.settings.push_back({.label = absl::StrCat(count), .factors = count});
  }
  Experiment lengths{"length", "length of the list"};
  for (const std::size_t n : {5, 10, 20, 30, 50}) {
    lengths.settings.push_back({.label = absl::StrCat(n), .n = n});
  }
  Experiment windows{"window", "days in the window"};
  for (const int days : {7, 30, 90, 180, 365, 3650}) {
    windows.settings.push_back({.label = absl::StrCat(days), .window_days = days});
  }
  return {groups, factors, lengths, windows};
}

// Trains each predictor and mines each set of groups once.
class Laboratory {
 public:
  Laboratory(const DmaData& data, const DmaStudyOptions& options)
      : data_(data), options_(options) {}

  absl::StatusOr<const RatingPredictor*> Predictor(SvdVariant variant, std::size_t factors) {
    const std::pair key(variant, factors);
    if (!predictors_.contains(key)) {
      POTLUCK_ASSIGN_OR_RETURN(
          predictors_[key],
          TrainPredictor(data_, {.seed = options_.seed, .variant = variant, .factors = factors}));
    }
    return &predictors_[key];
  }

  // One for each of kMethods.
  absl::StatusOr<std::vector<DmaScores>> Compare(const Setting& setting) {
    Groups& groups = groups_[{setting.mining, setting.size}];
    if (groups.empty()) {
      POTLUCK_ASSIGN_OR_RETURN(groups, MineGroups(data_.train, {.seed = options_.seed,
                                                                .method = setting.mining,
                                                                .size = setting.size,
                                                                .count = options_.groups}));
    }
    std::vector<DmaScores> scores;
    for (const DmaMethod& method : kMethods) {
      POTLUCK_ASSIGN_OR_RETURN(const RatingPredictor* predictor,
                               Predictor(method.variant, setting.factors));
      const DmaTrial trial{method.rule, setting.n, setting.window_days, options_.seed};
      POTLUCK_ASSIGN_OR_RETURN(scores.emplace_back(),
                               RunDmaTrial(data_, *predictor, groups, trial));
    }
    return scores;
  }

 private:
  const DmaData& data_;
  const DmaStudyOptions& options_;
  std::map<std::pair<SvdVariant, std::size_t>, RatingPredictor> predictors_;
  std::map<std::pair<Mining, std::size_t>, Groups> groups_;
};

DmaTable EmptyTable(const Experiment& experiment, const char* stem, const char* measure) {
  DmaTable table{.name = absl::StrCat("dma-", experiment.name, "-", stem),
                 .title = absl::StrCat(measure, " by ", experiment.axis),
                 .axis = experiment.axis};
  for (const DmaMethod& method : kMethods) table.rows.push_back({method.name});
  return table;
}

void AddColumn(const std::string& label, std::span<const DmaScores> scores,
               std::vector<Tally> DmaScores::* measure, DmaTable& table) {
  table.settings.push_back(label);
  for (std::size_t method = 0; method < scores.size(); ++method) {
    table.rows[method].values.push_back(EstimateOf(scores[method].*measure));
  }
  table.gains.push_back(DifferenceOf(scores[0].*measure, scores[1].*measure));
}

}  // namespace

absl::StatusOr<DmaStudy> RunDmaStudy(Dataset tables, const DmaStudyOptions& options,
                                     const ProgressSink& progress) {
  POTLUCK_ASSIGN_OR_RETURN(const DmaData data, SplitRatings(std::move(tables), options.seed));
  Laboratory laboratory(data, options);
  DmaStudy study;
  for (const Experiment& experiment : Experiments()) {
    DmaTable ndcg = EmptyTable(experiment, "ndcg", "nDCG");
    DmaTable f_measure = EmptyTable(experiment, "f", "F-measure");
    for (const Setting& setting : experiment.settings) {
      POTLUCK_ASSIGN_OR_RETURN(const std::vector<DmaScores> scores, laboratory.Compare(setting));
      AddColumn(setting.label, scores, &DmaScores::ndcg, ndcg);
      AddColumn(setting.label, scores, &DmaScores::f_measure, f_measure);
      progress(experiment.axis, static_cast<double>(ndcg.settings.size()) /
                                    static_cast<double>(experiment.settings.size()));
    }
    study.tables.push_back(std::move(ndcg));
    study.tables.push_back(std::move(f_measure));
  }
  for (const auto& [name, variant] : {std::pair("SVD", kSvd), std::pair("SVD++", kSvdPlusPlus),
                                      std::pair("timeSVD++", kTimeSvdPlusPlus)}) {
    POTLUCK_ASSIGN_OR_RETURN(const RatingPredictor* predictor,
                             laboratory.Predictor(variant, Setting().factors));
    study.rating_errors.push_back({name, RatingError(predictor->factors, data.test.interactions)});
  }
  return study;
}

}  // namespace potluck
