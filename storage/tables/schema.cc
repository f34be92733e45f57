#include "storage/tables/schema.h"

#include <vector>

#include "absl/strings/ascii.h"
#include "storage/tables/text.h"

namespace potluck {
namespace {

using enum Role;

// Lists of keys, separated by spaces.
struct Names {
  const char* documented;
  std::string_view usual;
  std::string_view possible;
};

struct TableSchema {
  Names names;
  std::vector<Role> roles;
  std::size_t required = 2;
};

const TableSchema& SchemaOf(Table table) {
  static const auto kSchemas = std::to_array<TableSchema>({
      {{"interactions", "interaction ratings rating udata trainingset combineddata",
        "visits checkins bookings reservations plays listens purchases orders reviews events"},
       {kUser, kItem, kMembers, kRating, kTimestamp, kTimeOfDay, kCount, kOuting, kNegatives}},
      {{"groups", "group groupmembers memberships"}, {kGroup, kUser, kMembers}},
      {{"group_interactions", "groupinteraction groupvisits groupevents"},
       {kGroup, kItem, kMembers, kTimestamp, kTimeOfDay, kNegatives}},
      {{"friends", "friend friendships", "follows"}, {kUser, kFriend}},
      {{"items", "item movies movie uitem movietitles",
        "venues places restaurants products catalog catalogue"},
       {kItem, kTitle, kTags, kAvailable},
       1},
  });
  return kSchemas[Ordinal(table)];
}

// By Role.
constexpr auto kRoleNames = std::to_array<Names>({
    {"user", "user uid customer member person visitor reviewer",
     "username guest client account profile player attendee participant email customername "
     "guestname membername"},
    {"members", "users userids memberids customerids guestids attendeeids participantids",
     "guests attendees participants people diners partymembers"},
    {"group", "group gid", "team household party groupname"},
    {"item",
     "item iid movie film venue place poi restaurant business product book song track game anime "
     "asin isbn sku",
     "artist album location hotel video article recipe content show title itemname venuename "
     "restaurantname placename movietitle productname"},
    {"friend", "friend friends friendids frienduser user2 userid2 userb followee followed trustee",
     "target to touser dst following"},
    {"rating", "ratings stars score userrating bookrating",
     "rate overall thumb thumbs vote liked like likes grade feedback"},
    {"timestamp",
     "time date datetime ts unixtime epoch utctime utctimestamp timestampms unixtimestamp "
     "visitedat visitdate visittime ratedat ratingdate watchedat playedat checkintime eventtime "
     "eventdate unixreviewtime",
     "when day created createdat bookedat bookingdate bookingtime reservationdate reservationtime "
     "orderdate purchasedate reviewdate startsat starttime startdate checkin"},
    {"time_of_day"},
    {"count", "counts plays playcount listens listencount visits visitcount viewcount",
     "views times weight frequency clicks"},
    {"outing", "outing booking reservation partyid",
     "bookingref bookingreference bookingnumber bookingno reservationnumber orderid tripid"},
    {"negatives"},
    {"title", "name itemname movietitle venuename placename restaurantname productname", "label"},
    {"tags", "tag genres genre categories category", "cuisine cuisines keywords labels"},
    {"available", "isavailable availability", "instock active isactive"},
});

Match MatchNames(std::string_view key, const Names& names) {
  if (key == NameKey(names.documented)) return Match::kDocumented;
  if (IsOneOf(key, names.usual)) return Match::kUsual;
  return IsOneOf(key, names.possible) ? Match::kPossible : Match::kNone;
}

// Names that mean a role in one table only.
Match MatchInTable(std::string_view key, Table table, Role role) {
  if (table == Table::kFriends && role == kUser) {
    if (IsOneOf(key, "user1 userid1 usera follower truster")) return Match::kUsual;
    if (IsOneOf(key, "source from fromuser src")) return Match::kPossible;
  }
  const bool is_own_id =
      (table == Table::kItems && role == kItem) || (table == Table::kGroups && role == kGroup);
  return is_own_id && key == "id" ? Match::kUsual : Match::kNone;
}

}  // namespace

std::string NameOf(Table table) { return SchemaOf(table).names.documented; }

std::string NameOf(Role role) { return kRoleNames[Ordinal(role)].documented; }

std::span<const Role> RolesOf(Table table) { return SchemaOf(table).roles; }

std::span<const Role> RequiredRolesOf(Table table) {
  return RolesOf(table).first(SchemaOf(table).required);
}

bool MembersStandFor(Table table, Role role) {
  if (table == Table::kGroupInteractions) return role == kGroup;
  return role == kUser && table != Table::kFriends;
}

std::string NameKey(std::string_view name) {
  std::string key;
  for (const char byte : name) {
    if (absl::ascii_isalnum(byte) || !absl::ascii_isascii(byte)) key += absl::ascii_tolower(byte);
  }
  return key;
}

Match MatchOf(std::string_view key, Table table) { return MatchNames(key, SchemaOf(table).names); }

Match MatchOf(std::string_view key, Table table, Role role) {
  const auto match = [&](std::string_view name) {
    return std::max(MatchNames(name, kRoleNames[Ordinal(role)]), MatchInTable(name, table, role));
  };
  const bool holds_ids = role <= kFriend || role == kOuting;
  if (!holds_ids || !key.ends_with("id")) return match(key);
  return std::max(match(key), std::min(match(key.substr(0, key.size() - 2)), Match::kUsual));
}

}  // namespace potluck
