// A RocksDB of protobuf records that is written once, and sealed with a manifest.

#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "potluck/store/records.pb.h"

namespace rocksdb {
class DB;
class SstFileWriter;
}  // namespace rocksdb

namespace potluck {

// The format that this release writes. It reads this one and all before it.
inline constexpr std::uint32_t kStoreFormat = 1;

// Sorts after every other key, as the manifest is written last.
inline constexpr const char* kManifestKey = "version";

class RecordWriter {
 public:
  // `folder` must exist and be empty.
  static absl::StatusOr<std::unique_ptr<RecordWriter>> Create(const std::filesystem::path& folder);
  ~RecordWriter();

  // Keys must come in rising byte order.
  absl::Status Put(const std::string& key, const google::protobuf::MessageLite& record);

  // Adds the manifest. Only then is the folder a database.
  absl::Status Finish(const store::TrainingReport& report);

 private:
  explicit RecordWriter(std::filesystem::path folder);

  std::filesystem::path folder_;
  std::unique_ptr<rocksdb::SstFileWriter> table_;
  std::uint64_t checksum_ = 0;
};

// Safe to call from many threads.
class RecordReader {
 public:
  // Reads only the manifest, and writes nothing. Fails as ModelStore::Open does.
  static absl::StatusOr<std::unique_ptr<RecordReader>> Open(const std::filesystem::path& folder);
  ~RecordReader();

  // Checks every record against the manifest.
  absl::Status Verify() const;

  const store::Manifest& manifest() const { return manifest_; }

  // The size of all values together, which bounds what a record can truthfully claim.
  std::uint64_t bytes() const { return bytes_; }

  // A record that is missing or cannot be parsed is DATA_LOSS.
  absl::Status Get(const std::string& key, google::protobuf::MessageLite& record) const;

  // Each key's value, if it has one.
  absl::StatusOr<std::vector<std::optional<std::string>>> MultiGet(
      std::span<const std::string> keys) const;

 private:
  RecordReader();

  std::unique_ptr<rocksdb::DB> database_;
  store::Manifest manifest_;
  std::uint64_t bytes_ = 0;
};

// The DATA_LOSS error for a version, with `detail` as the evidence.
absl::Status Damaged(const std::string& detail);

}  // namespace potluck
