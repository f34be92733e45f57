#include "server/request_parsing.h"

#include <cstdint>

#include "absl/strings/str_cat.h"
#include "core/data/status.h"
#include "google/protobuf/io/coded_stream.h"
#include "google/protobuf/wire_format_lite.h"

namespace potluck {
namespace {

namespace protobuf = google::protobuf;
using WireFormat = protobuf::internal::WireFormatLite;

// Adds the values of one message to `count`, and fails once that passes the limit.
// Malformed bytes end the count: they are the parser's to report.
absl::Status CountValues(protobuf::io::CodedInputStream& input, const protobuf::Descriptor& type,
                         int& count) {
  while (const std::uint32_t tag = input.ReadTag()) {
    const auto* field = type.FindFieldByNumber(WireFormat::GetTagFieldNumber(tag));
    if (++count > kMaxRequestValues) {
      return absl::InvalidArgumentError(absl::StrCat(field != nullptr ? field->name() : "request",
                                                     ": the request holds over ", kMaxRequestValues,
                                                     " values"));
    }
    // No message of the API has a group. One would be skipped here, and then built by the parser.
    if (WireFormat::GetTagWireType(tag) == WireFormat::WIRETYPE_START_GROUP) {
      return absl::InvalidArgumentError("request: it holds a protobuf group");
    }
    if (field != nullptr && field->message_type() != nullptr &&
        WireFormat::GetTagWireType(tag) == WireFormat::WIRETYPE_LENGTH_DELIMITED) {
      const auto outer_limit = input.ReadLengthAndPushLimit();
      POTLUCK_RETURN_IF_ERROR(CountValues(input, *field->message_type(), count));
      input.PopLimit(outer_limit);
    } else if (!WireFormat::SkipField(&input, tag)) {
      break;
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status ParseRequest(std::string_view bytes, protobuf::Message& request) {
  const int size = static_cast<int>(bytes.size());
  // A value of two bytes takes forty or more once parsed, so a large request is counted first.
  if (size > 2 * kMaxRequestValues) {
    protobuf::io::CodedInputStream input(reinterpret_cast<const std::uint8_t*>(bytes.data()), size);
    int count = 0;
    POTLUCK_RETURN_IF_ERROR(CountValues(input, *request.GetDescriptor(), count));
  }
  if (request.ParseFromArray(bytes.data(), size)) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("request: not a ", request.GetTypeName(), " whose ids and tags are all UTF-8"));
}

}  // namespace potluck
