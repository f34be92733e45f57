// What one pass through the network works on. All randomness is spent in making it.

#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "core/data/ids.h"
#include "core/data/random.h"
#include "core/train/cagr/lists.h"
#include "core/train/cagr/receptive_fields.h"

namespace potluck {

// Groups and individuals to be turned into vectors: the groups first, then the individuals. A user
// or neighbour who is needed many times is listed, and so computed, once.
struct Choosers {
  std::vector<UserIndex> users;
  Lists<std::uint32_t> groups;             // Positions in `users`.
  std::vector<std::uint32_t> individuals;  // Positions in `users`.

  std::vector<UserIndex> neighbours;
  Lists<std::uint32_t> fields;  // For each user, for each view: positions in `neighbours`.

  std::size_t size() const { return groups.size() + individuals.size(); }
};

class ChoosersBuilder {
 public:
  // Keeps both references.
  ChoosersBuilder(const ReceptiveFields& fields, Random& random)
      : fields_(fields), random_(random) {}

  // Attention costs the square of a group's size, so a crowd stands in by a sample of its members.
  void AddGroup(std::span<const UserIndex> members);
  void AddIndividual(UserIndex user);

  Choosers Build() &&;

 private:
  std::uint32_t PositionOf(UserIndex user);

  const ReceptiveFields& fields_;
  Random& random_;
  Choosers choosers_;
  absl::flat_hash_map<UserIndex, std::uint32_t> positions_;
};

struct DrawnItem {
  ItemIndex item{};
  float weight = 1;      // A positive's share of its example; the times a negative was drawn.
  float log_chance = 0;  // Under the noise distribution. Only the softmax loss reads it.
};

struct CagrBatch {
  Choosers choosers;
  Lists<DrawnItem> positives;               // For each chooser.
  Lists<DrawnItem> own_negatives;           // For each chooser, under the sigmoid loss.
  std::vector<DrawnItem> shared_negatives;  // Under the softmax loss.
};

}  // namespace potluck
