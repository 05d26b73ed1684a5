#include "builder/commands/editor.h"

#include <assert.h>
#include <inttypes.h>

#include "builder/commands/overwrite_check.h"
#include "builder/commands/reply.h"
#include "builder/operations/edit_target.h"
#include "builder/operations/object_lookup.h"
#include "builder/operations/properties.h"
#include "builder/operations/request.h"
#include "core/catalog/overrides.h"
#include "core/text/diff.h"
#include "core/world/property.h"
#include "core/world/table_fields.h"
#include "game/login/editor_draft.h"
#include "game/runtime/chain.h"
#include "game/session/audit.h"
#include "game/session/builder_state.h"
#include "game/session/output.h"

#define EDITOR_HELP                                                                   \
    "A line that you type is added at the end. These do the rest:\n"                  \
    "  .list  .insert N TEXT  .replace N TEXT  .delete N [M]  .clear  .diff  .help\n" \
    "  .save checks, saves and leaves;  .quit leaves and keeps the draft;  .abort drops it."

static void set_draft_field(Game *game, Session *session, const char *field, Value value) {
    world_set_property_entry(game->world, session->account, ENGINE_draft, value_new_text(slice_from_string(field)),
                             value, ZONE_NONE);
}

static void discard_draft(Game *game, Session *session) {
    world_set_property(game->world, session->account, ENGINE_draft, NIL, ZONE_NONE);
    session->builder_state->editor_mode = EDITOR_CLOSED;
}

/* Sends the draft's lines from `first_line` to `last_line` inclusive. Line numbers start at 1, and the range may
 * extend beyond the draft. */
static void list_lines(Game *game, Session *session, int64_t first_line, int64_t last_line) {
    Slice text = editor_draft_get_text_field(session, "text");
    if (!text.length) output_write_line(game, session, SLICE("The draft is empty."));
    for (int64_t number = 1; text.length; number++) {
        Slice line = slice_pop_token(&text, '\n');
        if (number >= first_line && number <= last_line)
            output_printf(game, session, "%3" PRId64 "  %.*s", number, SLICE_ARGS(line));
    }
}

/* Removes `removed_count` lines from `first_line` onwards, and inserts `line` there unless it is nullptr. If the
 * draft would exceed script.source_bytes, the text is left unchanged and the draft's `cut` field is set. */
static void splice_lines(Game *game, Session *session, int64_t first_line, int64_t removed_count, const Slice *line) {
    Slice remaining = editor_draft_get_text_field(session, "text");
    g_auto(Buffer) text = {};
    const char *start = remaining.data;
    for (int64_t number = 1; number < first_line && remaining.length; number++) slice_pop_token(&remaining, '\n');
    buffer_append(&text, slice_from_range(start, remaining.data));
    for (; removed_count && remaining.length; removed_count--) slice_pop_token(&remaining, '\n');
    if (line) buffer_printf(&text, "%.*s\n", SLICE_ARGS(*line));
    buffer_append(&text, remaining);
    if (!line || text.length <= (size_t)game->settings.max_script_source_bytes + 1) {
        set_draft_field(game, session, "text", value_new_text(buffer_get_slice(&text)));
        return;
    }
    output_printf(game, session, "That line is left out: the draft would exceed script.source_bytes (%" PRId64 ").",
                  game->settings.max_script_source_bytes);
    set_draft_field(game, session, "cut", value_from_boolean(true));
}

/* Returns the object that the draft is for, or nullptr after refusing the request if that object was destroyed. */
static Object *get_draft_object(BuilderRequest *request) {
    Object *object =
        world_resolve_object(request->game->world, table_get_field(editor_draft_get(request->account), "object"));
    if (object_exists(object) && !definition_is_removed(object)) return object;
    request_refuse(request, "%s has been destroyed.",
                   table_get_string_field(editor_draft_get(request->account), "label"));
    return nullptr;
}

static void show_diff(Game *game, Session *session) {
    g_auto(BuilderRequest) request = {.game = game, .account = session->account};
    Object *object = get_draft_object(&request);
    g_auto(Value) saved_property =
        object ? properties_read_text(&request, object, editor_draft_get_text_field(session, "name")) : NIL;
    Slice draft_text = editor_draft_get_text_field(session, "text");
    Slice saved_text = slice_from_string(table_get_string_field(value_as_table(saved_property), "text"));
    if (saved_property.type && slice_equals(slice_trim(saved_text), slice_trim(draft_text)))
        buffer_append_string(&request.message, "The draft is the same as what is saved.");
    else if (saved_property.type)
        diff_append(&request.message, saved_text, draft_text);
    if (slice_ends_with(buffer_get_slice(&request.message), SLICE("\n"))) request.message.length--;
    reply_send_result(&request, session);
}

/* Saves the draft and closes the editor; after a refusal, the line editor stays open. `is_forced` skips the version
 * and overwrite checks. A pasted draft needs the overwrite check, because its author has not seen the text that it
 * replaces. */
