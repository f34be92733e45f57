#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <tuple>
#include <vector>

#include "core/model/attention.h"
#include "core/train/cagr/attention_pooling.h"
#include "core/train/cagr/convolution.h"
#include "core/train/cagr/losses.h"
#include "hwy/targets.h"
#include "tests/core/train/cagr/gradient_check.h"
#include "tests/core/train/cagr/planted_clubs.h"

namespace potluck {
namespace {

using ::testing::Each;
using ::testing::FloatNear;
using ::testing::Pointwise;

using Variant = std::tuple<CagrLoss, CagrConvolution, bool>;
class EveryVariant : public testing::TestWithParam<Variant> {};

TEST_P(EveryVariant, HasGradientsThatMatchFiniteDifferences) {
  const auto [loss, convolution, residual] = GetParam();
  const CagrOptions options = {.dimensions = 6,
                               .heads = 2,
                               .convolution = convolution,
                               .neighbours = 2,
                               .residual = residual,
                               .events_per_example = 3,
                               .loss = loss,
                               .negatives = 5,
                               .batch_size = 8};
  GradientCheck(MakeTrainingSet(PlantClubs()), options, AttentionPooling(options)).Run();
}

INSTANTIATE_TEST_SUITE_P(Cagr, EveryVariant,
                         testing::Combine(testing::Values(CagrLoss::kSoftmax, CagrLoss::kSigmoid),
                                          testing::Values(CagrConvolution::kNone,
                                                          CagrConvolution::kGraphSage,
                                                          CagrConvolution::kCentrality),
                                          testing::Bool()));

// The values sin(first), sin(first + 1) and so on, which are easy to make in any language.
Matrix Waves(std::size_t rows, std::size_t columns, double first) {
  Matrix waves(rows, columns);
  for (float& value : waves.values()) value = static_cast<float>(std::sin(first++));
  return waves;
}

Attention WavyAttention(bool residual) {
  const Matrix values = Waves(1, AttentionParameterCount(4), 1);
  return {4, 2, residual, {values.values().begin(), values.values().end()}};
}

auto AreNear(const std::vector<float>& expected) { return Pointwise(FloatNear(1e-4F), expected); }

std::vector<float> ValuesOf(const Matrix& matrix) {
  return {matrix.values().begin(), matrix.values().end()};
}

// The expected values in this test and the next are the paper's equations worked out in NumPy.
TEST(Attend, FollowsEquationsSevenToTen) {
  const AttendedGroup group = Attend(WavyAttention(/*residual=*/false), Waves(3, 4, 200));
  EXPECT_THAT(group.weights, AreNear({0.41100, 0.29602, 0.29298}));
  EXPECT_THAT(ValuesOf(group.members),
              AreNear({-0.34177, 0.21581, 0.53207, 0.39825, -0.63779, 0.37609, 0.82802, 0.70721,
                       -0.70368, 0.37263, 0.86110, 0.76605}));
}

TEST(Convolution, FollowsAlgorithmOneAndFusesTheViews) {
  const Convolution convolution(/*dimensions=*/3, /*views=*/2, /*residual=*/false);
  Random random(1);
  const Matrix parameters = Waves(1, convolution.InitialParameters(random).size(), 24);
  Lists<std::uint32_t> fields;  // The second user has no friends.
  for (const auto& field : std::vector<std::vector<std::uint32_t>>{{0, 1}, {2}, {}, {}}) {
    for (const std::uint32_t neighbour : field) fields.Add(neighbour);
    fields.Close();
  }
  const Convolution::Pass pass =
      convolution.Forward(parameters.values(), {Waves(2, 3, 100), Waves(3, 3, 200)}, fields);
  EXPECT_THAT(ValuesOf(pass.users),
              AreNear({0.89058, 0.44309, 0.00000, 0.58659, 0.77133, 0.24692}));
}

TEST(Attend, StartsAsThePlainAverage) {
  Random random(1);
  const Attention fresh = {
      8, 2, true, AttentionPooling({.dimensions = 8, .heads = 2}).InitialParameters(random)};
  const Matrix members = Waves(4, 8, 0);
  const AttendedGroup group = Attend(fresh, members);
  EXPECT_THAT(group.weights, Each(FloatNear(0.25F, 1e-6F)));
  EXPECT_EQ(group.members, members);
}

TEST(Attend, StaysFiniteOnHugeVectors) {
  Matrix members = Waves(5, 4, 0);
  for (float& value : members.values()) value *= 1e6F;
  EXPECT_NEAR(Sum(Attend(WavyAttention(/*residual=*/true), members).weights), 1, 1e-5);
}

// A chooser (1, 2) scores 1.5 for the item that it chose, and -1 and 2 for the others.
double LossOfOneChoice(CagrLoss loss) {
  Matrix chooser(1, 2);
  std::ranges::copy(std::array{1.0F, 2.0F}, chooser.values().begin());
  Matrix items(3, 3);
  std::ranges::copy(std::array<float, 9>{1, 0, 0.5, 1, -1, 0, 0, 1, 0}, items.values().begin());
  CagrBatch batch{
      .shared_negatives = {{ItemIndex{1}, 1, std::log(0.5F)}, {ItemIndex{2}, 1, std::log(0.25F)}}};
  batch.positives.Add({ItemIndex{0}, 1, std::log(0.25F)});
  batch.positives.Close();
  for (const DrawnItem& negative : batch.shared_negatives) batch.own_negatives.Add(negative);
  batch.own_negatives.Close();
  return MeasureLoss(batch, chooser, items, {.loss = loss, .penalty = 0}).value;
}

TEST(MeasureLoss, IsEquationFourteenUnderTheSigmoid) {
  const auto log_sigmoid = [](double x) { return -std::log1p(std::exp(-x)); };
  EXPECT_NEAR(LossOfOneChoice(CagrLoss::kSigmoid),
              -log_sigmoid(1.5) - log_sigmoid(1) - log_sigmoid(-2), 1e-5);
}

TEST(MeasureLoss, DividesByTheChanceOfEachDrawUnderTheSoftmax) {
  const double chosen = 4 * std::exp(1.5);
  EXPECT_NEAR(LossOfOneChoice(CagrLoss::kSoftmax),
              -std::log(chosen / (chosen + 2 * std::exp(-1) + 4 * std::exp(2))), 1e-5);
}

void CheckProduct(const Matrix& left, const Matrix& right_transposed) {
  const Matrix product = Product(left, Transposed(right_transposed));
  for (std::size_t row = 0; row < left.rows(); ++row) {
    for (std::size_t column = 0; column < right_transposed.rows(); ++column) {
      double sum = 0;
      for (std::size_t k = 0; k < left.columns(); ++k) {
        sum += double{left.Row(row)[k]} * right_transposed.Row(column)[k];
      }
      ASSERT_NEAR(product.Row(row)[column], sum, 1e-4);
    }
  }
}

TEST(Product, MatchesThePlainSumAtAnyShapeOnEveryTarget) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    Random random(1);
    for (int trial = 0; trial < 40; ++trial) {
      const std::size_t depth = random.Below(40);
      CheckProduct(Waves(random.Below(15), depth, 0), Waves(random.Below(150), depth, 5));
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace
}  // namespace potluck
