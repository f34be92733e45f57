// Tables in a fresh folder, and what the reader makes of them as text that is easy to compare.

#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <map>
#include <string>

#include "storage/tables/read_dataset.h"

namespace potluck {

// Contents by path.
using Files = std::map<std::string, std::string>;

std::string Gzipped(const std::string& bytes);
std::string Zstandard(const std::string& bytes);
std::string Zipped(const Files& files);

// A line for each row of each table:
//   ana pizza 4.5 2024-03-01T19:30 x2    an interaction, without what it lacks
//   ana+ben pizza 2024-03-01T19:30       an outing
//   ana~ben                              a friendship
//   pizza: Title [tag|tag] unavailable   an item of the items table
std::string Described(const Dataset& data);

class TablesFixture : public testing::Test {
 protected:
  TablesFixture();
  ~TablesFixture() override;

  // Reads `data` in a folder that holds only `files`. Returns the canonical data, described, or
  // "error: " and the message.
  std::string ReadFiles(const Files& files, const std::string& data = "");

  // Reads one table of interactions, called t.csv.
  std::string Read(const std::string& text) { return ReadFiles({{"t.csv", text}}, "t.csv"); }

  std::filesystem::path folder;
  TableOptions options{.now = 1'767'225'600};  // 1 January 2026.
  std::string notes;                           // Of the last read, one on each line.
};

// Matches what Read returns for an error that has all of `words`.
template <typename... Words>
testing::Matcher<std::string> Refused(const Words&... words) {
  return testing::AllOf(testing::StartsWith("error: "), testing::HasSubstr(words)...);
}

}  // namespace potluck