static void save_draft(Game *game, Session *session, bool is_forced) {
    g_auto(BuilderRequest) request = {.game = game, .account = session->account};
    Object *object = get_draft_object(&request);
    Slice name = editor_draft_get_text_field(session, "name");
    bool needs_overwrite_check =
        !is_forced && value_is_true(table_get_field(editor_draft_get(session->account), "pasted"));
    bool is_saved = object &&
                    (!needs_overwrite_check ||
                     overwrite_check_property(&request, session, object, name, "You are in the editor.")) &&
                    properties_save_text(&request, object, name, editor_draft_get_text_field(session, "text"),
                                         is_forced ? SLICE("") : editor_draft_get_text_field(session, "version"));
    reply_send_save_result(&request, session, is_saved);
    if (is_saved) {
        audit_log_event(game, session, LOG_AUDIT, "used the editor: %s", buffer_get_string(&request.message));
        discard_draft(game, session);
        return;
    }
    session->builder_state->editor_mode = EDITOR_LINES;
    if (request.error_line) list_lines(game, session, request.error_line, request.error_line);
    output_write_line(game, session,
                      request.has_conflict
                          ? SLICE(".diff compares your draft with theirs, and .save! saves yours all the same.")
                          : SLICE("You are in the editor, with your draft. .help lists its commands."));
}

/* Removes a number from 1 to `max_number` from the start of `arguments`. On failure, tells `session` and returns
 * false. */
static bool parse_line_number(Game *game, Session *session, Slice *arguments, int64_t max_number, int64_t *number) {
    /* Only one space is consumed, so that the following text keeps its indentation. */
    if (slice_parse_integer(slice_pop_token(arguments, ' '), number) && *number >= 1 && *number <= max_number)
        return true;
    output_printf(game, session, "Give a line's number, from 1 to %" PRId64 ".", max_number);
    return false;
}

/* Runs .insert, .replace or .delete, as `command_letter` ('i', 'r' or 'd') selects, and lists the lines around the
 * edit. */
static void edit_lines(Game *game, Session *session, char command_letter, Slice arguments) {
    int64_t line_count = slice_count_lines(editor_draft_get_text_field(session, "text")), first_line, last_line;
    if (!parse_line_number(game, session, &arguments, line_count + (command_letter == 'i'), &first_line)) return;
    last_line = first_line;
    if (command_letter == 'd' && arguments.length &&
        !parse_line_number(game, session, &arguments, line_count, &last_line))
        return;
    int64_t start_line = MIN(first_line, last_line);
    int64_t removed_count = command_letter == 'i' ? 0 : MAX(first_line, last_line) - start_line + 1;
    splice_lines(game, session, start_line, removed_count, command_letter == 'd' ? nullptr : &arguments);
    list_lines(game, session, start_line - 1, start_line + 1);
}

/* Returns whether `word` is `name` or its first letter, ignoring case. */
static bool matches_command(Slice word, const char *name) {
    return slice_equals_ignore_case(word, slice_from_string(name)) ||
           (word.length == 1 && g_ascii_tolower(*word.data) == *name);
}

/* Runs the command in `arguments`, which is the line without its leading ".". Returns false if there is no such
 * command. */
static bool run_editor_command(Game *game, Session *session, Slice arguments) {
    Slice word = slice_pop_token(&arguments, ' ');
    if (matches_command(word, "list")) {
        list_lines(game, session, 1, INT64_MAX);
    } else if (matches_command(word, "insert") || matches_command(word, "replace") || matches_command(word, "delete")) {
        edit_lines(game, session, g_ascii_tolower(*word.data), arguments);
    } else if (slice_equals_ignore_case(word, SLICE("clear"))) {
        splice_lines(game, session, 1, INT64_MAX, nullptr);
        list_lines(game, session, 1, 1);
    } else if (slice_equals_ignore_case(word, SLICE("diff"))) {
        show_diff(game, session);
    } else if (!word.length || matches_command(word, "save") || slice_equals_ignore_case(word, SLICE("save!"))) {
        save_draft(game, session, slice_ends_with(word, SLICE("!")));
    } else if (matches_command(word, "quit")) {
        session->builder_state->editor_mode = EDITOR_CLOSED;
        output_write_line(game, session, SLICE("Your draft is kept. @edit takes it up again."));
    } else if (slice_equals_ignore_case(word, SLICE("abort"))) {
        discard_draft(game, session);
        output_write_line(game, session, SLICE("The draft is dropped."));
    } else {
        return false;
    }
    return true;
}

static void end_paste(Game *game, Session *session) {
    session->builder_state->editor_mode = EDITOR_LINES;
    if (!editor_draft_get_text_field(session, "text").length)
        run_editor_command(game, session, SLICE("abort"));
    else if (value_is_true(table_get_field(editor_draft_get(session->account), "cut")))
        output_write_line(game, session,
                          SLICE("Not saved: some of it was left out. You are in the editor; .abort leaves it."));
    else
        save_draft(game, session, false);
}

