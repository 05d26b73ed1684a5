#include "cli/replay/replay_scenario.h"

#include <inttypes.h>

#include "cli/scenario/plain_text.h"
#include "cli/scenario/test_game.h"
#include "core/input/alias_expansion.h"
#include "core/input/input_registry.h"
#include "core/text/sanitize.h"
#include "core/world/table.h"
#include "engine/line_dispatch.h"
#include "engine/line_route.h"
#include "game/session/account.h"
#include "game/session/key_mode.h"
#include "game/session/key_state.h"
#include "game/session/session.h"
#include "protocol/json.h"

/* The most lines of output that the scenario checks after one step. */
constexpr int MAX_EXPECTED_LINE_COUNT = 12;

typedef enum : uint8_t { STEP_JOIN, STEP_LEAVE, STEP_LINE, STEP_BIND, STEP_KEY } PlayerStepKind;

/* One step of the scenario. */
typedef struct {
    PlayerStepKind kind;
    Milliseconds time;
    SharedString *text;   /* the line, or the key's name */
    int value;            /* for STEP_KEY: how far the key is pressed, or KEY_TAP */
    size_t output_offset; /* the length of PlayerEventLog.recorded_output when the step occurred */
} PlayerStep;

struct PlayerEventLog {
    char *player_name;
    SourceFiles files; /* the world at the last boot before the player's first step */
    bool is_staff;     /* the player has been online as a builder or admin */
    bool is_online;
    Array(PlayerStep) steps;
    Table *bindings;        /* key name -> the commands that the scenario has bound to it */
    Buffer recorded_output; /* the player's output as plain text, with whitespace collapsed */
    Milliseconds now;
    uint32_t previous_step_count; /* before the player's latest line, key or GMCP message */
    bool is_last_input_line;      /* that input is a line */
    bool is_running_line;         /* the current event runs that line, or continues it */
    size_t previous_output_bytes; /* the session's pending output before the current event */
};

PlayerEventLog *player_event_log_new(const char *name) {
    return g_memdup2(&(PlayerEventLog){.player_name = g_strdup(name), .bindings = table_new()}, sizeof(PlayerEventLog));
}

static void truncate_steps(PlayerEventLog *event_log, uint32_t step_count) {
    while (event_log->steps.count > step_count) shared_string_release(array_pop(&event_log->steps).text);
}

void player_event_log_free(PlayerEventLog *event_log) {
    truncate_steps(event_log, 0);
    array_free(&event_log->steps);
    source_files_clear(&event_log->files);
    table_free(event_log->bindings);
    buffer_free(&event_log->recorded_output);
    g_free(event_log->player_name);
    g_free(event_log);
}

static void add_step(PlayerEventLog *event_log, PlayerStepKind kind, Slice text, int value) {
    array_push(&event_log->steps, (PlayerStep){.kind = kind,
                                               .time = event_log->now,
                                               .text = shared_string_new(text),
                                               .value = value,
                                               .output_offset = event_log->recorded_output.length});
}

static bool is_logged_players_session(const PlayerEventLog *event_log, const Session *session) {
    return session && session_is_playing(session) &&
           slice_equals_ignore_case(object_get_text(session->account, NAME_name),
                                    slice_from_string(event_log->player_name));
}

/* Returns whether `command` is @claim, a tell, mail, a channel message or a whisper, or defines an alias or key
 * binding, which could contain one of those. */
static bool is_private_command(const Game *game, Slice command) {
    Slice rest = command, first_word = slice_pop_word(&rest);
    return slice_starts_with(command, SLICE("@")) ? slice_equals_ignore_case(first_word, SLICE("@claim"))
                                                  : rest.length && line_dispatch_is_private_line(game, command, true);
}

/* Expands the aliases in `line`, and appends each resulting command that is not private to `out`, followed by a line
 * feed. */
