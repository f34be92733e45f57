// What in well-formed tables was probably not meant.

#pragma once

#include <string>
#include <vector>

#include "core/data/dataset.h"

namespace potluck {

// Notes on ratings that fit no scale and on tags that were not split, each with its remedy.
std::vector<std::string> NotesOnValues(const Dataset& data);

}  // namespace potluck
