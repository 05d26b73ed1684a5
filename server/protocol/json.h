/* Conversion between game values and Jansson's JSON. Each function that returns a json_t returns a new reference. */
#pragma once

#include <jansson.h>

#include "core/world/value.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* Converts game text to a JSON string as a player would read it, with no colour or control codes. */
[[nodiscard]] json_t *json_from_text(Slice text);

/* Converts `source`, such as a script, to a JSON string unchanged, except that invalid UTF-8 is replaced. */
[[nodiscard]] json_t *json_from_source(Slice source);

/* Converts `value`. An object becomes its id; a script or a non-finite float becomes null; a table with the keys 1 to
 * n, or with none, becomes an array. `convert_text` is json_from_text or json_from_source. */
[[nodiscard]] json_t *json_from_value(Value value, json_t *(*convert_text)(Slice text));

/* Returns the contents of `json` if it is a string, and otherwise an empty Slice. `json` may be nullptr. */
Slice json_get_slice(const json_t *json);

/* Converts `json` to a Value that the caller owns. Strings are sanitised like a player's input, and anything nested too
 * deeply to be stored is omitted. */
[[nodiscard]] Value json_to_value(const json_t *json);

/* Appends the compact encoding of `json` to `out`. Takes ownership of `json`. */
void json_append(Buffer *out, json_t *json);

/* Appends the encoding of json_from_text(`text`), with no allocation if nothing needs escaping. */
void json_append_text(Buffer *out, Slice text);

/* Appends `integer` in decimal. */
void json_append_integer(Buffer *out, int64_t integer);
