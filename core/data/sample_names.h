// The names in the made-up town. Distinct numbers give distinct names.

#pragma once

#include <cstddef>
#include <string>

#include "core/data/catalogue.h"

namespace potluck {

// Place p is of kind p % kPlaceKinds.
inline constexpr std::size_t kPlaceKinds = 12;

// Such as "ramen".
std::string KindTag(std::size_t kind);

// Such as "ana", or "ana2" once the names run out.
std::string PersonId(std::size_t person);

// A title such as "Copper Fox Ramen", and tags for the kind and the district.
ItemDetails PlaceDetails(std::size_t place);

// Such as "copper-fox-ramen".
std::string PlaceId(const ItemDetails& details);

}  // namespace potluck
