#include "storage/events/overrides.h"

#include <xxhash.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <map>
#include <random>
#include <ranges>
#include <set>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/data/status.h"
#include "storage/events/sealed_records.h"
#include "storage/models/durable_files.h"

namespace potluck {
namespace {

// Moves `added`, which is in order, into its places in `field`. Only pointers move, so a few
// entries cost little however many there are already.
template <typename Entry, typename Key>
void Insert(google::protobuf::RepeatedPtrField<Entry>& field, auto&& added, const Key& key) {
  const int earlier = field.size();
  for (auto& entry : added) field.Add(Entry(std::move(entry)));
  const auto is_before = [&](const Entry* left, const Entry* right) {
    return std::invoke(key, *left) < std::invoke(key, *right);
  };
  auto unmoved_end = field.pointer_begin() + earlier;
  auto free_end = field.pointer_end();
  const std::vector<Entry*> entries(unmoved_end, free_end);
  for (Entry* entry : std::views::reverse(entries)) {
    const auto place = std::upper_bound(field.pointer_begin(), unmoved_end, entry, is_before);
    free_end = std::move_backward(place, unmoved_end, free_end);
    *--free_end = entry;
    unmoved_end = place;
  }
}

}  // namespace

void MergeInto(v1::Overrides& overrides, const v1::Overrides& later, bool keep_earlier) {
  auto& digests = *overrides.mutable_deleted_user_digests();
  std::set<std::string> new_digests;
  for (const std::string& digest : later.deleted_user_digests()) {
    if (!std::binary_search(digests.begin(), digests.end(), digest)) new_digests.insert(digest);
  }
  Insert(digests, new_digests, std::identity());

  auto& edits = *overrides.mutable_item_edits();
  std::map<std::string_view, v1::ItemEdit> new_edits;
  for (const v1::ItemEdit& edit : later.item_edits()) {
    const auto found = std::ranges::lower_bound(edits, edit.item_id(), {}, &v1::ItemEdit::item_id);
    const bool edited = found != edits.end() && found->item_id() == edit.item_id();
    if (keep_earlier && edited) continue;
    v1::ItemEdit& sum = edited ? *found : new_edits[edit.item_id()];
    if (edit.clear()) sum.Clear();
    if (edit.has_tags()) sum.clear_tags();
    sum.MergeFrom(edit);
    sum.set_clear(false);
  }
  Insert(edits, std::views::values(new_edits), &v1::ItemEdit::item_id);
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
  std::ifstream stream(path(), std::ios::binary);
  if (!stream && errno == ENOENT) return overrides;
  if (!stream) return absl::ErrnoToStatus(errno, "cannot read " + path().string());
  if (ReadSealed(stream, overrides)) return overrides;
  return absl::DataLossError(absl::StrCat(
      path().string(), " is damaged, and says which users are deleted and which items hidden; ",
      "move it away and run `potluck events restore`"));
}

absl::StatusOr<std::string> OverridesFile::Fingerprint() const {
  std::ifstream stream(path(), std::ios::binary);
  if (!stream && errno == ENOENT) return "no file";
  if (!stream) return absl::ErrnoToStatus(errno, "cannot read " + path().string());
  std::string seal;
  std::getline(stream, seal);
  return seal;
}

absl::Status OverridesFile::Update(const std::function<absl::Status(v1::Overrides&)>& edit) const {
  POTLUCK_ASSIGN_OR_RETURN(const FolderLock lock, FolderLock::Wait(store_));
  POTLUCK_ASSIGN_OR_RETURN(v1::Overrides overrides, Read());
  POTLUCK_RETURN_IF_ERROR(edit(overrides));
  return ReplaceFile(path(), Sealed(overrides));
}

absl::Status OverridesFile::Replace(const v1::Overrides& overrides) const {
  return ReplaceFile(path(), Sealed(overrides), absl::StrCat(".new-", std::random_device()()));
}

}  // namespace potluck
