/* A script as a property value: its source, the authority that it runs with, and the sandbox's compiled state. Scripts
 * are reference-counted. core/script runs them. */
#pragma once

#include "base/array.h"
#include "base/shared_string.h"
#include "core/world/identifiers.h"

/* Indices of compiled functions in the sandbox's function table. */
typedef Array(int) FunctionSlots;

typedef struct {
    uint32_t reference_count;
    Zone zone;             /* the zone whose authority the script runs with */
    bool is_trusted;       /* a built-in script or an admin's @eval, which is not limited to the authority of `zone` */
    bool is_confined;      /* a built-in script that has only the authority of the zone of the object that it runs on */
    bool is_alias;         /* `source` is the name of another script on the same object */
    bool is_command_body;  /* `source` is the body of a function with the parameters (self, params) */
    SharedString *origin;  /* the file or object that error messages name */
    SharedString *source;  /* the text that the author wrote */
    SharedString *closure; /* the serialised closure; nullptr if `source` is compiled instead, or if `is_from_file` */
    uint64_t digest;       /* of `source`, to detect edits */

    /* The sandbox owns the following fields, and they are never stored. */
    int function_slot;           /* the compiled function's slot, or 0 if it has not been compiled */
    bool is_from_file;           /* the function was created by running a world file */
    bool is_analysed;            /* the bytecode has been analysed, and `skips_instruction_hook` is set */
    bool skips_instruction_hook; /* the function is straight-line code, so it runs without the instruction count hook */
    uint32_t handle_hint;        /* the index of the script's latest entry in the handle table; may be stale */
    uint64_t call_count;         /* for @profile */
    uint64_t step_count;         /* for @profile */
    FunctionSlots *obsolete_function_slots; /* receives `function_slot` when the script is freed */
} Script;

/* Returns a script with copies of `origin` and `source`. The caller owns its one reference. */
[[nodiscard]] Script *script_new(Zone zone, bool is_trusted, Slice origin, Slice source);

/* Returns a script with the authority, origin and source of `script`, but with no closure or compiled function. The
 * caller owns its one reference. */
[[nodiscard]] Script *script_copy_without_code(const Script *script);

/* Frees `script`, whose last reference has been released. */
void script_free(Script *script);

/* Adds a reference to `script`, which may be nullptr, and returns `script`. */
static inline Script *script_retain(Script *script) {
    if (script) script->reference_count++;
    return script;
}

/* Releases one reference to `script`, which may be nullptr. */
static inline void script_release(Script *script) {
    if (script && !--script->reference_count) script_free(script);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Script, script_release)
