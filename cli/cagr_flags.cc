#include "cli/cagr_flags.h"

#include <algorithm>
#include <string>
#include <vector>

namespace potluck {
namespace {

// A flag whose value is a word: the position of the word is the value of the setting.
template <typename Setting>
struct WordFlag {
  const char* name;
  std::string CagrFlags::* given;
  Setting CagrOptions::* setting;
  std::vector<std::string> words;
  const char* help;

  void Declare(Command& command, CagrFlags& flags) const {
    command.Option(name, flags.*given, help).OneOf(words);
  }

  void Apply(const CagrFlags& flags, CagrOptions& options) const {
    const auto word = std::ranges::find(words, flags.*given);
    if (word != words.end()) options.*setting = static_cast<Setting>(word - words.begin());
  }
};

template <typename Number, typename Setting>
struct NumberFlag {
  const char* name;
  std::optional<Number> CagrFlags::* given;
  Setting CagrOptions::* setting;
  const char* help;

  void Declare(Command& command, CagrFlags& flags) const {
    command.Option(name, flags.*given, help);
  }

  void Apply(const CagrFlags& flags, CagrOptions& options) const {
    if (!(flags.*given)) return;
    const Number number = *(flags.*given);
    options.*setting = number;
  }
};

template <typename Visit>
void ForEachFlag(const Visit& visit) {
  using F = CagrFlags;
  using O = CagrOptions;
  const auto word = [&]<typename Setting>(const char* name, auto given, Setting O::* setting,
                                          const std::vector<std::string>& words, const char* help) {
    visit(WordFlag<Setting>{name, given, setting, words, help});
  };
  const auto number = [&]<typename Number, typename Setting>(
                          const char* name, std::optional<Number> F::* given, Setting O::* setting,
                          const char* help) {
    visit(NumberFlag<Number, Setting>{name, given, setting, help});
  };
  word("--cagr-schedule", &F::schedule, &O::schedule, {"joint", "two-stage", "simple", "users"},
       "Learn from users and groups together, in turn, from groups alone, or from users alone");
  word("--cagr-convolution", &F::convolution, &O::convolution, {"none", "graphsage", "centrality"},
       "Which friends shape a user's vector: none, random ones, or the most central");
  word("--cagr-loss", &F::loss, &O::loss, {"softmax", "sigmoid"}, "The loss");
  word("--cagr-group-negatives", &F::group_negatives, &O::group_negatives,
       {"degree", "group-aware"}, "How the sigmoid loss draws a group's negatives");
  word("--cagr-optimiser", &F::optimiser, &O::optimiser, {"adaptive", "sgd"},
       "Adagrad for embeddings and Adam for the networks, or plain SGD");
  word("--cagr-residual", &F::residual, &O::residual, {"off", "on"},
       "Gated paths around the convolution and the attention");
  word("--cagr-item-bias", &F::item_bias, &O::item_bias, {"off", "on"}, "A bias for each item");
  number("--cagr-dimensions", &F::dimensions, &O::dimensions, "The width of the vectors (d)");
  number("--cagr-heads", &F::heads, &O::heads, "Attention heads (h), a divisor of the width");
  number("--cagr-neighbours", &F::neighbours, &O::neighbours, "Friends in each view");
  number("--cagr-negatives", &F::negatives, &O::negatives, "Negatives for each example (M)");
  number("--cagr-examples", &F::examples, &O::examples, "Users and groups to draw in all (N)");
  number("--cagr-events", &F::events_per_example, &O::events_per_example,
         "Events of each user or group drawn");
  number("--cagr-batch", &F::batch_size, &O::batch_size, "Examples in a batch");
  number("--cagr-eta", &F::eta, &O::eta, "Users drawn for each group");
  number("--cagr-gamma", &F::gamma, &O::gamma, "The smoothing of group-aware negatives");
  number("--cagr-visit-power", &F::visit_power, &O::visit_power,
         "How much repeat visits count, from 0 to 1");
  number("--cagr-recency", &F::recency_boost, &O::recency_boost,
         "How much more a visit today counts than an old one; the extra halves every 60 days");
  number("--cagr-penalty", &F::penalty, &O::penalty, "The penalty on squared lengths");
  number("--cagr-embedding-rate", &F::embedding_rate, &O::embedding_rate,
         "The learning rate of users and items");
  number("--cagr-network-rate", &F::network_rate, &O::network_rate,
         "The learning rate of the convolution and the attention");
}

}  // namespace

void AddCagrFlags(Command& command, CagrFlags& flags) {
  command
      .Option("--preset", flags.preset,
              "CAGR's settings: tuned, or as published; --cagr-... options change single ones")
      .OneOf({"default", "paper"});
  ForEachFlag([&](const auto& flag) { flag.Declare(command, flags); });
}

absl::StatusOr<CagrOptions> CagrOptionsFrom(const CagrFlags& flags) {
  CagrOptions options = flags.preset == "paper" ? PaperCagrOptions() : CagrOptions();
  ForEachFlag([&](const auto& flag) { flag.Apply(flags, options); });
  if (const absl::Status valid = Validate(options); !valid.ok()) {
    return WrongCall(std::string(valid.message()));
  }
  return options;
}

}  // namespace potluck
