#include "server/tls_identity.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>

#include <ctime>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"

namespace potluck {
namespace {

using Certificate = std::unique_ptr<X509, decltype(&X509_free)>;

std::unique_ptr<BIO, decltype(&BIO_free)> Reading(const std::string& text) {
  return {BIO_new_mem_buf(text.data(), static_cast<int>(text.size())), BIO_free};
}

// None if any is damaged or cut short.
std::vector<Certificate> CertificatesIn(const std::string& text) {
  const auto source = Reading(text);
  std::vector<Certificate> certificates;
  while (X509* next = PEM_read_bio_X509(source.get(), nullptr, nullptr, nullptr)) {
    certificates.emplace_back(next, X509_free);
  }
  if (ERR_GET_REASON(ERR_peek_last_error()) != PEM_R_NO_START_LINE) certificates.clear();
  return certificates;
}

bool UseKey(SSL_CTX* context, const std::string& text) {
  std::string no_passphrase;  // Or OpenSSL would ask for one on the terminal.
  const std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)> key(
      PEM_read_bio_PrivateKey(Reading(text).get(), nullptr, nullptr, no_passphrase.data()),
      EVP_PKEY_free);
  return key != nullptr && SSL_CTX_use_PrivateKey(context, key.get()) == 1 &&
         SSL_CTX_check_private_key(context) == 1;
}

bool RequireClientCertificates(SSL_CTX* context, const std::string& authorities) {
  const std::vector<Certificate> trusted = CertificatesIn(authorities);
  for (const Certificate& authority : trusted) {
    X509_STORE_add_cert(SSL_CTX_get_cert_store(context), authority.get());
    SSL_CTX_add_client_CA(context, authority.get());
  }
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, nullptr);
  const unsigned char session_id = 1;  // Without one, a client's attempt to resume fails.
  SSL_CTX_set_session_id_context(context, &session_id, 1);
  return !trusted.empty();
}

}  // namespace

absl::StatusOr<TlsIdentity> TlsIdentityFrom(TlsTexts texts) {
  const absl::Cleanup forget_errors = [] { ERR_clear_error(); };
  TlsIdentity identity{std::move(texts), {SSL_CTX_new(TLS_server_method()), SSL_CTX_free}};
  SSL_CTX* context = identity.context.get();
  SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);

  const std::vector<Certificate> chain = CertificatesIn(identity.texts.certificate);
  if (chain.empty() || SSL_CTX_use_certificate(context, chain.front().get()) != 1) {
    return absl::InvalidArgumentError("--tls-cert is not a usable certificate in PEM");
  }
  for (auto link = chain.begin() + 1; link != chain.end(); ++link) {
    SSL_CTX_add1_chain_cert(context, link->get());
  }
  if (!UseKey(context, identity.texts.key)) {
    return absl::InvalidArgumentError("--tls-key is not the certificate's key, in unencrypted PEM");
  }
  if (!identity.texts.client_ca.empty() &&
      !RequireClientCertificates(context, identity.texts.client_ca)) {
    return absl::InvalidArgumentError("--client-ca is not a list of certificates in PEM");
  }
  std::tm expiry{};
  ASN1_TIME_to_tm(X509_get0_notAfter(chain.front().get()), &expiry);
  identity.expiry = timegm(&expiry);
  return identity;
}

}  // namespace potluck
