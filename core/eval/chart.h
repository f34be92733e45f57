// Charts as self-contained SVG, fit for a file of their own or for a page.

#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/eval/estimate.h"

namespace potluck {

struct Bar {
  std::string label;
  Estimate value;  // Not negative. A margin is drawn as a whisker.
  bool highlighted = false;
};

// Horizontal bars from zero, each with its value.
std::string BarChart(std::string_view title, std::span<const Bar> bars);

struct Line {
  std::string label;
  std::vector<double> values;  // One for each step.
};

// Lines over evenly spaced, labelled `steps` of what `axis` names. Requires at least one value.
std::string LineChart(std::string_view title, std::string_view axis,
                      std::span<const std::string> steps, std::span<const Line> lines);

// Makes text safe inside HTML or SVG, attributes included.
std::string EscapeMarkup(std::string_view text);

}  // namespace potluck
