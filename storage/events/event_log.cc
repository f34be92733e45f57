#include "storage/events/event_log.h"

#include <rocksdb/db.h>
#include <rocksdb/env.h>
#include <rocksdb/filter_policy.h>
#include <rocksdb/perf_level.h>
#include <rocksdb/slice_transform.h>
#include <rocksdb/table.h>

#include <algorithm>
#include <chrono>
#include <cstdarg>
#include <cstring>
#include <utility>

#include "core/data/history.h"
#include "core/data/status.h"
#include "storage/events/changes.h"
#include "storage/events/overrides.h"

namespace potluck {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kRevisionSlots = 1 << 20;
constexpr std::size_t kPageBytes = 1 << 20;
constexpr const char* kPositionKey = "position";
constexpr const char* kOverridesKey = "overrides";

absl::Status ToStatus(const rocksdb::Status& status) {
  if (status.ok()) return absl::OkStatus();
  if (status.IsManualCompactionPaused()) return absl::UnavailableError("the server is stopping");
  const std::string message = "the live events: " + status.ToString();
  if (status.IsNoSpace()) return absl::ResourceExhaustedError(message);
  return status.IsCorruption() ? absl::DataLossError(message) : absl::InternalError(message);
}

absl::Status Parse(const rocksdb::Slice& value, google::protobuf::MessageLite& record) {
  if (record.ParseFromArray(value.data(), static_cast<int>(value.size()))) return absl::OkStatus();
  return absl::DataLossError("the live events: a record cannot be parsed");
}

template <typename Record>
absl::StatusOr<std::optional<Record>> Get(rocksdb::DB& database,
                                          rocksdb::ColumnFamilyHandle& family, std::string_view key,
                                          const Snapshot& snapshot) {
  rocksdb::ReadOptions options;
  options.snapshot = snapshot.get();
  rocksdb::PinnableSlice value;
  const rocksdb::Status status = database.Get(options, &family, key, &value);
  if (status.IsNotFound()) return std::nullopt;
  POTLUCK_RETURN_IF_ERROR(ToStatus(status));
  Record record;
  POTLUCK_RETURN_IF_ERROR(Parse(value, record));
  return record;
}

// On a full disk RocksDB's own log file fails an assertion, which in Debian's build ends the
// process. Every failure that matters also reaches a caller.
class NoInfoLog final : public rocksdb::Logger {
 public:
  using rocksdb::Logger::Logv;
  void Logv(const char* /*format*/, va_list /*values*/) override {}
};

rocksdb::DBOptions DatabaseOptions() {
  rocksdb::DBOptions options;
  options.create_if_missing = true;
  options.create_missing_column_families = true;
  // The default would silently drop everything after a damaged record.
  options.wal_recovery_mode = rocksdb::WALRecoveryMode::kTolerateCorruptedTailRecords;
  options.allow_concurrent_memtable_write = false;  // There is one writer.
  options.avoid_flush_during_recovery = true;
  options.max_total_wal_size = 256 << 20;  // Bounds the time that a start takes after a kill.
  options.info_log = std::make_shared<NoInfoLog>();
  options.stats_dump_period_sec = 0;
  options.max_file_opening_threads = 1;
  return options;
}

// Filters spare most reads the files that lack their key: an event's id, or a user's digest.
rocksdb::ColumnFamilyOptions FamilyOptions(bool by_user) {
  rocksdb::BlockBasedTableOptions table;
  table.checksum = rocksdb::kXXH3;  // Debian's build has no hardware CRC.
  table.filter_policy.reset(rocksdb::NewBloomFilterPolicy(12));
  table.whole_key_filtering = !by_user;
  rocksdb::ColumnFamilyOptions options;
  options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(table));
  if (by_user) options.prefix_extractor.reset(rocksdb::NewFixedPrefixTransform(kDigestBytes));
  options.memtable_prefix_bloom_size_ratio = 0.02;
  options.memtable_whole_key_filtering = !by_user;
  // Inserting a random key is mostly cache misses, unless the table in memory is small.
  options.write_buffer_size = 4 << 20;
  options.max_write_buffer_number = 6;
  options.compression = rocksdb::kLZ4Compression;
  // Random keys would be rewritten several times as often under levelled compaction.
  options.compaction_style = rocksdb::kCompactionStyleUniversal;
  options.compaction_options_universal.size_ratio = 20;
  options.compaction_options_universal.min_merge_width = 4;
  options.level0_file_num_compaction_trigger = 10;
  return options;
}

