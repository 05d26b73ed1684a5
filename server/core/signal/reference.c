#include "core/signal/reference.h"

static void write_roles_column(const World *world, const Verb *verb, bool selects_object_roles, Buffer *out) {
    const char *separator = "";
    array_each (role, &verb->roles) {
        if (role_is_object(role) != selects_object_roles) continue;
        buffer_printf(out, role->is_optional ? "%s[%s]" : "%s%s", separator,
                      world_get_name_string(world, role->name).data);
        separator = ", ";
    }
    buffer_append_string(out, " | ");
}

/* Writes the columns after the verb's name. Consecutive verbs with identical columns share a row. */
static void write_detail_columns(const World *world, const Verb *verb, Buffer *out) {
    static const char *const PHASE_NAMES[PHASE_COUNT] = {"pre", "main", "desc", "post"};
    write_roles_column(world, verb, true, out);
    write_roles_column(world, verb, false, out);
    for (uint32_t i = 1; i < verb->signals.count; i++)
        buffer_printf(out, i > 1 ? ", %s" : "%s", world_get_name_string(world, verb->signals.items[i]).data);
    buffer_append_string(out, verb->phase_mask == ALL_PHASES_MASK ? " | all" : " |");
    for (int phase = 0; phase < PHASE_COUNT && verb->phase_mask != ALL_PHASES_MASK; phase++)
        if (verb->phase_mask & 1U << phase) buffer_printf(out, " %s", PHASE_NAMES[phase]);
    buffer_append_string(out, " |\n");
}

static void write_name(const Verb *verb, Buffer *out) {
    buffer_printf(out, "`%s`", verb->name->bytes);
    bool has_synonym = false;
    for (char **word = verb->words; word && *word; word++) {
        if (!strcmp(*word, verb->name->bytes)) continue;
        buffer_printf(out, has_synonym ? ", %s" : " (%s", *word);
        has_synonym = true;
    }
    buffer_append_string(out, has_synonym ? ")" : verb->words ? "" : " (not typed)");
}

static void write_group(const World *world, const VerbTable *verbs, Slice group, Buffer *out) {
    buffer_printf(
        out, "\n## %s\n\n| Signal (other words) | Roles | Values | Also raises | Phases |\n|---|---|---|---|---|\n",
        group.length ? group.data : "Other signals");
    g_auto(Buffer) columns = {};
    g_auto(Buffer) previous_columns = {};
    array_each (entry, &verbs->all) {
        const Verb *verb = *entry;
        if (!verb->phase_mask || !slice_equals_string(group, verb->group ? verb->group->bytes : "")) continue;
        columns.length = 0;
        write_detail_columns(world, verb, &columns);
        bool is_same_row = slice_equals(buffer_get_slice(&columns), buffer_get_slice(&previous_columns));
        if (!is_same_row && previous_columns.length) buffer_printf(out, " | %s", buffer_get_string(&previous_columns));
        buffer_append_string(out, is_same_row ? ", " : "| ");
        write_name(verb, out);
        previous_columns.length = 0;
        buffer_append(&previous_columns, buffer_get_slice(&columns));
    }
    buffer_printf(out, " | %s", buffer_get_string(&previous_columns));
}

static int compare_strings(gconstpointer a, gconstpointer b) { return strcmp(a, b); }

void reference_write_markdown(const World *world, const VerbTable *verbs, Buffer *out) {
    buffer_append_string(
        out,
        "# Signal reference\n\n"
        "`belfry signals` writes this page from the verbs' definitions. [Signals](signals.md) explains the names.\n\n"
        "A verb's first role is also its unnamed role. A role in brackets may be absent. Every action also has the\n"
        "role `in` and the value `verb`. `evoke` is raised only when there is text.\n");
    g_autoptr(GHashTable) groups = g_hash_table_new(g_str_hash, g_str_equal);
    array_each (verb, &verbs->all)
        if ((*verb)->phase_mask) g_hash_table_add(groups, (*verb)->group ? (*verb)->group->bytes : "");
    g_autoptr(GList) sorted_groups = g_list_sort(g_hash_table_get_keys(groups), compare_strings);
    for (const GList *group = sorted_groups; group; group = group->next)
        write_group(world, verbs, slice_from_string(group->data), out);
}

static void explain_hooks(const World *world, const Verb *verb, Buffer *out) {
    const char *name = verb->name->bytes;
    bool is_first_role = true;
    buffer_printf(out, "\n  lua:act:%s, on the actor", name);
    array_each (role, &verb->roles) {
        const char *role_name = world_get_name_string(world, role->name).data;
        if (!role_is_object(role)) continue;
        buffer_append_string(out, "\n  ");
        if (is_first_role) buffer_printf(out, "lua:react:%s and ", name);
        buffer_printf(out, "lua:react:%s-%s, on args.%s", name, role_name, role_name);
        is_first_role = false;
    }
    buffer_printf(out, "\n  lua:react:%1$s-in, on the room\n  lua:witness:%1$s, on anything else in the room", name);
    array_each (role, &verb->roles)
        if (role_is_derived(role))
            buffer_printf(out, "\n  lua:witness:%s-%s, only in the room being %s", name,
                          world_get_name_string(world, role->name).data,
                          role->kind == ROLE_DEPARTURE ? "left" : "entered");
}

static void explain_phases(const Verb *verb, Buffer *out) {
    static const char *const DESCRIPTIONS[PHASE_COUNT] = {"before the verb's checks; can refuse, and change args",
                                                          "after them; can refuse",
                                                          "after the effect; false drops the message", "last of all"};
    buffer_append_string(out, "\nin each of these phases:");
    for (int phase = 0; phase < PHASE_COUNT; phase++)
        if (verb->phase_mask & 1U << phase)
            buffer_printf(out, "\n  lua:act%s:%s, %s", PHASE_SUFFIXES[phase], verb->name->bytes, DESCRIPTIONS[phase]);
}

void reference_explain_verb(const World *world, const Verb *verb, Buffer *out) {
    if (!verb->phase_mask) {
        buffer_printf(out, "\"%s\" runs no scripts.", verb->name->bytes);
        return;
    }
    buffer_printf(out, "\"%s\" runs these, in order:", verb->name->bytes);
    explain_hooks(world, verb, out);
    explain_phases(verb, out);
    for (uint32_t i = 1; i < verb->signals.count; i++)
        buffer_printf(out, "%s%s", i > 1 ? ", " : "\nEach phase then does the same for: ",
                      world_get_name_string(world, verb->signals.items[i]).data);
    buffer_append_string(out, "\nEach script has self, actor and args:");
    array_each (role, &verb->roles)
        buffer_printf(out, "\n  args.%s, %s%s", world_get_name_string(world, role->name).data,
                      role_is_object(role)        ? "an object"
                      : role->kind == ROLE_NUMBER ? "a number"
                                                  : "text",
                      role->is_optional ? " or nil" : "");
    buffer_printf(out, "%s\n  args[\"in\"], the room\n  args.verb, \"%s\"",
                  verb->has_destination ? "\n  args.destination, a room" : "", verb->name->bytes);
}
