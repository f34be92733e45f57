// What --json prints.

#pragma once

#include <string>

#include "absl/status/statusor.h"

namespace google::protobuf {
class Message;
}  // namespace google::protobuf

namespace potluck {

// Writes `message` to standard output, with the field names of its .proto and zeros included.
absl::Status PrintJson(const google::protobuf::Message& message);

// The same on one line, with its line end.
absl::StatusOr<std::string> JsonLine(const google::protobuf::Message& message);

}  // namespace potluck
