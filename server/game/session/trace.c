#include "game/session/trace.h"

#include "core/signal/verb.h"
#include "core/text/object_names.h"
#include "game/session/account.h"
#include "game/session/builder_state.h"
#include "game/session/output.h"

constexpr uint32_t MAX_ENTRY_COUNT = 200; /* for one chain */
constexpr size_t MAX_WHY_BYTES = 32 * 1024;
constexpr uint32_t MAX_ZONE_ERROR_COUNT = 50;
constexpr int MAX_INDENT_DEPTH = 8;

typedef struct {
    Zone zone;
    ObjectId object;
    ObjectId room;
    ObjectId actor;
    int depth; /* the number of scripts that were running */
    SharedString *text;
    const char *result;    /* nullptr unless the entry is a script call that has returned */
    bool is_verb_function; /* the call is of a verb's own function, which is shown only if it does not pass */
} TraceEntry;

struct Tracer {
    Array(Session *) watchers;  /* the sessions that have @trace on */
    Session *why_session;       /* the session whose command is running, if it collects a trace for @why */
    Array(TraceEntry) entries;  /* the running chain's; they are not output yet, so a rollback does not remove them */
    Array(uint32_t) call_stack; /* for each running script, its index in `entries` plus 1, or 0 if it has no entry */
    RecentErrors errors;        /* oldest first */
};

Tracer *tracer_new() { return g_new0(Tracer, 1); }

const RecentErrors *trace_get_errors(const Game *game) { return &game->tracer->errors; }

/* Returns the new entry, or nullptr once the chain has MAX_ENTRY_COUNT entries. */
static TraceEntry *add_entry(Game *game, Zone zone, Object *object, Slice line) {
    Tracer *tracer = game->tracer;
    if (tracer->entries.count > MAX_ENTRY_COUNT) return nullptr;
    const Object *room = object_get_room(object);
    array_push(&tracer->entries,
               (TraceEntry){.zone = zone,
                            .object = object ? object_get_state_holder(object)->id : 0,
                            .room = room ? room->id : 0,
                            .actor = 0,
                            .depth = (int)tracer->call_stack.count,
                            .text = shared_string_new(tracer->entries.count < MAX_ENTRY_COUNT
                                                          ? line
                                                          : SLICE("...and more, which is left out."))});
    return tracer->entries.count > MAX_ENTRY_COUNT ? nullptr : &tracer->entries.items[tracer->entries.count - 1];
}

void trace_add_line(Game *game, Zone zone, Object *object, Slice line) { add_entry(game, zone, object, line); }

static void describe_call(const Game *game, const Call *call, Buffer *line) {
    const char *property = world_get_name_string(game->world, call->property).data;
    if (call->signature == CALL_VERB) {
        buffer_printf(line, "the rules of \"%s\"", property);
    } else {
        buffer_printf(line, "%s%s on ", call->signature == CALL_RESUME ? "a timer of " : "", property);
        object_names_append_with_id(line, call->self);
    }
    if (!call->actor || (call->actor == call->self && call->signature != CALL_VERB)) return;
    buffer_append_string(line, ", for ");
    object_names_append_with_id(line, call->actor);
}

static bool is_personal_verb_call(const Game *game, const Call *call) {
    const Verb *verb =
        call->signature == CALL_VERB
            ? verb_table_find_by_name(&game->catalog->verbs, world_get_name_string(game->world, call->property))
            : nullptr;
    return verb && verb->is_personal;
}

static void record_call_start(Game *game, const Call *call) {
    g_auto(Buffer) line = {};
    TraceEntry *entry = nullptr;
    if (call->self && game->tracer->entries.count <= MAX_ENTRY_COUNT && !is_personal_verb_call(game, call)) {
        describe_call(game, call, &line);
        Zone owner_zone = call->script->zone ? call->script->zone : call->self->zone;
        const Object *room = object_get_room(call->self);
        entry = add_entry(game, owner_zone || !room ? owner_zone : room->zone, call->self, buffer_get_slice(&line));
    }
    array_push(&game->tracer->call_stack, entry ? game->tracer->entries.count : 0);
    if (!entry) return;
    entry->actor = call->actor ? call->actor->id : 0;
    entry->is_verb_function = call->signature == CALL_VERB;
}

