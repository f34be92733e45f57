#include "storage/events/backup.h"

#include <cerrno>
#include <functional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "core/data/status.h"
#include "storage/events/changes.h"
#include "storage/events/sealed_records.h"
#include "storage/models/durable_files.h"

namespace potluck {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kFirstLine = "Potluck backup, format 1\n";

using PartConsumer = BackupReader::PartConsumer;

// In parts that a server admits.
absl::Status ConsumeOverrides(const v1::Overrides& overrides, const PartConsumer& consume) {
  v1::RestoreRequest part;
  int values = 0;
  const auto make_room = [&](int more) {
    values += more;
    if (values <= kMaxDigestsPerChange) return absl::OkStatus();
    values = more;
    return consume(std::exchange(part, {}));
  };
  for (const std::string& digest : overrides.deleted_user_digests()) {
    POTLUCK_RETURN_IF_ERROR(make_room(1));
    part.mutable_overrides()->add_deleted_user_digests(digest);
  }
  for (const v1::ItemEdit& edit : overrides.item_edits()) {
    POTLUCK_RETURN_IF_ERROR(
        make_room(kMaxDigestsPerChange / kMaxChangeParts + edit.tags().values_size()));
    *part.mutable_overrides()->add_item_edits() = edit;
  }
  return consume(part);
}

}  // namespace

BackupWriter::BackupWriter(const fs::path& file)
    : file_(file), draft_(fs::path(file).concat(".partial")), stream_(draft_, std::ios::binary) {}

BackupWriter::~BackupWriter() {
  std::error_code ignored;
  fs::remove(draft_, ignored);
}

absl::StatusOr<std::unique_ptr<BackupWriter>> BackupWriter::Create(const fs::path& file) {
  if (std::error_code ignored; fs::exists(file, ignored)) {
    return absl::AlreadyExistsError(file.string() + " already exists; name a new file");
  }
  std::unique_ptr<BackupWriter> writer(new BackupWriter(file));
  POTLUCK_RETURN_IF_ERROR(writer->Write(std::string(kFirstLine)));
  return writer;
}

absl::Status BackupWriter::Add(const v1::ExportEventsResponse& page) {
  v1::RestoreRequest part;
  *part.mutable_events() = page.events();
  return Write(Sealed(part));
}

absl::Status BackupWriter::Finish(const v1::Overrides& overrides) {
  v1::RestoreRequest part;
  *part.mutable_overrides() = overrides;
  POTLUCK_RETURN_IF_ERROR(Write(Sealed(part)));
  POTLUCK_RETURN_IF_ERROR(Sync(draft_));
  return Rename(draft_, file_);
}

absl::Status BackupWriter::Write(const std::string& bytes) {
  if (stream_ << bytes << std::flush) return absl::OkStatus();
  return absl::ErrnoToStatus(errno, "cannot write " + file_.string());
}

absl::StatusOr<BackupReader> BackupReader::Open(const fs::path& file) {
  BackupReader reader(file);
  if (!reader.stream_) return absl::ErrnoToStatus(errno, "cannot read " + file.string());
  std::string first_line(kFirstLine.size(), '\0');
  reader.stream_.read(first_line.data(), std::ssize(first_line));
  if (first_line != kFirstLine) {
    return absl::InvalidArgumentError(file.string() + " is not a backup that this release reads");
  }
  POTLUCK_RETURN_IF_ERROR(
      reader.ForEachPage([](const auto& /*page*/) { return absl::OkStatus(); }));
  return reader;
}

absl::Status BackupReader::ForEachRequest(const PartConsumer& consume) {
  POTLUCK_RETURN_IF_ERROR(ConsumeOverrides(overrides_, consume));
  return ForEachPage(consume);
}

absl::Status BackupReader::ForEachPage(const PartConsumer& consume) {
  stream_.seekg(std::ssize(kFirstLine));
  for (v1::RestoreRequest part; ReadSealed(stream_, part);) {
    if (part.has_overrides()) {
      overrides_ = std::move(*part.mutable_overrides());
      return absl::OkStatus();
    }
    POTLUCK_RETURN_IF_ERROR(consume(part));
  }
  return absl::DataLossError(file_.string() + " is damaged or cut short");
}

}  // namespace potluck
