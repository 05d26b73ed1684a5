/* Overrides: the changes that builders make to a definition while the game runs. They are stored in ENGINE_edits,
 * and applied on top of the file's values at every load. An override is dropped once the file has the same value. A
 * definition that was built live has no file, and consists only of overrides. Play changes only instances, which is
 * how export tells building from play.
 *
 * The values that an override or a Def.Edit replaces are said to be shadowed, and are kept in ENGINE_beneath. */
#pragma once

#include "core/world/engine_names.h"
#include "core/world/table.h"
#include "core/world/world_state.h"

/* Returns the table of overrides of `definition`, from property name to value, or nullptr. */
static inline const Table *overrides_get_table(const Object *definition) {
    return object_get_own_table(definition, ENGINE_edits);
}

/* Returns the override of the property `name`, borrowed, or NIL. */
static inline Value overrides_get_value(const World *world, const Object *definition, Name name) {
    return table_get(overrides_get_table(definition), table_key_from_text(world_get_name_string(world, name)));
}

/* Returns whether a builder created `definition` in the game, so that no file declares it. */
static inline bool definition_is_live_built(const Object *definition) {
    return table_get_field(overrides_get_table(definition), "name").type != VALUE_NIL;
}

/* Returns whether `definition` is marked as removed: its instance was destroyed by a builder, and is not placed
 * again. */
static inline bool definition_is_removed(const Object *definition) {
    return object_get_own_property(definition, ENGINE_removed) != nullptr;
}

/* Returns whether `definition` was built live and has not been removed. */
static inline bool definition_is_active_live_built(const Object *definition) {
    return definition_is_live_built(definition) && !definition_is_removed(definition);
}

/* Returns whether `definition` itself has Template = true. The flag is not inherited. */
static inline bool definition_is_template(const Object *definition) {
    return value_is_true(property_get_value(object_get_own_property(definition, NAME_template)));
}

/* Returns the definition that In or @move gave as the location of `definition`, or NIL. */
static inline Value definition_get_location_override(const Object *definition) {
    return property_get_value(object_get_own_property(definition, ENGINE_home));
}

/* Compares two property values. Scripts are compared by digest, because a reload or a restart creates new scripts. */
static inline bool overrides_are_values_equal(Value a, Value b) {
    return a.type == VALUE_SCRIPT && b.type == VALUE_SCRIPT ? a.as.script->digest == b.as.script->digest
                                                            : value_equals(a, b);
}

/* Returns the instance that was placed from `definition`, or nullptr if it does not exist. */
static inline Object *definition_get_placed_instance(const World *world, const Object *definition) {
    Object *placed = world_resolve_object(world, property_get_value(object_get_own_property(definition, NAME_placed)));
    return object_exists(placed) ? placed : nullptr;
}

/* Returns `object` if it is a definition, or else the definition that it was placed from. Returns nullptr if `object`
 * was spawned, or its definition is marked as removed. */
Object *definition_get_for_object(const World *world, Object *object);

/* Sets the override of the property `name`, and takes ownership of `value`. NIL removes the override. An override of
 * ENGINE_wires is merged with the file's wires. */
void overrides_set_value(World *world, Object *definition, Name name, Value value);

/* Applies the stored overrides to `definition`, whose properties must have just been set from its file. */
void overrides_apply(World *world, Object *definition);

/* Records that `value`, which is borrowed, is being shadowed by another value of the property `name`. */
void overrides_push_shadowed_value(World *world, Object *definition, Name name, Value value);

/* Returns the value that the current value of `name` shadows, borrowed, or NIL. `shadowed_values` is the
 * ENGINE_beneath table of a definition, and may be nullptr. */
Value overrides_get_shadowed_value(const World *world, const Table *shadowed_values, Name name);

/* Returns the script that `script` shadows in the property `name` of `definition` itself, or nullptr. inherited() calls
 * that script before any prototype's. */
Script *overrides_get_shadowed_script(const World *world, const Object *definition, Name name, const Script *script);
