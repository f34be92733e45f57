#include "core/data/catalogue.h"

#include <gtest/gtest.h>

#include <map>
#include <string>

#include "core/data/random.h"

namespace potluck {
namespace {

TEST(Catalogue, AgreesWithAMapThroughRandomChanges) {
  Random random(1);
  Catalogue catalogue;
  std::map<std::string, std::pair<std::size_t, ItemDetails>> expected;
  for (int turn = 0; turn < 20'000; ++turn) {
    const std::string id = std::to_string(random.Below(5'000));
    ASSERT_EQ(catalogue.Find(id).has_value(), expected.contains(id));
    auto& [index, details] = expected.try_emplace(id, expected.size(), ItemDetails()).first->second;
    const ItemIndex item = catalogue.Intern(id);
    ASSERT_EQ(Ordinal(item), index);
    ASSERT_EQ(catalogue.id(item), id);
    ASSERT_TRUE(catalogue.DetailsOf(item) == details) << id;
    if (random.Below(2) == 0) continue;
    details = {.title = std::string(random.Below(40), static_cast<char>('a' + turn % 26)),
               .tags = std::vector(random.Below(2), std::to_string(random.Below(300))),
               .available = random.Below(2) == 0,
               .listed = random.Below(2) == 0};
    catalogue.Describe(item, details);
  }
  EXPECT_EQ(catalogue.size(), expected.size());
}

}  // namespace
}  // namespace potluck