// Opening a folder of other files would litter it, and one that lost CURRENT would start empty.
absl::Status CheckFreeOrLog(const fs::path& folder) {
  POTLUCK_ASSIGN_OR_RETURN(const std::vector<std::string> names, NamesIn(folder));
  const auto from_first_start = [](const std::string& name) {
    return name == "LOCK" || name == "IDENTITY" || name == "MANIFEST-000001" ||
           name.ends_with(".dbtmp") || name == "lost+found";
  };
  if (std::ranges::count(names, "CURRENT") > 0 || std::ranges::all_of(names, from_first_start)) {
    return absl::OkStatus();
  }
  return absl::FailedPreconditionError(
      folder.string() + " is not empty, and is not a whole log of live events; name another");
}

store::VisitRecord VisitIn(const v1::LiveEvent& live) {
  const v1::Event& event = live.event();
  const std::vector<std::string_view> users(event.user_ids().begin(), event.user_ids().end());
  store::VisitRecord visit;
  visit.set_item_id(event.item_id());
  visit.set_time(event.time().seconds());
  if (event.has_rating()) visit.set_rating(event.rating());
  visit.set_count(event.count());
  visit.set_party(static_cast<std::uint32_t>(PartyOf(users)));
  visit.set_retracted(live.retracted());
  return visit;
}

// Reads the visits of the user with `digest`, and leaves `entry` after them.
absl::StatusOr<std::vector<StoredVisit>> ReadVisits(std::string_view digest,
                                                    rocksdb::Iterator& entry) {
  std::vector<StoredVisit> visits;
  for (; entry.Valid() && entry.key().starts_with(digest); entry.Next()) {
    StoredVisit& visit = visits.emplace_back();
    visit.event_id = entry.key().ToStringView().substr(kDigestBytes);
    POTLUCK_RETURN_IF_ERROR(Parse(entry.value(), visit.record));
  }
  POTLUCK_RETURN_IF_ERROR(ToStatus(entry.status()));
  return visits;
}

}  // namespace

EventLog::EventLog() : revisions_(kRevisionSlots) {}

EventLog::~EventLog() = default;

absl::StatusOr<std::unique_ptr<EventLog>> EventLog::Open(const fs::path& folder) {
  POTLUCK_RETURN_IF_ERROR(CreateFolders(folder));
  POTLUCK_RETURN_IF_ERROR(CheckFreeOrLog(folder));
  std::unique_ptr<EventLog> log(new EventLog);
  absl::StatusOr<FolderLock> lock = FolderLock::Try(folder);
  if (!lock.ok()) {
    return absl::UnavailableError(
        folder.string() +
        " is in use by a running server. Reach it with --server; to start "
        "another beside it, pass --read-only or --events DIR");
  }
  log->lock_.emplace(*std::move(lock));

  std::vector<rocksdb::ColumnFamilyHandle*> families;
  rocksdb::DB* database = nullptr;
  POTLUCK_RETURN_IF_ERROR(ToStatus(
      rocksdb::DB::Open(DatabaseOptions(), folder,
                        {{rocksdb::kDefaultColumnFamilyName, FamilyOptions(/*by_user=*/false)},
                         {"visits", FamilyOptions(/*by_user=*/true)},
                         {"replica", FamilyOptions(/*by_user=*/false)}},
                        &families, &database)));
  log->database_.reset(database);
  log->events_.reset(families[0]);
  log->visits_.reset(families[1]);
  log->replica_.reset(families[2]);
  return log;
}

