/* Server-side TLS without a socket: OpenSSL, driven through memory BIOs. Pass all received bytes to tls_receive, call
 * tls_send only once tls_is_ready is true, and call tls_shutdown last. */
#pragma once

#include "base/buffer.h"

/* A certificate chain with its private key. OpenSSL counts references: each Tls keeps its Certificate alive. */
typedef struct ssl_ctx_st Certificate;

/* The TLS state of one connection. */
typedef struct ssl_st Tls;

/* Loads the PEM files `chain_path` and `key_path`. Returns nullptr, with a message in `error`, if a file cannot be read
 * or the key does not match the certificate. */
[[nodiscard]] Certificate *certificate_load(const char *chain_path, const char *key_path, Buffer *error);

/* Releases the caller's reference to `certificate`, which may be nullptr. Existing connections are unaffected. */
void certificate_free(Certificate *certificate);

[[nodiscard]] Tls *tls_new(Certificate *certificate);
void tls_free(Tls *tls);

/* Decrypts `bytes`. Appends the application data to `plaintext`, and handshake records and alerts to `reply`. Returns
 * false if the peer has closed the session or violated the protocol. */
[[nodiscard]] bool tls_receive(Tls *tls, Slice bytes, Buffer *plaintext, Buffer *reply);

/* Returns whether the handshake is complete. */
bool tls_is_ready(const Tls *tls);

/* Encrypts `plaintext`, and appends the records to `out`. */
void tls_send(Tls *tls, Slice plaintext, Buffer *out);

/* Appends a close_notify alert to `out`, if the handshake is complete. */
void tls_shutdown(Tls *tls, Buffer *out);
