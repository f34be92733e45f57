#include "storage/replication/change_parts.h"

#include <algorithm>
#include <string>

#include "absl/strings/str_cat.h"

namespace potluck {

absl::StatusOr<std::vector<store::Change>> PartsOf(const store::Change& whole,
                                                   std::size_t most_bytes) {
  if (whole.ByteSizeLong() <= most_bytes) return std::vector{whole};
  // Upper bounds on the encoding: of an entry's tag and length, and of what every part repeats.
  constexpr std::size_t kEntryBytes = 6;
  constexpr std::size_t kSharedBytes = 20;
  std::vector<store::Change> parts;
  std::size_t used = most_bytes;
  const auto part_with_room = [&](std::size_t bytes) -> store::Change& {
    used += kEntryBytes + bytes;
    if (used > most_bytes) {
      used = kSharedBytes + kEntryBytes + bytes;
      parts.emplace_back().set_time(whole.time());
      parts.back().set_restores(whole.restores());
    }
    return parts.back();
  };
  for (const std::string& digest : whole.overrides().deleted_user_digests()) {
    part_with_room(digest.size()).mutable_overrides()->add_deleted_user_digests(digest);
  }
  for (const v1::ItemEdit& edit : whole.overrides().item_edits()) {
    *part_with_room(edit.ByteSizeLong()).mutable_overrides()->add_item_edits() = edit;
  }
  for (const v1::Event& event : whole.recorded_events()) {
    *part_with_room(event.ByteSizeLong()).add_recorded_events() = event;
  }
  for (const std::string& id : whole.retracted_event_ids()) {
    part_with_room(id.size()).add_retracted_event_ids(id);
  }
  for (const std::string& id : whole.dropped_event_ids()) {
    part_with_room(id.size()).add_dropped_event_ids(id);
  }
  const auto fits = [&](const store::Change& part) { return part.ByteSizeLong() <= most_bytes; };
  if (!parts.empty() && std::ranges::all_of(parts, fits)) return parts;
  return absl::InvalidArgumentError(absl::StrCat("an event or edit is larger than the ", most_bytes,
                                                 " bytes that NATS's max_payload leaves"));
}

}  // namespace potluck
