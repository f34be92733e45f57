#include "storage/tables/assemble.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/data/status.h"
#include "storage/tables/id_checks.h"
#include "storage/tables/interaction_collector.h"
#include "storage/tables/parties.h"
#include "storage/tables/read_table.h"
#include "storage/tables/text.h"
#include "storage/tables/values.h"

namespace potluck {
namespace {

template <typename Index, typename IdOf>
std::vector<std::string_view> AllIds(std::size_t size, const IdOf& id_of) {
  std::vector<std::string_view> ids(size);
  for (std::size_t index = 0; index < size; ++index) ids[index] = id_of(static_cast<Index>(index));
  return ids;
}

template <typename Index>
std::vector<std::string_view> AllIds(const IdTable<Index>& table) {
  return AllIds<Index>(table.size(), [&](Index index) { return std::string_view(table[index]); });
}

std::vector<std::string_view> AllIds(const Catalogue& catalogue) {
  return AllIds<ItemIndex>(catalogue.size(),
                           [&](ItemIndex item) { return std::string_view(catalogue.id(item)); });
}

// How one table's users or items relate to those of the tables before it.
struct Overlap {
  std::size_t known = 0;  // The ids that there were before.
  bool any_shared = false;

  template <typename Index>
  Index Note(Index index) {
    any_shared |= Ordinal(index) < known;
    return index;
  }
};

void KeepNegatives(const Row& row, std::size_t event, Negatives& negatives) {
  if (!row.negatives.empty()) negatives[event].assign(row.negatives.begin(), row.negatives.end());
}

class Assembler {
 public:
  Assembler(const TableFiles& files, const TableOptions& options)
      : files_(files), options_(options) {}

  absl::StatusOr<Assembly> Run() && {
    POTLUCK_RETURN_IF_ERROR(ReadInteractions());
    POTLUCK_RETURN_IF_ERROR(Read(Table::kGroups, &Assembler::AddMembership));
    POTLUCK_RETURN_IF_ERROR(ReadOutings());
    POTLUCK_RETURN_IF_ERROR(Read(Table::kFriends, &Assembler::AddFriendships));
    POTLUCK_RETURN_IF_ERROR(ReadItems());
    for (const auto& notes :
         {NotesOnIds(AllIds(data_.users), "user"), NotesOnIds(AllIds(data_.catalogue), "item")}) {
      notes_.append_range(notes);
    }
    if (zero_counts_ > 0) {
      notes_.push_back(
          absl::StrCat("left out ", Counted(zero_counts_, "row"), " with a count of 0"));
    }
    return std::move(result_);
  }

 private:
  absl::Status Read(Table table, absl::Status (Assembler::*add)(const Row&)) {
    times_ = TimeColumn(options_.time_format);
    if (files_[table].empty()) return absl::OkStatus();
    users_ = {.known = data_.users.size()};
    items_ = {.known = data_.catalogue.size()};
    POTLUCK_ASSIGN_OR_RETURN(TableSummary summary,
                             ReadTable(table, files_[table], options_, times_,
                                       [&](const Row& row) { return (this->*add)(row); }));
    result_.tables.summaries.push_back(std::move(summary));
    const std::string& file = files_[table].front().name;
    POTLUCK_RETURN_IF_ERROR(CheckOverlap(users_, AllIds(data_.users), file, "user"));
    return CheckOverlap(items_, AllIds(data_.catalogue), file, "item");
  }

  absl::Status CheckOverlap(const Overlap& overlap, Ids ids, const std::string& file,
                            const std::string& kind) {
    const Ids added = ids.subspan(overlap.known);
    if (overlap.known == 0 || added.empty()) return absl::OkStatus();
    if (const std::optional<Lookalikes> found = FindLookalikes(ids.first(overlap.known), added)) {
      // A program that turns ids into floats may do so in one column only.
      const bool floats = found->first.ends_with(".0") != found->second.ends_with(".0");
      if (!overlap.any_shared || (floats && 2 * found->count >= added.size())) {
        return absl::InvalidArgumentError(absl::StrCat(
            file, ": its ", kind, " ids do not match those of the other tables: it has ",
            Quoted(found->second), " where they have ", Quoted(found->first),
            "; export ids as text, the same way in every table"));
      }
    }
    if (!overlap.any_shared) {
      notes_.push_back(
          absl::StrCat(file, ": none of its ", kind, " ids, such as ", Quoted(added.front()),
                       ", match those of the other tables, such as ", Quoted(ids.front())));
    }
    return absl::OkStatus();
  }

