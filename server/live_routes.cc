#include "server/live_routes.h"

#include <array>
#include <cstdint>
#include <set>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "storage/events/changes.h"
#include "storage/events/compaction.h"
#include "storage/tables/table_options.h"

namespace potluck {
namespace {

class LiveCalls {
 public:
  LiveCalls(LiveStore& live, ModelStore versions, ActiveVersionSource active)
      : live_(live), versions_(std::move(versions)), active_(std::move(active)) {}

  absl::StatusOr<v1::RecordEventsResponse> Answer(const v1::RecordEventsRequest& request) const {
    v1::RecordEventsResponse reply;
    POTLUCK_ASSIGN_OR_RETURN(Receipt receipt,
                             Apply(ChangeFor(request, CurrentTime(), *reply.mutable_verdicts())));
    reply.set_log_position(receipt.log_position);
    auto next = receipt.recorded.begin();
    for (v1::Verdict& verdict : *reply.mutable_verdicts()) {
      if (verdict.outcome() == v1::OUTCOME_UNSPECIFIED) verdict = std::move(*next++);
      live_.tally().Count(verdict.outcome());
    }
    return reply;
  }

  absl::StatusOr<v1::RetractEventsResponse> Answer(const v1::RetractEventsRequest& request) const {
    POTLUCK_ASSIGN_OR_RETURN(Receipt receipt, Apply(ChangeFor(request)));
    v1::RetractEventsResponse reply;
    *reply.mutable_verdicts() = std::move(receipt.retracted);
    reply.set_log_position(receipt.log_position);
    return reply;
  }

  absl::StatusOr<v1::EditItemsResponse> Answer(const v1::EditItemsRequest& request) const {
    POTLUCK_ASSIGN_OR_RETURN(const Receipt receipt, Apply(ChangeFor(request)));
    const auto active = active_();
    std::set<std::string> unknown;
    for (const v1::ItemEdit& edit : request.edits()) {
      if (edit.add() || edit.clear()) continue;
      if (!active.ok() || !(*active)->model.catalogue.Find(edit.item_id())) {
        unknown.insert(edit.item_id());
      }
    }
    v1::EditItemsResponse reply;
    reply.mutable_unknown_item_ids()->Add(unknown.begin(), unknown.end());
    reply.set_log_position(receipt.log_position);
    return reply;
  }

  absl::StatusOr<v1::DeleteUserResponse> Answer(const v1::DeleteUserRequest& request) const {
    POTLUCK_ASSIGN_OR_RETURN(const Receipt receipt, Apply(ChangeFor(request)));
    v1::DeleteUserResponse reply;
    reply.set_erased_events(receipt.erased);
    reply.set_log_position(receipt.log_position);
    return reply;
  }

  absl::StatusOr<v1::GetOverridesResponse> Answer(const v1::GetOverridesRequest& /*none*/) const {
    v1::GetOverridesResponse reply;
    POTLUCK_ASSIGN_OR_RETURN(*reply.mutable_overrides(), live_.ExportOverrides());
    return reply;
  }

  absl::StatusOr<v1::ExportEventsResponse> Answer(const v1::ExportEventsRequest& request) const {
    return live_.ExportEvents(request);
  }

  absl::StatusOr<v1::RestoreResponse> Answer(const v1::RestoreRequest& request) const {
    POTLUCK_ASSIGN_OR_RETURN(const Receipt receipt, Apply(ChangeFor(request, CurrentTime())));
    std::array<std::uint64_t, v1::Outcome_ARRAYSIZE> counts{};
    auto retraction = receipt.retracted.begin();
    for (int event = 0; event < request.events_size(); ++event) {
      const bool retracted = request.events(event).retracted();
      ++counts[(retracted ? *retraction++ : receipt.recorded[event]).outcome()];
    }
    v1::RestoreResponse reply;
    reply.set_restored_events(counts[v1::OUTCOME_APPLIED]);
    reply.set_present_events(counts[v1::OUTCOME_DUPLICATE]);
    reply.set_refused_events(counts[v1::OUTCOME_REFUSED]);
    return reply;
  }

  absl::StatusOr<v1::CompactEventsResponse> Answer(const v1::CompactEventsRequest& /*none*/) const {
    POTLUCK_ASSIGN_OR_RETURN(const std::vector<std::uint64_t> numbers, versions_.List());
    std::vector<ModelVersion> kept;
    for (const std::uint64_t number : numbers) {
      absl::StatusOr<ModelVersion> version = versions_.Open(number);
      if (!version.ok()) {
        return absl::FailedPreconditionError(absl::StrCat(
            "nothing was dropped, as a version may lack it: ", version.status().message(),
            "; repair or delete that version"));
      }
      kept.push_back(*std::move(version));
    }
    return Compact(live_, kept);
  }

 private:
  absl::StatusOr<Receipt> Apply(const absl::StatusOr<store::Change>& change) const {
    POTLUCK_RETURN_IF_ERROR(change.status());
    return live_.Apply(*change);
  }

  LiveStore& live_;
  ModelStore versions_;
  ActiveVersionSource active_;
};

template <typename Request>
Route RouteTo(const LiveCalls& calls, Right right) {
  return RouteFor<Request>(right, [calls](const Request& request, Deadline /*unused*/) {
    return calls.Answer(request);
  });
}

}  // namespace

std::vector<Route> LiveRoutes(LiveStore& live, const ModelStore& versions,
                              ActiveVersionSource active) {
  const LiveCalls calls(live, versions, std::move(active));
  return {RouteTo<v1::RecordEventsRequest>(calls, Right::kRecord),
          RouteTo<v1::RetractEventsRequest>(calls, Right::kRecord),
          RouteTo<v1::EditItemsRequest>(calls, Right::kAdminister),
          RouteTo<v1::DeleteUserRequest>(calls, Right::kAdminister),
          RouteTo<v1::GetOverridesRequest>(calls, Right::kAdminister),
          RouteTo<v1::ExportEventsRequest>(calls, Right::kAdminister),
          RouteTo<v1::RestoreRequest>(calls, Right::kAdminister),
          RouteTo<v1::CompactEventsRequest>(calls, Right::kAdminister)};
}

}  // namespace potluck
