// A version's members: one record each, read as requests ask for them.

#pragma once

#include <cstddef>
#include <memory>

#include "absl/status/status.h"
#include "core/model/member_table.h"
#include "storage/models/consistency.h"
#include "storage/models/record_database.h"

namespace potluck {

inline constexpr std::size_t kMemberCacheBytes = std::size_t{256} << 20;

// About how much memory `member` takes.
std::size_t BytesOf(const Member& member);

absl::Status WriteMembers(const MemberTable& members, RecordWriter& writer);

// Keeps the most recently used members decoded, up to about `cache_bytes`. A record that does not
// fit `shape` fails the lookups that need it with DATA_LOSS.
std::unique_ptr<const MemberSource> StoredMembers(std::unique_ptr<const RecordReader> reader,
                                                  const MemberShape& shape,
                                                  std::size_t cache_bytes = kMemberCacheBytes);

}  // namespace potluck
