#include "core/world/script_value.h"

Script *script_new(Zone zone, bool is_trusted, Slice origin, Slice source) {
    Script *script = g_new(Script, 1);
    *script = (Script){.reference_count = 1,
                       .zone = zone,
                       .is_trusted = is_trusted,
                       .origin = shared_string_new(origin),
                       .source = shared_string_new(source),
                       .digest = slice_compute_digest(source)};
    return script;
}

Script *script_copy_without_code(const Script *script) {
    Script *copy = g_new(Script, 1);
    *copy = (Script){.reference_count = 1,
                     .zone = script->zone,
                     .is_trusted = script->is_trusted,
                     .is_confined = script->is_confined,
                     .origin = shared_string_retain(script->origin),
                     .source = shared_string_retain(script->source),
                     .digest = script->digest};
    return copy;
}

void script_free(Script *script) {
    if (script->function_slot) array_push(script->obsolete_function_slots, script->function_slot);
    shared_string_release(script->origin);
    shared_string_release(script->source);
    shared_string_release(script->closure);
    g_free(script);
}
