#include "protocol/tls.h"

#include <openssl/err.h>
#include <openssl/ssl.h>

constexpr size_t MAX_RECORD_BYTES = 16 * 1024;

/* Appends the oldest error in OpenSSL's queue to `error`, and returns false. */
static bool report_file_error(const char *file_kind, const char *path, Buffer *error) {
    unsigned long error_code = ERR_get_error();
    const char *reason = ERR_reason_error_string(error_code);
    ERR_clear_error();
    if (ERR_SYSTEM_ERROR(error_code))
        buffer_printf(error, "Cannot read the %s %s: %s.", file_kind, path, g_strerror(ERR_GET_REASON(error_code)));
    else
        buffer_printf(
            error,
            "Cannot use the %s %s (%s). Both files must be PEM, and the key the certificate's own, with no passphrase.",
            file_kind, path, reason ? reason : "it is not valid");
    return false;
}

static bool load_pem_files(Certificate *certificate, const char *chain_path, const char *key_path, Buffer *error) {
    if (!SSL_CTX_use_certificate_chain_file(certificate, chain_path))
        return report_file_error("certificate", chain_path, error);
    return (SSL_CTX_use_PrivateKey_file(certificate, key_path, SSL_FILETYPE_PEM) &&
            SSL_CTX_check_private_key(certificate)) ||
           report_file_error("key", key_path, error);
}

static SSL_CTX *create_context() {
    SSL_CTX *context = SSL_CTX_new(TLS_server_method());
    if (!context) g_error("cannot start OpenSSL");
    SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
    SSL_CTX_set_options(context, SSL_OP_NO_RENEGOTIATION);
    SSL_CTX_set_mode(context, SSL_MODE_RELEASE_BUFFERS);
    SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
    /* Without a passphrase, OpenSSL would block the process to prompt for one on the terminal. */
    SSL_CTX_set_default_passwd_cb_userdata(context, "");
    return context;
}

Certificate *certificate_load(const char *chain_path, const char *key_path, Buffer *error) {
    Certificate *certificate = create_context();
    if (!load_pem_files(certificate, chain_path, key_path, error)) g_clear_pointer(&certificate, certificate_free);
    return certificate;
}

void certificate_free(Certificate *certificate) { SSL_CTX_free(certificate); }

Tls *tls_new(Certificate *certificate) {
    SSL *tls = SSL_new(certificate);
    BIO *input = BIO_new(BIO_s_mem()), *output = BIO_new(BIO_s_mem());
    if (!tls || !input || !output) g_error("out of memory for TLS");
    SSL_set_bio(tls, input, output);
    SSL_set_accept_state(tls);
    return tls;
}

void tls_free(Tls *tls) { SSL_free(tls); }

static void drain_output(Tls *tls, Buffer *out) {
    BIO *output = SSL_get_wbio(tls);
    size_t pending_bytes = BIO_ctrl_pending(output), read_bytes;
    if (pending_bytes && BIO_read_ex(output, buffer_reserve(out, pending_bytes), pending_bytes, &read_bytes))
        out->length += read_bytes;
    ERR_clear_error(); /* the error queue is per thread; a stale entry would affect the next connection */
}

bool tls_receive(Tls *tls, Slice bytes, Buffer *plaintext, Buffer *reply) {
    BIO_write(SSL_get_rbio(tls), bytes.data, (int)bytes.length);
    int read_bytes;
    while ((read_bytes = SSL_read(tls, buffer_reserve(plaintext, MAX_RECORD_BYTES), MAX_RECORD_BYTES)) > 0)
        plaintext->length += (size_t)read_bytes;
    bool is_open = SSL_get_error(tls, read_bytes) == SSL_ERROR_WANT_READ;
    drain_output(tls, reply);
    return is_open;
}

bool tls_is_ready(const Tls *tls) { return SSL_is_init_finished(tls); }

/* Drains after each record, because a memory BIO never shrinks. */
void tls_send(Tls *tls, Slice plaintext, Buffer *out) {
    for (size_t offset = 0; offset < plaintext.length; offset += MAX_RECORD_BYTES) {
        SSL_write(tls, plaintext.data + offset, (int)MIN(plaintext.length - offset, MAX_RECORD_BYTES));
        drain_output(tls, out);
    }
}

void tls_shutdown(Tls *tls, Buffer *out) {
    if (tls_is_ready(tls)) SSL_shutdown(tls);
    drain_output(tls, out);
}
