// The server's log: one JSON object a line, on standard error.

#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

namespace potluck {

// `text` as a JSON string. Control characters and invalid bytes become \xNN.
std::string JsonQuoted(std::string_view text);

// Sends spdlog's messages, and gRPC's and protobuf's own, to the log. `level` is one of spdlog's.
void StartJsonLog(const std::string& level);

// Adds fields to whatever this thread logs while it lives. Those with empty values are left out.
class LogFields {
 public:
  LogFields(std::initializer_list<std::pair<const char*, std::string_view>> fields);
  LogFields(const LogFields&) = delete;
  ~LogFields();

 private:
  std::size_t former_size_;
};

}  // namespace potluck
