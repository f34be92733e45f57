#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "server/address.h"
#include "server/request_parsing.h"

#include "potluck/v1/recommender.pb.h"

namespace potluck {
namespace {

using testing::StartsWith;

TEST(ParseAddress, ReadsHostsAndPorts) {
  EXPECT_EQ(ParseAddress("localhost:80").value().host, "localhost");
  EXPECT_EQ(ParseAddress("0.0.0.0:65535").value().port, 65535);
  EXPECT_EQ(ParseAddress("[::1]:0").value().host, "::1");
  EXPECT_EQ(ToString(ParseAddress("[::1]:9").value()), "[::1]:9");
}

TEST(ParseAddress, RefusesWhatItWouldHaveToGuess) {
  for (const char* text : {"", "50051", ":50051", "host:", "host:http", "host:-1", "host:65536",
                           "::1:80", "[]:80", "[::1]", "http://host:80"}) {
    EXPECT_EQ(ParseAddress(text).status().code(), absl::StatusCode::kInvalidArgument) << text;
  }
}

TEST(ParseRequest, RefusesAFloodOfValuesWithoutBuildingThem) {
  v1::RecommendForGroupRequest request;
  for (int id = 0; id < 2 * kMaxRequestValues; ++id)
    request.mutable_candidates()->add_item_ids("x");
  v1::RecommendForGroupRequest parsed;
  EXPECT_THAT(std::string(ParseRequest(request.SerializeAsString(), parsed).message()),
              StartsWith("item_ids: "));
  EXPECT_FALSE(parsed.has_candidates());
}

TEST(ParseRequest, RefusesAFloodThatHidesInAGroup) {
  std::string bytes = "\xfb\x07";  // Starts a group as field 127.
  for (int value = 0; value < 2 * kMaxRequestValues; ++value) bytes += "\x08\x01";
  v1::RecommendForGroupRequest parsed;
  EXPECT_EQ(ParseRequest(bytes + "\xfc\x07", parsed).code(), absl::StatusCode::kInvalidArgument);
}

TEST(ParseRequest, RefusesALargeRequestThatIsCutShort) {
  v1::RecommendForGroupRequest request;
  request.mutable_candidates()->add_item_ids(std::string(3'000'000, 'x'));
  const std::string bytes = request.SerializeAsString();
  EXPECT_EQ(ParseRequest(bytes, request), absl::OkStatus());
  EXPECT_EQ(ParseRequest(bytes.substr(0, bytes.size() - 1), request).code(),
            absl::StatusCode::kInvalidArgument);
}

}  // namespace
}  // namespace potluck
