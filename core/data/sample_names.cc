#include "core/data/sample_names.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "core/data/random.h"

namespace potluck {
namespace {

struct Kind {
  const char* tag;
  const char* sign;
};

constexpr std::array<Kind, kPlaceKinds> kKinds = {{{"ramen", "Ramen"},
                                                   {"pizza", "Pizzeria"},
                                                   {"tacos", "Taqueria"},
                                                   {"curry", "Curry House"},
                                                   {"sushi", "Sushi"},
                                                   {"barbecue", "Smokehouse"},
                                                   {"vegan", "Greens"},
                                                   {"coffee", "Coffee"},
                                                   {"wine", "Wine Bar"},
                                                   {"jazz", "Jazz Club"},
                                                   {"karaoke", "Karaoke"},
                                                   {"bowling", "Lanes"}}};

constexpr std::array kFirstNames = {
    "ana",  "ben",  "chloe", "dev",    "elif", "femi", "gus",  "hana", "ivan", "jade",
    "kofi", "lena", "mei",   "nico",   "omar", "pia",  "quin", "rosa", "sam",  "tara",
    "uma",  "vik",  "wen",   "ximena", "yuki", "zoe",  "amir", "bea",  "cato", "dara",
    "emil", "fay",  "gita",  "hugo",   "ines", "jon",  "kira", "leo",  "maya", "noor",
    "otto", "pau",  "remy",  "sana",   "theo", "ugo",  "vera", "will", "yara", "zane"};

// The two lengths share no factor, so counting through both at once reaches every pair.
constexpr std::array kAdjectives = {"Copper", "Blue",    "Lucky",  "Golden", "Sleepy", "Velvet",
                                    "Little", "Silver",  "Hungry", "Paper",  "Rusty",  "Midnight",
                                    "Jolly",  "Crooked", "Amber",  "Wild",   "Quiet"};
constexpr std::array kNouns = {"Fox",    "Lantern", "Anchor", "Kettle", "Heron",  "Moon",  "Otter",
                               "Bridge", "Acorn",   "Comet",  "Badger", "Window", "Whale", "Clover",
                               "Robin",  "Harbour", "Tiger",  "Pebble", "Willow"};

constexpr std::array kDistricts = {"old-town", "riverside", "station", "hillside", "market"};

}  // namespace

std::string KindTag(std::size_t kind) { return kKinds[kind].tag; }

std::string PersonId(std::size_t person) {
  std::string id = kFirstNames[person % kFirstNames.size()];
  if (person >= kFirstNames.size()) absl::StrAppend(&id, person / kFirstNames.size() + 1);
  return id;
}

ItemDetails PlaceDetails(std::size_t place) {
  const Kind& kind = kKinds[place % kPlaceKinds];
  std::string title = absl::StrCat(kAdjectives[place % kAdjectives.size()], " ",
                                   kNouns[place % kNouns.size()], " ", kind.sign);
  constexpr std::size_t kTitles = kAdjectives.size() * kNouns.size() * kPlaceKinds;
  if (place >= kTitles) absl::StrAppend(&title, " ", place / kTitles + 1);
  return {.title = title,
          .tags = {kind.tag, kDistricts[Mix(place) % kDistricts.size()]},
          .listed = true};
}

std::string PlaceId(const ItemDetails& details) {
  std::string id = absl::AsciiStrToLower(details.title);
  std::ranges::replace(id, ' ', '-');
  return id;
}

}  // namespace potluck
