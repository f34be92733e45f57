#include "storage/models/member_records.h"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <type_traits>
#include <vector>

namespace potluck {
namespace {

template <typename Number>
using Column = google::protobuf::RepeatedField<Number>;

template <typename Number>
void Store(const std::vector<Number>& values, Column<Number>& column) {
  column.Add(values.begin(), values.end());
}

template <typename Number>
std::vector<Number> Load(const Column<Number>& column) {
  return {column.begin(), column.end()};
}

template <typename Row, typename Field, typename Number>
void StoreColumn(const std::vector<Row>& rows, Field Row::* field, Column<Number>& column) {
  column.Reserve(static_cast<int>(rows.size()));
  for (const Row& row : rows) column.Add(static_cast<Number>(row.*field));
}

// Stores nothing if every visit has the default. Bits are compared, as kNoRating is a NaN.
template <typename Field, typename Number>
void StoreUnlessDefault(const History& history, Field Visit::* field, Column<Number>& column) {
  using Bits = std::conditional_t<sizeof(Field) == 8, std::uint64_t, std::uint32_t>;
  const auto is_default = [field](const Visit& visit) {
    return std::bit_cast<Bits>(visit.*field) == std::bit_cast<Bits>(Visit().*field);
  };
  if (!std::ranges::all_of(history, is_default)) StoreColumn(history, field, column);
}

// An empty column leaves the defaults. Returns false if it has any other wrong length.
template <typename Row, typename Field, typename Number>
bool LoadColumn(const Column<Number>& column, Field Row::* field, std::vector<Row>& rows) {
  if (static_cast<std::size_t>(column.size()) != rows.size()) return column.empty();
  auto row = rows.begin();
  for (const Number value : column) (*row++).*field = static_cast<Field>(value);
  return true;
}

void StoreHistory(const History& history, store::HistoryRecord& record) {
  StoreColumn(history, &Visit::item, *record.mutable_items());
  StoreUnlessDefault(history, &Visit::time, *record.mutable_times());
  StoreUnlessDefault(history, &Visit::rating, *record.mutable_ratings());
  StoreUnlessDefault(history, &Visit::count, *record.mutable_counts());
  StoreUnlessDefault(history, &Visit::party, *record.mutable_parties());
  StoreUnlessDefault(history, &Visit::event, *record.mutable_events());
}

bool LoadHistory(const store::HistoryRecord& record, History& history) {
  history.resize(record.items_size());
  return LoadColumn(record.items(), &Visit::item, history) &&
         LoadColumn(record.times(), &Visit::time, history) &&
         LoadColumn(record.ratings(), &Visit::rating, history) &&
         LoadColumn(record.counts(), &Visit::count, history) &&
         LoadColumn(record.parties(), &Visit::party, history) &&
         LoadColumn(record.events(), &Visit::event, history);
}

void StoreLeads(const std::vector<Lead>& leads, store::LeadsRecord& record) {
  StoreColumn(leads, &Lead::item, *record.mutable_items());
  StoreColumn(leads, &Lead::strength, *record.mutable_strengths());
}

bool LoadLeads(const store::LeadsRecord& record, std::vector<Lead>& leads) {
  leads.resize(record.items_size());
  return LoadColumn(record.items(), &Lead::item, leads) &&
         LoadColumn(record.strengths(), &Lead::strength, leads);
}

void StoreRatingTerms(const RatingTerms& terms, store::RatingTermsRecord& record) {
  record.set_bias(terms.bias);
  record.set_bias_drift(terms.bias_drift);
  record.set_mean_day(terms.mean_day);
  Store(terms.factors, *record.mutable_factors());
  Store(terms.factor_drift, *record.mutable_factor_drift());
  Store(terms.days, *record.mutable_days());
  Store(terms.day_biases, *record.mutable_day_biases());
  Store(terms.day_factors, *record.mutable_day_factors());
}

RatingTerms LoadRatingTerms(const store::RatingTermsRecord& record) {
  return {.bias = record.bias(),
          .bias_drift = record.bias_drift(),
          .mean_day = record.mean_day(),
          .factors = Load(record.factors()),
          .factor_drift = Load(record.factor_drift()),
          .days = Load(record.days()),
          .day_biases = Load(record.day_biases()),
          .day_factors = Load(record.day_factors())};
}

}  // namespace

store::MemberRecord ToRecord(const Member& member) {
  store::MemberRecord record;
  Store(member.taste, *record.mutable_taste());
  StoreRatingTerms(member.ratings, *record.mutable_ratings());
  StoreHistory(member.history, *record.mutable_history());
  StoreLeads(member.similar_items, *record.mutable_similar_items());
  return record;
}

absl::StatusOr<Member> FromRecord(const store::MemberRecord& record) {
  Member member{.taste = Load(record.taste()), .ratings = LoadRatingTerms(record.ratings())};
  if (LoadHistory(record.history(), member.history) &&
      LoadLeads(record.similar_items(), member.similar_items)) {
    return member;
  }
  return absl::InvalidArgumentError("columns of different lengths in a user's record");
}

}  // namespace potluck
