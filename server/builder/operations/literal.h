/* Conversion between stored values and two textual forms: the text that a builder types, and Lua literals in world
 * files. */
#pragma once

#include "builder/operations/request.h"
#include "core/loader/kind_attributes.h"

/* Appends a Lua expression for `value`. An object has no such expression, and is written as its id: #12. */
void literal_write_value(Buffer *out, Value value);

/* Appends `key` in table constructor syntax, followed by " = ". */
void literal_write_key(Buffer *out, Value key);

/* Returns the value that a world file would give `attribute` to get the stored `value`: markup source for compiled
 * text, and a path for an object. Returns NIL for an object that no file can name. */
[[nodiscard]] Value literal_to_file_value(const World *world, Attribute attribute, Value value);

/* Appends `value`, the value of `property` on `object`, as text to show or edit: the source of a script, one line
 * for each wire, or otherwise the form that literal_parse_value accepts. */
void literal_format_property(Buffer *out, const World *world, const Object *object, Slice property, Value value);

/* Parses `text` as a Lua table constructor that contains only literals. Returns NIL after refusing the request. */
[[nodiscard]] Value literal_parse_table(BuilderRequest *request, Slice text);

/* Parses the typed `text` into the value that a world file would give `attribute`, which is zeroed for a property
 * that is not an attribute. Returns NIL after refusing the request. */
[[nodiscard]] Value literal_parse_value(BuilderRequest *request, Attribute attribute, Slice text);
