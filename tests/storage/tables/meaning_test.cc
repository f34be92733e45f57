// What the five tables say together: parties, friends, the catalogue, and ids that must match.

#include <string>

#include "tests/storage/tables/tables_fixture.h"

namespace potluck {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Meaning = TablesFixture;

const std::string kVisit = "user,item\nkim,soup\n";

TEST_F(Meaning, RowsThatShareABookingAreAnOuting) {
  EXPECT_EQ(Read("booking_id,guest_id,venue\nb1,kim,soup\nb2,max,soup\nb1,lee,soup\n,ida,soup\n,"
                 "joe,soup\n"),
            "ida soup\njoe soup\nkim soup\nlee soup\nmax soup\nkim+lee soup\n");
}

TEST_F(Meaning, AStandingBookingIsAnOutingForEachDay) {
  EXPECT_THAT(Read("outing,user,item,date\nb,kim,x,2024-07-01\nb,lee,x,2024-07-01\nb,kim,x,2024-07-"
                   "08\nb,max,x,2024-07-08\n"),
              testing::EndsWith("kim+lee x 2024-07-01T00:00\nkim+max x 2024-07-08T00:00\n"));
}

TEST_F(Meaning, MembersInOneCellAreAnOuting) {
  for (const std::string column : {"members", "user", "guests", "party"}) {
    for (const char* list :
         {"kim|lee", "kim; lee", "{kim,lee}", "['kim', 'lee']", "[\"kim\",\"lee\"]"}) {
      EXPECT_EQ(Read(column + "\titem\n" + list + "\tsoup\nlee\ttart\n"),
                "kim soup\nlee soup\nlee tart\nkim+lee soup\n")
          << column << " " << list;
    }
  }
}

TEST_F(Meaning, AHostJoinsTheGuestsButAHeadCountIsNobody) {
  EXPECT_EQ(Read("user,item,guests\nkim,soup,lee|max\n"),
            "kim soup\nlee soup\nmax soup\nkim+lee+max soup\n");
  EXPECT_EQ(Read("user,item,guests\nkim,soup,4\n"), "kim soup\n");
}

TEST_F(Meaning, AnIdWithABarIsNoParty) {
  EXPECT_EQ(Read("user,item\nauth0|1,soup\nauth0|2,soup\n"), "auth0|1 soup\nauth0|2 soup\n");
  EXPECT_THAT(notes, testing::HasSubstr("\"auth0|1\" is read as one person"));
}

TEST_F(Meaning, APartyFarDownAColumnOfUsersIsNotTakenForOnePerson) {
  std::string text = kVisit;
  for (int row = 0; row < 3000; ++row) text += "lee,soup\n";
  EXPECT_THAT(Read(text + "kim|lee,soup\n"), Refused("\"kim|lee\"", "--columns members="));
}

TEST_F(Meaning, GroupsAreListedByRowByCellOrInPlace) {
  const std::string outings = "group,item\ng,soup\n";
  for (const char* groups :
       {"group,user\ng,kim\ng,lee\n", "id,members\ng,kim|lee\n", "g\tlee\ng\tkim\n"}) {
    EXPECT_EQ(ReadFiles({{"groups.csv", groups}, {"group_interactions.csv", outings}}),
              "kim+lee soup\n")
        << groups;
  }
  EXPECT_EQ(ReadFiles({{"group_interactions.csv", "members,item\nkim|lee,soup\n"}}),
            "kim+lee soup\n");
  EXPECT_THAT(ReadFiles({{"group_interactions.csv", outings}}),
              Refused("group_interactions.csv:2:", "--groups"));
}

TEST_F(Meaning, FriendshipsMayBeListedOneWayOrBoth) {
  for (const char* friends :
       {"user,friend\nlee,kim\n", "user1,user2\nkim,lee\nlee,kim\nkim,kim\n",
        "# An edge list\nkim lee\n", "user_id,friends\nkim,\"lee, kim\"\nlee,None\n"}) {
    EXPECT_EQ(ReadFiles({{"ratings.csv", kVisit}, {"friends.csv", friends}}), "kim soup\nkim~lee\n")
        << friends;
  }
}

TEST_F(Meaning, ItemsHaveTitlesTagsAndAvailability) {
  for (const char* items : {"item,title,tags,available\nsoup,Soup,hot|wet,false\n",
                            "Venue ID;Venue;Cuisine;Active\nsoup;Soup;hot;no\nsoup;Soup;wet;no\n",
                            "id|name|tags|in_stock\n--+--\nsoup|Soup|{hot,wet}|f\n(1 row)\n"}) {
    EXPECT_EQ(ReadFiles({{"ratings.csv", kVisit}, {"items.csv", items}}),
              "kim soup\nsoup: Soup [hot|wet] unavailable\n")
        << items;
  }
}

TEST_F(Meaning, IdsThatWereTurnedIntoNumbersAreAnError) {
  const std::string ratings = "user,item\n516,100000\n";
  EXPECT_THAT(ReadFiles({{"ratings.csv", ratings}, {"friends.csv", "user,friend\n516.0,7.0\n"}}),
              Refused("friends.csv", "\"516.0\"", "\"516\""));
  EXPECT_THAT(ReadFiles({{"ratings.csv", ratings}, {"items.csv", "item,title\n1e+05,Soup\n"}}),
              Refused("items.csv", "\"1e+05\"", "\"100000\""));
  EXPECT_THAT(ReadFiles({{"groups.csv", "group,user\n01,kim\n"},
                         {"group_interactions.csv", "group,item\n1,x\n"}}),
              Refused("\"1\"", "\"01\""));
}

TEST_F(Meaning, WhatLooksWrongIsNoted) {
  ReadFiles({{"ratings.csv", kVisit}, {"items.csv", "item,tags\nstew,\"hot, wet\"\n"}});
  EXPECT_THAT(notes, HasSubstr("none of its item ids"));
  EXPECT_THAT(notes, HasSubstr("\"hot, wet\" is read as one tag"));
  Read("user,item\nZo\u00eb,1.23457E+15\nzoe\u0308,x\n");
  EXPECT_THAT(notes, HasSubstr("are different users"));
  EXPECT_THAT(notes, HasSubstr("a spreadsheet rounded"));
  std::string stars = "user,item,rating\nkim,soup,45\n";
  for (int row = 0; row < 20; ++row) stars += "lee,soup,4\n";
  Read(stars);
  EXPECT_THAT(notes, HasSubstr("from 1 to 45 holds only 1 of 21 ratings"));
}

TEST_F(Meaning, BookingsInTheFutureAreCountedAndLeftOut) {
  EXPECT_EQ(Read("members,item,date\nkim,soup,2025-12-31\nkim|lee,tart,2026-01-02\n"),
            "kim soup 2025-12-31T00:00\n");
  EXPECT_EQ(notes,
            "left out 2 interactions dated in the future\nleft out 1 outing dated in the future");
}

TEST_F(Meaning, ATestSetUsesTheGroupsOfTrainingAndKeepsItsNegatives) {
  ReadFiles({{"ratings.csv", kVisit},
             {"groups.csv", "group,user\ng,lee\ng,kim\n"},
             {"test/group_interactions.csv", "group,item,negatives\ng,tart,stew|pie\n"}});
  const absl::StatusOr<TestSet> set = ReadTestSet(options, folder / "test");
  ASSERT_TRUE(set.ok()) << set.status();
  ASSERT_EQ(set->outings.size(), 1);
  EXPECT_THAT(set->outings[0].member_ids, ElementsAre("kim", "lee"));
  EXPECT_EQ(set->outings[0].item_id, "tart");
  EXPECT_THAT(set->outings[0].negative_ids, ElementsAre("stew", "pie"));
}

}  // namespace
}  // namespace potluck
