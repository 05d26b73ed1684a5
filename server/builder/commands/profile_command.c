#include "builder/commands/profile_command.h"

#include <inttypes.h>

#include "builder/commands/reply.h"
#include "builder/operations/request.h"
#include "game/session/account.h"

static constexpr int MAX_LISTED_SCRIPT_COUNT = 20;

typedef struct {
    Script *script;
    const Object *owner;      /* the object that has the script, or nullptr for a verb's script */
    Name name;                /* the script's property, or the verb's key */
    uint32_t discovery_index; /* breaks ties, so that the order is deterministic */
} ProfileEntry;

typedef Array(ProfileEntry) ProfileEntries;

static int compare_by_steps(const void *a, const void *b) {
    const ProfileEntry *left = a, *right = b;
    return left->script->step_count != right->script->step_count
               ? COMPARE(right->script->step_count, left->script->step_count)
               : COMPARE(left->discovery_index, right->discovery_index);
}

/* Appends `entry` if its script has run, belongs to one of the builder's zones, and is not yet in `seen_scripts`. */
static void add_entry(const BuilderRequest *request, ProfileEntries *entries, GHashTable *seen_scripts,
                      ProfileEntry entry) {
    entry.discovery_index = entries->count;
    if (entry.script && entry.script->call_count && entry.script->zone &&
        account_can_edit_zone(request->account, entry.script->zone) && g_hash_table_add(seen_scripts, entry.script))
        array_push(entries, entry);
}

/* Returns the entries of all objects and verbs, in descending order of steps. The caller frees the array. */
static ProfileEntries collect_entries(const BuilderRequest *request) {
    ProfileEntries entries = {};
    g_autoptr(GHashTable) seen_scripts = g_hash_table_new(nullptr, nullptr);
    for (const Object *object = nullptr; (object = world_get_next_object(request->game->world, object));)
        for (uint32_t i = 0; object->flags & OBJECT_HAS_SCRIPTS && i < object->property_count; i++)
            add_entry(request, &entries, seen_scripts,
                      (ProfileEntry){.script = value_as_script(property_get_value(&object->properties[i])),
                                     .owner = object,
                                     .name = object->properties[i].name});
    array_each (verb, &request->game->catalog->verbs.all) {
        Script *scripts[] = {(*verb)->infer, (*verb)->check, (*verb)->effect};
        for (size_t i = 0; i < G_N_ELEMENTS(scripts); i++)
            add_entry(request, &entries, seen_scripts,
                      (ProfileEntry){.script = scripts[i], .owner = nullptr, .name = (*verb)->interned_name});
    }
    array_sort(&entries, compare_by_steps);
    return entries;
}

bool profile_command_run(Game *game, Session *session, Slice arguments) {
    if (arguments.length && !slice_equals_ignore_case(arguments, SLICE("reset"))) return false;
    g_auto(BuilderRequest) request = {.game = game, .account = session->account};
    g_auto(Buffer) text = {};
    ProfileEntries entries = collect_entries(&request);
    buffer_append_string(&text, arguments.length ? "The counts start again."
                                : entries.count  ? "The costliest scripts, since each was loaded, saved or reset:"
                                                 : "No script of your zones has run.");
    array_each (entry, &entries) {
        Script *script = entry->script;
        if (arguments.length)
            script->call_count = script->step_count = 0;
        else if (entry - entries.items < MAX_LISTED_SCRIPT_COUNT)
            buffer_printf(&text, "\n  %" PRIu64 " steps in %" PRIu64 " call%s: %s%s%s", script->step_count,
                          script->call_count, script->call_count == 1 ? "" : "s",
                          world_get_name_string(game->world, entry->name).data, entry->owner ? " on " : ", the verb",
                          entry->owner ? request_format_label(&request, entry->owner) : "");
    }
    array_free(&entries);
    return reply_send_paged_text(game, session, &text);
}
