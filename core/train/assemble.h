// Joins separately trained parts into one model and its members.

#pragma once

#include <optional>

#include "core/data/training_set.h"
#include "core/model/member_table.h"
#include "core/model/model.h"
#include "core/train/als/trainer.h"
#include "core/train/cagr/trainer.h"
#include "core/train/similar_items.h"
#include "core/train/timesvd/trainer.h"

namespace potluck {

// Any of them may be missing.
struct Parts {
  std::optional<CagrModel> cagr;
  std::optional<AlsModel> als;
  std::optional<TimeSvdModel> time_svd;
  LeadsByUser similar_items;
};

struct TrainedModel {
  Model model;
  MemberTable members;
};

// `parts` were trained on `data`. Users and items without events are filled in as cold_start.h
// says. The blend, the defaults and the report are left for the caller to set.
TrainedModel Assemble(const TrainingSet& data, Parts parts);

}  // namespace potluck