static void append_public_commands(const Game *game, const Session *session, Slice line, bool is_command_list,
                                   Buffer *out) {
    g_auto(AliasExpansion) expansion = {.aliases = key_state_get_aliases(session),
                                        .remaining_command_count = game->settings.max_commands_per_line,
                                        .remaining_bytes = game->settings.max_line_bytes};
    if (!alias_expand_line(&expansion, line, is_command_list)) return;
    for (Slice rest = buffer_get_slice(&expansion.commands); rest.length;) {
        Slice command = slice_pop_token(&rest, '\n');
        if (!is_private_command(game, command)) buffer_printf(out, "%.*s\n", SLICE_ARGS(command));
    }
}

static void add_line(PlayerEventLog *event_log, const Game *game, const Session *session, Slice input) {
    g_auto(Buffer) sanitized = {}, commands = {};
    sanitize_input(&sanitized, input);
    Slice line = slice_trim(buffer_get_slice(&sanitized));
    if (is_repeat_line(line)) line = line_dispatch_get_repeated_line(session, line);
    append_public_commands(game, session, line, false, &commands);
    for (Slice rest = buffer_get_slice(&commands); rest.length;)
        add_step(event_log, STEP_LINE, slice_pop_token(&rest, '\n'), 0);
}

/* Logs a key event, preceded by a `bind` step if the scenario does not have the key's current binding yet. */
static void add_key_event(PlayerEventLog *event_log, const Game *game, const Session *session, Slice key,
                          int64_t value) {
    g_auto(Buffer) commands = {}, binding = {};
    if (!input_is_key_name(key)) return;
    append_public_commands(game, session, key_state_get_binding(game, session, key), true, &commands);
    for (Slice rest = buffer_get_slice(&commands); rest.length;) {
        Slice command = slice_pop_token(&rest, '\n');
        if (binding.length) buffer_append_string(&binding, "; ");
        for (size_t i = 0; i < command.length; i++)
            buffer_printf(&binding, strchr(";$", command.data[i]) ? "\\%c" : "%c", command.data[i]);
    }
    if (binding.length && !slice_equals(buffer_get_slice(&binding),
                                        value_as_slice(table_get(event_log->bindings, table_key_from_text(key))))) {
        table_set_by_text(event_log->bindings, key, value_new_text(buffer_get_slice(&binding)));
        g_autofree char *line = g_strdup_printf("bind %.*s = %s", SLICE_ARGS(key), buffer_get_string(&binding));
        add_step(event_log, STEP_BIND, slice_from_string(line), 0);
    }
    add_step(event_log, STEP_KEY, key, (int)CLAMP(value, KEY_TAP, MAX_INPUT_VALUE));
}

static void add_gmcp_message(PlayerEventLog *event_log, const Game *game, const Session *session, Slice message) {
    if (!slice_equals_ignore_case(slice_pop_word(&message), SLICE("Belfry.Control"))) return;
    g_autoptr(json_t) data = json_loadb(message.data, message.length, 0, nullptr);
    add_key_event(event_log, game, session, json_get_slice(json_object_get(data, "name")),
                  json_integer_value(json_object_get(data, "value")));
}

static void on_boot(void *context, Game *game) {
    PlayerEventLog *event_log = context;
    if (event_log->steps.count) return;
    source_files_clear(&event_log->files);
    source_files_copy(&event_log->files, &game->files);
}

static void on_before_event(void *context, Game *game, const Event *event) {
    PlayerEventLog *event_log = context;
    event_log->is_running_line = false;
    if (!is_logged_players_session(event_log, event->session)) return;
    if (event->kind == EVENT_LINE || event->kind == EVENT_KEY || event->kind == EVENT_GMCP) {
        event_log->previous_step_count = event_log->steps.count;
        event_log->is_last_input_line = event->kind == EVENT_LINE;
    }
    event_log->is_running_line =
        event_log->is_last_input_line && (event->kind == EVENT_LINE || event->kind == EVENT_CONTINUE);
    event_log->previous_output_bytes = event->session->output.length;
    if (event->kind == EVENT_LINE && !session_is_accepting_commands(event->session))
        add_step(event_log, STEP_LINE, event->text, 0);
    else if (event->kind == EVENT_LINE)
        add_line(event_log, game, event->session, event->text);
    if (event->kind == EVENT_GMCP) add_gmcp_message(event_log, game, event->session, event->text);
    if (event->kind == EVENT_KEY) add_key_event(event_log, game, event->session, event->name, event->numbers[0]);
}

