/* Creating live-built definitions, each with the single object that is placed from it. creation_create_object is a
 * complete operation. The other functions are shared with the operations that create rooms, exits and clones. */
#pragma once

#include "builder/operations/change.h"

typedef struct {
    Object *prototype;
    Object *parent; /* the enclosing definition, or nullptr for a room */
    Zone zone;
    Slice name;           /* the builder's choice, which is refused if it is in use; empty to generate a name */
    Slice suggested_name; /* basis of a generated name, which gets a numeric suffix if it is in use */
} DefinitionParameters;

/* Creates a definition with no placed object, and adds it to the catalog. Returns nullptr after refusing the
 * request. */
[[nodiscard]] Object *creation_add_definition(Change *change, DefinitionParameters parameters);

/* Creates a definition and its placed object, which gets the contents of the prototype. Returns the definition, or
 * nullptr after refusing the request. */
[[nodiscard]] Object *creation_place_definition(Change *change, DefinitionParameters parameters);

/* Sets `property` of a `definition` that this change created, and adds no history step. `value` is borrowed, and has
 * the form that a world file would use. */
[[nodiscard]] bool creation_set_initial_value(Change *change, Object *definition, const char *property, Value value);

/* Calls creation_set_initial_value with `text` as the value. */
[[nodiscard]] bool creation_set_initial_text(Change *change, Object *definition, const char *property, Slice text);

/* Returns the definition of the builder's current room. Refuses the request and returns nullptr if the builder may
 * not edit the room, or if the room was spawned. */
[[nodiscard]] Object *creation_get_room_definition(BuilderRequest *request);

/* Checks that `definition` has its required attributes, records its creation, and calls change_end with the summary
 * "`summary_prefix` LABEL.". `definition` may be nullptr if `succeeded` is false. */
bool creation_end_change(Change *change, Object *definition, bool succeeded, const char *summary_prefix);

/* Creates an object of the kind `kind_name` in the builder's room, or a new room if the kind is a room. An empty
 * `name` asks for a generated name. `text` is a brief (for a room, a title), or a Lua table of properties. */
bool creation_create_object(BuilderRequest *request, Slice kind_name, Slice name, Slice text);
