#include "core/eval/chart.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "core/data/ids.h"

namespace potluck {
namespace {

constexpr double kWidth = 560;
constexpr double kTop = 40;
constexpr double kRowHeight = 24;
constexpr double kCharacterWidth = 7;

// Okabe and Ito's palette, which colour-blind readers can tell apart.
constexpr std::array kColours = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                 "#e69f00", "#56b4e9", "#000000", "#999999"};

std::string Text(double x, double y, const char* anchor, std::string_view text) {
  return absl::StrFormat(R"(<text x="%.1f" y="%.1f" dy=".35em" text-anchor="%s">%s</text>)"
                         "\n",
                         x, y, anchor, EscapeMarkup(text));
}

std::string Stroke(const std::string& path, const char* colour, double width, bool dashed = false) {
  return absl::StrFormat(R"(<path d="%s" fill="none" stroke="%s" stroke-width="%g"%s/>)"
                         "\n",
                         path, colour, width, dashed ? R"( stroke-dasharray="5 3")" : "");
}

std::string Across(double left, double right, double y) {
  return absl::StrFormat("M%.1f %.1fH%.1f", left, y, right);
}

std::string Frame(std::string_view title, double height, const std::string& body) {
  return absl::StrFormat(
      R"(<svg xmlns="http://www.w3.org/2000/svg" role="img" width="%1$g" height="%2$g" viewBox="0 0 %1$g %2$g" font-family="sans-serif" font-size="12" fill="#222">
<title>%3$s</title>
<rect width="100%%" height="100%%" fill="#fff"/>
<text x="8" y="20" font-size="14" font-weight="bold">%3$s</text>
%4$s</svg>
)",
      kWidth, height, EscapeMarkup(title), body);
}

template <typename Labelled>
double WidestLabel(std::span<const Labelled> entries) {
  std::size_t longest = 0;
  for (const Labelled& entry : entries) longest = std::max(longest, entry.label.size());
  return static_cast<double>(longest) * kCharacterWidth;
}

// Gridlines at round values, which enclose the data.
struct Scale {
  double lowest;
  double step;
  int steps;
};

Scale ScaleFor(std::span<const Line> lines) {
  std::vector<double> values;
  for (const Line& line : lines) values.append_range(line.values);
  const auto [lowest, highest] = std::ranges::minmax(values);
  const double rough = std::max(highest - lowest, 1e-3) / 5;
  const double power = std::pow(10, std::floor(std::log10(rough)));
  const double step = power * (rough <= 2 * power ? 2 : rough <= 5 * power ? 5 : 10);
  const double floor = std::floor(lowest / step) * step;
  return {floor, step, std::max(1, static_cast<int>(std::ceil((highest - floor) / step)))};
}

}  // namespace

std::string BarChart(std::string_view title, std::span<const Bar> bars) {
  const double left = WidestLabel(bars) + 16;
  double most = 1e-9;
  for (const Bar& bar : bars) most = std::max(most, bar.value.mean + bar.value.margin);
  const auto x_of = [&](double value) {
    return left + std::max(value, 0.0) / most * (kWidth - left - 52);
  };
  std::string body;
  double y = kTop + kRowHeight / 2;
  for (const Bar& bar : bars) {
    const auto [mean, margin] = bar.value;
    absl::StrAppend(
        &body, Text(left - 8, y, "end", bar.label),
        Stroke(Across(left, x_of(mean), y), bar.highlighted ? kColours[0] : "#b4c0cc", 16),
        Stroke(Across(x_of(mean - margin), x_of(mean + margin), y), "#222", 1.5),
        Text(x_of(mean + margin) + 6, y, "start", absl::StrFormat("%.3f", mean)));
    y += kRowHeight;
  }
  return Frame(title, y, body);
}

std::string LineChart(std::string_view title, std::string_view axis,
                      std::span<const std::string> steps, std::span<const Line> lines) {
  constexpr double kLeft = 56;
  const double right = kWidth - WidestLabel(lines) - 52;
  const double bottom = kTop + std::max(200.0, 18.0 * static_cast<double>(lines.size()));
  const Scale scale = ScaleFor(lines);
  const auto x_of = [&](std::size_t step) {
    return kLeft +
           (static_cast<double>(step) + 0.5) / static_cast<double>(steps.size()) * (right - kLeft);
  };
  const auto y_of = [&](double value) {
    return bottom - (value - scale.lowest) / (scale.step * scale.steps) * (bottom - kTop);
  };

  std::string body = Text((kLeft + right) / 2, bottom + 34, "middle", axis);
  for (int gridline = 0; gridline <= scale.steps; ++gridline) {
    const double value = scale.lowest + gridline * scale.step;
    absl::StrAppend(&body, Stroke(Across(kLeft, right, y_of(value)), "#ddd", 1),
                    Text(kLeft - 6, y_of(value), "end", absl::StrCat(value)));
  }
  for (std::size_t step = 0; step < steps.size(); ++step) {
    body += Text(x_of(step), bottom + 14, "middle", steps[step]);
  }
  for (std::size_t index = 0; index < lines.size(); ++index) {
    const double legend_y = kTop + 18.0 * static_cast<double>(index);
    std::string path = Across(right + 12, right + 34, legend_y);
    for (std::size_t step = 0; step < steps.size(); ++step) {
      absl::StrAppendFormat(&path, "%c%.1f %.1f", step == 0 ? 'M' : 'L', x_of(step),
                            y_of(lines[index].values[step]));
    }
    absl::StrAppend(&body,
                    Stroke(path, kColours[index % kColours.size()], 2, index >= kColours.size()),
                    Text(right + 40, legend_y, "start", lines[index].label));
  }
  return Frame(title, bottom + 48, body);
}

std::string EscapeMarkup(std::string_view text) {
  return absl::StrReplaceAll(
      AbslView(text),
      {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&#39;"}});
}

}  // namespace potluck
