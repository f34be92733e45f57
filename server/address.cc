#include "server/address.h"

#include <arpa/inet.h>

#include <cstddef>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"

namespace potluck {

absl::StatusOr<Address> ParseAddress(const std::string& text) {
  constexpr int kHighestPort = 65'535;
  const std::size_t colon = text.rfind(':');
  Address address{.host = text.substr(0, colon)};
  const bool bracketed = address.host.starts_with('[') && address.host.ends_with(']');
  if (bracketed) address.host = address.host.substr(1, address.host.size() - 2);
  if (colon == std::string::npos || address.host.empty() ||
      bracketed != absl::StrContains(address.host, ':') ||
      !absl::SimpleAtoi(text.substr(colon + 1), &address.port) || address.port < 0 ||
      address.port > kHighestPort) {
    return absl::InvalidArgumentError(
        absl::StrCat("\"", text, "\" is not an address such as 127.0.0.1:50051 or [::1]:50051"));
  }
  return address;
}

std::string ToString(const Address& address) {
  const bool ipv6 = absl::StrContains(address.host, ':');
  return absl::StrCat(ipv6 ? "[" + address.host + "]" : address.host, ":", address.port);
}

bool IsLoopback(const std::string& host) {
  if (in_addr v4{}; inet_pton(AF_INET, host.c_str(), &v4) == 1) {
    return ntohl(v4.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
  }
  return host == "::1" || host == "localhost";
}

bool IsFixedHost(const std::string& host) {
  in6_addr parsed{};
  return host == "localhost" || inet_pton(AF_INET, host.c_str(), &parsed) == 1 ||
         inet_pton(AF_INET6, host.c_str(), &parsed) == 1;
}

absl::Status CannotListen(const char* protocol, const Address& address) {
  return absl::UnavailableError(
      absl::StrCat("cannot listen for ", protocol, " on ", ToString(address),
                   ": the port is in use or reserved, or the host is not this machine"));
}

}  // namespace potluck
