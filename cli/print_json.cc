#include "cli/print_json.h"

#include <google/protobuf/util/json_util.h>

#include <iostream>

#include "core/data/status.h"

namespace potluck {
namespace {

absl::StatusOr<std::string> JsonOf(const google::protobuf::Message& message, bool indented) {
  google::protobuf::util::JsonPrintOptions options;
  options.add_whitespace = indented;
  options.always_print_primitive_fields = true;
  options.preserve_proto_field_names = true;
  std::string json;
  const auto status = google::protobuf::util::MessageToJsonString(message, &json, options);
  if (!status.ok()) return absl::InternalError(status.ToString());
  return indented ? json : json + '\n';
}

}  // namespace

absl::Status PrintJson(const google::protobuf::Message& message) {
  POTLUCK_ASSIGN_OR_RETURN(const std::string json, JsonOf(message, /*indented=*/true));
  std::cout << json;
  return absl::OkStatus();
}

absl::StatusOr<std::string> JsonLine(const google::protobuf::Message& message) {
  return JsonOf(message, /*indented=*/false);
}

}  // namespace potluck
