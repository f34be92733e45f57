// Times one part of training on a data set, and prints the figures as JSON.
//
//   train_bench ratings DATA   SVD, SVD++ and timeSVD++, with their errors on DATA/test
//   train_bench als DATA       128 factors and 15 iterations, with the loss that they reach

#include <algorithm>
#include <chrono>
#include <iostream>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "core/data/status.h"
#include "core/eval/rating_error.h"
#include "core/model/kernels.h"
#include "core/search/vector_math.h"
#include "core/train/assemble.h"
#include "storage/tables/read_dataset.h"

namespace potluck {
namespace {

// The median of three runs.
template <typename Work>
double SecondsFor(const Work& work) {
  std::vector<std::chrono::duration<double>> runs(3);
  for (auto& run : runs) {
    const auto start = std::chrono::steady_clock::now();
    work();
    run = std::chrono::steady_clock::now() - start;
  }
  std::ranges::sort(runs);
  return runs[1].count();
}

absl::Status TimeRatings(const TrainingSet& data, const TestSet& test) {
  std::vector<std::string> results;
  for (const auto& [name, variant] :
       {std::pair("SVD", SvdVariant::kSvd), std::pair("SVD++", SvdVariant::kSvdPlusPlus),
        std::pair("timeSVD++", SvdVariant::kTimeSvdPlusPlus)}) {
    const TimeSvdOptions options{.variant = variant};
    absl::StatusOr<TimeSvdModel> factors;
    const double seconds =
        SecondsFor([&] { factors = TrainTimeSvd(data, {}, options, IgnoreProgress); });
    POTLUCK_RETURN_IF_ERROR(factors.status());
    const TrainedModel trained = Assemble(data, {.time_svd = *factors});
    POTLUCK_ASSIGN_OR_RETURN(const auto errors,
                             MeasureRatings(trained.model, trained.members, test.interactions));
    results.push_back(absl::StrFormat(R"("%s": {"seconds": %.4f, "rmse": %.4f})", name, seconds,
                                      errors.rmse().mean()));
  }
  std::cout << "{" << absl::StrJoin(results, ", ") << "}\n";
  return absl::OkStatus();
}

// As if nothing were liked, through the Gram matrices, and then corrected for each like.
double AlsLoss(const TrainingSet& data, const AlsOptions& options, const AlsModel& model) {
  const Matrix& users = model.users;
  const Matrix& items = model.items;
  double loss =
      Dot(Product(Transposed(users), users).values(), Product(Transposed(items), items).values()) +
      options.penalty * (Dot(users.values(), users.values()) + Dot(items.values(), items.values()));
  for (std::size_t user = 0; user < users.rows(); ++user) {
    for (const Like& like : data.likes[user]) {
      const double score = Dot(users.Row(user), items.Row(Ordinal(like.item)));
      const double confidence = 1 + options.confidence * std::log1p(like.weight);
      loss += confidence * (1 - score) * (1 - score) - score * score;
    }
  }
  return loss;
}

void TimeAls(const TrainingSet& data) {
  const AlsOptions options{.factors = 128, .iterations = 15};
  AlsModel model;
  const double seconds = SecondsFor(
      [&] { model = TrainAls(data.likes, data.tables.catalogue.size(), options, IgnoreProgress); });
  std::cout << absl::StrFormat(R"({"seconds": %.3f, "loss": %.0f})", seconds,
                               AlsLoss(data, options, model))
            << '\n';
}

absl::Status Run(const std::vector<std::string>& arguments) {
  if (arguments.size() != 2 || (arguments[0] != "ratings" && arguments[0] != "als")) {
    return absl::InvalidArgumentError("usage: train_bench ratings|als DATA");
  }
  const TableOptions options{.data = arguments[1]};
  POTLUCK_ASSIGN_OR_RETURN(Tables tables, ReadDataset(options));
  const TrainingSet data = MakeTrainingSet(Canonical(std::move(tables.data)));
  if (arguments[0] == "als") {
    TimeAls(data);
    return absl::OkStatus();
  }
  POTLUCK_ASSIGN_OR_RETURN(const TestSet test, ReadTestSet(options, options.data + "/test"));
  return TimeRatings(data, test);
}

}  // namespace
}  // namespace potluck

int main(int argc, char** argv) {
  const absl::Status status = potluck::Run({argv + 1, argv + argc});
  if (!status.ok()) std::cerr << status.message() << '\n';
  return status.ok() ? 0 : 1;
}