  UserIndex User(std::string_view id) { return users_.Note(data_.users.Intern(id)); }
  ItemIndex Item(std::string_view id) { return items_.Note(data_.catalogue.Intern(id)); }

  absl::Status ReadInteractions() {
    POTLUCK_RETURN_IF_ERROR(Read(Table::kInteractions, &Assembler::AddInteraction));
    data_.interactions = std::move(interactions_).Finish(times_);
    const std::vector<std::size_t> rows = AddParties(std::move(booked_), data_);
    for (std::size_t outing = 0; outing < rows.size(); ++outing) {
      const auto negatives = result_.interaction_negatives.find(rows[outing]);
      if (negatives == result_.interaction_negatives.end()) continue;
      result_.outing_negatives[outing] = negatives->second;
    }
    return CheckForLateLists();
  }

  // Lists of members are recognised in a file's first rows. Later ones must not pass for ids.
  absl::Status CheckForLateLists() {
    POTLUCK_ASSIGN_OR_RETURN(const ColumnChoices choices,
                             ChoicesFor(Table::kInteractions, options_.columns));
    if (choices[Role::kUser] || choices[Role::kMembers]) return absl::OkStatus();
    const std::vector<std::string_view> ids = AllIds(data_.users);
    const auto doubt = [this](std::string_view id, const char* verdict) {
      return absl::StrCat(files_[Table::kInteractions].front().name, ": the user ", Quoted(id),
                          verdict,
                          "; pass --columns members=NAME for parties, or user=NAME for single ids");
    };
    if (const std::optional<std::string_view> list = FindListOfIds(ids)) {
      return absl::InvalidArgumentError(doubt(*list, " looks like a party"));
    }
    const auto barred =
        std::ranges::find_if(ids, [](std::string_view id) { return id.contains('|'); });
    if (barred != ids.end()) notes_.push_back(doubt(*barred, " is read as one person"));
    return absl::OkStatus();
  }

  absl::Status AddInteraction(const Row& row) {
    if (row.count == 0 && !IsRated(row.rating)) {
      ++zero_counts_;
      return absl::OkStatus();
    }
    const EventKey event = row.event_id.empty() ? EventKey::kNone : EventKeyOf(row.event_id);
    // Named bookings have even numbers, and the parties of single rows odd ones.
    std::optional<std::size_t> booking;
    if (row.users.size() > 1) booking = 2 * interactions_.size() + 1;
    if (!row.outing.empty()) booking = 2 * Ordinal(booking_ids_.Intern(row.outing));
    for (const std::string_view user : row.users) {
      if (booking) booked_.push_back({.booking = *booking, .row = interactions_.size()});
      KeepNegatives(row, interactions_.size(), result_.interaction_negatives);
      interactions_.Add(user, row.item,
                        {.time = row.time,
                         .rating = row.rating,
                         .count = std::max(row.count, 1U),
                         .event = event});
    }
    return absl::OkStatus();
  }

  absl::Status AddMembership(const Row& row) {
    const std::size_t group = Ordinal(group_ids_.Intern(row.group));
    if (group == groups_.size()) groups_.push_back(NewGroup());
    AddMembers(row, groups_[group]);
    return absl::OkStatus();
  }

  GroupIndex NewGroup() {
    data_.groups.emplace_back();
    return static_cast<GroupIndex>(data_.groups.size() - 1);
  }

  void AddMembers(const Row& row, GroupIndex group) {
    for (const std::string_view user : row.users) {
      data_.groups[Ordinal(group)].push_back(User(user));
    }
  }

