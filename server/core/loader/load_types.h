/* The input and the result of load_world. */
#pragma once

#include "core/world/object.h"
#include "format/source_files.h"

typedef struct {
    const SourceFiles *files;        /* the files to load */
    const SourceFiles *stored_files; /* the files of the last successful load; empty in a new game */
    bool (*is_reserved)(Slice name); /* returns whether the script API reserves the property name */
} LoadRequest;

/* The caller destroys `removed_objects`, and runs the start and change hooks, only if `error_count` is zero. */
typedef struct {
    Objects created_objects;                  /* the objects that the load created */
    Objects definitions_with_changed_scripts; /* the definitions whose scripts changed */
    Objects definitions_with_changed_values;  /* the definitions whose other properties changed */
    Objects removed_objects;                  /* removed definitions and their instances, innermost first */
    Buffer report;                            /* one line for each error and warning */
    int error_count;                          /* zero if the load succeeded */
    bool is_full_load;                        /* this was the first load, or it replaced more than half of the files */
} LoadResult;

void load_result_clear(LoadResult *result);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LoadResult, load_result_clear)
