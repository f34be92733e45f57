#include "storage/models/model_records.h"

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "core/data/status.h"
#include "storage/models/consistency.h"

namespace potluck {
namespace {

// In the byte order in which they are written.
constexpr const char* kBiasesKey = "biases";
constexpr const char* kCatalogueKey = "catalogue";
constexpr const char* kFactorsKey = "factors";
constexpr const char* kModelKey = "model";

// Small enough to stay in the processor's cache while being verified and parsed.
constexpr std::size_t kValuesPerChunk = 65'536;
constexpr std::size_t kItemsPerChunk = 1'024;

// A chunk is filed under the position of its first value or item.
std::string ChunkKey(const char* name, std::size_t first) {
  return absl::StrFormat("%s/%012d", name, first);
}

absl::Status WriteMatrix(const char* name, const Matrix& matrix, RecordWriter& writer) {
  const std::span<const float> values = matrix.values();
  store::MatrixChunk chunk;
  for (std::size_t first = 0; first < values.size(); first += kValuesPerChunk) {
    const auto run = values.subspan(first, std::min(kValuesPerChunk, values.size() - first));
    chunk.mutable_values()->Assign(run.begin(), run.end());
    POTLUCK_RETURN_IF_ERROR(writer.Put(ChunkKey(name, first), chunk));
  }
  return absl::OkStatus();
}

absl::StatusOr<Matrix> ReadMatrix(const char* name, std::size_t rows, std::size_t columns,
                                  const RecordReader& reader) {
  if (std::max<std::size_t>(rows, 1) > reader.bytes() / std::max<std::size_t>(columns, 1)) {
    return Damaged(absl::StrCat("the ", name, " are larger than the version"));
  }
  Matrix matrix(rows, columns);
  const std::span<float> values = matrix.values();
  store::MatrixChunk chunk;
  for (std::size_t first = 0; first < values.size(); first += chunk.values_size()) {
    POTLUCK_RETURN_IF_ERROR(reader.Get(ChunkKey(name, first), chunk));
    const std::span<const float> run(chunk.values().data(), chunk.values_size());
    if (run.empty() || run.size() > values.size() - first || !AllFinite(run)) {
      return Damaged(absl::StrCat("a wrong size or a non-finite value in the ", name));
    }
    std::ranges::copy(run, values.subspan(first).begin());
  }
  return matrix;
}

absl::Status WriteCatalogue(const Catalogue& catalogue, RecordWriter& writer) {
  for (std::size_t first = 0; first < catalogue.size(); first += kItemsPerChunk) {
    store::CatalogueChunk chunk;
    const std::size_t end = std::min(first + kItemsPerChunk, catalogue.size());
    for (std::size_t index = first; index < end; ++index) {
      const auto item = static_cast<ItemIndex>(index);
      store::ItemRecord& record = *chunk.add_items();
      record.set_id(catalogue.id(item));
      record.set_title(std::string(catalogue.title(item)));
      record.mutable_tags()->Add(catalogue.tags(item).begin(), catalogue.tags(item).end());
      record.set_available(catalogue.available(item));
      record.set_listed(catalogue.listed(item));
    }
    POTLUCK_RETURN_IF_ERROR(writer.Put(ChunkKey(kCatalogueKey, first), chunk));
  }
  return absl::OkStatus();
}

absl::StatusOr<Catalogue> ReadCatalogue(std::size_t size, const RecordReader& reader) {
  Catalogue catalogue;
  store::CatalogueChunk chunk;
  while (catalogue.size() < size) {
    const std::size_t first = catalogue.size();
    POTLUCK_RETURN_IF_ERROR(reader.Get(ChunkKey(kCatalogueKey, first), chunk));
    for (const store::ItemRecord& record : chunk.items()) {
      catalogue.Describe(catalogue.Intern(record.id()),
                         {.title = record.title(),
                          .tags = {record.tags().begin(), record.tags().end()},
                          .available = record.available(),
                          .listed = record.listed()});
    }
    if (chunk.items().empty() || catalogue.size() != first + chunk.items_size()) {
      return Damaged("the catalogue has an empty chunk or a repeated id");
    }
  }
  return catalogue;
}

absl::StatusOr<ItemMatrix> ReadItems(const store::ModelRecord& record, const RecordReader& reader) {
  std::vector<std::size_t> widths(record.block_widths().begin(), record.block_widths().end());
  const std::size_t width = std::reduce(widths.begin(), widths.end());
  const std::size_t items = record.item_count();
  POTLUCK_ASSIGN_OR_RETURN(Matrix factors, ReadMatrix(kFactorsKey, items, width, reader));
  POTLUCK_ASSIGN_OR_RETURN(Matrix biases,
                           ReadMatrix(kBiasesKey, record.bias_rows(), items, reader));
  return ItemMatrix(std::move(factors), std::move(widths), std::move(biases));
}

void Store(const Attention& attention, store::AttentionRecord& record) {
  record.set_dimensions(attention.dimensions);
  record.set_heads(attention.heads);
  record.set_residual(attention.residual);
  record.mutable_parameters()->Add(attention.parameters.begin(), attention.parameters.end());
}

Attention Load(const store::AttentionRecord& record) {
  return {.dimensions = record.dimensions(),
          .heads = record.heads(),
          .residual = record.residual(),
          .parameters = {record.parameters().begin(), record.parameters().end()}};
}

void Store(const RatingTimeline& timeline, store::TimelineRecord& record) {
  record.set_mean_rating(timeline.mean_rating);
  record.set_first_day(timeline.first_day);
  record.set_last_day(timeline.last_day);
  record.set_bins(timeline.bins);
}

RatingTimeline Load(const store::TimelineRecord& record) {
  return {.mean_rating = record.mean_rating(),
          .first_day = record.first_day(),
          .last_day = record.last_day(),
          .bins = record.bins()};
}

void Store(const TasteMap& taste_map, store::TasteMapRecord& record) {
  record.set_width(taste_map.map.rows());
  record.mutable_values()->Add(taste_map.map.values().begin(), taste_map.map.values().end());
  record.set_length(taste_map.length);
}

absl::StatusOr<TasteMap> Load(const store::TasteMapRecord& record) {
  const std::size_t width = record.width();
  if (std::cmp_not_equal(record.values_size(), width * width)) {
    return Damaged("a taste map is not square");
  }
  TasteMap taste_map{.map = Matrix(width, width), .length = record.length()};
  std::ranges::copy(record.values(), taste_map.map.values().begin());
  return taste_map;
}

absl::StatusOr<SignalWeights> LoadBlend(const store::ModelRecord& record) {
  SignalWeights blend{};
  for (const auto& [name, weight] : record.blend()) {
    std::size_t signal = 0;
    while (signal < kSignalCount && NameOf(static_cast<Signal>(signal)) != name) ++signal;
    if (signal == kSignalCount) {
      return absl::FailedPreconditionError(
          absl::StrCat("the version blends the signal \"", name,
                       "\", which this release lacks; upgrade Potluck"));
    }
    blend[signal] = weight;
  }
  return blend;
}

store::ModelRecord SmallPartsOf(const Model& model) {
  store::ModelRecord record;
  record.set_item_count(model.catalogue.size());
  for (const std::size_t width : model.items.block_widths()) record.add_block_widths(width);
  record.set_bias_rows(model.items.biases().rows());
  if (model.attention) Store(*model.attention, *record.mutable_attention());
  if (model.timeline) Store(*model.timeline, *record.mutable_timeline());
  for (const TasteMap& taste_map : model.taste_maps) Store(taste_map, *record.add_taste_maps());
  for (std::size_t signal = 0; signal < kSignalCount; ++signal) {
    if (model.blend[signal] == 0) continue;  // So a release without the signal can still read this.
    (*record.mutable_blend())[std::string(NameOf(static_cast<Signal>(signal)))] =
        model.blend[signal];
  }
  record.set_default_aggregation(model.defaults.aggregation);
  record.set_default_seen_policy(model.defaults.seen_policy);
  record.set_liked_from(model.liked_from);
  if (model.end_time != kNoTime) record.set_end_time(model.end_time);
  return record;
}

absl::StatusOr<Model> FromSmallParts(const store::ModelRecord& record) {
  Model model;
  if (record.has_attention()) model.attention = Load(record.attention());
  if (record.has_timeline()) model.timeline = Load(record.timeline());
  for (const store::TasteMapRecord& taste_map : record.taste_maps()) {
    POTLUCK_ASSIGN_OR_RETURN(model.taste_maps.emplace_back(), Load(taste_map));
  }
  POTLUCK_ASSIGN_OR_RETURN(model.blend, LoadBlend(record));
  model.defaults = {.aggregation = record.default_aggregation(),
                    .seen_policy = record.default_seen_policy()};
  model.liked_from = record.liked_from();
  if (record.has_end_time()) model.end_time = record.end_time();
  return model;
}

}  // namespace

absl::Status WriteModel(const Model& model, RecordWriter& writer) {
  POTLUCK_RETURN_IF_ERROR(WriteMatrix(kBiasesKey, model.items.biases(), writer));
  POTLUCK_RETURN_IF_ERROR(WriteCatalogue(model.catalogue, writer));
  POTLUCK_RETURN_IF_ERROR(WriteMatrix(kFactorsKey, model.items.factors(), writer));
  return writer.Put(kModelKey, SmallPartsOf(model));
}

absl::StatusOr<Model> ReadModel(const RecordReader& reader) {
  store::ModelRecord record;
  POTLUCK_RETURN_IF_ERROR(reader.Get(kModelKey, record));
  POTLUCK_ASSIGN_OR_RETURN(Model model, FromSmallParts(record));
  POTLUCK_ASSIGN_OR_RETURN(model.catalogue, ReadCatalogue(record.item_count(), reader));
  POTLUCK_ASSIGN_OR_RETURN(model.items, ReadItems(record, reader));
  model.index = CatalogueIndex(model.catalogue);
  model.report = reader.manifest().report();
  if (const absl::Status fault = CheckModel(model); !fault.ok()) {
    return Damaged(std::string(fault.message()));
  }
  return model;
}

}  // namespace potluck