  absl::Status ReadOutings() {
    POTLUCK_RETURN_IF_ERROR(Read(Table::kGroupInteractions, &Assembler::AddOuting));
    for (Outing& outing : data_.outings) outing.time = times_.Settled(outing.time);
    return absl::OkStatus();
  }

  absl::Status AddOuting(const Row& row) {
    GroupIndex group{};
    if (!row.users.empty()) {
      group = NewGroup();
      AddMembers(row, group);
    } else if (const std::optional<GroupIndex> named = group_ids_.Find(row.group)) {
      group = groups_[Ordinal(*named)];
    } else {
      return UnknownGroup(row.group);
    }
    KeepNegatives(row, data_.outings.size(), result_.outing_negatives);
    data_.outings.push_back({group, Item(row.item), row.time});
    return absl::OkStatus();
  }

  absl::Status UnknownGroup(std::string_view id) {
    std::string message = absl::StrCat("the group ", Quoted(id), " has no members");
    if (files_[Table::kGroups].empty()) {
      return absl::NotFoundError(message + "; add groups.csv, or name that table with --groups");
    }
    absl::StrAppend(&message, " in ", files_[Table::kGroups].front().name);
    // Only the first bad row is shown, and the search takes as long as there are groups.
    if (!std::exchange(met_unknown_group_, true)) {
      if (const std::optional<Lookalikes> found = FindLookalikes(AllIds(group_ids_), {&id, 1})) {
        return absl::NotFoundError(absl::StrCat(message, ", which has ", Quoted(found->first),
                                                "; make the ids match in both tables"));
      }
    }
    return absl::NotFoundError(message + "; list them there");
  }

  absl::Status AddFriendships(const Row& row) {
    for (const std::string_view other : row.friends) {
      data_.friendships.push_back({User(row.users.front()), User(other)});
    }
    return absl::OkStatus();
  }

  absl::Status ReadItems() {
    POTLUCK_RETURN_IF_ERROR(Read(Table::kItems, &Assembler::AddItem));
    for (std::size_t item = 0; item < details_.size(); ++item) {
      data_.catalogue.Describe(static_cast<ItemIndex>(item), details_[item]);
    }
    return absl::OkStatus();
  }

  // An item may have several rows, one for each tag.
  absl::Status AddItem(const Row& row) {
    constexpr std::size_t kMaxTags = 2000;
    const ItemIndex item = Item(row.item);
    details_.resize(data_.catalogue.size());
    ItemDetails& details = details_[Ordinal(item)];
    details.listed = true;
    details.available &= row.available;
    if (!row.title.empty()) details.title = row.title;
    for (const std::string_view tag : row.tags) {
      if (std::ranges::contains(details.tags, tag)) continue;
      if (details.tags.size() == kMaxTags) {
        return absl::InvalidArgumentError(absl::StrCat(
            "the item ", Quoted(row.item), " is over the limit of ", kMaxTags, " tags; drop some"));
      }
      details.tags.emplace_back(tag);
    }
    return absl::OkStatus();
  }

  const TableFiles& files_;
  const TableOptions& options_;
  Assembly result_;
  Dataset& data_ = result_.tables.data;
  std::vector<std::string>& notes_ = result_.tables.notes;

  // Of the table that is being read.
  TimeColumn times_{""};
  Overlap users_, items_;

  InteractionCollector interactions_{data_};
  std::size_t zero_counts_ = 0;
  IdTable<GroupIndex> booking_ids_;
  std::vector<BookedRow> booked_;
  IdTable<GroupIndex> group_ids_;
  std::vector<GroupIndex> groups_;  // The group in data_ for each of group_ids_.
  bool met_unknown_group_ = false;
  std::vector<ItemDetails> details_;  // By ItemIndex.
};

}  // namespace

absl::StatusOr<Assembly> Assemble(const TableFiles& files, const TableOptions& options) {
  return Assembler(files, options).Run();
}

}  // namespace potluck
