/* A change is a builder's transaction: a list of steps that are applied atomically, and that are stored in the
 * zone's history so that they can be undone.
 *
 * Call change_begin, then any of the step functions, then change_end exactly once. The caller has already checked
 * that the builder may edit the objects. A function that returns false has refused the request, possibly after
 * partial work, so the caller must pass false to change_end, which rolls that work back. */
#pragma once

#include "builder/operations/request.h"

typedef struct {
    BuilderRequest *request;
    World *world;
    Zone zone;                    /* the zone whose history records the change, and whose quotas apply */
    Savepoint savepoint;          /* opened by change_begin */
    int64_t initial_zone_bytes;   /* the zone's stored bytes at change_begin */
    int64_t initial_object_count; /* the zone's object count at change_begin */
    Table *steps;                 /* list of step tables, oldest first */
    ObjectIds created_ids;        /* objects to start after the commit */
    ObjectIds script_edited_ids;  /* edit targets whose scripts changed */
    ObjectIds value_edited_ids;   /* edit targets whose other properties changed */
    Buffer warnings;              /* each starts with a newline */
    int64_t undone_change_number; /* number of the change that this change reverses, or 0 */
} Change;

/* Begins a chain and opens a savepoint. No chain may be running, and no savepoint may be open. */
[[nodiscard]] Change change_begin(BuilderRequest *request, Zone zone);

/* Ends the change and its chain, frees `change`, and returns whether the change was committed.
 *
 * If `succeeded` is true and the zone is within its quotas, the formatted summary goes into a new history entry and,
 * with the warnings, becomes the request's message. Then new objects are started, and edited objects get the command
 * `edited` or `tuned`. Otherwise all steps are rolled back. */
[[gnu::format(printf, 3, 4)]] bool change_end(Change *change, bool succeeded, const char *format, ...);

/* Adds a warning, which follows the summary in the request's message if the change is committed. */
[[gnu::format(printf, 2, 3)]] void change_warn(Change *change, const char *format, ...);

/* Warns that an export will omit the edit, if `object` is a spawned object or the world's variables. */
void change_warn_if_spawned(Change *change, Object *object);

/* Adds a step that sets property `name` of `target`, and takes ownership of `value`; NIL removes the value. If
 * `target` is a definition, `value` becomes an override, and the placed object's own value is removed. */
[[nodiscard]] bool change_set_property(Change *change, Object *target, Name name, Value value);

/* Adds a step that moves `object`, which is a world object or a live-built definition, into `destination`. A nullptr
 * `destination` moves a definition to the top level of its zone. */
[[nodiscard]] bool change_move_object(Change *change, Object *object, Object *destination);

/* Adds a step that records the creation of `definition`, which must have a placed object. change_end starts that
 * object. */
[[nodiscard]] bool change_record_creation(Change *change, Object *definition);

/* The `kind` field of a step. These values are stored in the database. */
typedef enum StepKind : uint8_t {
    STEP_SET = 0,  /* has the fields `name`, `old` and `new` */
    STEP_MOVE = 1, /* has the locations `old` and `new` */
    STEP_CREATE = 2,
    STEP_DESTROY = 3, /* has the `removed` definitions and, if there was an object, its `snapshot` and `location` */
} StepKind;

/* Appends a step with the fields `kind`, `id`, `zone` and `object` (a label), and returns it for the caller to
 * complete. The change owns the step. */
Table *change_add_step(Change *change, StepKind kind, const Object *object);

/* Updates the far side of `exit` if it is a door. Refuses if that side is in a room that the builder may not edit,
 * or if either room then has two exits in one direction. */
[[nodiscard]] bool change_update_exit(Change *change, Object *exit);

/* Refuses if a world file refers to a live-built definition in the subtree of `definition`. References by path
 * always count; references by name count if `includes_names` is true. */
[[nodiscard]] bool change_check_file_references(Change *change, const Object *definition, bool includes_names);

/* Refuses if another definition in the zone of `definition` is called `name`. Exits may share the name of a
 * direction. */
[[nodiscard]] bool change_check_name_available(Change *change, const Object *definition, Slice name);

/* Recomputes the paths of the live-built `definition` and its live-built descendants, and indexes them in the
 * catalog. Refuses if a path is in use. */
[[nodiscard]] bool change_update_catalog_path(Change *change, Object *definition);
