/* Protection against overwriting another builder's script unseen. A command that replaces a whole script does not
 * show the old source, so it is refused until the session has been shown that source. */
#pragma once

#include "builder/operations/request.h"

/* Records that `session` has been shown `script`. Only the most recent scripts are remembered. */
void overwrite_check_mark_shown(Session *session, const Script *script);

/* Refuses the request with has_conflict set if `property` holds a script that someone else saved and that `session`
 * has not been shown. The message shows the script, which then counts as shown, and ends with `advice`. Returns true
 * for any other error, which properties_save_text then reports. */
[[nodiscard]] bool overwrite_check_property(BuilderRequest *request, Session *session, Object *object, Slice property,
                                            const char *advice);

/* The `advice` for a command that succeeds when it is repeated. */
#define OVERWRITE_RETRY_ADVICE "To go ahead, type that again (or !). To change theirs instead, use @edit."
