#include "storage/models/record_database.h"

#include <rocksdb/db.h>
#include <rocksdb/sst_file_writer.h>
#include <rocksdb/table.h>
#include <unistd.h>
#include <xxhash.h>

#include <cerrno>
#include <cstdarg>
#include <cstddef>
#include <ctime>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/data/status.h"

namespace potluck {
namespace {

constexpr const char* kTableBeingWritten = "records.new";

// Without it RocksDB keeps a log file in the folder. Failures come back as statuses anyway.
class NoLog final : public rocksdb::Logger {
 public:
  using rocksdb::Logger::Logv;
  void Logv(const char* /*format*/, va_list /*arguments*/) override {}
};

rocksdb::Options DatabaseOptions() {
  rocksdb::BlockBasedTableOptions table;
  table.checksum = rocksdb::kXXH3;  // Debian's build has no hardware CRC.
  table.format_version = 5;
  table.no_block_cache = true;  // Members are cached once decoded; all else is read once.
  rocksdb::Options options;
  options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(table));
  options.compression = rocksdb::kNoCompression;  // Trained floats do not compress.
  options.info_log = std::make_shared<NoLog>();
  options.max_file_opening_threads = 1;
  return options;
}

std::uint64_t Checksum(rocksdb::Slice key, rocksdb::Slice value) {
  return XXH3_64bits_withSeed(value.data(), value.size(), XXH3_64bits(key.data(), key.size()));
}

absl::Status Written(const rocksdb::Status& status) {
  return status.ok() ? absl::OkStatus() : absl::InternalError(status.ToString());
}

absl::Status Read(const rocksdb::Status& status) {
  if (status.ok()) return absl::OkStatus();
  if (status.IsIOError() && !status.IsPathNotFound()) return absl::InternalError(status.ToString());
  return Damaged(status.ToString());
}

}  // namespace

absl::Status Damaged(const std::string& detail) {
  return absl::DataLossError(absl::StrCat("the version is damaged or incomplete (", detail, ")"));
}

RecordWriter::RecordWriter(std::filesystem::path folder)
    : folder_(std::move(folder)),
      table_(std::make_unique<rocksdb::SstFileWriter>(rocksdb::EnvOptions(), DatabaseOptions(),
                                                      /*column_family=*/nullptr,
                                                      /*invalidate_page_cache=*/false)) {}

RecordWriter::~RecordWriter() = default;

absl::StatusOr<std::unique_ptr<RecordWriter>> RecordWriter::Create(
    const std::filesystem::path& folder) {
  std::unique_ptr<RecordWriter> writer(new RecordWriter(folder));
  POTLUCK_RETURN_IF_ERROR(Written(writer->table_->Open(folder / kTableBeingWritten)));
  return writer;
}

absl::Status RecordWriter::Put(const std::string& key,
                               const google::protobuf::MessageLite& record) {
  std::string value;
  if (!record.SerializeToString(&value)) return absl::OutOfRangeError("a record exceeds 2 GiB");
  checksum_ += Checksum(key, value);
  return Written(table_->Put(key, value));
}

absl::Status RecordWriter::Finish(const store::TrainingReport& report) {
  store::Manifest manifest;
  manifest.set_format(kStoreFormat);
  manifest.set_creation_time(std::time(nullptr));
  manifest.set_checksum(checksum_);
  *manifest.mutable_report() = report;
  POTLUCK_RETURN_IF_ERROR(Put(kManifestKey, manifest));
  POTLUCK_RETURN_IF_ERROR(Written(table_->Finish()));

  rocksdb::Options options = DatabaseOptions();
  options.create_if_missing = true;
  rocksdb::DB* opened = nullptr;
  POTLUCK_RETURN_IF_ERROR(Written(rocksdb::DB::Open(options, folder_, &opened)));
  const std::unique_ptr<rocksdb::DB> database(opened);
  rocksdb::IngestExternalFileOptions ingest;
  ingest.move_files = true;
  ingest.write_global_seqno = false;
  const std::string table = folder_ / kTableBeingWritten;
  POTLUCK_RETURN_IF_ERROR(Written(database->IngestExternalFile({table}, ingest)));
  return Written(database->Close());
}

RecordReader::RecordReader() = default;
RecordReader::~RecordReader() = default;

absl::StatusOr<std::unique_ptr<RecordReader>> RecordReader::Open(
    const std::filesystem::path& folder) {
  std::unique_ptr<RecordReader> reader(new RecordReader());
  if (access(folder.c_str(), R_OK) != 0) return absl::ErrnoToStatus(errno, "no readable version");
  rocksdb::DB* opened = nullptr;
  POTLUCK_RETURN_IF_ERROR(Read(rocksdb::DB::OpenForReadOnly(DatabaseOptions(), folder, &opened)));
  reader->database_.reset(opened);
  rocksdb::TablePropertiesCollection tables;
  POTLUCK_RETURN_IF_ERROR(Read(reader->database_->GetPropertiesOfAllTables(&tables)));
  for (const auto& [file, table] : tables) reader->bytes_ += table->raw_value_size;
  POTLUCK_RETURN_IF_ERROR(reader->Get(kManifestKey, reader->manifest_));
  if (reader->manifest_.format() > kStoreFormat) {
    return absl::FailedPreconditionError(
        absl::StrCat("the version has format ", reader->manifest_.format(),
                     ", and this release reads up to ", kStoreFormat, "; upgrade Potluck"));
  }
  return reader;
}

absl::Status RecordReader::Verify() const {
  std::uint64_t checksum = 0;
  const std::unique_ptr<rocksdb::Iterator> record(database_->NewIterator(rocksdb::ReadOptions()));
  for (record->SeekToFirst(); record->Valid(); record->Next()) {
    if (record->key() != kManifestKey) checksum += Checksum(record->key(), record->value());
  }
  POTLUCK_RETURN_IF_ERROR(Read(record->status()));
  if (checksum != manifest_.checksum()) return Damaged("the records do not match their checksum");
  return absl::OkStatus();
}

absl::Status RecordReader::Get(const std::string& key,
                               google::protobuf::MessageLite& record) const {
  std::string value;
  const rocksdb::Status status = database_->Get(rocksdb::ReadOptions(), key, &value);
  if (status.IsNotFound()) return Damaged(absl::StrCat("the record \"", key, "\" is missing"));
  POTLUCK_RETURN_IF_ERROR(Read(status));
  if (record.ParseFromString(value)) return absl::OkStatus();
  return Damaged(absl::StrCat("the record \"", key, "\" cannot be parsed"));
}

absl::StatusOr<std::vector<std::optional<std::string>>> RecordReader::MultiGet(
    std::span<const std::string> keys) const {
  const std::vector<rocksdb::Slice> slices(keys.begin(), keys.end());
  std::vector<rocksdb::PinnableSlice> found(keys.size());
  std::vector<rocksdb::Status> statuses(keys.size());
  database_->MultiGet(rocksdb::ReadOptions(), database_->DefaultColumnFamily(), keys.size(),
                      slices.data(), found.data(), statuses.data());
  std::vector<std::optional<std::string>> values(keys.size());
  for (std::size_t index = 0; index < keys.size(); ++index) {
    if (statuses[index].IsNotFound()) continue;
    POTLUCK_RETURN_IF_ERROR(Read(statuses[index]));
    values[index] = found[index].ToString();
  }
  return values;
}

}  // namespace potluck
