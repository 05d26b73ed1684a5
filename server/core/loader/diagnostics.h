/* Collects the errors and warnings of a load in LoadResult.report, each as "FILE:LINE: MESSAGE".
 *
 * If `element` is not empty, LINE is the first line from `location` on that assigns `element`, provided that one is
 * found. Duplicate lines are dropped, and the number of lines is limited. */
#pragma once

#include "core/loader/loader_state.h"

/* Reports an error, which makes the load fail. */
[[gnu::format(printf, 4, 5)]] void loader_report_error(Loader *loader, SourceLocation location, Slice element,
                                                       const char *format, ...);

/* Reports a warning, and keeps it in the warnings of `location.source` if that source is fresh. */
[[gnu::format(printf, 4, 5)]] void loader_report_warning(Loader *loader, SourceLocation location, Slice element,
                                                         const char *format, ...);

/* Reports an error if the file at `location` has been edited, and otherwise a warning. Use it for a problem that
 * depends on other files or on game state, because a world that has loaded once must always load again. */
#define loader_report_error_if_edited(loader, location, ...) \
    ((location).source->is_edited ? loader_report_error : loader_report_warning)(loader, location, __VA_ARGS__)
