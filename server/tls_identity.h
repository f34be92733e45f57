// A server's certificate and key, and the authority that signs its clients' certificates.

#pragma once

#include <openssl/types.h>

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "core/data/time.h"

namespace potluck {

// The texts are PEM.
struct TlsTexts {
  std::string certificate;  // Followed by any intermediate ones.
  std::string key;
  std::string client_ca;  // Empty if clients need no certificate.

  bool operator==(const TlsTexts&) const = default;
};

struct TlsIdentity {
  TlsTexts texts;                    // For gRPC.
  std::shared_ptr<SSL_CTX> context;  // For HTTP.
  Time expiry = 0;
};

// Fails unless the texts are whole and the key fits the certificate. gRPC would start without.
absl::StatusOr<TlsIdentity> TlsIdentityFrom(TlsTexts texts);

}  // namespace potluck
