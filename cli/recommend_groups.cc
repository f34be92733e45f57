#include "cli/recommend_groups.h"

#include <algorithm>
#include <iostream>
#include <sstream>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "cli/print_json.h"
#include "core/data/parallel.h"
#include "potluck/cli/group_list.pb.h"
#include "storage/tables/text.h"
#include "storage/tables/values.h"
#include "storage/tables/write_dataset.h"

namespace potluck {
namespace {

constexpr std::size_t kGroupsPerBatch = 128;
constexpr std::size_t kBatchesAtOnce = 32;  // Bounds the output that waits to be printed.

struct Printout {
  std::string lists;
  std::string complaints;
  std::size_t failed = 0;
  std::size_t unknown = 0;  // Groups with no known member.
};

// A spreadsheet would run a cell that starts like a formula.
std::string Inert(const std::string& text) {
  const bool formula = text.find_first_of("=+-@") == 0 && !ParseNumber(text);
  return (formula ? "'" : "") + Printable(text);
}

std::string CsvOf(const cli::GroupList& list) {
  const std::string group = Inert(list.group());
  std::ostringstream lines;
  int rank = 0;
  for (const v1::RecommendedItem& item : list.response().items()) {
    WriteRow(lines, {group, ++rank, Inert(item.item_id()), item.score(), Inert(item.title())});
  }
  return std::move(lines).str();
}

absl::Status Add(const NamedGroup& group, v1::GroupResult& result, bool json, Printout& printout) {
  cli::GroupList list;
  list.set_group(group.id);
  if (result.has_response()) {
    list.mutable_response()->Swap(result.mutable_response());
    printout.unknown += list.response().member_weights().empty() ? 1 : 0;
  } else {
    list.set_error(result.error());
    ++printout.failed;
    absl::StrAppend(&printout.complaints, "group ", Quoted(group.id), ": ",
                    Printable(result.error()), "\n");
  }
  POTLUCK_ASSIGN_OR_RETURN(const std::string text, json ? JsonLine(list) : CsvOf(list));
  printout.lists += text;
  return absl::OkStatus();
}

absl::StatusOr<Printout> PrintoutOf(const BulkJob& job, std::span<const NamedGroup> groups) {
  Printout printout;
  while (!groups.empty()) {
    v1::BatchRecommendForGroupsRequest batch;
    for (const NamedGroup& group : groups) {
      v1::RecommendForGroupRequest& request = *batch.add_requests() = job.settings;
      request.mutable_member_ids()->Assign(group.member_ids.begin(), group.member_ids.end());
    }
    POTLUCK_ASSIGN_OR_RETURN(v1::BatchRecommendForGroupsResponse reply, job.answer(batch));
    if (reply.results_size() != batch.requests_size()) {
      return absl::InternalError("the reply does not have a result for each group");
    }
    std::size_t done = 0;
    for (v1::GroupResult& result : *reply.mutable_results()) {
      // Groups past a batch's limit on work go into the next.
      if (done > 0 && result.code() == static_cast<int>(absl::StatusCode::kResourceExhausted))
        break;
      POTLUCK_RETURN_IF_ERROR(Add(groups[done++], result, job.json, printout));
    }
    groups = groups.subspan(done);
  }
  return printout;
}

}  // namespace

absl::Status PrintLists(const BulkJob& job) {
  std::size_t failed = 0;
  std::size_t unknown = 0;
  const std::size_t batches = (job.groups.size() + kGroupsPerBatch - 1) / kGroupsPerBatch;
  for (std::size_t first = 0; first < batches && std::cout; first += kBatchesAtOnce) {
    const auto print = [&](std::size_t batch) {
      const auto rest = job.groups.subspan((first + batch) * kGroupsPerBatch);
      return PrintoutOf(job, rest.first(std::min(rest.size(), kGroupsPerBatch)));
    };
    POTLUCK_ASSIGN_OR_RETURN(
        const auto printouts,
        MapInParallel<Printout>(std::min(batches - first, kBatchesAtOnce), print));
    if (first == 0 && !job.json) WriteRow(std::cout, {"group", "rank", "item", "score", "title"});
    for (const Printout& printout : printouts) {
      std::cout << printout.lists;
      std::cerr << printout.complaints;
      failed += printout.failed;
      unknown += printout.unknown;
    }
  }
  if (unknown > 0) {
    std::cerr << "note: " << Counted(unknown, "group")
              << " had no known member, and got the popular items\n";
  }
  if (failed == 0) return absl::OkStatus();
  return absl::UnknownError(
      absl::StrCat(failed, " of ", Counted(job.groups.size(), "group"), " got no list"));
}

}  // namespace potluck
