// What --json prints.

#pragma once

#include "absl/status/status.h"

namespace google::protobuf {
class Message;
}  // namespace google::protobuf

namespace potluck {

// Writes `message` to standard output, with the field names of its .proto and zeros included.
absl::Status PrintJson(const google::protobuf::Message& message);

}  // namespace potluck