/* The Vm's observer. A script's returned text is not traced, since it may quote a whisper. */
static void observe_call(Vm *vm, const Call *call, const CallResult *result) {
    static const char *const RESULTS[] = {"passed", "returned false", "failed"};
    Game *game = vm->game;
    if (!result) {
        record_call_start(game, call);
        return;
    }
    uint32_t entry_number = array_pop(&game->tracer->call_stack);
    if (!entry_number) return;
    TraceEntry *entry = &game->tracer->entries.items[entry_number - 1];
    entry->result = RESULTS[result->status];
    if (!entry->is_verb_function || result->status != CALL_PASSED) return;
    shared_string_release(entry->text);
    array_remove(&game->tracer->entries, entry_number - 1);
    for (uint32_t i = entry_number - 1; i < game->tracer->entries.count; i++) game->tracer->entries.items[i].depth--;
}

static void update_observer(Game *game) {
    game->vm->observer = game->tracer->watchers.count || game->tracer->why_session ? observe_call : nullptr;
}

static void remove_watcher(Game *game, const Session *session) {
    for (uint32_t i = game->tracer->watchers.count; i--;)
        if (game->tracer->watchers.items[i] == session) array_remove(&game->tracer->watchers, i);
    update_observer(game);
}

void trace_update_session(Game *game, Session *session) {
    remove_watcher(game, session);
    if (session->builder_state->is_tracing_zones || session->builder_state->traced_object_ids.count)
        array_push(&game->tracer->watchers, session);
    update_observer(game);
}

void trace_remove_session(Game *game, Session *session) {
    if (!session->builder_state) return;
    remove_watcher(game, session);
}

void tracer_free(Tracer *tracer) {
    array_each (error, &tracer->errors) shared_string_release(error->report);
    array_free(&tracer->errors);
    array_free(&tracer->watchers);
    array_free(&tracer->entries);
    array_free(&tracer->call_stack);
    g_free(tracer);
}

void trace_set_why_session(Game *game, Session *session) {
    game->tracer->why_session = session;
    update_observer(game);
}

void trace_clear_why(Session *session) {
    session->builder_state->last_command_trace.length = 0;
    session->builder_state->has_last_command_trace = true;
    g_clear_pointer(&session->last_refusal, shared_string_release);
}

bool trace_is_zone_visible(const Session *session, Zone zone) {
    return session->account && !(session->builder_state && session->builder_state->is_mortal) &&
           account_can_edit_zone(session->account, zone);
}

static bool is_entry_traced(const BuilderSessionState *builder_state, const TraceEntry *entry) {
    array_each (id, &builder_state->traced_object_ids)
        if (*id == entry->object || *id == entry->room || *id == entry->actor) return true;
    return builder_state->is_tracing_zones;
}

static void format_entry(const TraceEntry *entry, Buffer *out) {
    buffer_printf(out, "%*s%s", 2 * MIN(entry->depth, MAX_INDENT_DEPTH), "", entry->text->bytes);
    if (entry->result) buffer_printf(out, ": %s", entry->result);
}

void trace_flush(Game *game) {
    Tracer *tracer = game->tracer;
    if (G_LIKELY(!tracer->entries.count)) return;
    Session *why_session = tracer->why_session;
    g_auto(Buffer) line = {};
    array_each (entry, &tracer->entries) {
        line.length = 0;
        format_entry(entry, &line);
        array_each (watcher, &tracer->watchers)
            if (trace_is_zone_visible(*watcher, entry->zone) && is_entry_traced((*watcher)->builder_state, entry))
                output_printf(game, *watcher, "[trace] %s", buffer_get_string(&line));
        /* Any builder may use @why, so it shows a zone's Trace lines and wires only to that zone's builders. */
        if (why_session && why_session->builder_state->last_command_trace.length < MAX_WHY_BYTES &&
            (entry->result || trace_is_zone_visible(why_session, entry->zone)))
            buffer_printf(&why_session->builder_state->last_command_trace, "  %s\n", buffer_get_string(&line));
        shared_string_release(entry->text);
    }
    tracer->entries.count = 0;
}

void trace_add_error(Game *game, const ScriptFailure *failure) {
    Tracer *tracer = game->tracer;
    RecentError error = {
        .zone = failure->zone, .time = game->now, .count = 1, .report = shared_string_retain(failure->report)};
    for (uint32_t i = tracer->errors.count, zone_error_count = 0; i--;) {
        const RecentError *earlier_error = &tracer->errors.items[i];
        if (earlier_error->zone != failure->zone) continue;
        bool is_identical =
            slice_equals(shared_string_get_slice(earlier_error->report), shared_string_get_slice(failure->report));
        if (!is_identical && ++zone_error_count < MAX_ZONE_ERROR_COUNT) continue;
        if (is_identical) error.count += earlier_error->count;
        shared_string_release(earlier_error->report);
        array_remove(&tracer->errors, i);
    }
    array_push(&tracer->errors, error);
}