void editor_handle_line(Game *game, Session *session, Slice line) {
    EditorMode mode = session->builder_state->editor_mode;
    assert(mode != EDITOR_CLOSED);
    assert(!chain_is_running(game));
    Slice trimmed = slice_trim(line);
    /* A line of Lua can start with "..", ".5" or, if it is indented, ".field". Such lines are text. */
    bool may_be_command = mode == EDITOR_LINES && slice_starts_with(trimmed, SLICE(".")) &&
                          (trimmed.length == 1 || g_ascii_isalpha(trimmed.data[1]));
    if (may_be_command && run_editor_command(game, session, slice_skip(trimmed, 1))) return;
    if (mode == EDITOR_PASTE && slice_equals_string(trimmed, "."))
        end_paste(game, session);
    else if (may_be_command && trimmed.data == line.data)
        output_write_line(game, session, SLICE(EDITOR_HELP));
    else
        splice_lines(game, session, INT64_MAX, 0, &line);
}

static bool is_draft_of(const Game *game, const Object *account, Object *object, Slice property) {
    const Table *draft = editor_draft_get(account);
    return value_equals(table_get_field(draft, "object"),
                        value_from_object(edit_target_resolve(game->world, object))) &&
           slice_equals_ignore_case(property, slice_from_string(table_get_string_field(draft, "name")));
}

void editor_list_other_drafts(Game *game, const Session *session, Object *object, Slice property, Buffer *out) {
    session_for_each (other, game) {
        if (other != session && other->builder_state && other->account &&
            is_draft_of(game, other->account, object, property))
            buffer_printf(out, "\n%s has a draft of this too.", object_get_text(other->account, NAME_name).data);
    }
}

/* Creates a draft of `property`, with the saved text unless `starts_empty` is true. An existing draft of the same
 * property is kept unless `starts_empty` is true. Refuses if the builder has a draft of something else.
 *
 * A draft is the table from properties_read_text, plus the fields `object` (the edit target), `label` and `pasted`. */
static bool start_draft(BuilderRequest *request, Session *session, Slice object_phrase, Slice property,
                        bool starts_empty) {
    Game *game = request->game;
    Object *object = lookup_find_editable_object(request, object_phrase);
    g_auto(Value) draft = object ? properties_read_text(request, object, property) : NIL;
    if (!draft.type) return false;
    Slice name = slice_from_string(table_get_string_field(draft.as.table, "name"));
    Slice saved_text = slice_from_string(table_get_string_field(draft.as.table, "text"));
    editor_list_other_drafts(game, session, object, name, &request->message);
    if (editor_draft_get(session->account) && !is_draft_of(game, session->account, object, name))
        return request_refuse(request, "You have a draft of %s on %s. Take it up with @edit, and .save or .abort it.",
                              editor_draft_get_text_field(session, "name").data,
                              editor_draft_get_text_field(session, "label").data);
    if (editor_draft_get(session->account) && !starts_empty) return true;
    g_autofree char *initial_text =
        g_strconcat(starts_empty ? "" : saved_text.data, starts_empty || !saved_text.length ? "" : "\n", nullptr);
    table_set_text_field(draft.as.table, "text", slice_from_string(initial_text));
    table_set_field(draft.as.table, "pasted", value_from_boolean(starts_empty));
    table_set_field(draft.as.table, "object", value_from_object(edit_target_resolve(game->world, object)));
    table_set_text_field(draft.as.table, "label", slice_from_string(request_format_label(request, object)));
    world_set_property(game->world, session->account, ENGINE_draft, value_retain(draft), ZONE_NONE);
    return true;
}

static bool open_editor(Game *game, Session *session, Slice arguments, EditorMode mode) {
    Slice property = slice_pop_last_word(&arguments);
    bool is_resuming = !property.length && mode == EDITOR_LINES && editor_draft_get(session->account);
    if (!arguments.length && !is_resuming) return false;
    g_auto(BuilderRequest) request = {.game = game, .account = session->account};
    if (!is_resuming && !start_draft(&request, session, arguments, property, mode == EDITOR_PASTE))
        return reply_send_result(&request, session);
    builder_state_get_or_create(session)->editor_mode = mode;
    output_printf(game, session,
                  mode == EDITOR_PASTE ? "Paste %s of %s. End with a line that is only a full stop.%s"
                                       : "Editing %s of %s.%s\n" EDITOR_HELP,
                  editor_draft_get_text_field(session, "name").data, editor_draft_get_text_field(session, "label").data,
                  buffer_get_string(&request.message));
    if (mode == EDITOR_LINES) list_lines(game, session, 1, INT64_MAX);
    return true;
}

static bool handle_edit(Game *game, Session *session, Slice arguments) {
    return open_editor(game, session, arguments, EDITOR_LINES);
}

static bool handle_paste(Game *game, Session *session, Slice arguments) {
    return open_editor(game, session, arguments, EDITOR_PASTE);
}

const BuilderCommand EDITOR_COMMANDS[] = {
    {"@edit", "[OBJECT PROPERTY]", "Edit a script or a description by lines. Alone, it takes up your draft again.",
     handle_edit, ACCOUNT_ROLE_BUILDER},
    {"@paste", "OBJECT PROPERTY",
     "Replace a script or a description with the lines that follow, up to a lone full stop.", handle_paste,
     ACCOUNT_ROLE_BUILDER},
    {},
};
