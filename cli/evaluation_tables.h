// An evaluation's figures as tables, which the terminal and the HTML report both show.

#pragma once

#include <string>
#include <vector>

#include "potluck/cli/results.pb.h"

namespace potluck {

struct FigureTable {
  std::string title;
  std::vector<std::vector<std::string>> rows;  // The headings first.
};

// "blend, attention (default)".
std::string LabelOf(const cli::MethodResult& method);

// How the figures came about, in sentences.
std::vector<std::string> MethodOf(const cli::Evaluation& evaluation);

std::vector<FigureTable> TablesOf(const cli::Evaluation& evaluation);

// The sentences and the tables, for a terminal.
std::string ToText(const cli::Evaluation& evaluation);

}  // namespace potluck
