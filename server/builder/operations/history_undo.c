#include "builder/operations/history_undo.h"

#include <inttypes.h>

#include "builder/operations/change.h"
#include "builder/operations/edit_target.h"
#include "builder/operations/history.h"
#include "builder/operations/removal.h"
#include "core/catalog/overrides.h"
#include "core/world/table_fields.h"
#include "game/session/account.h"

static bool reverse_set(Change *change, const Table *step, Object *target) {
    Name name = name_table_intern(change->world->names, value_as_slice(table_get_field(step, "name")));
    if (!overrides_are_values_equal(edit_target_get_value(change->world, target, name), table_get_field(step, "new")))
        return request_refuse(
            change->request, "The %s of %s has changed since. Undo that first, unless a reload took it into the files.",
            table_get_string_field(step, "name"), table_get_string_field(step, "object"));
    return change_set_property(change, target, name, value_copy(table_get_field(step, "old")));
}

static bool reverse_move(Change *change, const Table *step, Object *object) {
    Value old_value = table_get_field(step, "old");
    Object *old_location = world_resolve_object(change->world, old_value);
    if (!value_equals(value_from_object(object->location), table_get_field(step, "new")) ||
        (object->flags & OBJECT_DEFINITION && !definition_is_live_built(object)))
        return request_refuse(change->request, "%s has moved since.", table_get_string_field(step, "object"));
    if (old_value.type && (!object_exists(old_location) || definition_is_removed(old_location)))
        return request_refuse(change->request, "The place that %s came from is gone.",
                              table_get_string_field(step, "object"));
    return change_move_object(change, object, old_location);
}

/* Destroys `object`, unless it contains a live-built definition that was created after the object `newest_id`. */
static bool reverse_create(Change *change, Object *object, ObjectId newest_id) {
    for (const Object *item = object; item; item = object_get_next_within(item, object))
        if (item->id > newest_id && definition_is_active_live_built(item))
            return request_refuse(change->request, "%s has been built in it since. Move or destroy that first.",
                                  request_format_label(change->request, item));
    return removal_destroy_in_change(change, object);
}

/* Adds the inverse of the history step `step` to `change`. `newest_id` is the `newest` field of the step's entry. */
static bool reverse_step(Change *change, const Table *step, ObjectId newest_id) {
    StepKind kind = (StepKind)table_get_integer_field(step, "kind");
    Object *object = world_resolve_object(change->world, table_get_field(step, "id"));
    if (!account_can_edit_zone(change->request->account, (Zone)table_get_integer_field(step, "zone")))
        return request_refuse(change->request, "%s is not in a zone that you have been granted.",
                              table_get_string_field(step, "object"));
    if (kind == STEP_DESTROY) return removal_restore_in_change(change, step);
    if (!object_exists(object) || definition_is_removed(object))
        return request_refuse(change->request, "%s has been destroyed since.", table_get_string_field(step, "object"));
    if (!request_check_editable(change->request, object)) return false;
    return kind == STEP_SET    ? reverse_set(change, step, object)
           : kind == STEP_MOVE ? reverse_move(change, step, object)
                               : reverse_create(change, object, newest_id);
}

/* Reverses the steps of `stored_entry`, last step first, as one change. */
static bool undo_entry(BuilderRequest *request, const Table *stored_entry) {
    /* The entry is retained, because adding the undo's entry may drop it from the history. */
    g_auto(Value) retained_entry = value_retain(value_from_table((Table *)stored_entry));
    const Table *entry = retained_entry.as.table, *steps = history_get_steps(entry);
    int64_t number = table_get_integer_field(entry, "number");
    if (table_get_integer_field(entry, "undone"))
        return request_refuse(request, "Change %" PRId64 " has been undone already, by change %" PRId64 ".", number,
                              table_get_integer_field(entry, "undone"));
    if (!table_get_count(steps)) return request_refuse(request, "Change %" PRId64 " cannot be undone.", number);
    Change change =
        change_begin(request, (Zone)table_get_integer_field(table_get_item_table(steps, steps->length), "zone"));
    change.undone_change_number = number;
    bool succeeded = true;
    for (int64_t i = steps->length; succeeded && i; i--)
        succeeded = reverse_step(&change, table_get_item(steps, i).as.table,
                                 (ObjectId)table_get_integer_field(entry, "newest"));
    if (table_get_integer_field(entry, "undoes"))
        return change_end(&change, succeeded, "Undid change %" PRId64 ", which had undone change %" PRId64 ".", number,
                          table_get_integer_field(entry, "undoes"));
    return change_end(&change, succeeded, "Undid change %" PRId64 ": %s", number,
                      table_get_string_field(entry, "summary"));
}

/* History filter: accepts a change by `account` that has steps, is not an undo and has not been undone. */
static bool is_undoable_by_author(const Table *entry, const void *account) {
    return history_is_authored_by(entry, account) && !table_get_integer_field(entry, "undone") &&
           !table_get_integer_field(entry, "undoes") && table_get_count(history_get_steps(entry));
}

bool history_undo_change(BuilderRequest *request, int64_t number) {
    const Table *entry = number ? history_get_entry(request, number)
                                : history_find_entry(request, is_undoable_by_author, request->account);
    if (!entry && !number) request_refuse(request, "You have no change to undo.");
    return entry && undo_entry(request, entry);
}

/* History filter: accepts a change that has not been undone and that destroyed an object with the name or path in
 * `filter_context`, a Slice. */
static bool destroys_named_object(const Table *entry, const void *filter_context) {
    Slice name = *(const Slice *)filter_context;
    tables_each (step, table_get_integer_field(entry, "undone") ? nullptr : history_get_steps(entry)) {
        const char *path = table_get_string_field(step, "before"), *slash = strrchr(path, '/');
        if (table_get_integer_field(step, "kind") == STEP_DESTROY &&
            (!name.length || slice_equals_ignore_case(name, slice_from_string(path)) ||
             (slash && slice_equals_ignore_case(name, slice_from_string(slash + 1)))))
            return true;
    }
    return false;
}

bool history_undo_destruction(BuilderRequest *request, Slice name) {
    const Table *entry = history_find_entry(request, destroys_named_object, &name);
    return entry ? undo_entry(request, entry)
                 : request_refuse(request, "Nothing like that has been destroyed in your zones.");
}
