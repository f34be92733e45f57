// The small files beside the versions that say what each is for. See docs/store.md.

#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace potluck {

struct ActiveMark {
  std::optional<std::uint64_t> version;  // Empty if nothing has been activated.
  bool held = false;                     // By a rollback, against training.
};

using Labels = std::map<std::string, std::uint64_t, std::less<>>;

// Each label keeps a version in every server's memory.
inline constexpr std::size_t kMaxLabels = 16;

// INVALID_ARGUMENT unless `label` is 1 to 64 ASCII letters, digits, dots, dashes and underscores.
absl::Status CheckLabel(std::string_view label);

// "000007".
std::string FolderName(std::uint64_t version);

// A missing file reads as empty, and a garbled one as DATA_LOSS. Each write is atomic and durable;
// writers must hold the lock on `models`.
class VersionMarks {
 public:
  explicit VersionMarks(std::filesystem::path models) : models_(std::move(models)) {}

  absl::StatusOr<ActiveMark> ReadActive() const;
  absl::Status WriteActive(std::uint64_t version, bool held) const;

  absl::StatusOr<Labels> ReadLabels() const;
  absl::Status WriteLabels(const Labels& labels) const;

  // The latest versions to be verified and activated, and not rolled back from; newest first.
  absl::StatusOr<std::vector<std::uint64_t>> ReadGood() const;
  absl::Status WriteGood(const std::vector<std::uint64_t>& versions) const;

  // The highest number that has been given; 0 if none has.
  absl::StatusOr<std::uint64_t> ReadLast() const;
  absl::Status WriteLast(std::uint64_t version) const;

 private:
  std::filesystem::path models_;
};

}  // namespace potluck
