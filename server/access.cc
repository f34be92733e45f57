#include "server/access.h"

#include <spdlog/spdlog.h>

#include <cerrno>
#include <fstream>
#include <sstream>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/data/ids.h"
#include "core/data/status.h"

namespace potluck {
namespace {

// Empty only for an empty path: a file caught while it is being replaced must not turn a check off.
absl::StatusOr<std::string> ContentsOf(const std::filesystem::path& file) {
  if (file.empty()) return "";
  const std::ifstream stream(file);
  if (!stream) return absl::ErrnoToStatus(errno, "cannot read " + file.string());
  std::ostringstream contents;
  if (contents << stream.rdbuf()) return contents.str();
  return absl::InvalidArgumentError(file.string() + " is empty");
}

}  // namespace

absl::Status CheckSafe(const AccessOptions& options, const Address& address) {
  const bool tls = !options.certificate.empty();
  if (tls == options.key.empty() || (!tls && !options.client_ca.empty())) {
    return absl::InvalidArgumentError("TLS needs both --tls-cert and --tls-key");
  }
  const bool authenticates = !options.tokens.empty() || !options.client_ca.empty();
  if (options.insecure || IsLoopback(address.host) || (tls && authenticates)) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(absl::StrCat(
      ToString(address), " is open to other machines, so it needs --tls-cert and --tls-key, with ",
      "--tokens or --client-ca. If the network itself is trusted, pass --insecure"));
}

absl::StatusOr<std::unique_ptr<Access>> Access::Open(const AccessOptions& options) {
  std::unique_ptr<Access> access(new Access(options));
  POTLUCK_RETURN_IF_ERROR(access->LoadTls());
  POTLUCK_RETURN_IF_ERROR(access->LoadTokens());
  return access;
}

void Access::Refresh() {
  const auto note = [](const absl::Status& status, absl::Status& last) {
    if (std::exchange(last, status) != status && !status.ok()) {
      spdlog::error("keeping the former credentials: {}", std::string(status.message()));
    }
  };
  note(LoadTls(), tls_status_);
  note(LoadTokens(), tokens_status_);
  stale_ = !tls_status_.ok() || !tokens_status_.ok();
}

absl::StatusOr<std::string> Access::Admit(std::string_view authorization, Right right) const {
  if (options_.tokens.empty()) return "";
  constexpr std::string_view kScheme = "Bearer ";
  const auto grants = grants_.Get();
  const Grant* grant = absl::StartsWithIgnoreCase(AbslView(authorization), AbslView(kScheme))
                           ? GrantFor(authorization.substr(kScheme.size()), *grants)
                           : nullptr;
  if (grant == nullptr) {
    return absl::UnauthenticatedError("send a valid token, as `authorization: Bearer TOKEN`");
  }
  if (grant->rights[Ordinal(right)]) return grant->name;
  return absl::PermissionDeniedError(
      absl::StrCat("this token lacks the right to ", kRightNames[Ordinal(right)]));
}

absl::Status Access::LoadTls() {
  if (options_.certificate.empty()) return absl::OkStatus();
  TlsTexts texts;
  POTLUCK_ASSIGN_OR_RETURN(texts.certificate, ContentsOf(options_.certificate));
  POTLUCK_ASSIGN_OR_RETURN(texts.key, ContentsOf(options_.key));
  POTLUCK_ASSIGN_OR_RETURN(texts.client_ca, ContentsOf(options_.client_ca));
  if (const auto former = tls(); former != nullptr && former->texts == texts) {
    return absl::OkStatus();
  }
  POTLUCK_ASSIGN_OR_RETURN(TlsIdentity identity, TlsIdentityFrom(std::move(texts)));
  tls_.Set(std::make_shared<const TlsIdentity>(std::move(identity)));
  spdlog::info("loaded the certificate {}", options_.certificate.string());
  return absl::OkStatus();
}

absl::Status Access::LoadTokens() {
  if (options_.tokens.empty()) return absl::OkStatus();
  POTLUCK_ASSIGN_OR_RETURN(const std::string text, ContentsOf(options_.tokens));
  absl::StatusOr<std::vector<Grant>> grants = ParseTokens(text);
  if (!grants.ok()) {
    return absl::InvalidArgumentError(
        absl::StrCat(options_.tokens.string(), ": ", grants.status().message()));
  }
  grants_.Set(std::make_shared<const std::vector<Grant>>(*std::move(grants)));
  return absl::OkStatus();
}

}  // namespace potluck
