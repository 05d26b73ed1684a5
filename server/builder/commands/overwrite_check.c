#include "builder/commands/overwrite_check.h"

#include <inttypes.h>

#include "builder/operations/edit_target.h"
#include "builder/operations/history.h"
#include "builder/operations/properties.h"
#include "core/world/table_fields.h"
#include "game/session/builder_state.h"

static constexpr int MAX_SHOWN_SCRIPT_COUNT = 64;

static bool is_script_shown(const BuilderSessionState *builder_state, const Script *script) {
    array_each (digest, &builder_state->shown_script_digests)
        if (*digest == script->digest) return true;
    return false;
}

void overwrite_check_mark_shown(Session *session, const Script *script) {
    BuilderSessionState *builder_state = builder_state_get_or_create(session);
    if (is_script_shown(builder_state, script)) return;
    if (builder_state->shown_script_digests.count == MAX_SHOWN_SCRIPT_COUNT)
        array_remove(&builder_state->shown_script_digests, 0);
    array_push(&builder_state->shown_script_digests, script->digest);
}

bool overwrite_check_property(BuilderRequest *request, Session *session, Object *object, Slice property,
                              const char *advice) {
    const World *world = request->game->world;
    g_auto(Buffer) name = {}, warning = {};
    if (!request_can_edit(request, object) || !properties_resolve_name(request, object, property, &name, &warning))
        return true;
    const Object *target = edit_target_resolve(world, object);
    const Script *script =
        value_as_script(edit_target_get_value(world, target, name_table_find(world->names, buffer_get_slice(&name))));
    if (!script || is_script_shown(builder_state_get_or_create(session), script)) return true;

    const Table *entry = history_find_last_edit(request, target, buffer_get_slice(&name));
    /* If the history is complete and has no entry, no other builder can have saved the script. */
    bool is_own_script = entry ? history_is_authored_by(entry, request->account)
                               : history_is_complete(world, request_get_edit_zone(request, target));
    if (is_own_script) return true;
    if (entry)
        request_refuse(request, "%s saved this script there, in change %" PRId64,
                       table_get_string_field(entry, "author"), table_get_integer_field(entry, "number"));
    else
        request_refuse(request, "Someone saved this script there, longer ago than the history goes");
    buffer_printf(&request->message, ":\n%s\n%s", script->source->bytes, advice);
    overwrite_check_mark_shown(session, script);
    request->has_conflict = true;
    return false;
}
