// Who may call, over gRPC and HTTP alike. See docs/operations.md.

#pragma once

#include <atomic>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/data/latest.h"
#include "server/address.h"
#include "server/tls_identity.h"
#include "server/tokens.h"

namespace potluck {

// A path is empty if it is not used.
struct AccessOptions {
  std::filesystem::path certificate;
  std::filesystem::path key;
  std::filesystem::path client_ca;
  std::filesystem::path tokens;
  bool insecure = false;  // Allows any address without the above.
};

// Fails with INVALID_ARGUMENT, naming flags, if the options do not go together, or if they would
// let anyone beyond this machine call, or overhear calls, at `address`.
absl::Status CheckSafe(const AccessOptions& options, const Address& address);

// Safe to call from many threads.
class Access {
 public:
  // Fails if a file cannot be read or understood.
  static absl::StatusOr<std::unique_ptr<Access>> Open(const AccessOptions& options);

  // Takes up changes to the files. A bad one is logged, and what it would have replaced stays.
  // Calls must take turns.
  void Refresh();
  bool stale() const { return stale_; }

  // The caller's name, which is empty without tokens, if the value of its Authorization header
  // gives it `right`. Otherwise UNAUTHENTICATED or PERMISSION_DENIED.
  absl::StatusOr<std::string> Admit(std::string_view authorization, Right right) const;

  // Null without TLS.
  std::shared_ptr<const TlsIdentity> tls() const { return tls_.Get(); }
  const AccessOptions& options() const { return options_; }

 private:
  explicit Access(AccessOptions options) : options_(std::move(options)) {}
  absl::Status LoadTls();
  absl::Status LoadTokens();

  AccessOptions options_;
  Latest<TlsIdentity> tls_;
  Latest<std::vector<Grant>> grants_;
  absl::Status tls_status_;  // Of the last Refresh, as is the next.
  absl::Status tokens_status_;
  std::atomic<bool> stale_ = false;
};

}  // namespace potluck
