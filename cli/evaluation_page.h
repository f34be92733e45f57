// An evaluation as a page for a browser.

#pragma once

#include <string>

#include "potluck/cli/results.pb.h"

namespace potluck {

// One HTML document with its charts inside. It has no scripts and loads nothing.
std::string ToHtml(const cli::Evaluation& evaluation);

}  // namespace potluck
