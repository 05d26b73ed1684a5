/* Evaluates a world file in the sandbox, and converts its result to a Value. file_library.c implements the functions
 * that only a file can call. */
#pragma once

#include "core/script/vm_state.h"

/* The keys that Def.Kind{...} adds to a copy of its table. DEFINITION_FILE_KEY is present only if LoadActor read the
 * file. */
#define DEFINITION_KIND_KEY "@kind"
#define DEFINITION_LINE_KEY "@line"
#define DEFINITION_FILE_KEY "@file"

/* With `Unrestricted = true` in the list that a built-in file returns, no zone confines the file's functions. */
#define UNRESTRICTED_KEY "Unrestricted"

/* Adds the globals `Def` and `LoadActor`. Call it before vm_seal. */
void script_file_open_library(lua_State *lua);

typedef struct ScriptFile {
    const char *path; /* relative to the world directory */
    Slice source;
    Zone zone; /* the authority of the file's functions, and of the functions in the files that it loads */
    /* True for a built-in file. Its functions have the authority of the zone of the object that they run on, unless the
     * list that the file returns has UNRESTRICTED_KEY. */
    bool is_builtin;
    /* For LoadActor, and optional: returns the source of the file at `path` in the world directory, or nullptr. The
     * text must outlive the evaluation. */
    const SharedString *(*find_source)(void *context, Slice path);
    void *context; /* passed to `find_source` */
} ScriptFile;

/* Evaluates `file` under the file.* limits, and returns its table, in which functions have become scripts. The caller
 * releases the value. On failure, appends a message to `error` and returns NIL. */
[[nodiscard]] Value script_file_evaluate(Vm *vm, const ScriptFile *file, Buffer *error);

/* Calls script_file_evaluate for a file that cannot load other files. */
[[nodiscard]] static inline Value script_file_evaluate_standalone(Vm *vm, const char *path, Slice source, Zone zone,
                                                                  bool is_builtin, Buffer *error) {
    return script_file_evaluate(
        vm, &(ScriptFile){.path = path, .source = source, .zone = zone, .is_builtin = is_builtin}, error);
}
