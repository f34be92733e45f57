// Tables written row by row, for tests whose answers are worked out on paper.

#pragma once

#include <initializer_list>
#include <string_view>
#include <vector>

#include "core/data/dataset.h"

namespace potluck {

constexpr Time Noon(int day) { return (Time{20'000} + day) * kSecondsPerDay + kSecondsPerDay / 2; }

class HandMadeTables {
 public:
  HandMadeTables& Row(std::string_view user, std::string_view item, Time time = kNoTime,
                      float rating = kNoRating) {
    data_.interactions.push_back(
        {data_.users.Intern(user), data_.catalogue.Intern(item), time, rating});
    return *this;
  }

  HandMadeTables& Together(std::initializer_list<std::string_view> members, std::string_view item,
                           Time time = kNoTime) {
    const auto group = static_cast<GroupIndex>(data_.groups.size());
    std::vector<UserIndex>& users = data_.groups.emplace_back();
    for (const std::string_view member : members) users.push_back(data_.users.Intern(member));
    data_.outings.push_back({group, data_.catalogue.Intern(item), time});
    return *this;
  }

  Dataset Build() const { return Canonical(data_); }

 private:
  Dataset data_;
};

}  // namespace potluck