/* Returns whether the line just logged may be private: it led to a password prompt, or it has arguments and was not
 * recognised, and so may be a misspelt tell. */
static bool may_be_private(const PlayerEventLog *event_log, const Event *event) {
    const Session *session = event->session;
    if (!session_is_playing(session) && session->state != SESSION_CLOSED) return true;
    Slice line = shared_string_get_slice(event_log->steps.items[event_log->steps.count - 1].text);
    Slice output =
        slice_skip(buffer_get_slice(&session->output), MIN(event_log->previous_output_bytes, session->output.length));
    Slice error_text = SLICE("is not a command");
    return memchr(line.data, ' ', line.length) &&
           memmem(output.data, output.length, error_text.data, error_text.length);
}

static void on_after_event(void *context, Game *game, const Event *event) {
    PlayerEventLog *event_log = context;
    event_log->now = game->now;
    if (event_log->steps.count > event_log->previous_step_count && event_log->is_running_line &&
        may_be_private(event_log, event))
        truncate_steps(event_log, event_log->previous_step_count);
    const Object *account = account_find_by_name(game, slice_from_string(event_log->player_name));
    bool is_online = account && session_find_by_character(account_get_character(game, account));
    if (is_online != event_log->is_online) add_step(event_log, is_online ? STEP_JOIN : STEP_LEAVE, SLICE(""), 0);
    if (is_online && !event_log->is_online)
        g_strlcpy(event_log->player_name, object_get_text(account, NAME_name).data, strlen(event_log->player_name) + 1);
    event_log->is_online = is_online;
    event_log->is_staff |= is_online && account_get_role(account) > ACCOUNT_ROLE_PLAYER;
}

/* Appends `text` with each run of whitespace as one space, so that comparisons ignore line wrapping. */
static void append_collapsing_whitespace(Buffer *out, Slice text) {
    for (size_t i = 0; i < text.length; i++)
        if (!g_ascii_isspace(text.data[i]) || (out->length && out->data[out->length - 1] != ' '))
            buffer_append_byte(out, g_ascii_isspace(text.data[i]) ? ' ' : text.data[i]);
}

static void on_output(void *context, const ReplayConnection *connection, Slice bytes) {
    PlayerEventLog *event_log = context;
    if (!connection->player_name || g_ascii_strcasecmp(connection->player_name, event_log->player_name) != 0) return;
    g_auto(Buffer) plain = {};
    plain_text_append(&plain, bytes);
    append_collapsing_whitespace(&event_log->recorded_output, buffer_get_slice(&plain));
}

ReplayObserver player_event_log_get_observer(PlayerEventLog *event_log) {
    return (ReplayObserver){.context = event_log,
                            .on_boot = on_boot,
                            .on_before_event = on_before_event,
                            .on_after_event = on_after_event,
                            .on_output = on_output};
}

/* Returns the recorded output from `step` up to the first step of a later turn. */
static Slice get_output_after_step(const PlayerEventLog *event_log, const PlayerStep *step) {
    const PlayerStep *next_step = step, *end = event_log->steps.items + event_log->steps.count;
    while (next_step < end && next_step->output_offset == step->output_offset) next_step++;
    return (Slice){buffer_get_slice(&event_log->recorded_output).data + step->output_offset,
                   (next_step < end ? next_step->output_offset : event_log->recorded_output.length) -
                       step->output_offset};
}

