// What an operator does to the stream itself.

#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>

#include "absl/status/statusor.h"
#include "storage/replication/stream_options.h"

namespace potluck {

struct MoveResult {
  std::size_t events = 0;
  std::filesystem::path left_over;  // What the folder of events is called now.
};

// Appends a stopped server's live data to the stream, and makes its store one for replicas. After a
// failure it can be run again.
absl::StatusOr<MoveResult> MoveIntoStream(const std::filesystem::path& store,
                                          const std::filesystem::path& events,
                                          const StreamOptions& options);

// Drops the messages that a replica's `backup` makes unnecessary, and returns how many they were.
absl::StatusOr<std::uint64_t> TrimStream(const std::filesystem::path& backup,
                                         const StreamOptions& options);

}  // namespace potluck
