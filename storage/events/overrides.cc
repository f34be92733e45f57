#include "storage/events/overrides.h"

#include <xxhash.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <map>
#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/data/status.h"
#include "storage/events/sealed_records.h"
#include "storage/models/durable_files.h"

namespace potluck {

v1::Overrides Merged(const v1::Overrides& earlier, const v1::Overrides& later, bool keep_earlier) {
  std::map<std::string_view, v1::ItemEdit> edits;
  std::set<std::string_view> digests;
  for (const v1::Overrides* part : {&earlier, &later}) {
    digests.insert(part->deleted_user_digests().begin(), part->deleted_user_digests().end());
    for (const v1::ItemEdit& edit : part->item_edits()) {
      if (keep_earlier && edits.contains(edit.item_id())) continue;
      v1::ItemEdit& sum = edits[edit.item_id()];
      if (edit.clear()) sum.Clear();
      if (edit.has_tags()) sum.clear_tags();
      sum.MergeFrom(edit);
      sum.set_clear(false);
    }
  }
  v1::Overrides merged;
  for (auto& [id, edit] : edits) *merged.add_item_edits() = std::move(edit);
  for (const std::string_view digest : digests)
    merged.add_deleted_user_digests(std::string(digest));
  return merged;
}

std::string DigestOf(std::string_view user_id) {
  XXH128_canonical_t canonical;
  XXH128_canonicalFromHash(&canonical, XXH3_128bits(user_id.data(), user_id.size()));
  return {reinterpret_cast<const char*>(canonical.digest), kDigestBytes};
}

bool IsDeleted(const v1::Overrides& overrides, std::string_view user_id) {
  const auto& digests = overrides.deleted_user_digests();
  return !digests.empty() && std::binary_search(digests.begin(), digests.end(), DigestOf(user_id));
}

absl::StatusOr<v1::Overrides> OverridesFile::Read() const {
  v1::Overrides overrides;
  std::ifstream stream(file(), std::ios::binary);
  if (!stream && errno == ENOENT) return overrides;
  if (!stream) return absl::ErrnoToStatus(errno, "cannot read " + file().string());
  if (ReadSealed(stream, overrides)) return overrides;
  return absl::DataLossError(absl::StrCat(
      file().string(), " is damaged, and says which users are deleted and which items hidden; ",
      "move it away and run `potluck events restore`"));
}

absl::StatusOr<std::string> OverridesFile::Fingerprint() const {
  std::ifstream stream(file(), std::ios::binary);
  if (!stream && errno == ENOENT) return "no file";
  if (!stream) return absl::ErrnoToStatus(errno, "cannot read " + file().string());
  std::string seal;
  std::getline(stream, seal);
  return seal;
}

absl::Status OverridesFile::Merge(const v1::Overrides& change, bool keep_earlier) const {
  POTLUCK_ASSIGN_OR_RETURN(const FolderLock lock, FolderLock::Wait(store_));
  POTLUCK_ASSIGN_OR_RETURN(const v1::Overrides earlier, Read());
  return ReplaceFile(file(), Sealed(Merged(earlier, change, keep_earlier)));
}

}  // namespace potluck
