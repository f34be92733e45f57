// What `potluck evaluate` tests on: which events are held out, and which groups ask for lists.

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "cli/command.h"
#include "core/eval/test_case.h"
#include "core/model/member.h"
#include "core/model/model.h"
#include "storage/tables/table_options.h"

namespace potluck {

struct ProtocolFlags {
  std::string test;
  std::string split;
  std::optional<float> test_share;
  std::string test_groups;
  std::optional<std::size_t> group_size;
  std::optional<float> hit_from;
  bool whole_catalogue = false;
};

void AddProtocolFlags(Command& command, ProtocolFlags& flags);

// Carries out the flags, and keeps a sentence on each choice for the report.
class Protocol {
 public:
  // The arguments must outlive the protocol.
  Protocol(const ProtocolFlags& flags, const TableOptions& tables, std::uint64_t seed)
      : flags_(flags), tables_(tables), seed_(seed) {}

  // Reads everything, keeps the held-out events, and returns what is left to train on.
  absl::StatusOr<Dataset> HoldOut();

  // The same for a model that is already trained: only events that it cannot have seen are used.
  absl::Status HoldOutFrom(const Model& model);

  // The requests and their right answers. Call it once, after holding out.
  absl::StatusOr<std::vector<TestCase>> Cases(const Model& model, const MemberSource& members);

  const TestSet& held_out() const { return held_out_; }
  const std::vector<std::string>& sentences() const { return sentences_; }

 private:
  std::string TestFolder() const;
  absl::Status ReadTestFiles(const std::string& folder);
  absl::StatusOr<std::vector<TestCase>> CasesAmong(const TestSet& liked,
                                                   const MemberSource& members);

  const ProtocolFlags& flags_;
  const TableOptions& tables_;
  std::uint64_t seed_;
  TestSet held_out_;
  std::vector<Ids> given_groups_;
  std::vector<std::string> sentences_;
};

}  // namespace potluck
