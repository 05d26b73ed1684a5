#include "builder/commands/history_commands.h"

#include <inttypes.h>

#include "builder/commands/reply.h"
#include "builder/operations/history.h"
#include "builder/operations/history_undo.h"
#include "builder/operations/object_lookup.h"
#include "builder/operations/request.h"
#include "core/world/table_fields.h"
#include "game/session/output.h"

static constexpr int MAX_LISTED_ENTRY_COUNT = 20;

static void format_entry_header(const Table *entry, Buffer *text) {
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(table_get_integer_field(entry, "time") / 1000);
    g_autofree char *formatted_time = g_date_time_format(time, "%F %R UTC");
    buffer_printf(text, "%" PRId64 ". %s, %s: %s", table_get_integer_field(entry, "number"), formatted_time,
                  table_get_string_field(entry, "author"), table_get_string_field(entry, "summary"));
    if (table_get_integer_field(entry, "undone"))
        buffer_printf(text, " (undone by %" PRId64 ")", table_get_integer_field(entry, "undone"));
    buffer_append_byte(text, '\n');
}

static bool handle_history(Game *game, Session *session, Slice arguments) {
    Slice object_phrase = arguments;
    Slice number_text = slice_pop_last_word(&object_phrase);
    Slice keyword = slice_pop_last_word(&object_phrase);
    int64_t before_number = 0;
    if (!slice_equals_ignore_case(keyword, SLICE("before")) || !slice_parse_integer(number_text, &before_number))
        object_phrase = arguments;
    g_auto(BuilderRequest) request = {.game = game, .account = session->account};
    Object *object = object_phrase.length ? lookup_find_editable_object(&request, object_phrase) : nullptr;
    if (object_phrase.length && !object) return reply_send_result(&request, session);
    g_auto(Value) entries = history_list_entries(&request, object, before_number, MAX_LISTED_ENTRY_COUNT + 1);
    g_auto(Buffer) text = {};
    int64_t entry_count = table_get_count(value_as_table(entries));
    if (entry_count > MAX_LISTED_ENTRY_COUNT)
        buffer_printf(
            &text, "For earlier ones: @history %.*s%sbefore %" PRId64 "\n", SLICE_ARGS(object_phrase),
            object_phrase.length ? " " : "",
            table_get_integer_field(table_get_item(entries.as.table, MAX_LISTED_ENTRY_COUNT).as.table, "number"));
    for (int64_t i = MIN(entry_count, MAX_LISTED_ENTRY_COUNT); i; i--)
        format_entry_header(table_get_item(entries.as.table, i).as.table, &text);
    if (!entry_count) buffer_append_string(&text, "There are no changes to list.");
    return reply_send_paged_text(game, session, &text);
}

/* Returns whether `text` is empty, or is a positive integer, which is then stored in `number`. */
static bool parse_optional_number(Slice text, int64_t *number) {
    return !text.length || (slice_parse_integer(text, number) && *number > 0);
}

static bool handle_diff(Game *game, Session *session, Slice arguments) {
    g_auto(BuilderRequest) request = {.game = game, .account = session->account};
    int64_t number = 0;
    bool is_object_phrase = !parse_optional_number(arguments, &number);
    Object *object = is_object_phrase ? lookup_find_editable_object(&request, arguments) : nullptr;
    if (is_object_phrase && !object) return reply_send_result(&request, session);
    g_auto(Value) latest = number > 0 ? NIL : history_list_entries(&request, object, 0, 1);
    if (latest.type) number = table_get_integer_field(table_get_item_table(latest.as.table, 1), "number");
    g_auto(Value) entry = number ? history_describe_entry(&request, number) : NIL;
    if (!number) request_refuse(&request, "There are no changes to show.");
    if (!entry.type) return reply_send_result(&request, session);
    g_auto(Buffer) text = {};
    format_entry_header(entry.as.table, &text);
    tables_each (step, table_get_field(entry.as.table, "steps").as.table) {
        if (*table_get_string_field(step, "name"))
            buffer_printf(&text, "%s of %s:\n", table_get_string_field(step, "name"),
                          table_get_string_field(step, "object"));
        buffer_append_string(&text, table_get_string_field(step, "diff"));
    }
    return reply_send_paged_text(game, session, &text);
}

static bool handle_undo(Game *game, Session *session, Slice arguments) {
    int64_t number = 0;
    if (!parse_optional_number(arguments, &number)) return false;
    g_auto(BuilderRequest) request = {.game = game, .account = session->account};
    if (history_undo_change(&request, number)) return reply_send_result(&request, session);
    output_printf(game, session, "Not undone: %s", buffer_get_string(&request.message));
    return true;
}

static bool handle_undelete(Game *game, Session *session, Slice arguments) {
    g_auto(BuilderRequest) request = {.game = game, .account = session->account};
    history_undo_destruction(&request, arguments);
    return reply_send_result(&request, session);
}

const BuilderCommand HISTORY_COMMANDS[] = {
    {"@history", "[OBJECT] [before NUMBER]", "List the changes to your zones, or to one object.", handle_history,
     ACCOUNT_ROLE_BUILDER},
    {"@diff", "[NUMBER|OBJECT]", "Show what a change did. Without a number, the latest.", handle_diff,
     ACCOUNT_ROLE_BUILDER},
    {"@undo", "[NUMBER]", "Undo a change. Without a number, your last. Undoing an undo does the thing again.",
     handle_undo, ACCOUNT_ROLE_BUILDER},
    {"@undelete", "[NAME]", "Bring back what was last destroyed, or the last thing of that name.", handle_undelete,
     ACCOUNT_ROLE_BUILDER},
    {},
};
