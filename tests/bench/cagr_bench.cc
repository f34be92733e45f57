// Times parts of CAGR, and prints the figures as JSON.
//
//   cagr_bench train DATA BATCHES   also writes some of its batches, for torch_peer.py to train on
//   cagr_bench centralities DATA
//   cagr_bench attention            one request's pass, for groups of several sizes

#include <chrono>
#include <fstream>
#include <functional>
#include <iostream>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/train/cagr/attention_pooling.h"
#include "core/train/cagr/batch_sampler.h"
#include "core/train/cagr/plan.h"
#include "core/train/cagr/trainer.h"
#include "storage/tables/read_dataset.h"

namespace potluck {
namespace {

using Clock = std::chrono::steady_clock;

double SecondsSince(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

template <typename Range, typename Project = std::identity>
std::string JsonList(const char* name, const Range& values, Project project = {}) {
  const auto append = [&](std::string* text, const auto& value) {
    const auto number = std::invoke(project, value);
    if constexpr (std::is_enum_v<decltype(number)>) {
      absl::StrAppend(text, Ordinal(number));
    } else {
      absl::StrAppend(text, number);
    }
  };
  return absl::StrCat("\"", name, "\": [", absl::StrJoin(values, ",", append), "]");
}

void WriteBatch(const CagrBatch& batch, std::ostream& file) {
  const Choosers& choosers = batch.choosers;
  const std::vector lists = {
      JsonList("users", choosers.users),
      JsonList("members", choosers.groups.values()),
      JsonList("member_starts", choosers.groups.starts()),
      JsonList("individuals", choosers.individuals),
      JsonList("neighbours", choosers.neighbours),
      JsonList("fields", choosers.fields.values()),
      JsonList("field_starts", choosers.fields.starts()),
      JsonList("positives", batch.positives.values(), &DrawnItem::item),
      JsonList("positive_starts", batch.positives.starts()),
      JsonList("positive_weights", batch.positives.values(), &DrawnItem::weight),
      JsonList("positive_log_chances", batch.positives.values(), &DrawnItem::log_chance),
      JsonList("negatives", batch.shared_negatives, &DrawnItem::item),
      JsonList("negative_weights", batch.shared_negatives, &DrawnItem::weight),
      JsonList("negative_log_chances", batch.shared_negatives, &DrawnItem::log_chance)};
  file << "{" << absl::StrJoin(lists, ", ") << "}\n";
}

// `planned_examples` is what a whole fit with default settings would draw.
void TimeTraining(const TrainingSet& data, const std::string& batches_path) {
  constexpr std::size_t kWrittenBatches = 128;
  const CagrOptions options{.examples = 300'000};
  const ReceptiveFields fields(data.tables, options);
  const BatchSampler sampler(data, fields, options);
  const auto plan_for = [&](const CagrOptions& settings) {
    return CagrPlan(settings, sampler.users().edge_count(), sampler.groups().edge_count());
  };
  const CagrPlan plan = plan_for(options);
  std::ofstream file(batches_path);
  Random random(1);
  for (std::size_t batch = 0; batch < kWrittenBatches; ++batch) {
    WriteBatch(sampler.Draw(plan.At(0).group_share, random), file);
  }

  // From the first step to the last, which leaves out the centralities and the export.
  const Clock::time_point called = Clock::now();
  Clock::time_point start;
  double seconds = 0;
  TrainCagr(data, {}, options, [&](std::string_view /*stage*/, double done) {
    if (done == 0) start = Clock::now();
    seconds = SecondsSince(start);
  }).value();
  const std::size_t examples = plan.steps() * plan.batches_per_step() * options.batch_size;
  std::cout << R"({"per_second": )" << static_cast<double>(examples) / seconds
            << R"(, "other_seconds": )" << SecondsSince(called) - seconds
            << R"(, "planned_examples": )" << plan_for({}).examples() << R"(, "batches_per_step": )"
            << plan.batches_per_step() << R"(, "dimensions": )" << options.dimensions
            << R"(, "heads": )" << options.heads << R"(, "penalty": )" << options.penalty
            << R"(, "views": )" << fields.views() << "}\n";
}

void TimeCentralities(const Dataset& tables) {
  const auto start = Clock::now();
  MeasureCentralities(MakeSocialGraph(tables.users.size(), tables.friendships), /*seed=*/1);
  std::cout << R"({"seconds": )" << SecondsSince(start) << R"(, "users": )" << tables.users.size()
            << R"(, "links": )" << tables.friendships.size() << "}\n";
}

void TimeAttention() {
  const CagrOptions options;
  Random random(1);
  const Attention attention = {options.dimensions, options.heads, options.residual,
                               AttentionPooling(options).InitialParameters(random)};
  std::vector<std::string> results;
  for (const std::size_t size : {2, 5, 10, 50, 1000}) {
    Matrix members(size, options.dimensions);
    for (float& value : members.values()) value = 0.3F * random.Normal();
    const auto start = Clock::now();
    double calls = 0;
    for (; SecondsSince(start) < 0.2; ++calls) Attend(attention, members);
    results.push_back(absl::StrCat("\"", size, "\": ", 1e6 * SecondsSince(start) / calls));
  }
  std::cout << R"({"microseconds_by_members": {)" << absl::StrJoin(results, ", ") << "}}\n";
}

int Run(const std::vector<std::string>& arguments) {
  const auto asks_for = [&](const char* task, std::size_t operands) {
    return arguments.size() == 1 + operands && arguments[0] == task;
  };
  const auto read = [&] { return Canonical(ReadDataset({.data = arguments[1]}).value().data); };
  if (asks_for("train", 2)) {
    TimeTraining(MakeTrainingSet(read()), arguments[2]);
  } else if (asks_for("centralities", 1)) {
    TimeCentralities(read());
  } else if (asks_for("attention", 0)) {
    TimeAttention();
  } else {
    std::cerr << "Usage: cagr_bench train DATA BATCHES | centralities DATA | attention\n";
    return 2;
  }
  return 0;
}

}  // namespace
}  // namespace potluck

int main(int argc, char** argv) { return potluck::Run({argv + 1, argv + argc}); }
