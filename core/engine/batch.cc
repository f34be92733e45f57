#include "core/engine/batch.h"

#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/data/status.h"
#include "core/engine/page.h"
#include "core/engine/rank.h"

namespace potluck {
namespace {

using Request = v1::RecommendForGroupRequest;

// Plans hold a bit per item and their members, so only this many wait for a scan.
constexpr std::size_t kMostWaiting = 64;

class Budget {
 public:
  absl::Status Left() const {
    if (groups_ <= 1) return absl::OkStatus();
    if (members_ > kMaxBatchMembers) return Spent(kMaxBatchMembers, "members");
    if (scores_ > kMaxBatchScores) return Spent(kMaxBatchScores, "item scores");
    if (results_ > kMaxBatchResults) return Spent(kMaxBatchResults, "results");
    return absl::OkStatus();
  }

  void Charge(const Plan& plan, bool explain) {
    const std::size_t members = plan.group.members.size();
    const std::size_t eligible = plan.allowed.Count();
    const bool per_member = explain || plan.aggregation == v1::AGGREGATION_FAIR;
    ++groups_;
    members_ += members;
    scores_ += eligible * (IsWeightedMean(plan.aggregation) ? 1 : members);
    results_ +=
        std::min(plan.limit, eligible) * (per_member ? std::max<std::size_t>(members, 1) : 1);
  }

 private:
  static absl::Status Spent(std::size_t limit, const char* what) {
    return absl::ResourceExhaustedError(absl::StrCat("the batch has passed its limit of ", limit,
                                                     " ", what, "; send this group in another"));
  }

  std::size_t groups_ = 0;
  std::size_t members_ = 0;
  std::size_t scores_ = 0;
  std::size_t results_ = 0;
};

// Gathers the groups that one model answers, and scans for them together.
class SharedScan {
 public:
  explicit SharedScan(FoundModel found) : found_(std::move(found)) {}

  // Unless it fails, `result` is filled by this call or by the next Finish.
  absl::Status Add(const Request& request, v1::GroupResult& result, Budget& budget,
                   Deadline deadline) {
    const Model& model = *found_.model;
    POTLUCK_ASSIGN_OR_RETURN(PagePlan page, PlanPage(model, *found_.members, request));
    budget.Charge(page.plan, request.explain());
    POTLUCK_RETURN_IF_ERROR(budget.Left());
    if (page.plan.aggregation == v1::AGGREGATION_FAIR) {
      POTLUCK_ASSIGN_OR_RETURN(const auto list, Rank(model, page.plan, deadline));
      *result.mutable_response() = WritePage(model, request, std::move(page), list);
      return absl::OkStatus();
    }
    Search search = SearchFor(model, page.plan);
    waiting_.push_back({&request, &result, std::move(page), std::move(search)});
    return waiting_.size() < kMostWaiting ? absl::OkStatus() : Finish(deadline);
  }

  absl::Status Finish(Deadline deadline) {
    std::vector<SearchTask> tasks;
    tasks.reserve(waiting_.size());
    for (const Waiting& one : waiting_) {
      tasks.push_back({&one.search, &one.page.plan.allowed, one.page.plan.limit});
    }
    POTLUCK_ASSIGN_OR_RETURN(const auto lists, TopNOfEach(found_.model->items, tasks, deadline));
    for (std::size_t index = 0; index < lists.size(); ++index) {
      Waiting& one = waiting_[index];
      *one.result->mutable_response() =
          WritePage(*found_.model, *one.request, std::move(one.page), lists[index]);
    }
    waiting_.clear();
    return absl::OkStatus();
  }

 private:
  struct Waiting {
    const Request* request;
    v1::GroupResult* result;
    PagePlan page;
    Search search;
  };

  FoundModel found_;
  std::vector<Waiting> waiting_;
};

class Batch {
 public:
  Batch(const ModelFinder& find, Deadline deadline) : find_(find), deadline_(deadline) {}

  absl::Status Add(const Request& request, v1::GroupResult& result) {
    if (deadline_ < Deadline::clock::now()) {
      return absl::DeadlineExceededError("the deadline passed during a batch");
    }
    POTLUCK_RETURN_IF_ERROR(budget_.Left());
    POTLUCK_ASSIGN_OR_RETURN(const VersionChoice choice, ChoiceOf(request));
    auto scan = scans_.find(choice);
    if (scan == scans_.end()) scan = scans_.emplace(choice, ScanFor(choice)).first;
    POTLUCK_RETURN_IF_ERROR(scan->second.status());
    return scan->second->Add(request, result, budget_, deadline_);
  }

  absl::Status Finish() {
    for (auto& [choice, scan] : scans_) {
      if (scan.ok()) POTLUCK_RETURN_IF_ERROR(scan->Finish(deadline_));
    }
    return absl::OkStatus();
  }

 private:
  absl::StatusOr<SharedScan> ScanFor(const VersionChoice& choice) const {
    POTLUCK_ASSIGN_OR_RETURN(FoundModel found, find_(choice));
    return SharedScan(std::move(found));
  }

  const ModelFinder& find_;
  Deadline deadline_;
  Budget budget_;
  std::map<VersionChoice, absl::StatusOr<SharedScan>> scans_;
};

}  // namespace

absl::StatusOr<v1::BatchRecommendForGroupsResponse> RecommendBatch(
    const ModelFinder& find, const v1::BatchRecommendForGroupsRequest& batch, Deadline deadline) {
  if (batch.requests_size() > kMaxBatchGroups) {
    return absl::InvalidArgumentError(absl::StrCat("requests: ", batch.requests_size(),
                                                   " entries, but the most is ", kMaxBatchGroups));
  }
  v1::BatchRecommendForGroupsResponse response;
  Batch work(find, deadline);
  for (const Request& request : batch.requests()) {
    v1::GroupResult& result = *response.add_results();
    absl::Status status = work.Add(request, result);
    if (absl::IsDeadlineExceeded(status) || absl::IsUnavailable(status)) return status;
    result.set_code(status.raw_code());
    if (!status.ok()) result.set_error(std::string(status.message()));
  }
  POTLUCK_RETURN_IF_ERROR(work.Finish());
  return response;
}

}  // namespace potluck
