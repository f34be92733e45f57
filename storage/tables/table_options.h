// Which files make up a data set, and how to read them.

#pragma once

#include <string>
#include <vector>

#include "core/data/time.h"

namespace potluck {

// The present moment by the system's clock.
Time CurrentTime();

struct TableOptions {
  // A folder or a zip of tables, or one file of interactions. "-" is standard input.
  std::string data;

  // Single tables, each a file, a folder of parts or "-". They replace those in `data`.
  std::string interactions;
  std::string groups;
  std::string group_interactions;
  std::string friends;
  std::string items;

  // An iconv name, such as "windows-1252". Empty means UTF-8.
  std::string encoding;

  // Lists such as "user=Customer,item=3,items.title=Name": a role, optionally for one table only,
  // and the name or position of its column. "rating=" leaves the role without a column.
  std::vector<std::string> columns;

  // A strptime pattern, such as "%d/%m/%Y". Empty means that times are recognised.
  std::string time_format;

  // Whether a bad row is counted and left out, instead of being an error.
  bool skip_bad_rows = false;

  // Rows dated later are bookings: they are counted and left out.
  Time now = CurrentTime();
};

}  // namespace potluck
