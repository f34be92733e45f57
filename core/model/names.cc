#include "core/model/names.h"

#include <algorithm>
#include <cstddef>

#include "absl/strings/ascii.h"
#include "potluck/v1/recommender.pb.h"

namespace potluck {

template <typename Enum>
std::string ShortName(Enum value) {
  const google::protobuf::EnumDescriptor& type = *google::protobuf::GetEnumDescriptor<Enum>();
  const google::protobuf::EnumValueDescriptor* known = type.FindValueByNumber(value);
  if (known == nullptr) return std::to_string(value);
  const std::size_t prefix = type.value(0)->name().rfind('_') + 1;
  std::string name = absl::AsciiStrToLower(known->name().substr(prefix));
  std::ranges::replace(name, '_', '-');
  return name;
}

template <typename Enum>
std::vector<std::string> ShortNames() {
  std::vector<std::string> names;
  for (int value = 1; value < google::protobuf::GetEnumDescriptor<Enum>()->value_count(); ++value) {
    names.push_back(ShortName(static_cast<Enum>(value)));
  }
  return names;
}

template <typename Enum>
std::optional<Enum> FromShortName(std::string_view name) {
  const std::vector<std::string> names = ShortNames<Enum>();
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) return std::nullopt;
  return static_cast<Enum>(found - names.begin() + 1);
}

template std::string ShortName(v1::Scorer);
template std::string ShortName(v1::Aggregation);
template std::string ShortName(v1::SeenPolicy);
template std::string ShortName(v1::ReasonKind);
template std::vector<std::string> ShortNames<v1::Scorer>();
template std::vector<std::string> ShortNames<v1::Aggregation>();
template std::vector<std::string> ShortNames<v1::SeenPolicy>();
template std::optional<v1::Scorer> FromShortName(std::string_view);
template std::optional<v1::Aggregation> FromShortName(std::string_view);
template std::optional<v1::SeenPolicy> FromShortName(std::string_view);

}  // namespace potluck
