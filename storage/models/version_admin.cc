#include "storage/models/version_admin.h"

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/data/status.h"

namespace potluck {
namespace {

void AddFigures(const store::TrainingReport& report, v1::Version& version) {
  if (report.validation().empty()) return;
  const auto add = [&](const std::string& name, double value) {
    (*version.mutable_figures())[name] = value;
  };
  add("validation_events", static_cast<double>(report.validation_events()));
  add("hits_at_10", report.validation(0).hits_at_10());
  add("hits_at_10_margin", report.validation(0).hits_at_10_margin());
  add("ndcg_at_10", report.validation(0).ndcg_at_10());
  for (const store::ValidationFigure& figure : report.validation()) {
    if (figure.scorer() == v1::SCORER_POPULARITY) {
      add("popularity_hits_at_10", figure.hits_at_10());
    }
  }
}

void Describe(const absl::StatusOr<VersionSummary>& summary, v1::Version& version) {
  if (!summary.ok()) return version.set_fault(std::string(summary.status().message()));
  version.mutable_creation_time()->set_seconds(summary->creation_time);
  version.set_size_bytes(summary->size_bytes);
  AddFigures(summary->report, version);
}

}  // namespace

absl::StatusOr<v1::ListVersionsResponse> Administer(const ModelStore& store,
                                                    const v1::ListVersionsRequest& /*request*/) {
  // A garbled ACTIVE is mended by activating a version, so the list must still be shown.
  const ActiveMark active = store.marks().ReadActive().value_or(ActiveMark());
  POTLUCK_ASSIGN_OR_RETURN(const Labels labels, store.marks().ReadLabels());
  POTLUCK_ASSIGN_OR_RETURN(const std::vector<std::uint64_t> present, store.List());
  std::set<std::uint64_t> numbers(present.begin(), present.end());
  if (active.version) numbers.insert(*active.version);
  for (const auto& [label, number] : labels) numbers.insert(number);

  v1::ListVersionsResponse response;
  response.set_held(active.held);
  for (const std::uint64_t number : numbers) {
    v1::Version& version = *response.add_versions();
    version.set_number(number);
    version.set_active(number == active.version);
    for (const auto& [label, labelled] : labels) {
      if (labelled == number) version.add_labels(label);
    }
    Describe(store.Summarise(number), version);
  }
  return response;
}

absl::StatusOr<v1::ActivateVersionResponse> Administer(const ModelStore& store,
                                                       const v1::ActivateVersionRequest& request) {
  if (request.version() == 0) return absl::InvalidArgumentError("version: numbers start at 1");
  POTLUCK_RETURN_IF_ERROR(store.Activate(request.version()));
  POTLUCK_ASSIGN_OR_RETURN(const ActiveMark active, store.marks().ReadActive());
  v1::ActivateVersionResponse response;
  response.set_held(active.held);
  return response;
}

absl::StatusOr<v1::ReleaseVersionResponse> Administer(
    const ModelStore& store, const v1::ReleaseVersionRequest& /*request*/) {
  POTLUCK_RETURN_IF_ERROR(store.Release());
  return v1::ReleaseVersionResponse();
}

absl::StatusOr<v1::LabelVersionResponse> Administer(const ModelStore& store,
                                                    const v1::LabelVersionRequest& request) {
  std::optional<std::uint64_t> version;
  if (request.version() != 0) version = request.version();
  POTLUCK_RETURN_IF_ERROR(store.Label(request.label(), version));
  return v1::LabelVersionResponse();
}

absl::StatusOr<v1::PruneVersionsResponse> Administer(const ModelStore& store,
                                                     const v1::PruneVersionsRequest& request) {
  PruneOptions options;
  if (request.has_keep()) options.keep = request.keep();
  if (request.has_grace_seconds()) options.grace = std::chrono::seconds(request.grace_seconds());
  POTLUCK_ASSIGN_OR_RETURN(const std::vector<std::uint64_t> pruned, store.Prune(options));
  v1::PruneVersionsResponse response;
  response.mutable_pruned_versions()->Add(pruned.begin(), pruned.end());
  return response;
}

}  // namespace potluck
