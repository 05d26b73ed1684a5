#include "builder/commands/help.h"

#include "core/catalog/catalog.h"
#include "core/world/engine_names.h"
#include "core/world/table.h"
#include "game/session/account.h"
#include "game/session/output.h"

typedef Array(const char *) StringList;

static int compare_string_pointers(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Sorts `names`, and appends `heading` and the distinct names, separated by commas. Appends nothing if `names` is
 * empty. */
static void append_sorted_names(Buffer *out, const char *heading, StringList *names) {
    array_sort(names, compare_string_pointers);
    for (uint32_t i = 0; i < names->count; i++)
        if (!i || strcmp(names->items[i], names->items[i - 1]) != 0)
            buffer_printf(out, "%s%s", i ? ", " : heading, names->items[i]);
}

static void list_kinds(Game *game, Session *session) {
    StringList names = {};
    g_auto(Buffer) text = {};
    array_each (kind, &game->catalog->unowned_definitions)
        if (object_get_own_property(*kind, ENGINE_help))
            array_push(&names, object_get_text(*kind, NAME_path).data + strlen(KIND_PATH_PREFIX));
    append_sorted_names(&text, "@help KIND explains what you can wire: ", &names);
    array_free(&names);
    output_write_line(game, session, buffer_get_slice(&text));
}

/* Sends the help text and the outputs of the kind `name`. Returns false if no such kind has a help text. */
static bool explain_kind(Game *game, Session *session, Slice name) {
    const Object *kind = catalog_find_kind(game->catalog, name);
    if (!kind || !object_get_own_property(kind, ENGINE_help)) return false;
    g_auto(Buffer) text = {};
    StringList names = {};
    buffer_append(&text, slice_trim(object_get_text(kind, ENGINE_help)));
    const Table *outputs = value_as_table(object_get_property(kind, ENGINE_outputs));
    for (uint32_t i = 0; i < table_get_count(outputs); i++)
        array_push(&names, value_as_slice(outputs->entries.items[i].value).data);
    append_sorted_names(&text, "\nOutputs: ", &names);
    array_free(&names);
    output_write_line(game, session, buffer_get_slice(&text));
    return true;
}

static void list_commands(const CommandGroup *groups, AccountRole role, Buffer *text) {
    const CommandGroup *current_group = nullptr;
    builder_commands_each (command, group, groups) {
        if (!account_role_includes(role, command->required_role) || !strcmp(command->name, "@claim")) continue;
        if (group != current_group) buffer_printf(text, "\n%s:", group->heading);
        current_group = group;
        buffer_printf(text, " %s", command->name);
    }
    buffer_append_string(
        text, "\n@help COMMAND explains one, and @help with a heading explains all of those.\n"
              "An OBJECT is me, here, #12, something in view, a name in the zone, or a path such as mill/yard/gate.");
}

void help_show_topic(Game *game, Session *session, const CommandGroup *groups, Slice topic) {
    Slice command_name = slice_skip(topic, slice_starts_with(topic, SLICE("@")));
    g_auto(Buffer) text = {};
    if (!topic.length) list_commands(groups, account_get_role(session->account), &text);
    builder_commands_each (command, group, groups) {
        bool is_match = slice_equals_ignore_case(command_name, slice_from_string(command->name + 1)) ||
                        slice_equals_ignore_case(topic, slice_from_string(group->heading));
        if (is_match && account_role_includes(account_get_role(session->account), command->required_role))
            buffer_printf(&text, "%s %s\n    %s\n", command->name, command->usage, command->description);
    }
    bool is_kind = explain_kind(game, session, topic);
    bool has_help = is_kind || text.length;
    if (!has_help) buffer_append_string(&text, "There is no help on that.");
    if (text.length) output_write_line(game, session, slice_trim(buffer_get_slice(&text)));
    if (!has_help || !topic.length) list_kinds(game, session);
}
