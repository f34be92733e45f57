// One table in the many ways in which programs and people write it.

#include <fstream>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "core/data/random.h"
#include "storage/tables/record_splitter.h"
#include "tests/storage/tables/reader_fuzz.h"
#include "tests/storage/tables/tables_fixture.h"

namespace potluck {
namespace {

using std::string_literals::operator""s;
using testing::HasSubstr;

const std::string kHeader = "user,item,rating,timestamp\n";
const std::string kRows = "kim,soup,4.5,1720000800\nlee,tart,2,1721001600\n";
const std::string kClean = kHeader + kRows;
const std::string kMeaning = "kim soup 4.5 2024-07-03T10:00\nlee tart 2 2024-07-15T00:00\n";

std::string With(const std::string& text, const char* from, const char* to) {
  return absl::StrReplaceAll(text, {{from, to}});
}

class Forms : public TablesFixture {
 protected:
  // What one cell under `column` is read as, or the error.
  std::string ReadCell(const std::string& column, const std::string& cell) {
    const std::string read = Read(absl::StrCat("user\titem\t", column, "\nu\ti\t", cell, "\n"));
    return read.starts_with("u i") ? read.substr(3, read.size() - 4) : read;
  }
};

TEST_F(Forms, EverySeparatorGivesTheSameRowsWithOrWithoutAHeader) {
  for (const char* separator : {",", ";", "\t", "|", " ", "   ", "::", ", ", " ; "}) {
    EXPECT_EQ(Read(With(kClean, ",", separator)), kMeaning) << separator;
    EXPECT_EQ(notes, "");
    EXPECT_EQ(Read(With(kRows, ",", separator)), kMeaning) << separator;
    EXPECT_THAT(notes, HasSubstr("has no header"));
  }
}

TEST_F(Forms, LineEndsBlankRowsAndPaddingChangeNothing) {
  for (const std::string& text :
       {With(kClean, "\n", "\r\n"), With(kClean, "\n", "\r"), With(kClean, "\n", "\n\n  \n,,,\n"),
        With(kClean, "\n", ",\n"), With(kClean, ",", "\u00a0,\t"),
        kClean.substr(0, kClean.size() - 1), kClean + "\x1a", "\ufeff" + kClean}) {
    EXPECT_EQ(Read(text), kMeaning) << text;
  }
}

TEST_F(Forms, AEuropeanSpreadsheetHasSemicolonsAndDecimalCommas) {
  const std::string text = With(With(With(kClean, ",", ";"), ".", ","), "\n", "\r\n");
  EXPECT_EQ(Read("\ufeff" + text), kMeaning);
  EXPECT_EQ(Read("sep=;\r\n" + text), kMeaning);
}

TEST_F(Forms, TitlesAboveTheHeaderArePassedOverAndNoted) {
  for (const char* title :
       {"User ratings by item\n\n", "Ratings,,,\n,,,\n", "Date,2024-08-01\nUser,admin\n"}) {
    EXPECT_EQ(Read(title + kClean), kMeaning) << title;
    EXPECT_THAT(notes, HasSubstr("above the header"));
  }
}

TEST_F(Forms, WhatDatabaseShellsAndMarkdownDrawIsPassedOver) {
  const std::string header = With(kHeader, ",", " | ");
  const std::string rows = With(kRows, ",", " | ");
  EXPECT_EQ(Read(header + "-----+-----+---+---\n" + rows + "(2 rows)\n\n"), kMeaning);
  EXPECT_THAT(notes, HasSubstr("t.csv:5: passed over the footer \"(2 rows)\""));
  const std::string rule = "+------+------+\n";
  const auto boxed = [](const std::string& lines) { return "| " + With(lines, "\n", " |\n| "); };
  EXPECT_EQ(Read(rule + boxed(header) + rule + boxed(rows) + rule + "2 rows in set (0.00 sec)\n"),
            kMeaning);
  EXPECT_EQ(Read(kHeader + "----,----,---,---\n" + kRows + "\n(2 rows affected)\n"), kMeaning);
  EXPECT_EQ(Read("```csv\n" + kClean + "```\n"), kMeaning);
}

TEST_F(Forms, TotalIsAFooterOnlyInTheLastRow) {
  EXPECT_EQ(Read(kClean + "Total,,6.5,\n,,,\n"), kMeaning);
  EXPECT_EQ(Read("user,item\ntotal,soup\nkim,soup\n"), "kim soup\ntotal soup\n");
}

TEST_F(Forms, JoinedFilesRepeatTheirHeaderAndByteOrderMark) {
  EXPECT_EQ(Read("\ufeffuser,item\nkim,soup\n\ufeffuser,item\nlee,tart\n"), "kim soup\nlee tart\n");
}

TEST_F(Forms, QuotesProtectSeparatorsLineBreaksAndQuotes) {
  EXPECT_EQ(Read("user,item\na,\"x, \"\"y\"\"\nz\"\n"), "a x, \"y\"\nz\n");
  EXPECT_EQ(Read("user,item\na,\"x \\\"y\\\", z\"\nb,\"12\\\"\"\n"), "a x \"y\", z\nb 12\"\n");
  EXPECT_EQ(Read("user,item\na,12\" lp\nb,\"Big\" Night\nc,\"C:\\\"\n"),
            "a 12\" lp\nb \"Big\" Night\nc C:\\\n");
}

TEST_F(Forms, AnUnclosedQuoteIsReportedAtItsLineAndCostsOnlyThatRow) {
  const std::string text = kHeader + "max,\"stew,3,1720000800\n" + kRows;
  EXPECT_THAT(Read(text), Refused("t.csv:2:", "quote"));
  options.skip_bad_rows = true;
  EXPECT_EQ(Read(text), kMeaning);
}

TEST_F(Forms, LineNumbersCountTitlesAndQuotedLineBreaks) {
  EXPECT_THAT(Read("Export\r\n\r\nuser,item,rating\r\na,\"x\r\ny\",1\r\nb,z,#REF!\r\n"),
              Refused("t.csv:6:", "\"#REF!\"", "--skip-bad-rows"));
}

TEST_F(Forms, SkippedRowsAreCounted) {
  options.skip_bad_rows = true;
  EXPECT_EQ(Read(kClean + "a,b,good,\n,b,1,\na,b,1,noon\na,b,4,5,1720000800\n\xff,b,1,\n"),
            kMeaning);
  EXPECT_THAT(notes, HasSubstr("skipped 5 bad rows"));
  EXPECT_THAT(Read(kHeader + "a,b,good,\n"), Refused("every row is bad"));
}

TEST_F(Forms, ATableWithoutRowsIsRefusedByName) {
  for (const std::string& text : {kHeader, ""s, "\n\n"s}) {
    EXPECT_THAT(Read(text), Refused("t.csv", "no rows"));
  }
}

TEST_F(Forms, OtherEncodingsNeedTheFlag) {
  const std::string latin = "user,item\nkim,soup\nRen\xe9,tart\n";
  EXPECT_THAT(Read(latin), Refused("t.csv:3:", "Ren\\xe9", "--encoding windows-1252"));
  std::string wide = "\xff\xfe";
  for (const char byte : latin) wide += {byte, '\0'};
  EXPECT_THAT(Read(wide), Refused("t.csv:1:", "--encoding utf-16"));
  EXPECT_THAT(Read("user,item\nkimberley\0,soup\n"s), Refused("t.csv:2:", "NUL"));
  options.encoding = "utf-16";
  EXPECT_EQ(Read(wide), "René tart\nkim soup\n");
  options.encoding = "windows-1252";
  EXPECT_EQ(Read(latin), "René tart\nkim soup\n");
  options.encoding = "klingon";
  EXPECT_THAT(Read(latin), Refused("\"klingon\" is unknown"));
}

TEST_F(Forms, ColumnsGoByTheirUsualNames) {
  for (const char* header :
       {"userId,movieId,rating,timestamp", "USER_ID,Venue,Stars,Date", "# user,item,score,time",
        "Customer No,Product Code,Rating (1-5),Order Date (UTC)",
        "id_user,id_item,star_rating,viewed_at",
        "user_id:token,item_id:token,rating:float,timestamp:float",
        "r.user_id,r.item_id,r.rating,r.ts", "\"user.id\",\"item.id\",\"rating\",\"created_at\""}) {
    EXPECT_EQ(Read(header + "\n"s + kRows), kMeaning) << header;
  }
}

TEST_F(Forms, ColumnsComeInAnyOrderAmongOthers) {
  EXPECT_EQ(Read(",date,venue,venue_id,note,user\n0,2024-07-03,Soup Bar,soup,fine,kim\n"),
            "kim soup 2024-07-03T00:00\n");
}

TEST_F(Forms, TheFlagNamesColumnsThatAreUnknownOrAmbiguous) {
  EXPECT_THAT(Read("Wer,Was,Note,Wann\n" + kRows), Refused("t.csv:1:", "--columns user=NAME"));
  EXPECT_THAT(Read("user,movie,book\na,b,c\n"),
              Refused("\"movie\" and \"book\"", "--columns item="));
  for (const char* columns :
       {"user=Wer,item=was,rating=3,timestamp=Wann", "user,item,rating,timestamp"}) {
    options.columns = {columns};
    EXPECT_EQ(Read("Wer,Was,Note,Wann\n" + kRows), kMeaning) << columns;
  }
  options.columns = {"rating=,timestamp="};
  EXPECT_EQ(Read(kClean), "kim soup\nlee tart\n");
  options.columns = {"rating=Stars"};
  EXPECT_THAT(Read(kClean), Refused("rating=Stars names no free column"));
}

TEST_F(Forms, IgnoredColumnsThatLookUsefulAreNoted) {
  EXPECT_EQ(Read("user,item,food_score,updated\n" + kRows), "kim soup\nlee tart\n");
  EXPECT_THAT(notes, HasSubstr("\"food_score\" is ignored; if it is the rating"));
  EXPECT_THAT(notes, HasSubstr("\"updated\" is ignored; if it is the timestamp"));
}

TEST_F(Forms, RowsThatResembleAHeaderAreNotLost) {
  EXPECT_EQ(Read("guest,hotel,4\nkim,inn,5\n"), "guest hotel 4\nkim inn 5\n");
  EXPECT_EQ(Read("kim,inn\nguest,hotel\nlee,inn\n"), "guest hotel\nkim inn\nlee inn\n");
  EXPECT_EQ(
      ReadFiles({{"ratings.csv", "user1,inn\n"}, {"friends.csv", "user1,user2\nuser3,user4\n"}}),
      "user1 inn\nuser1~user2\nuser3~user4\n");
}

TEST_F(Forms, UnnamedNumbersThatCouldBeCountsAreNotTakenForRatings) {
  EXPECT_THAT(Read("kim,song,3\nlee,song,250\n"), Refused("no header", "count=3"));
  options.columns = {"user=1,item=2,count=3"};
  EXPECT_EQ(Read("kim,song,3\nlee,song,250\n"), "kim song x3\nlee song x250\n");
}

TEST_F(Forms, OneMomentHasManySpellings) {
  for (const char* cell : {"1721071800",
                           "1721071800.25",
                           "1721071800000",
                           "1721071800000000",
                           "1721071800000000000",
                           "1.7210718e+009",
                           "1,7210718E+12",
                           "1,721,071,800",
                           "1.721.071.800",
                           "2024-07-15T19:30:00Z",
                           "2024-07-15 19:30",
                           "2024-07-15 21:30:00.123456+02",
                           "2024-07-15T14:00:00-05:30",
                           "20240715T193000Z",
                           "20240715193000",
                           "2024/7/15 19:30:00 UTC",
                           "15.07.2024 19:30",
                           "7/15/24 7:30 PM",
                           "15-JUL-24 19:30",
                           "July 15th, 2024 at 7:30pm",
                           "Mon Jul 15 19:30:00 +0000 2024",
                           "Mon, 15 Jul 2024 12:30:00 PDT",
                           "Mon Jul 15 2024 21:30:00 GMT+0200 (Central European Summer Time)",
                           "2024年7月15日 19:30"}) {
    EXPECT_EQ(ReadCell("timestamp", cell), " 2024-07-15T19:30") << cell;
  }
}

TEST_F(Forms, WhatIsNoTimeIsRefused) {
  for (const char* cell : {"0", "17", "2024", "45488.8125", "-1", "1e30"}) {
    EXPECT_THAT(ReadCell("timestamp", cell), Refused(cell, "no plausible time"));
  }
  for (const char* cell :
       {"2023-02-29", "2024-07-15 25:00", "13/13/2024", "yesterday", "2024-07-15 19:30 IST"}) {
    EXPECT_THAT(ReadCell("timestamp", cell), Refused(cell, "--time-format"));
  }
}

TEST_F(Forms, TheWholeColumnSettlesTheOrderOfDayAndMonth) {
  const std::string open = "user,item,date\na,x,05/06/2024\n";
  EXPECT_EQ(Read(open + "b,x,25/06/2024\n"), "a x 2024-06-05T00:00\nb x 2024-06-25T00:00\n");
  EXPECT_EQ(Read(open + "b,x,06/25/2024\n"), "a x 2024-05-06T00:00\nb x 2024-06-25T00:00\n");
  EXPECT_THAT(Read(open + "b,x,25/06/2024\nc,x,06/25/2024\n"),
              Refused("t.csv:4:", "other way round"));
  EXPECT_THAT(Read(open), Refused("t.csv:2:", "5 June or 6 May", "--time-format '%d/%m/%Y'"));
  options.time_format = "%m/%d/%Y";
  EXPECT_EQ(Read(open + "b,x,05/07/24 19:30\n"), "a x 2024-05-06T00:00\nb x 2024-05-07T19:30\n");
}

TEST_F(Forms, ASpreadsheetsDayNumbersNeedTheFlag) {
  options.time_format = "excel";
  EXPECT_EQ(ReadCell("date", "45488,8125"), " 2024-07-15T19:30");
}

TEST_F(Forms, AColumnOfClockTimesCompletesOnlyADate) {
  EXPECT_EQ(ReadCell("date\ttime", "2024-07-15\t19:30"), " 2024-07-15T19:30");
  EXPECT_EQ(ReadCell("timestamp\ttime", "1721071800\t21:30"), " 2024-07-15T19:30");
}

TEST_F(Forms, RatingsAreNumbersStarsOrThumbs) {
  const std::vector<std::pair<const char*, const char*>> readings = {
      {"87", " 87"},     {"-9.5", " -9.5"}, {"3,5", " 3.5"},     {"4.5E+00", " 4.5"},
      {"4 stars", " 4"}, {"★★★½☆", " 3.5"}, {"Thumbs Up", " 1"}, {"👎🏽", " 0"},
      {"TRUE", " 1"},    {"dislike", " 0"}};
  for (const auto& [cell, reading] : readings) EXPECT_EQ(ReadCell("rating", cell), reading);
  for (const char* cell : {"inf", "4/5", "about 4", "1e99"}) {
    EXPECT_THAT(ReadCell("rating", cell), Refused(cell));
  }
}

TEST_F(Forms, RatingsAndTimesMayBeMissing) {
  for (const char* cell : {"", "NULL", "\\N", "NA", "NaN", "n/a", "-"}) {
    EXPECT_EQ(Read(absl::StrCat(kClean, "max,stew,", cell, ",", cell, "\n")),
              kMeaning + "max stew\n");
  }
}

TEST_F(Forms, PlayCountsAreCounts) {
  for (const char* cell : {"1200", "1200.0", "1,200", "1 200", "1\u00a0200", "1'200", "1.2e3"}) {
    EXPECT_EQ(ReadCell("plays", cell), " x1200") << cell;
  }
  EXPECT_EQ(Read("user;item;count\na;x;1.200\nb;x;0\n"), "a x x1200\n");
  EXPECT_THAT(notes, HasSubstr("1 row with a count of 0"));
  for (const char* cell : {"-1", "2.5", "5000000000"})
    EXPECT_THAT(ReadCell("plays", cell), Refused(cell));
}

TEST_F(Forms, IdsStayAsTyped) {
  EXPECT_EQ(Read("user,item\n007,NA\n7,NA\n9007199254740993,1e5\n9007199254740992,null\n"),
            "007 NA\n7 NA\n9007199254740992 null\n9007199254740993 1e5\n");
  EXPECT_THAT(notes, HasSubstr("\"7\" and \"007\" are different users"));
}

TEST_F(Forms, IdsAndRowsOverTheirLimitsAreRefused) {
  const std::string id(kMaxIdBytes, 'x');
  EXPECT_EQ(Read("user,item\na," + id), "a " + id + "\n");
  EXPECT_THAT(Read("user,item\na,x" + id), Refused("t.csv:2:", "1024 bytes"));
  options.skip_bad_rows = true;
  EXPECT_THAT(Read(kClean + std::string(kMaxRecordBytes + 1, 'x')), Refused("t.csv:4:", "1 MiB"));
}

TEST_F(Forms, MessagesShowControlCharactersInsteadOfSendingThem) {
  EXPECT_THAT(ReadCell("rating", "\x1b[2J"), Refused("\"\\x1b[2J\""));
}

TEST_F(Forms, NoRowIsLostWhereTheReadersBufferIsRefilled) {
  const std::string row = "Zoë,soup,\"" + std::string(990, 'x') + "\r\né\"\r\n";
  std::string text = "user,item,remark\r\n";
  std::string meaning;
  for (int copy = 0; copy < 17'000; ++copy) {
    text += row;
    meaning += "Zoë soup\n";
  }
  EXPECT_TRUE(Read(text) == meaning);
  EXPECT_THAT(Read(Gzipped(text + ",soup,\r\n")), Refused("t.csv:34002:"));
}

// So many ids that some share a 32-bit hash.
TEST_F(Forms, ManyIdsAreAllToldApart) {
  constexpr std::size_t kUsers = 300'000;
  std::string text = "user,item\n";
  for (std::size_t row = 0; row < 2 * kUsers; ++row) text += std::to_string(row % kUsers) + ",x\n";
  options.data = folder / "many.csv";
  std::ofstream(options.data) << text;
  const Dataset data = ReadDataset(options).value().data;
  ASSERT_EQ(data.interactions.size(), 2 * kUsers);
  for (std::size_t row = 0; row < 2 * kUsers; ++row) {
    ASSERT_EQ(data.users[data.interactions[row].user], std::to_string(row % kUsers));
  }
}

TEST(FuzzTarget, KeepsItsPromisesOnSeededMutations) {
  const std::string tables =
      kClean +
      "\036group,user\ng,kim\ng,lee\n\036group,item,date\ng,soup,13/01/2024\n"
      "\036user,friend\nkim,lee\n\036item,title,tags\nsoup,\"Soup, é\",hot|wet\n";
  const std::string bytes = "\"\\,;|\t\r\n :{}[]-+.e09\xc3\xff\0"s;
  Random random(1);
  for (int round = 0; round < 1000; ++round) {
    std::string input = static_cast<char>(random.Below(128)) + tables;
    for (std::size_t edits = random.Below(5); edits > 0; --edits) {
      input.replace(random.Below(input.size()), random.Below(4), 1,
                    bytes[random.Below(bytes.size())]);
    }
    ASSERT_EQ(
        LLVMFuzzerTestOneInput(reinterpret_cast<const std::uint8_t*>(input.data()), input.size()),
        0);
  }
}

}  // namespace
}  // namespace potluck
