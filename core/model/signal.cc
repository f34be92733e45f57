#include "core/model/signal.h"

namespace potluck {
namespace {

struct Description {
  std::string_view name;
  v1::ReasonKind reason;
};

constexpr auto kDescriptions = std::to_array<Description>({
    {"cagr", v1::REASON_KIND_TASTE},
    {"als", v1::REASON_KIND_TASTE},
    {"time_svd", v1::REASON_KIND_TASTE},
    {"rating_offset", v1::REASON_KIND_BASELINE},
    {"had", v1::REASON_KIND_PAST_VISITS},
    {"disliked", v1::REASON_KIND_PAST_VISITS},
    {"visits", v1::REASON_KIND_PAST_VISITS},
    {"recent_visits", v1::REASON_KIND_PAST_VISITS},
    {"visit_share", v1::REASON_KIND_PAST_VISITS},
    {"outings", v1::REASON_KIND_PAST_VISITS},
    {"similar_items", v1::REASON_KIND_SIMILAR_ITEMS},
    {"cagr_bias", v1::REASON_KIND_POPULARITY},
    {"rating_bias", v1::REASON_KIND_POPULARITY},
    {"popularity", v1::REASON_KIND_POPULARITY},
    {"outing_share", v1::REASON_KIND_POPULARITY},
    {"recent_popularity", v1::REASON_KIND_POPULARITY},
    {"all_had", v1::REASON_KIND_GROUP_HISTORY},
    {"together", v1::REASON_KIND_GROUP_HISTORY},
    {"group_taste", v1::REASON_KIND_GROUP_HISTORY},
    {"overlap", v1::REASON_KIND_GROUP_HISTORY},
});
static_assert(kDescriptions.size() == kSignalCount);

}  // namespace

SignalWeights UnitWeights(std::initializer_list<Signal> signals) {
  SignalWeights weights{};
  for (const Signal signal : signals) weights[Ordinal(signal)] = 1;
  return weights;
}

std::string_view NameOf(Signal signal) { return kDescriptions[Ordinal(signal)].name; }

v1::ReasonKind ReasonFor(Signal signal) { return kDescriptions[Ordinal(signal)].reason; }

}  // namespace potluck
