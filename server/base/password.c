#include "base/password.h"

#include <sodium.h>

constexpr size_t MIN_PASSWORD_BYTES = 8;
constexpr size_t MAX_PASSWORD_BYTES = 200;

const char *password_validate(Slice password) {
    bool has_valid_length = password.length >= MIN_PASSWORD_BYTES && password.length <= MAX_PASSWORD_BYTES;
    return has_valid_length ? nullptr : "A password is 8 to 200 characters long.";
}

bool password_compute_hash(const char *password, bool use_minimum_cost, char hash[PASSWORD_HASH_BYTES]) {
    static_assert(PASSWORD_HASH_BYTES == crypto_pwhash_STRBYTES);
    unsigned pass_count = use_minimum_cost ? crypto_pwhash_OPSLIMIT_MIN : crypto_pwhash_OPSLIMIT_INTERACTIVE;
    size_t memory_bytes = use_minimum_cost ? crypto_pwhash_MEMLIMIT_MIN : crypto_pwhash_MEMLIMIT_INTERACTIVE;
    return !crypto_pwhash_str_alg(hash, password, strlen(password), pass_count, memory_bytes,
                                  crypto_pwhash_ALG_ARGON2ID13);
}

bool password_verify(const char *password, const char *hash) {
    return crypto_pwhash_str_verify(hash, password, strlen(password)) == 0;
}
