#include "storage/replication/nats_connection.h"

#include <unistd.h>

#include <algorithm>
#include <regex>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "core/data/status.h"

namespace potluck {
namespace {

using Settings = NatsPointer<natsOptions, natsOptions_Destroy>;

std::string LastError(natsStatus status) {
  natsStatus last = NATS_OK;
  const char* text = nats_GetLastError(&last);
  std::string_view error = text != nullptr && last == status ? text : "";
  // The library starts with its own file and line.
  if (const std::size_t end = error.find("): "); end != std::string_view::npos) {
    error.remove_prefix(end + 3);
  }
  return std::string(error.empty() ? natsStatus_GetText(status) : error);
}

absl::Status Setting(natsStatus status, const char* what) {
  if (status == NATS_OK) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("the event log's ", what, ": ", LastError(status)));
}

// Checked here, as the library would quote a malformed URL, password and all.
absl::Status SetServers(const std::vector<std::string>& urls, natsOptions* settings) {
  constexpr std::size_t kLongestUrl = 1'024;
  static const std::regex kUrl(R"((nats|tls)://(\S+@)?([\w.-]+|\[[\w:]+\])(:\d{1,5})?)");
  std::vector<const char*> texts;
  for (const std::string& url : urls) {
    if (url.size() > kLongestUrl || !std::regex_match(url, kUrl)) {
      return absl::InvalidArgumentError(
          "the event log's address should be like nats://HOST:PORT or "
          "tls://USER:PASSWORD@HOST:PORT, with commas between several");
    }
    texts.push_back(url.c_str());
  }
  return Setting(natsOptions_SetServers(settings, texts.data(), static_cast<int>(texts.size())),
                 "address");
}

absl::Status SetCredentials(const StreamOptions& options, natsOptions* settings) {
  if (!options.credentials.empty()) {
    if (access(options.credentials.c_str(), R_OK) != 0) {
      return absl::InvalidArgumentError("cannot read " + options.credentials);
    }
    natsOptions_SetUserCredentialsFromFiles(settings, options.credentials.c_str(), nullptr);
  }
  if (!options.authority.empty()) {
    POTLUCK_RETURN_IF_ERROR(Setting(
        natsOptions_LoadCATrustedCertificates(settings, options.authority.c_str()), "authority"));
  }
  if (options.certificate.empty() && options.key.empty()) return absl::OkStatus();
  return Setting(
      natsOptions_LoadCertificatesChain(settings, options.certificate.c_str(), options.key.c_str()),
      "certificate and key");
}

absl::StatusOr<Settings> SettingsFor(const StreamOptions& options) {
  natsOptions* made = nullptr;
  POTLUCK_RETURN_IF_ERROR(NatsStatus(natsOptions_Create(&made), "start"));
  Settings settings(made);
  const std::vector<std::string> urls = absl::StrSplit(options.servers, ',');
  POTLUCK_RETURN_IF_ERROR(SetServers(urls, made));
  POTLUCK_RETURN_IF_ERROR(SetCredentials(options, made));
  const auto asks_for_tls = [](const std::string& url) { return url.starts_with("tls:"); };
  if (std::ranges::any_of(urls, asks_for_tls) || !options.authority.empty() ||
      !options.certificate.empty()) {
    natsOptions_SetSecure(made, true);
  }
  // While reconnecting, the library would hold writes back and send them at any later time.
  natsOptions_SetAllowReconnect(made, false);
  natsOptions_SetName(made, "potluck");
  natsOptions_SetSendAsap(made, true);
  natsOptions_SetTimeout(made, kNatsTimeout.count());
  natsOptions_SetWriteDeadline(made, kNatsTimeout.count());
  // Its own handler would print amid our log, and every fault also fails a call.
  const auto ignore = [](natsConnection*, natsSubscription*, natsStatus, void*) {};
  natsOptions_SetErrorHandler(made, ignore, nullptr);
  return settings;
}

}  // namespace

absl::Status NatsStatus(natsStatus status, const char* doing) {
  if (status == NATS_OK) return absl::OkStatus();
  return absl::UnavailableError(
      absl::StrCat("the event log: cannot ", doing, ": ", LastError(status)));
}

absl::Status CheckStreamOptions(const StreamOptions& options) {
  const auto is_plain = [](char letter) {
    return absl::ascii_isalnum(letter) || letter == '-' || letter == '_';
  };
  if (options.name.empty() || !std::ranges::all_of(options.name, is_plain)) {
    return absl::InvalidArgumentError("the event log's stream: use letters, digits, - and _");
  }
  return SettingsFor(options).status();
}

absl::StatusOr<NatsConnection> ConnectToNats(const StreamOptions& options) {
  POTLUCK_ASSIGN_OR_RETURN(const Settings settings, SettingsFor(options));
  natsConnection* connection = nullptr;
  POTLUCK_RETURN_IF_ERROR(
      NatsStatus(natsConnection_Connect(&connection, settings.get()), "connect"));
  return NatsConnection(connection);
}

}  // namespace potluck
