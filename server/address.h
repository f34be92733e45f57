// Where a server listens.

#pragma once

#include <string>

#include "absl/status/statusor.h"

namespace potluck {

struct Address {
  std::string host = "127.0.0.1";  // An IPv6 address has no brackets here.
  int port = 0;                    // 0 asks for any free port.
};

// Reads "HOST:PORT" or "[IPV6]:PORT".
absl::StatusOr<Address> ParseAddress(const std::string& text);

std::string ToString(const Address& address);

// Whether only this machine can reach `host`. No name but "localhost" is trusted to.
bool IsLoopback(const std::string& host);

// Whether no DNS server has a say in what `host` stands for.
bool IsFixedHost(const std::string& host);

// The failure to bind `address` for `protocol`.
absl::Status CannotListen(const char* protocol, const Address& address);

}  // namespace potluck