absl::StatusOr<std::optional<v1::LiveEvent>> EventLog::Find(std::string_view event_id,
                                                            const Snapshot& snapshot) const {
  return Get<v1::LiveEvent>(*database_, *events_, event_id, snapshot);
}

absl::StatusOr<std::vector<StoredVisit>> EventLog::VisitsOf(std::string_view digest) const {
  rocksdb::ReadOptions options;
  options.prefix_same_as_start = true;
  const std::unique_ptr<rocksdb::Iterator> entry(database_->NewIterator(options, visits_.get()));
  entry->Seek(digest);
  return ReadVisits(digest, *entry);
}

absl::StatusOr<v1::ExportEventsResponse> EventLog::Export(const v1::ExportEventsRequest& request,
                                                          const Snapshot& snapshot) const {
  const bool everyone = request.user_id().empty();
  const std::string prefix = everyone ? "" : DigestOf(request.user_id());
  rocksdb::ReadOptions options;
  options.fill_cache = false;
  options.snapshot = snapshot.get();
  const std::unique_ptr<rocksdb::Iterator> entry(
      database_->NewIterator(options, (everyone ? events_ : visits_).get()));
  v1::ExportEventsResponse page;
  std::size_t bytes = 0;
  for (entry->Seek(prefix + request.page_token());
       entry->Valid() && entry->key().starts_with(prefix); entry->Next()) {
    const std::string_view id = entry->key().ToStringView().substr(prefix.size());
    if (bytes >= kPageBytes || page.events_size() == kMaxChangeParts) {
      page.set_next_page_token(std::string(id));
      break;
    }
    if (everyone) {
      POTLUCK_RETURN_IF_ERROR(Parse(entry->value(), *page.add_events()));
    } else {
      POTLUCK_ASSIGN_OR_RETURN(std::optional<v1::LiveEvent> event, Find(id, snapshot));
      if (!event) continue;  // It was erased a moment ago.
      *page.add_events() = *std::move(event);
    }
    bytes += page.events().rbegin()->ByteSizeLong();
  }
  POTLUCK_RETURN_IF_ERROR(ToStatus(entry->status()));
  return page;
}

absl::StatusOr<std::optional<ReplicaRecord>> EventLog::ReadReplicaRecord(
    const Snapshot& snapshot) const {
  POTLUCK_ASSIGN_OR_RETURN(auto position,
                           Get<v1::LogPosition>(*database_, *replica_, kPositionKey, snapshot));
  if (!position) return std::nullopt;
  POTLUCK_ASSIGN_OR_RETURN(auto overrides,
                           Get<v1::Overrides>(*database_, *replica_, kOverridesKey, snapshot));
  return ReplicaRecord{*std::move(position), std::move(overrides).value_or(v1::Overrides())};
}

Snapshot EventLog::TakeSnapshot() const {
  return {database_->GetSnapshot(),
          std::bind_front(&rocksdb::DB::ReleaseSnapshot, database_.get())};
}

bool EventLog::HasSnapshots() const {
  std::uint64_t count = 0;
  return database_->GetIntProperty(rocksdb::DB::Properties::kNumSnapshots, &count) && count > 0;
}

absl::Status EventLog::ForEachUser(const UserConsumer& consume) const {
  rocksdb::ReadOptions options;
  options.total_order_seek = true;
  options.fill_cache = false;
  const std::unique_ptr<rocksdb::Iterator> entry(database_->NewIterator(options, visits_.get()));
  for (entry->SeekToFirst(); entry->Valid();) {
    if (interrupted_) return absl::UnavailableError("the server is stopping");
    const std::string digest(entry->key().data(), kDigestBytes);
    POTLUCK_ASSIGN_OR_RETURN(const std::vector<StoredVisit> visits, ReadVisits(digest, *entry));
    POTLUCK_RETURN_IF_ERROR(consume(digest, visits));
  }
  return ToStatus(entry->status());
}

