// Archives, folders and the layouts of public data sets.

#include <unistd.h>

#include <string>
#include <utility>
#include <vector>

#include "core/data/sample.h"
#include "storage/tables/write_dataset.h"
#include "tests/storage/tables/tables_fixture.h"

namespace potluck {
namespace {

using std::string_literals::operator""s;
using testing::AnyOf;
using testing::HasSubstr;
using Sources = TablesFixture;

const std::string kFirst = "user,item\nkim,soup\n";
const std::string kSecond = "item;user\ntart;lee\n";
const std::string kText = kFirst + "lee,tart\n";
const std::string kMeaning = "kim soup\nlee tart\n";

Files Archives() {
  return {{"t.csv.gz", Gzipped(kText)},
          {"t.csv.zst", Zstandard(kText)},
          {"t.zip", Zipped({{"t.csv", kText}})}};
}

TEST_F(Sources, ArchivesAreUnpackedWhateverTheyAreCalled) {
  for (const auto& [name, bytes] : Archives()) EXPECT_EQ(Read(bytes), kMeaning) << name;
  EXPECT_EQ(Read(Gzipped(kFirst) + Gzipped("lee,tart\n")), kMeaning);
  EXPECT_EQ(Read(Zstandard(kFirst) + Zstandard("lee,tart\n")), kMeaning);
}

TEST_F(Sources, APartThatIsCutAnywhereIsAnError) {
  options.skip_bad_rows = true;
  for (const auto& [name, bytes] : Archives()) {
    for (std::size_t size = 0; size < bytes.size(); ++size) {
      EXPECT_THAT(
          ReadFiles({{"ratings/a.csv", kFirst}, {"ratings/" + name, bytes.substr(0, size)}}),
          Refused(name, "cut short"))
          << size;
    }
  }
}

TEST_F(Sources, AnAlteredByteNeverGivesOtherRows) {
  for (const std::string& bytes : {Gzipped(kText), Zipped({{"t.csv", kText}})}) {
    for (std::size_t position = 0; position < bytes.size(); ++position) {
      std::string altered = bytes;
      altered[position] ^= 0x10;
      EXPECT_THAT(Read(altered), AnyOf(kMeaning, Refused("t.csv"))) << position;
    }
  }
}

TEST_F(Sources, PartsAndLayersShareTheLimitOnExpansion) {
  std::string blanks;
  for (int line = 0; line < 2000; ++line) blanks += std::string(999, ' ') + "\n";
  const std::string part = Zstandard(kFirst + blanks);
  EXPECT_EQ(Read(part), "kim soup\n");
  Files parts;
  for (int index = 0; index < 100; ++index) parts["ratings/" + std::to_string(index)] = part;
  EXPECT_THAT(ReadFiles(parts), Refused("more than the limit"));
  EXPECT_THAT(Read(Zipped(parts)), Refused("more than the limit"));
  std::string frames;
  for (const auto& [name, bytes] : parts) frames += bytes;
  EXPECT_THAT(Read(frames), Refused("more than the limit"));
}

TEST_F(Sources, OtherFormatsAreRefusedWithAWayToConvertThem) {
  const std::vector<std::pair<std::string, const char*>> formats = {
      {"PAR1\x15\x04", "duckdb"},
      {"\xd0\xcf\x11\xe0\xa1\xb1", "Save As"},
      {Zipped({{"[Content_Types].xml", "<Types/>"}}), "Save As"},
      {"SQLite format 3\0\x10"s, "sqlite3"},
      {"[\n  {\"user\": 1}\n]", "jq"},
      {"<!DOCTYPE html>", "as CSV"}};
  for (const auto& [bytes, advice] : formats) EXPECT_THAT(Read(bytes), Refused("t.csv", advice));
}

TEST_F(Sources, StandardInputMayBeACompressedPipe) {
  const std::string bytes = Gzipped(kText);
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  ASSERT_EQ(write(ends[1], bytes.data(), bytes.size()), bytes.size());
  close(ends[1]);
  const int own_input = dup(STDIN_FILENO);
  dup2(ends[0], STDIN_FILENO);
  const absl::StatusOr<Tables> tables = ReadDataset({.interactions = "-"});
  dup2(own_input, STDIN_FILENO);
  close(own_input);
  close(ends[0]);
  ASSERT_TRUE(tables.ok()) << tables.status();
  EXPECT_EQ(Described(tables->data), kMeaning);
}

TEST_F(Sources, PartsAreJoinedAndClutterIsNot) {
  EXPECT_EQ(ReadFiles({{"interactions/day=1/part-0.csv", kFirst},
                       {"interactions/day=2/part-0.csv.gz", Gzipped(kSecond)},
                       {"interactions/_SUCCESS", "done"},
                       {"interactions/.part-0.crc", "crc"},
                       {"test/interactions.csv", "user,item\nmax,stew\n"}}),
            kMeaning);
  EXPECT_EQ(ReadFiles({{"ratings_1.csv", kFirst}, {"ratings_2.csv", kSecond}}), kMeaning);
  EXPECT_EQ(ReadFiles({{"part-0.csv", "item,user\nsoup,kim\n"}, {"part-1.csv", "tart,lee\n"}}),
            kMeaning);
}

TEST_F(Sources, AZippedFolderIsThatFolder) {
  EXPECT_EQ(Read(Zipped({{"export/Ratings.CSV", kText},
                         {"export/friends.tsv", "kim\tlee\n"},
                         {"export/test/ratings.csv", kFirst},
                         {"__MACOSX/export/._Ratings.CSV", "\x05"}})),
            kMeaning + "kim~lee\n");
}

TEST_F(Sources, TwoCandidatesOrNoneAreAnError) {
  EXPECT_THAT(ReadFiles({{"ratings.csv", kText}, {"ratings.tsv", kText}}),
              Refused("both", "--interactions"));
  EXPECT_THAT(ReadFiles({{"dump.csv", kText}, {"items.csv", "item\nsoup\n"}}),
              Refused("only dump.csv", "--interactions"));
  EXPECT_THAT(ReadFiles({}, "absent.csv"), Refused("absent.csv", "No such file"));
}

TEST_F(Sources, AFlagReplacesOneTableOfAFolder) {
  options.friends = folder / "other" / "pals.csv";
  EXPECT_EQ(ReadFiles({{"ratings.csv", kText},
                       {"friends.csv", "kim,max\n"},
                       {"other/pals.csv", "kim,lee\n"},
                       {"spare.csv", kText}}),
            kMeaning + "kim~lee\n");
  EXPECT_EQ(notes.substr(notes.rfind('\n') + 1), "not read: spare.csv");
}

TEST_F(Sources, MovieLensNeedsNoFlagsInAnyLayout) {
  const std::string flags = "|0|0|0|0|0|1|0|0|1|0|0|0|0|0|0|0|0|0|0\n";
  const std::vector<Files> layouts = {
      {{"ml/u.data", "12\t3\t4\t900000000\n"},
       {"ml/u1.base", "1\t1\t1\t900000000\n"},
       {"ml/u.item", "3|Caf\xe9, The (1990)|01-Jan-1990||http://example.org/" + flags}},
      {{"ml/ratings.dat", "12::3::4::900000000\n"},
       {"ml/users.dat", "12::F::1::10::48067\n"},
       {"ml/movies.dat", "3::Caf\xe9, The (1990)::Comedy|Drama\n"}},
      {{"ml/ratings.dat", "12::3::4::900000000\n"},
       {"ml/movies.dat", "3::Café, The (1990)::Comedy|Drama\n"}},
      {{"ml/ratings.csv", "userId,movieId,rating,timestamp\r\n12,3,4.0,900000000\r\n"},
       {"ml/movies.csv", "movieId,title,genres\r\n3,\"Café, The (1990)\",Comedy|Drama\r\n"},
       {"ml/tags.csv", "userId,movieId,tag,timestamp\r\n"}}};
  const std::string meaning = "12 3 4 1998-07-09T16:00\n3: Café, The (1990) [Comedy|Drama]\n";
  for (const Files& files : layouts) {
    EXPECT_EQ(ReadFiles(files, "ml"), meaning);
    EXPECT_EQ(Read(Zipped(files)), meaning);
  }
}

TEST_F(Sources, TheNetflixPrizeNeedsNoFlagsInEitherLayout) {
  const std::string first = "1:\n77,3,2005-09-06\n";
  const std::string second = "2:\n77,5,2004-01-02\n";
  const std::string titles = "1,2003,Up, Down, Caf\xe9\n2,NULL,30,000 Steps\n";
  const std::string meaning =
      "77 1 3 2005-09-06T00:00\n77 2 5 2004-01-02T00:00\n1: Up, Down, Café []\n2: 30,000 Steps "
      "[]\n";
  EXPECT_EQ(ReadFiles({{"training_set/mv_0000001.txt", first},
                       {"training_set/mv_0000002.txt", second},
                       {"movie_titles.txt", titles},
                       {"probe.txt", "1:\n77\n"}}),
            meaning);
  EXPECT_EQ(ReadFiles({{"combined_data_1.txt", first + second}, {"movie_titles.csv", titles}}),
            meaning);
}

TEST_F(Sources, AWrittenDataSetReadsBackTheSame) {
  Dataset town = GenerateSample({.users = 40, .items = 30});
  town.catalogue.Describe(ItemIndex{0}, {.title = "\"Quoted\", and\nbroken \\\"", .listed = true});
  town.catalogue.Hide(ItemIndex{1});
  ASSERT_TRUE(WriteDataset(town, folder).ok());
  const absl::StatusOr<Tables> tables = ReadDataset({.data = folder});
  ASSERT_TRUE(tables.ok()) << tables.status();
  EXPECT_EQ(Described(Canonical(tables->data)), Described(Canonical(town)));
  EXPECT_THAT(tables->notes, testing::IsEmpty());
  EXPECT_THAT(WriteDataset(town, folder).ToString(), HasSubstr("already in use"));
}

}  // namespace
}  // namespace potluck
