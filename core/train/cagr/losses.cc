#include "core/train/cagr/losses.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <utility>

#include "core/model/kernels.h"

namespace potluck {
namespace {

// The function log(1 + e^x), which is −log σ(−x), and its slope.
struct Softplus {
  explicit Softplus(float x) {
    const float small = std::exp(-std::min(std::abs(x), 40.0F));
    value = std::max(x, 0.0F) + std::log(1 + small);
    slope = (x > 0 ? 1 : small) / (1 + small);
  }

  float value;
  float slope;
};

// A copy of some items' rows, and room for their gradients.
struct ItemRows {
  ItemRows(const Matrix& table, std::span<const DrawnItem> drawn)
      : gradients(drawn.size(), table.columns()) {
    items.reserve(drawn.size());
    for (const DrawnItem& entry : drawn) items.push_back(entry.item);
    values = GatherRows(table, items);
  }

  std::vector<ItemIndex> items;
  Matrix values;
  Matrix gradients;
};

// Both losses are sums of softplus terms, each of one chooser's score for one item.
class LossSum {
 public:
  LossSum(const CagrBatch& batch, const Matrix& choosers, const Matrix& items,
          const CagrOptions& options)
      : batch_(batch),
        choosers_(choosers),
        options_(options),
        positives_(items, batch.positives.values()),
        negatives_(items, options.loss == CagrLoss::kSoftmax ? batch.shared_negatives
                                                             : batch.own_negatives.values()),
        loss_{.chooser_gradients = Matrix(choosers.rows(), choosers.columns())} {}

  // Equations 11 and 14.
  void AddSigmoidTerms() {
    ForEachPair(batch_.positives, [&](std::size_t chooser, std::size_t row, DrawnItem positive) {
      AddTerm(chooser, positives_, row, positive.weight, -1, 0);
    });
    ForEachPair(batch_.own_negatives, [&](std::size_t chooser, std::size_t row, DrawnItem drawn) {
      AddTerm(chooser, negatives_, row, drawn.weight, 1, 0);
    });
  }

  // With each logit t = score − log chance, a positive costs −log of its softmax among itself and
  // the negatives. That is softplus(rivals − t), where rivals = log Σ e^t over the negatives.
  void AddSoftmaxTerms() {
    Matrix embeddings(negatives_.values.rows(), choosers_.columns());
    for (std::size_t row = 0; row < embeddings.rows(); ++row) {
      std::ranges::copy(EmbeddingIn(negatives_.values.Row(row)), embeddings.Row(row).begin());
    }
    Matrix slopes = NegativeLogits(embeddings);
    for (std::size_t chooser = 0; chooser < choosers_.rows(); ++chooser) {
      const std::span shares = slopes.Row(chooser);
      const float largest = Largest(shares);
      ExpInPlace(shares, largest);
      const float total = Sum(shares);
      const float rivals = largest + std::log(total);
      float rivals_slope = 0;
      std::size_t row = batch_.positives.starts()[chooser];
      for (const DrawnItem& positive : batch_.positives[chooser]) {
        rivals_slope +=
            AddTerm(chooser, positives_, row++, positive.weight, -1, rivals + positive.log_chance);
      }
      const float scale = std::max(rivals_slope / total, 1e-12F);  // Keeps clear of denormals.
      for (float& share : shares) share *= scale;
    }
    NegativeLogitsBackward(embeddings, slopes);
  }

  void AddPenalty() {
    const float penalty = options_.penalty;
    if (penalty == 0) return;
    loss_.value += penalty * InnerProduct(choosers_.values(), choosers_.values());
    Accumulate(2 * penalty, choosers_.values(), loss_.chooser_gradients.values());
    ForEachPair(batch_.positives, [&](std::size_t /*chooser*/, std::size_t row, DrawnItem drawn) {
      const std::span embedding = EmbeddingIn(positives_.values.Row(row));
      loss_.value += penalty * drawn.weight * InnerProduct(embedding, embedding);
      Accumulate(2 * penalty * drawn.weight, embedding, positives_.gradients.Row(row));
    });
  }

  BatchLoss Finish() && {
    for (ItemRows* rows : {&positives_, &negatives_}) {
      loss_.item_gradients.emplace_back(rows->items, std::move(rows->gradients));
    }
    return std::move(loss_);
  }

 private:
  template <typename Consume>
  static void ForEachPair(const Lists<DrawnItem>& lists, const Consume& consume) {
    for (std::size_t chooser = 0, row = 0; chooser < lists.size(); ++chooser) {
      for (const DrawnItem& drawn : lists[chooser]) consume(chooser, row++, drawn);
    }
  }

  // Adds weight × softplus(sign × score + shift), and returns its slope in `shift`.
  float AddTerm(std::size_t chooser, ItemRows& items, std::size_t row, float weight, float sign,
                float shift) {
    const std::span embedding = EmbeddingIn(items.values.Row(row));
    const float score =
        InnerProduct(choosers_.Row(chooser), embedding) + items.values.Row(row).back();
    const Softplus term(sign * score + shift);
    loss_.value += weight * term.value;
    const float slope = weight * term.slope;
    Accumulate(sign * slope, embedding, loss_.chooser_gradients.Row(chooser));
    Accumulate(sign * slope, choosers_.Row(chooser), items.gradients.Row(row));
    if (options_.item_bias) items.gradients.Row(row).back() += sign * slope;
    return slope;
  }

  // A row for each chooser and a column for each shared negative.
  Matrix NegativeLogits(const Matrix& embeddings) const {
    std::vector<float> offsets;
    offsets.reserve(batch_.shared_negatives.size());
    for (const DrawnItem& negative : batch_.shared_negatives) {
      offsets.push_back(negatives_.values.Row(offsets.size()).back() + std::log(negative.weight) -
                        negative.log_chance);
    }
    Matrix logits = Product(choosers_, Transposed(embeddings));
    for (std::size_t row = 0; row < logits.rows(); ++row) Accumulate(1, offsets, logits.Row(row));
    return logits;
  }

  void NegativeLogitsBackward(const Matrix& embeddings, const Matrix& slopes) {
    AddProduct(slopes, embeddings, loss_.chooser_gradients.values());
    const Matrix embedding_gradients = Product(Transposed(slopes), choosers_);
    std::vector<float> bias_gradients(slopes.columns());
    for (std::size_t row = 0; options_.item_bias && row < slopes.rows(); ++row) {
      Accumulate(1, slopes.Row(row), bias_gradients);
    }
    for (std::size_t row = 0; row < embeddings.rows(); ++row) {
      std::ranges::copy(embedding_gradients.Row(row), negatives_.gradients.Row(row).begin());
      negatives_.gradients.Row(row).back() = bias_gradients[row];
    }
  }

  const CagrBatch& batch_;
  const Matrix& choosers_;
  const CagrOptions& options_;
  ItemRows positives_;
  ItemRows negatives_;
  BatchLoss loss_;
};

}  // namespace

BatchLoss MeasureLoss(const CagrBatch& batch, const Matrix& choosers, const Matrix& items,
                      const CagrOptions& options) {
  LossSum sum(batch, choosers, items, options);
  if (options.loss == CagrLoss::kSoftmax) {
    sum.AddSoftmaxTerms();
  } else {
    sum.AddSigmoidTerms();
  }
  sum.AddPenalty();
  return std::move(sum).Finish();
}

}  // namespace potluck
