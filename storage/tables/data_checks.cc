#include "storage/tables/data_checks.h"

#include <cstddef>
#include <optional>
#include <span>

#include "absl/strings/str_cat.h"
#include "core/data/training_set.h"
#include "storage/tables/text.h"

namespace potluck {
namespace {

// One 45 among stars, or a column of play counts, would leave next to nothing liked.
void NoteScale(std::span<const Interaction> rows, std::vector<std::string>& notes) {
  const std::optional<RatingScale> scale = ScaleOf(rows);
  if (!scale) return;
  std::size_t rated = 0;
  std::size_t liked = 0;
  for (const Interaction& row : rows) {
    rated += IsRated(row.rating) ? 1 : 0;
    liked += row.rating >= scale->Midpoint() ? 1 : 0;
  }
  if (10 * liked > rated) return;
  notes.push_back(absl::StrCat(
      "the upper half of the scale from ", scale->lowest, " to ", scale->highest, " holds only ",
      liked, " of ", Counted(rated, "rating"),
      "; correct any stray rating, pass --columns count=NAME if they are counts, or train with "
      "--liked-from"));
}

void NoteTags(const Catalogue& catalogue, std::vector<std::string>& notes) {
  const std::string* joined = nullptr;
  for (std::size_t item = 0; item < catalogue.size(); ++item) {
    const std::vector<std::string>& tags = catalogue.tags(static_cast<ItemIndex>(item));
    if (tags.size() > 1) return;
    if (joined == nullptr && !tags.empty() && tags[0].find_first_of(",;") != std::string::npos) {
      joined = tags.data();
    }
  }
  if (joined == nullptr) return;
  notes.push_back(absl::StrCat(Quoted(*joined), " is read as one tag; join several with |"));
}

}  // namespace

std::vector<std::string> NotesOnValues(const Dataset& data) {
  std::vector<std::string> notes;
  NoteScale(data.interactions, notes);
  NoteTags(data.catalogue, notes);
  return notes;
}

}  // namespace potluck
