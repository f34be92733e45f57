// The short names that people type and read for the API's enums: "time-svd", "least-misery".

#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace potluck {

// `Enum` is v1::Scorer, v1::Aggregation or v1::SeenPolicy; ShortName also takes v1::ReasonKind.
template <typename Enum>
std::string ShortName(Enum value);

// Every short name but "unspecified", in the order of the .proto.
template <typename Enum>
std::vector<std::string> ShortNames();

template <typename Enum>
std::optional<Enum> FromShortName(std::string_view name);

}  // namespace potluck