/* Writes a `sees` step for each line that `player` saw in the test game and that is also in `recorded_output`. */
static void write_expectations(Buffer *out, const TestPlayer *player, Slice recorded_output) {
    int expected_count = 0;
    bool has_difference = false;
    for (Slice rest = buffer_get_slice(&player->output); rest.length && expected_count < MAX_EXPECTED_LINE_COUNT;) {
        Slice line = slice_trim(slice_pop_token(&rest, '\n'));
        g_auto(Buffer) collapsed_line = {};
        append_collapsing_whitespace(&collapsed_line, line);
        if (!line.length || slice_equals_ignore_case(line, SLICE("nothing"))) continue;
        bool is_recorded = memmem(recorded_output.data, recorded_output.length, buffer_get_string(&collapsed_line),
                                  collapsed_line.length);
        if (is_recorded) buffer_printf(out, "%s sees %.*s\n", player->name, SLICE_ARGS(line));
        expected_count += is_recorded;
        has_difference |= !is_recorded;
    }
    if (has_difference) buffer_append_string(out, "# A new game shows something here that the recording does not.\n");
}

/* Runs `step` in `test_game`, and writes it and its expectations to `out`. Skips a step that does not fit the
 * player's login state. */
static bool run_step(TestGame *test_game, const PlayerEventLog *event_log, const PlayerStep *step, Buffer *out) {
    TestPlayer *player = test_game_find_player(test_game, slice_from_string(event_log->player_name));
    bool is_online = player && player->session;
    if (is_online == (step->kind == STEP_JOIN)) return true;
    const char *text = step->text->bytes;
    bool succeeded;
    if (step->kind == STEP_JOIN) {
        bool joins_as_admin = event_log->is_staff && !player;
        buffer_printf(out, "%s joins%s\n", event_log->player_name, joins_as_admin ? " as admin" : "");
        succeeded = test_game_connect_player(test_game, slice_from_string(event_log->player_name), joins_as_admin);
    } else if (step->kind == STEP_LEAVE) {
        buffer_printf(out, "%s leaves\n", event_log->player_name);
        succeeded = test_game_disconnect_player(test_game, player);
    } else if (step->kind != STEP_KEY) {
        buffer_printf(out, "%s> %s\n", event_log->player_name, text);
        succeeded = test_game_send_line(test_game, player, shared_string_get_slice(step->text));
    } else {
        if (step->value > 0)
            buffer_printf(out, "%s holds %s at %d\n", event_log->player_name, text, step->value);
        else
            buffer_printf(out, "%s %s %s\n", event_log->player_name, step->value ? "presses" : "releases", text);
        succeeded = test_game_send_key(test_game, player, shared_string_get_slice(step->text), step->value);
    }
    if (succeeded && step->kind != STEP_BIND)
        write_expectations(out, test_game_find_player(test_game, slice_from_string(event_log->player_name)),
                           get_output_after_step(event_log, step));
    return succeeded;
}

bool player_event_log_write_scenario(const PlayerEventLog *event_log, Buffer *out, Buffer *error) {
    if (!event_log->steps.count) {
        buffer_printf(error, "No one called %s plays in that recording.", event_log->player_name);
        return false;
    }
    Settings settings = test_game_make_default_settings();
    TestGame *test_game = test_game_new(&settings, &event_log->files, error);
    buffer_printf(out, "== What %s did, from a recording\n", event_log->player_name);
    bool succeeded = true;
    for (uint32_t i = 0; succeeded && i < event_log->steps.count; i++) {
        const PlayerStep *step = &event_log->steps.items[i];
        Milliseconds wait_ms = (i + 1 < event_log->steps.count ? step[1].time : event_log->now) - step->time;
        succeeded = run_step(test_game, event_log, step, out);
        if (!succeeded || wait_ms <= 0) continue;
        buffer_printf(out, "wait %" PRId64 "ms\n", wait_ms);
        succeeded = test_game_advance_clock(test_game, wait_ms);
        if (succeeded)
            write_expectations(out, test_game_find_player(test_game, slice_from_string(event_log->player_name)),
                               get_output_after_step(event_log, step));
    }
    test_game_free(test_game);
    return succeeded;
}
