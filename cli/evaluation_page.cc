#include "cli/evaluation_page.h"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "cli/evaluation_tables.h"
#include "core/eval/chart.h"

namespace potluck {
namespace {

using cli::MethodResult;

constexpr const char* kHead = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Potluck evaluation</title>
<style>
body { font: 15px/1.5 sans-serif; color: #222; background: #fff; max-width: 1160px; margin: 2em auto; padding: 0 1em }
p { margin: 0; overflow-wrap: anywhere }
svg { max-width: 100%; height: auto; margin: 1.5em 16px 0 0; vertical-align: top }
section { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; white-space: nowrap }
th, td { padding: .25em 1.5em .25em 0; text-align: left; border-bottom: 1px solid #ddd }
</style>
<h1>Potluck evaluation</h1>
)";

std::string Element(const char* tag, std::string_view text) {
  return absl::StrCat("<", tag, ">", EscapeMarkup(text), "</", tag, ">");
}

std::string TableHtml(const FigureTable& table) {
  std::string html = absl::StrCat(Element("h2", table.title), "\n<section><table>\n");
  for (const std::vector<std::string>& row : table.rows) {
    html += "<tr>";
    for (const std::string& cell : row)
      html += Element(&row == table.rows.data() ? "th" : "td", cell);
    html += "</tr>\n";
  }
  return html + "</table></section>\n";
}

std::string Bars(const cli::Evaluation& evaluation, const std::string& title,
                 cli::Figure (*figure_of)(const MethodResult&)) {
  std::vector<Bar> bars;
  for (const MethodResult& method : evaluation.methods()) {
    const cli::Figure figure = figure_of(method);
    bars.push_back({LabelOf(method), {figure.mean(), figure.margin()}, method.is_default()});
  }
  return BarChart(title, bars);
}

// Only each scorer's first aggregation is drawn: the others would lie on top of it.
std::string HitsByLength(const cli::Evaluation& evaluation) {
  std::vector<Line> lines;
  v1::Scorer last = v1::SCORER_UNSPECIFIED;
  std::size_t longest = SIZE_MAX;
  for (const MethodResult& method : evaluation.methods()) {
    if (std::exchange(last, method.scorer()) == method.scorer()) continue;
    const auto& hits = method.all_items().hits_by_length();
    lines.push_back({LabelOf(method), {hits.begin(), hits.end()}});
    longest = std::min(longest, lines.back().values.size());
  }
  std::vector<std::string> lengths;
  for (std::size_t length = 1; length <= longest; ++length) {
    lengths.push_back(length == 1 || length % 5 == 0 ? absl::StrCat(length) : "");
  }
  return LineChart("Hits by length of list", "items in the list", lengths, lines);
}

}  // namespace

std::string ToHtml(const cli::Evaluation& evaluation) {
  std::string html = kHead;
  for (const std::string& sentence : MethodOf(evaluation)) html += Element("p", sentence) + "\n";
  const std::string ndcg = absl::StrCat("NDCG@", evaluation.n());
  html += Bars(evaluation, ndcg, [](const MethodResult& one) { return one.all_items().ndcg(); });
  html += HitsByLength(evaluation);
  if (evaluation.new_item_events() > 0) {
    html += Bars(evaluation, ndcg + " on items new to all members",
                 [](const MethodResult& one) { return one.new_items().ndcg(); });
  }
  html += Bars(evaluation, "Members with no hit (lower is better)",
               [](const MethodResult& one) { return one.members_without_hit(); });
  for (const FigureTable& table : TablesOf(evaluation)) html += TableHtml(table);
  return html + "</html>\n";
}

}  // namespace potluck
