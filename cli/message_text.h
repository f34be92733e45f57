// Messages as people type and read them.

#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "absl/status/statusor.h"
#include "google/protobuf/message.h"
#include "google/protobuf/timestamp.pb.h"

namespace potluck {

// Whether a server could parse `message`.
bool HasOnlyUtf8(const google::protobuf::Message& message);

// The value of --time. Fails with a WrongCall.
absl::StatusOr<google::protobuf::Timestamp> TimeFlag(const std::string& text);

// Reads each line of `file`, or of standard input for "-", into `message`, and calls `consume` with
// its number, until that fails. Blank lines are skipped. An error names the file and the line.
absl::Status ReadJsonLines(const std::string& file, google::protobuf::Message& message,
                           const std::function<absl::Status(std::size_t line)>& consume);

}  // namespace potluck