absl::Status EventLog::Write(std::span<const EventUpdate> updates, const ReplicaUpdate& replica) {
  if (updates.empty() && replica.position == nullptr) return absl::OkStatus();
  rocksdb::WriteBatch batch;  // Adding to it fails only past a size limit, and it has none.
  std::vector<std::atomic<std::uint32_t>*> revisions;
  const auto for_each_visit_key = [&](const v1::Event& event, const auto& consume) {
    for (const std::string& user : event.user_ids()) {
      const std::string digest = DigestOf(user);
      revisions.push_back(&RevisionFor(digest));
      consume(digest + event.event_id());
    }
  };
  for (const auto& [before, after] : updates) {
    if (before) {
      batch.Delete(events_.get(), before->event().event_id());
      for_each_visit_key(before->event(),
                         [&](const std::string& key) { batch.Delete(visits_.get(), key); });
    }
    if (after) {
      batch.Put(events_.get(), after->event().event_id(), after->SerializeAsString());
      const std::string visit = VisitIn(*after).SerializeAsString();
      for_each_visit_key(after->event(),
                         [&](const std::string& key) { batch.Put(visits_.get(), key, visit); });
    }
  }
  absl::Status status = Commit(batch, replica);
  for (std::atomic<std::uint32_t>* revision : revisions) ++*revision;
  return status;
}

absl::Status EventLog::Reset() {
  const std::string past_every_key(kDigestBytes + 1, '\xff');  // No UTF-8 text has this byte.
  rocksdb::WriteBatch batch;
  batch.DeleteRange(events_.get(), "", past_every_key);
  batch.DeleteRange(visits_.get(), "", past_every_key);
  const ReplicaRecord start;
  const absl::Status status = Commit(batch, {&start.position, &start.overrides});
  for (std::atomic<std::uint32_t>& revision : revisions_) ++revision;
  return status.ok() ? Purge() : status;
}

absl::Status EventLog::Commit(rocksdb::WriteBatch& batch, const ReplicaUpdate& replica) {
  if (replica.position != nullptr) {
    batch.Put(replica_.get(), kPositionKey, replica.position->SerializeAsString());
  }
  if (replica.overrides != nullptr) {
    batch.Put(replica_.get(), kOverridesKey, replica.overrides->SerializeAsString());
  }
  rocksdb::SetPerfLevel(rocksdb::kDisable);  // By default this thread counts every comparison.
  if (last_write_failed_) database_->Resume().PermitUncheckedError();  // The write will tell.
  rocksdb::WriteOptions options;
  options.sync = true;
  const auto start = std::chrono::steady_clock::now();
  const rocksdb::Status status = database_->Write(options, &batch);
  sync_seconds_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  ++syncs_;
  last_write_failed_ = !status.ok();
  return ToStatus(status);
}

absl::Status EventLog::Purge() {
  rocksdb::CompactRangeOptions options;
  options.exclusive_manual_compaction = false;
  options.bottommost_level_compaction = rocksdb::BottommostLevelCompaction::kForce;
  // The write-ahead log stays until every family is flushed.
  POTLUCK_RETURN_IF_ERROR(
      ToStatus(database_->Flush({}, {events_.get(), visits_.get(), replica_.get()})));
  for (rocksdb::ColumnFamilyHandle* family : {events_.get(), visits_.get()}) {
    POTLUCK_RETURN_IF_ERROR(ToStatus(database_->CompactRange(options, family, nullptr, nullptr)));
  }
  return absl::OkStatus();
}

void EventLog::Interrupt() {
  interrupted_ = true;
  database_->DisableManualCompaction();
}

EventLog::Usage EventLog::usage() const {
  Usage usage{.syncs = syncs_, .sync_seconds = sync_seconds_};
  database_->GetIntProperty(events_.get(), rocksdb::DB::Properties::kEstimateNumKeys,
                            &usage.events);
  return usage;
}

std::atomic<std::uint32_t>& EventLog::RevisionFor(std::string_view digest) const {
  std::uint32_t bits = 0;
  std::memcpy(&bits, digest.data(), sizeof bits);
  return revisions_[bits % kRevisionSlots];
}

}  // namespace potluck
