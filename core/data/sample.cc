#include "core/data/sample.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <span>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "core/data/random.h"
#include "core/data/sample_names.h"

namespace potluck {
namespace {

constexpr std::size_t kCircleSize = 6;
constexpr Time kOpeningDay = 1'672'531'200;  // 1 January 2023.
constexpr std::size_t kDays = 731;

// Each subject draws from a stream of its own, so one person's traits need no other's.
enum class Subject : std::uint64_t { kCircle, kPerson, kPlace, kVisits, kFriends, kOutings };

struct Person {
  std::array<std::size_t, 2> favourites;  // Kinds, the stronger first.
  std::size_t dislike;
  bool leads;
  float generosity;  // Added to every rating.
  double activity;   // Relative to other people's.
};

class Town {
 public:
  explicit Town(const SampleOptions& options)
      : options_(options), kinds_(std::min(kPlaceKinds, options.items)) {}

  Person PersonAt(std::size_t user) const {
    Random random = StreamOf(Subject::kPerson, user);
    const std::size_t shared = StreamOf(Subject::kCircle, user / kCircleSize).Below(kinds_);
    // Steps from the circle's kind, so that the three kinds differ wherever there are three.
    std::array<std::size_t, kPlaceKinds - 1> steps;
    std::ranges::iota(steps, 1);
    random.Shuffle(std::span(steps).first(kinds_ - 1));
    return {.favourites = {(shared + steps[0]) % kinds_, shared},
            .dislike = (shared + steps[1]) % kinds_,
            .leads = user % kCircleSize == 0,
            .generosity = 0.3F * random.Normal(),
            .activity = std::exp(0.7 * random.Normal())};
  }

  Dataset Generate() && {
    people_.reserve(options_.users);
    for (std::size_t user = 0; user < options_.users; ++user) {
      data_.users.Intern(PersonId(user));
      people_.push_back(PersonAt(user));
    }
    for (std::size_t place = 0; place < options_.items; ++place) {
      const ItemDetails details = PlaceDetails(place);
      data_.catalogue.Describe(data_.catalogue.Intern(PlaceId(details)), details);
      qualities_.push_back(0.4F * StreamOf(Subject::kPlace, place).Normal());
    }
    const std::size_t visits = options_.visits.value_or(30 * options_.users);
    AddVisits(visits);
    AddFriendships();
    AddOutings(options_.outings.value_or(visits / 4));
    return std::move(data_);
  }

 private:
  Random StreamOf(Subject subject, std::size_t index = 0) const {
    return Random(options_.seed, (Ordinal(subject) << 48) + index);
  }

  // The place of rank r within its kind is chosen in proportion to about 1 / (r + 2).
  ItemIndex PlaceOfKind(std::size_t kind, Random& random) const {
    const std::size_t places = (options_.items - kind + kPlaceKinds - 1) / kPlaceKinds;
    const double rank = 2 * std::pow(static_cast<double>(places + 2) / 2, random.Uniform()) - 2;
    return static_cast<ItemIndex>(
        std::min(static_cast<std::size_t>(rank), places - 1) * kPlaceKinds + kind);
  }

  ItemIndex ChoiceOf(const Person& person, Random& random) const {
    const double mood = random.Uniform();
    return PlaceOfKind(mood < 0.55  ? person.favourites[0]
                       : mood < 0.8 ? person.favourites[1]
                                    : random.Below(kinds_),
                       random);
  }

  // Some time between noon and midnight.
  static Time AnyTime(Random& random) {
    const auto day = static_cast<Time>(random.Below(kDays));
    const auto second = static_cast<Time>(random.Below(kSecondsPerDay / 2));
    return kOpeningDay + day * kSecondsPerDay + kSecondsPerDay / 2 + second;
  }

  float RatingBy(const Person& person, ItemIndex item, Random& random) const {
    const std::size_t kind = Ordinal(item) % kPlaceKinds;
    const float liking = kind == person.favourites[0]   ? 4.5F
                         : kind == person.favourites[1] ? 4.0F
                         : kind == person.dislike       ? 1.5F
                                                        : 2.8F;
    const float stars =
        liking + qualities_[Ordinal(item)] + person.generosity + 0.4F * random.Normal();
    return std::clamp(std::round(stars), 1.0F, 5.0F);
  }

