/* Password hashing with Argon2id. Hashing and verification are deliberately slow, and are thread-safe. */
#pragma once

#include "base/slice.h"

/* The size of the buffer for an encoded hash, including its NUL. */
constexpr int PASSWORD_HASH_BYTES = 128;

/* Returns nullptr if `password` is acceptable as a new password, otherwise a static error message for the player. */
[[nodiscard]] const char *password_validate(Slice password);

/* Writes a salted, encoded hash of `password` to `hash`. `use_minimum_cost` selects the weakest Argon2id parameters.
 * Returns false if the hash function cannot allocate its memory. */
[[nodiscard]] bool password_compute_hash(const char *password, bool use_minimum_cost, char hash[PASSWORD_HASH_BYTES]);

/* Returns whether `hash` was computed from `password`. */
[[nodiscard]] bool password_verify(const char *password, const char *hash);
