#include <rocksdb/db.h>

#include <array>
#include <fstream>
#include <functional>
#include <memory>

#include "storage/models/durable_files.h"
#include "storage/models/record_database.h"
#include "storage/models/stored_members.h"
#include "tests/storage/models/store_fixture.h"

namespace potluck {
namespace {

namespace fs = std::filesystem;
using absl::StatusCode;

class DamagedVersion : public StoreFixture {
 protected:
  DamagedVersion() { Publish(); }

  // Makes version 2 a copy of version 1, and returns the file whose name contains `part`.
  fs::path CopyAndFind(const std::string& part) const {
    fs::remove_all(copy);
    fs::copy(original, copy);
    const std::vector<std::string> names = NamesIn(copy).value();
    return copy /
           *std::ranges::find_if(names, [&](auto& name) { return name.find(part) != name.npos; });
  }

  // Changes a record of the copy behind the manifest's back.
  void Overwrite(const std::string& key, const google::protobuf::MessageLite& record) const {
    CopyAndFind(".sst");
    rocksdb::DB* opened = nullptr;
    ASSERT_TRUE(rocksdb::DB::Open(rocksdb::Options(), copy, &opened).ok());
    ASSERT_TRUE(
        std::unique_ptr<rocksdb::DB>(opened)->Put({}, key, record.SerializeAsString()).ok());
  }

  // Opens a copy that has a true checksum, as a faulty writer would leave it.
  absl::StatusOr<ModelVersion> OpenRewritten(
      const std::function<void(store::ModelRecord&)>& edit) const {
    fs::remove_all(copy);
    fs::create_directory(copy);
    const auto reader = RecordReader::Open(original).value();
    const auto writer = RecordWriter::Create(copy).value();
    const auto pass_on = [&](const std::string& key, auto record, const auto& change) {
      EXPECT_EQ(reader->Get(key, record), absl::OkStatus());
      change(record);
      EXPECT_EQ(writer->Put(key, record), absl::OkStatus());
    };
    pass_on("biases/000000000000", store::MatrixChunk(), [](auto&) {});
    pass_on("catalogue/000000000000", store::CatalogueChunk(), [](auto&) {});
    pass_on("factors/000000000000", store::MatrixChunk(), [](auto&) {});
    pass_on("model", store::ModelRecord(), edit);
    pass_on("user/user-0", store::MemberRecord(),
            [](auto& member) { member.mutable_history()->add_counts(1); });
    EXPECT_EQ(writer->Finish(made.model.report), absl::OkStatus());
    return store.Open(2);
  }

  const fs::path original = models / "000001";
  const fs::path copy = models / "000002";
};

TEST_F(DamagedVersion, IsRefusedWhenAFileIsMissingOrCutShort) {
  for (const char* part : {".sst", "MANIFEST", "CURRENT"}) {
    const fs::path file = CopyAndFind(part);
    fs::resize_file(file, fs::file_size(file) / 2);
    EXPECT_THAT(store.Open(2).status(), FailsWith(StatusCode::kDataLoss, "000002")) << part;
    fs::remove(file);
    EXPECT_THAT(store.Open(2).status(), FailsWith(StatusCode::kDataLoss, "incomplete")) << part;
    EXPECT_EQ(store.Activate(2).code(), StatusCode::kDataLoss);
  }
}

TEST_F(DamagedVersion, IsRefusedWhenOneBitOfAnyRecordFlips) {
  const std::uint64_t record_bytes = RecordReader::Open(original).value()->bytes();
  for (std::uint64_t offset = 0; offset < record_bytes; offset += 397) {
    std::fstream table(CopyAndFind(".sst"), std::ios::in | std::ios::out | std::ios::binary);
    const int byte = table.seekg(static_cast<std::streamoff>(offset)).peek();
    table.seekp(static_cast<std::streamoff>(offset)).put(static_cast<char>(byte ^ 1)).flush();
    EXPECT_EQ(store.Open(2).status().code(), StatusCode::kDataLoss) << offset;
  }
}

TEST_F(DamagedVersion, IsRefusedWhenARecordWasReplaced) {
  Overwrite("user/user-5", store::MemberRecord());
  EXPECT_THAT(store.Open(2).status(), FailsWith(StatusCode::kDataLoss, "checksum"));
}

TEST_F(DamagedVersion, IsToldApartFromANewerFormat) {
  store::Manifest manifest;
  manifest.set_format(kStoreFormat + 1);
  Overwrite(kManifestKey, manifest);
  EXPECT_THAT(store.Open(2).status(), FailsWith(StatusCode::kFailedPrecondition, "upgrade"));
}

TEST_F(DamagedVersion, IsRefusedWhenItsShapesDisagree) {
  using Record = store::ModelRecord;
  const std::vector<std::function<void(Record&)>> edits = {
      [](Record& model) { model.set_item_count(29); },
      [](Record& model) { model.set_item_count(31); },
      [](Record& model) { model.set_block_widths(0, 4'000'000'000); },
      [](Record& model) { model.add_block_widths(0); },
      [](Record& model) { model.set_bias_rows(4'000'000'000); },
      [](Record& model) { model.mutable_timeline()->set_bins(9); },
      [](Record& model) { model.mutable_attention()->set_heads(0); },
      [](Record& model) { model.mutable_attention()->add_parameters(1); },
      [](Record& model) { model.mutable_taste_maps(0)->set_width(3); },
      [](Record& model) { model.mutable_taste_maps()->RemoveLast(); }};
  for (std::size_t edit = 0; edit < edits.size(); ++edit) {
    EXPECT_EQ(OpenRewritten(edits[edit]).status().code(), StatusCode::kDataLoss) << edit;
  }
}

TEST_F(DamagedVersion, MayLackASignalButNotHaveAnUnknownOne) {
  const auto lacking = OpenRewritten([](auto& model) { model.mutable_blend()->erase("als"); });
  SignalWeights expected = made.model.blend;
  expected[Ordinal(Signal::kAls)] = 0;
  EXPECT_EQ(lacking.value().model.blend, expected);
  EXPECT_THAT(OpenRewritten([](auto& model) { (*model.mutable_blend())["moon"] = 1; }).status(),
              FailsWith(StatusCode::kFailedPrecondition, "moon"));
}

TEST_F(DamagedVersion, FailsTheLookupOfAMemberWhoDoesNotFit) {
  const std::array<std::string_view, 1> ids = {"user-0"};
  EXPECT_THAT(OpenRewritten([](auto&) {}).value().members->Find(ids).status(),
              FailsWith(StatusCode::kDataLoss, "columns"));
  MemberShape one_item = MemberShapeOf(made.model);
  one_item.items = 1;
  EXPECT_THAT(StoredMembers(RecordReader::Open(original).value(), one_item)->Find(ids).status(),
              FailsWith(StatusCode::kDataLoss, "history"));
}

TEST_F(DamagedVersion, IsReportedWhenActiveHoldsNoNumber) {
  std::ofstream(models / "ACTIVE") << "latest\n";
  EXPECT_THAT(store.OpenActive().status(), FailsWith(StatusCode::kDataLoss, "ACTIVE"));
}

}  // namespace
}  // namespace potluck