  // Everyone has one visit if there are enough, and the rest are shared out by activity.
  void AddVisits(std::size_t visits) {
    double total = 0;
    for (const Person& person : people_) total += person.activity;
    const std::size_t spare = visits - std::min(visits, people_.size());
    data_.interactions.reserve(visits);
    double so_far = 0;
    for (std::size_t user = 0; user < people_.size(); ++user) {
      so_far += people_[user].activity;
      const auto share = static_cast<std::size_t>(so_far / total * static_cast<double>(spare));
      AddVisitsBy(user, std::min(visits, user + 1 + share) - data_.interactions.size());
    }
  }

  void AddVisitsBy(std::size_t user, std::size_t visits) {
    Random random = StreamOf(Subject::kVisits, user);
    const Person& person = people_[user];
    std::vector<Interaction>& rows = data_.interactions;
    for (std::size_t made = 0; made < visits; ++made) {
      const bool returns = made > 0 && random.Uniform() < 0.3;
      const ItemIndex item =
          returns ? rows[rows.size() - 1 - random.Below(made)].item : ChoiceOf(person, random);
      const Time time = AnyTime(random);
      const float rating = random.Uniform() < 0.5 ? RatingBy(person, item, random) : kNoRating;
      rows.push_back({static_cast<UserIndex>(user), item, time, rating});
    }
  }

  // A circle's members all know each other, and everyone knows someone from anywhere in town.
  void AddFriendships() {
    Random random = StreamOf(Subject::kFriends);
    for (std::size_t user = 0; user < people_.size(); ++user) {
      const auto person = static_cast<UserIndex>(user);
      for (std::size_t other = user - user % kCircleSize; other < user; ++other) {
        data_.friendships.push_back({static_cast<UserIndex>(other), person});
      }
      const std::size_t other = (user + 1 + random.Below(people_.size() - 1)) % people_.size();
      acquaintances_.push_back(static_cast<UserIndex>(other));
      data_.friendships.push_back({person, acquaintances_.back()});
    }
  }

  // Two to four of a circle, and now and then someone that one of them brings along.
  std::vector<UserIndex> AnyParty(Random& random) const {
    const std::size_t first = random.Below(people_.size()) / kCircleSize * kCircleSize;
    std::vector<UserIndex> party;
    for (std::size_t user = first; user < std::min(first + kCircleSize, people_.size()); ++user) {
      party.push_back(static_cast<UserIndex>(user));
    }
    random.Shuffle(std::span(party));
    party.resize(std::min(party.size(), 2 + random.Below(3)));
    const UserIndex guest = acquaintances_[Ordinal(party.front())];
    if ((party.size() == 1 || random.Uniform() < 0.2) && std::ranges::count(party, guest) == 0) {
      party.push_back(guest);
    }
    std::ranges::sort(party);
    return party;
  }

  // A leader has eight times the say of anyone else.
  const Person& ChooserIn(std::span<const UserIndex> party, Random& random) const {
    while (true) {
      const Person& person = people_[Ordinal(party[random.Below(party.size())])];
      if (person.leads || random.Below(8) == 0) return person;
    }
  }

  void AddOutings(std::size_t outings) {
    Random random = StreamOf(Subject::kOutings);
    absl::flat_hash_map<std::vector<UserIndex>, GroupIndex> groups;
    data_.outings.reserve(outings);
    while (data_.outings.size() < outings) {
      const std::vector<UserIndex> party = AnyParty(random);
      const auto [group, added] = groups.try_emplace(party, static_cast<GroupIndex>(groups.size()));
      if (added) data_.groups.push_back(party);
      const ItemIndex item = ChoiceOf(ChooserIn(party, random), random);
      data_.outings.push_back({group->second, item, AnyTime(random)});
    }
  }

  const SampleOptions& options_;
  std::size_t kinds_;
  std::vector<Person> people_;
  std::vector<UserIndex> acquaintances_;  // By user.
  std::vector<float> qualities_;          // By item, in stars.
  Dataset data_;
};

}  // namespace

Dataset GenerateSample(const SampleOptions& options) { return Town(options).Generate(); }

std::vector<Resident> SampleFriends(const SampleOptions& options) {
  std::vector<Resident> friends;
  for (std::size_t user = 0; user < std::min<std::size_t>(4, options.users); ++user) {
    const Person person = Town(options).PersonAt(user);
    friends.push_back(
        {.id = PersonId(user),
         .favourite_tags = {KindTag(person.favourites[0]), KindTag(person.favourites[1])},
         .leads = person.leads});
  }
  return friends;
}

}  // namespace potluck
