/* The state that file.c and file_library.c share while a world file is evaluated. */
#pragma once

#include "core/script/value_converter.h"
#include "core/script/vm_state.h"

typedef struct ScriptFile ScriptFile;

/* The chunk name of a function that `..` composes from two others, which are its upvalues. */
#define COMPOSED_CHUNK_NAME "=.."

typedef struct {
    ValueConverter converter; /* must be first: its callback casts it to the FileEvaluation */
    ScriptFrame frame;
    const ScriptFile *file;
    /* Registry reference of a table. Its keys are the definitions and the composed functions that the file has created.
     * The value for a function is the number of functions that it is composed of. */
    int created_values_ref;
    GHashTable *lines_by_path;       /* file path to SourceLines */
    GHashTable *scripts_by_function; /* address of a Lua function to its Script */
    Array(Script *) scripts;         /* one reference to every script created */
    Value result;
    bool is_unrestricted; /* the file is built in, and has declared UNRESTRICTED_KEY */
} FileEvaluation;
