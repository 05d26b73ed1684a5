/* Files that are built into the executable. embed_files() in CMakeLists.txt generates the tables. */
#pragma once

#include "base/slice.h"

typedef struct {
    const char *path; /* relative to the embedded directory; nullptr in the entry that ends a table */
    Slice contents;   /* followed by a NUL byte, which the length excludes */
} EmbeddedFile;

extern const EmbeddedFile EMBEDDED_SCRIPTS[];    /* the built-in rules */
extern const EmbeddedFile EMBEDDED_WORLD[];      /* the starter world */
extern const EmbeddedFile EMBEDDED_TEMPLATE[];   /* the game that `belfry init` writes */
extern const EmbeddedFile EMBEDDED_TYPES[];      /* the LuaLS stubs of the script API */
extern const EmbeddedFile EMBEDDED_CIRCLE[];     /* the rules that `belfry import` adds to a CircleMUD world */
extern const EmbeddedFile EMBEDDED_WEB[];        /* the browser client */
extern const EmbeddedFile EMBEDDED_CODEMIRROR[]; /* the browser client's editor library */
