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
       {kUser, kItem, kMembers, kRating, kTimestamp, kTimeOfDay, kCount, kOuting, kEventId,
        kNegatives}},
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
     "guests attendees participants people diners partymembers groupmembers"},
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
     "when day created checkin"},
    {"time_of_day"},
    {"count", "counts plays playcount listens listencount visits visitcount viewcount",
     "views times weight frequency clicks"},
    {"outing", "outing booking reservation partyid", "orderid tripid"},
    {"event_id"},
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

// Whether `key` is one of `heads` and then one of `tails`.
bool IsCompound(std::string_view key, std::string_view heads, std::string_view tails) {
  constexpr std::size_t kLongestWord = 12;
  for (std::size_t cut = 1; cut < key.size() && cut <= kLongestWord; ++cut) {
    if (IsOneOf(key.substr(cut), tails) && IsOneOf(key.substr(0, cut), heads)) return true;
  }
  return false;
}

// Names that are put together from a role's noun and another word.
bool IsCompoundName(std::string_view key, Role role) {
  constexpr std::string_view kDeeds =
      "visit visited rating rated review reviewed watch watched view viewed play played listen "
      "listened event interaction activity transaction order ordered purchase purchased booking "
      "booked reservation checkin created creation occurred start starts";
  constexpr std::string_view kMoments = "date time datetime timestamp ts";
  constexpr std::string_view kIdWords = "uuid key no nr number code ref reference idx index";
  const Names& names = kRoleNames[Ordinal(role)];
  switch (role) {
    case kUser:
    case kGroup:
    case kItem:
    case kOuting:
      return IsCompound(key, names.usual, kIdWords) || IsCompound(key, "id", names.usual);
    case kTimestamp:
      return IsCompound(key, kDeeds, kMoments) || IsCompound(key, kMoments, kDeeds) ||
             IsCompound(key, kDeeds, "at on atutc") || IsCompound(key, "local utc", kMoments) ||
             IsCompound(key, kMoments, "utc local ms");
    case kRating:
      return IsCompound(key, "star my your review customer guest", "rating score stars") ||
             IsCompound(key, "rating stars score", "value given");
    case kTitle:
      return IsCompound(key, kRoleNames[Ordinal(kItem)].usual, "name title");
    default:
      return false;
  }
}

// Names that mean a role in one table only.
Match MatchInTable(std::string_view key, Table table, Role role) {
  if (table == Table::kFriends && role == kUser) {
    if (IsOneOf(key, "user1 userid1 usera follower truster")) return Match::kUsual;
    if (IsOneOf(key, "source from fromuser src")) return Match::kPossible;
  }
  // Beside "venue_id", "venue" is its name.
  if (role == kTitle && IsOneOf(key, kRoleNames[Ordinal(kItem)].usual)) return Match::kPossible;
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

std::string ColumnKey(std::string_view cell) {
  if (cell.ends_with(')') || cell.ends_with(']'))
    cell = cell.substr(0, cell.find_first_of("([", 1));
  const std::size_t colon = cell.find(':');
  if (colon < cell.size() && IsOneOf(cell.substr(colon + 1), "token token_seq float")) {
    cell = cell.substr(0, colon);
  }
  if (const std::size_t dot = cell.find('.'); dot < cell.size()) {
    const std::string table = NameKey(cell.substr(0, dot));
    if ((table.size() == 1 && !IsDigit(table[0])) ||
        IsOneOf(table, "interactions ratings visits")) {
      return NameKey(cell.substr(dot));
    }
  }
  return NameKey(cell);
}

Match MatchOf(std::string_view key, Table table) { return MatchNames(key, SchemaOf(table).names); }

Match MatchOf(std::string_view key, Table table, Role role) {
  const auto match = [&](std::string_view name) {
    return std::max(MatchNames(name, kRoleNames[Ordinal(role)]), MatchInTable(name, table, role));
  };
  const bool holds_ids = role <= kFriend || role == kOuting;
  Match best = match(key);
  if (holds_ids && key.ends_with("id")) {
    best = std::max(best, std::min(match(key.substr(0, key.size() - 2)), Match::kUsual));
  }
  return best == Match::kNone && IsCompoundName(key, role) ? Match::kPossible : best;
}

}  // namespace potluck
