#include "server/grpc_credentials.h"

#include <grpc/grpc.h>
#include <grpc/grpc_security.h>

#include <string>
#include <utility>

namespace potluck {
namespace {

// gRPC's own file watcher would take up a certificate whose key has not arrived yet, and then fail
// every handshake. Only its C interface lets the caller decide.
class ReloadingCredentials final : public grpc::ServerCredentials {
 public:
  explicit ReloadingCredentials(const Access& access) : access_(access) {}

  void SetAuthMetadataProcessor(
      const std::shared_ptr<grpc::AuthMetadataProcessor>& /*processor*/) override {}

 private:
  int AddPortToServer(const std::string& address, grpc_server* server) override {
    grpc_server_credentials* credentials = grpc_ssl_server_credentials_create_with_options(
        grpc_ssl_server_credentials_create_options_using_config_fetcher(
            access_.options().client_ca.empty()
                ? GRPC_SSL_DONT_REQUEST_CLIENT_CERTIFICATE
                : GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY,
            Fetch, this));
    const int port = grpc_server_add_http2_port(server, address.c_str(), credentials);
    grpc_server_credentials_release(credentials);
    return port;
  }

  // gRPC calls this under a lock, before each handshake.
  static grpc_ssl_certificate_config_reload_status Fetch(
      void* pointer, grpc_ssl_server_certificate_config** config) {
    auto& self = *static_cast<ReloadingCredentials*>(pointer);
    const auto identity = self.access_.tls();
    if (std::exchange(self.given_, identity) == identity) {
      return GRPC_SSL_CERTIFICATE_CONFIG_RELOAD_UNCHANGED;
    }
    const TlsTexts& texts = identity->texts;
    const grpc_ssl_pem_key_cert_pair pair{texts.key.c_str(), texts.certificate.c_str()};
    // gRPC insists on authorities even when it asks clients for no certificate.
    const std::string& roots = texts.client_ca.empty() ? texts.certificate : texts.client_ca;
    *config = grpc_ssl_server_certificate_config_create(roots.c_str(), &pair, 1);
    return GRPC_SSL_CERTIFICATE_CONFIG_RELOAD_NEW;
  }

  const Access& access_;
  std::shared_ptr<const TlsIdentity> given_;
};

}  // namespace

std::shared_ptr<grpc::ServerCredentials> CredentialsFor(const Access& access) {
  if (access.tls() == nullptr) return grpc::InsecureServerCredentials();
  return std::make_shared<ReloadingCredentials>(access);
}

}  // namespace potluck
