// A version as requests see it: without deleted users, with the catalogue's edits, and in a server
// with the live events too.

#pragma once

#include <filesystem>
#include <memory>

#include "absl/status/statusor.h"
#include "core/data/latest.h"
#include "storage/events/event_log.h"
#include "storage/models/model_store.h"

namespace potluck {

// For a command that answers from `store` without a server: `version` under the store's overrides.
// Passes a failure on.
absl::StatusOr<ModelVersion> UnderOverrides(const std::filesystem::path& store,
                                            absl::StatusOr<ModelVersion> version);

// Made and kept current by a LiveStore. Safe to call from many threads.
class LiveVersion {
 public:
  // `log` may be null.
  LiveVersion(ModelVersion trained, std::shared_ptr<const v1::Overrides> overrides,
              std::shared_ptr<const EventLog> log);

  // A request takes one of these and keeps it to its end. It may outlive this.
  std::shared_ptr<const ModelVersion> Current() const { return current_.Get(); }

  // Does all its work before requests see any of it. Calls must take turns.
  void SetOverrides(std::shared_ptr<const v1::Overrides> overrides);

 private:
  // Gives `edition` the live form of `members`.
  std::shared_ptr<const ModelVersion> WithMembers(
      ModelVersion edition, std::shared_ptr<const MemberSource> members) const;

  std::shared_ptr<const EventLog> log_;
  // Shared with every edition, so that a deletion needs no new one.
  std::shared_ptr<Latest<v1::Overrides>> overrides_;
  std::shared_ptr<const MemberSource> stored_members_;
  std::shared_ptr<const ModelVersion> unedited_;
  Latest<ModelVersion> current_;
};

}  // namespace potluck
