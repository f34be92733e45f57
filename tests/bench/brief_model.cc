// Makes a model of the default shape in a fraction of the time, for benchmarks at large sizes.
//
//   brief_model DATA STORE EXAMPLE_STORE
//
// Every part is trained, but briefly. Nothing is validated: the blend and the defaults are those of
// the example, which `potluck train` made from smaller data of the same kind.

#include <iostream>
#include <utility>

#include "core/data/status.h"
#include "core/train/parts.h"
#include "storage/models/model_store.h"
#include "storage/tables/read_dataset.h"

namespace potluck {
namespace {

absl::Status Run(const char* data_path, const ModelStore& store, const ModelStore& examples) {
  POTLUCK_ASSIGN_OR_RETURN(const ModelVersion example, examples.OpenActive());
  POTLUCK_ASSIGN_OR_RETURN(Tables tables, ReadDataset({.data = data_path}));
  const TrainingSet data = MakeTrainingSet(Canonical(std::move(tables.data)));
  PartOptions options;
  options.cagr.examples = 2'000'000;
  options.time_svd.epochs = 5;
  options.als.iterations = 3;
  POTLUCK_ASSIGN_OR_RETURN(Parts parts, TrainParts(data, {}, options, IgnoreProgress));
  TrainedModel trained = Assemble(data, std::move(parts));
  trained.model.blend = example.model.blend;
  trained.model.defaults = example.model.defaults;
  POTLUCK_ASSIGN_OR_RETURN(const auto version, store.Publish(trained.model, trained.members));
  return store.Activate(version);
}

}  // namespace
}  // namespace potluck

int main(int argc, char** argv) {
  const absl::Status status =
      argc == 4 ? potluck::Run(argv[1], potluck::ModelStore(argv[2]), potluck::ModelStore(argv[3]))
                : absl::InvalidArgumentError("usage: brief_model DATA STORE EXAMPLE_STORE");
  if (!status.ok()) std::cerr << status.message() << '\n';
  return status.ok() ? 0 : 1;
}
