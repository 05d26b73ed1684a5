#include "cli/scenario/scenario.h"

#include <stdio.h>

#include "base/suggest.h"
#include "cli/common/errors.h"
#include "cli/scenario/test_game.h"
#include "core/input/input_registry.h"
#include "core/parser/role_splitter.h"
#include "core/text/english.h"
#include "core/text/sanitize.h"
#include "game/session/driver.h"
#include "game/session/event.h"

/* A range of a scenario file's lines. */
typedef struct {
    Slice remaining;
    int line_number; /* of the line that was read last */
} LineReader;

/* The state of one scenario while its steps run. */
typedef struct {
    TestGame *test_game;
    LineReader reader;
    Slice subject;      /* the first word of the current step */
    TestPlayer *player; /* the player that `subject` names, in a step that has STEP_NEEDS_PLAYER */
    int check_count;
    bool ignores_script_errors;
    Buffer error; /* the reason for the failure */
} ScenarioRun;

static Slice read_line(LineReader *reader) {
    reader->line_number++;
    return slice_pop_token(&reader->remaining, '\n');
}

/* Appends to the run's error message. Returns false. */
[[gnu::format(printf, 2, 3)]] static bool report_failure(ScenarioRun *run, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&run->error, format, arguments);
    va_end(arguments);
    return false;
}

/* Reports a failed check of `text`, followed by the output of the current player. Returns false. */
static bool report_output_failure(ScenarioRun *run, const char *description, Slice text) {
    TestPlayer *player = run->player;
    report_failure(run, "%s %s \"%.*s\". They saw%s", player->name, description, SLICE_ARGS(text),
                   player->output.length ? ":" : " nothing.");
    for (Slice remaining = buffer_get_slice(&player->output); remaining.length;) {
        Slice line = slice_pop_token(&remaining, '\n');
        report_failure(run, "\n    | %.*s", SLICE_ARGS(line));
    }
    return false;
}

static const char *find_substring(Slice text, Slice substring) {
    return memmem(text.data, text.length, substring.data, substring.length);
}

/* Converts `text` to Unicode NFC, so that precomposed and decomposed accents compare equal. Invalid UTF-8 is left
 * unchanged. */
static void normalize_to_nfc(Buffer *text) {
    g_autofree char *normalized = g_utf8_normalize(buffer_get_string(text), -1, G_NORMALIZE_NFC);
    if (!normalized) return;
    text->length = 0;
    buffer_append_string(text, normalized);
}

static bool run_sees_step(ScenarioRun *run, Slice text) {
    Slice output = buffer_get_slice(&run->player->output);
    const char *match = find_substring(slice_skip(output, run->player->match_offset), text);
    if (!match)
        return report_output_failure(run, find_substring(output, text) ? "saw this too early:" : "did not see", text);
    run->player->match_offset = (size_t)(match - output.data) + text.length;
    return true;
}

/* Returns the first line of `output` that starts at or after `min_offset` and equals `text` apart from surrounding
 * whitespace, or a null slice. */
static Slice find_line(Slice output, size_t min_offset, Slice text) {
    for (Slice remaining = output; remaining.length;) {
        Slice line = slice_pop_token(&remaining, '\n');
        if ((size_t)(line.data - output.data) >= min_offset && slice_equals(slice_trim(line), text)) return line;
    }
    return (Slice){};
}

static bool run_reads_step(ScenarioRun *run, Slice text) {
    Slice output = buffer_get_slice(&run->player->output);
    Slice line = find_line(output, run->player->match_offset, text);
    if (!line.data) {
        bool is_out_of_order = find_line(output, 0, text).data;
        return report_output_failure(run, is_out_of_order ? "read this line too early:" : "did not read the line",
                                     text);
    }
    run->player->match_offset = (size_t)(slice_get_end(line) - output.data);
    return true;
}

static bool run_sees_nothing_step(ScenarioRun *run, Slice) {
    Slice unmatched = slice_trim(slice_skip(buffer_get_slice(&run->player->output), run->player->match_offset));
    return !unmatched.length ||
           report_output_failure(run, "should have seen nothing more, but saw", slice_pop_token(&unmatched, '\n'));
}

static bool run_does_not_see_step(ScenarioRun *run, Slice text) {
    return !find_substring(buffer_get_slice(&run->player->output), text) ||
           report_output_failure(run, "should not have seen", text);
}

static bool run_joins_step(ScenarioRun *run, Slice argument) {
    bool is_admin = role_splitter_consume_phrase(&argument, SLICE("as admin"));
    return argument.length ? report_failure(run, "Write \"NAME joins\" or \"NAME joins as admin\".")
                           : test_game_connect_player(run->test_game, run->subject, is_admin);
}

static bool run_leaves_step(ScenarioRun *run, Slice) {
    return test_game_disconnect_player(run->test_game, run->player);
}

static bool send_key(ScenarioRun *run, Slice key, int value) {
    return input_is_key_name(key) ? test_game_send_key(run->test_game, run->player, key, value)
                                  : report_failure(run, "A key is one character, or a name such as up, kp8 or pad_a.");
}

static bool run_presses_step(ScenarioRun *run, Slice key) { return send_key(run, key, KEY_TAP); }
static bool run_releases_step(ScenarioRun *run, Slice key) { return send_key(run, key, 0); }

static bool run_holds_step(ScenarioRun *run, Slice argument) {
    Slice key = slice_pop_word(&argument);
    int64_t value = MAX_INPUT_VALUE;
    if (argument.length)
        value = role_splitter_consume_phrase(&argument, SLICE("at")) ? english_parse_cardinal(argument) : 0;
    if (value <= 0 || value > MAX_INPUT_VALUE)
        return report_failure(run,
                              "Write \"NAME holds KEY\", or \"NAME holds KEY at VALUE\" with a VALUE from 1 to 1000.");
    return send_key(run, key, (int)value);
}

static bool parse_duration(ScenarioRun *run, Slice text, Milliseconds *duration) {
    return duration_parse(text, duration) || report_failure(run, "A time is " DURATION_SYNTAX ", without the quotes.");
}

static bool run_wait_step(ScenarioRun *run, Slice argument) {
    Milliseconds duration;
    return parse_duration(run, argument, &duration) && test_game_advance_clock(run->test_game, duration);
}

static bool restart_game(ScenarioRun *run, Slice argument, bool is_crash) {
    Milliseconds downtime = 0;
    if (argument.length) role_splitter_consume_phrase(&argument, SLICE("for"));
    return (!argument.length || parse_duration(run, argument, &downtime)) &&
           test_game_restart(run->test_game, is_crash, downtime);
}

static bool run_restart_step(ScenarioRun *run, Slice argument) { return restart_game(run, argument, false); }
static bool run_crash_step(ScenarioRun *run, Slice argument) { return restart_game(run, argument, true); }
static bool run_set_step(ScenarioRun *run, Slice argument) {
    return settings_apply_assignment(test_game_get_settings(run->test_game), argument, &run->error);
}

/* Reads up to and including the next "end file" line, and sets `text` to the lines before it. Returns false if there
 * is no such line. */
static bool read_file_body(LineReader *reader, Slice *text) {
    for (const char *start = reader->remaining.data; reader->remaining.length;) {
        *text = slice_from_range(start, reader->remaining.data);
        Slice line = read_line(reader);
        if (role_splitter_consume_phrase(&line, SLICE("end file")) && !line.length) return true;
    }
    return false;
}

static bool run_file_step(ScenarioRun *run, Slice path) {
    Slice text;
    LineReader lookahead = run->reader;
    if (!read_file_body(&lookahead, &text)) return report_failure(run, "This file has no \"end file\".");
    run->reader = lookahead;
    test_game_set_file(run->test_game, path, &text);
    return true;
}

static bool run_remove_file_step(ScenarioRun *run, Slice path) {
    test_game_set_file(run->test_game, path, nullptr);
    return true;
}

static bool run_log_shows_step(ScenarioRun *run, Slice text) {
    if (test_game_consume_log_entry(run->test_game, text)) return true;
    report_failure(run, "The log does not show \"%.*s\". It has:\n", SLICE_ARGS(text));
    test_game_format_log(run->test_game, "", &run->error);
    return false;
}

static bool run_ignore_errors_step(ScenarioRun *run, Slice) {
    run->ignores_script_errors = true;
    return true;
}

typedef enum : unsigned {
    STEP_HAS_SUBJECT = 1,                     /* a name precedes the keywords */
    STEP_NEEDS_PLAYER = 2 | STEP_HAS_SUBJECT, /* that name must be a player who has joined */
    STEP_NEEDS_ARGUMENT = 4,
    STEP_IS_CHECK = 8,
    STEP_HAS_NO_ARGUMENT = 16,
} StepFlags;

typedef struct {
    const char *keywords;
    StepFlags flags;
    bool (*run)(ScenarioRun *run, Slice argument);
} StepType;

/* A line is the first step type whose keywords match. */
static const StepType STEP_TYPES[] = {
    {"joins", STEP_HAS_SUBJECT, run_joins_step},
    {"leaves", STEP_NEEDS_PLAYER | STEP_HAS_NO_ARGUMENT, run_leaves_step},
    {"presses", STEP_NEEDS_PLAYER | STEP_NEEDS_ARGUMENT, run_presses_step},
    {"holds", STEP_NEEDS_PLAYER | STEP_NEEDS_ARGUMENT, run_holds_step},
    {"releases", STEP_NEEDS_PLAYER | STEP_NEEDS_ARGUMENT, run_releases_step},
    {"sees nothing", STEP_NEEDS_PLAYER | STEP_IS_CHECK | STEP_HAS_NO_ARGUMENT, run_sees_nothing_step},
    {"sees", STEP_NEEDS_PLAYER | STEP_IS_CHECK | STEP_NEEDS_ARGUMENT, run_sees_step},
    {"does not see", STEP_NEEDS_PLAYER | STEP_IS_CHECK | STEP_NEEDS_ARGUMENT, run_does_not_see_step},
    {"log shows", STEP_IS_CHECK | STEP_NEEDS_ARGUMENT, run_log_shows_step},
    {"ignore script errors", STEP_HAS_NO_ARGUMENT, run_ignore_errors_step},
    {"wait", STEP_NEEDS_ARGUMENT, run_wait_step},
    {"restart", 0, run_restart_step},
    {"crash", 0, run_crash_step},
    {"set", STEP_NEEDS_ARGUMENT, run_set_step},
    {"file", STEP_NEEDS_ARGUMENT, run_file_step},
    {"remove file", STEP_NEEDS_ARGUMENT, run_remove_file_step},
    /* This type follows "file", so that "file reads me/main.lua" names a file and not a player. */
    {"reads", STEP_NEEDS_PLAYER | STEP_IS_CHECK | STEP_NEEDS_ARGUMENT, run_reads_step},
};

static bool select_player(ScenarioRun *run, Slice name) {
    run->player = test_game_find_player(run->test_game, name);
    if (run->player) normalize_to_nfc(&run->player->output);
    return run->player || report_failure(run, "%.*s has not joined.", SLICE_ARGS(name));
}

static bool run_keyword_step(ScenarioRun *run, const StepType *type, Slice argument) {
    if (type->flags & STEP_NEEDS_ARGUMENT && !argument.length)
        return report_failure(run, "\"%s\" requires an argument.", type->keywords);
    if (type->flags & STEP_IS_CHECK) run->check_count++;
    bool needs_player = (type->flags & STEP_NEEDS_PLAYER) == STEP_NEEDS_PLAYER;
    return (!needs_player || select_player(run, run->subject)) && type->run(run, argument);
}

/* Runs `line`, which is either "NAME> COMMAND" or one of STEP_TYPES. */
static bool run_step(ScenarioRun *run, Slice line) {
    Slice command = line;
    Slice name = slice_trim(slice_pop_token(&command, '>'));
    if (name.length < line.length && !memchr(name.data, ' ', name.length))
        return select_player(run, name) && test_game_send_line(run->test_game, run->player, command);

    g_auto(Buffer) sanitized = {};
    sanitize_input(&sanitized, line);
    normalize_to_nfc(&sanitized);
    line = slice_trim(buffer_get_slice(&sanitized));
    Slice after_subject = line;
    run->subject = slice_pop_word(&after_subject);
    Slice after_keyword = after_subject;
    Slice keyword = test_game_find_player(run->test_game, run->subject) ? slice_pop_word(&after_keyword) : run->subject;
    Suggestion suggestion = {.input = keyword};
    for (const StepType *type = STEP_TYPES; type < STEP_TYPES + G_N_ELEMENTS(STEP_TYPES); type++) {
        Slice argument = type->flags & STEP_HAS_SUBJECT ? after_subject : line;
        suggestion_add_candidate(&suggestion, slice_from_string(type->keywords));
        if (!role_splitter_consume_phrase(&argument, slice_from_string(type->keywords))) continue;
        if (type->flags & STEP_HAS_NO_ARGUMENT && argument.length) continue;
        return run_keyword_step(run, type, argument);
    }
    report_failure(run, "Unknown step.");
    suggestion_append_hint(&suggestion, &run->error);
    return false;
}

static bool run_lines(ScenarioRun *run, LineReader reader) {
    for (run->reader = reader; run->reader.remaining.length;) {
        Slice line = slice_trim(read_line(&run->reader));
        if (line.length && *line.data != '#' && !run_step(run, line)) return false;
    }
    return true;
}

/* Fails if the log holds an unexpected script error, or if the scenario ran no check. */
static bool check_final_state(ScenarioRun *run) {
    g_auto(Buffer) errors = {};
    test_game_format_log(run->test_game, SCRIPT_ERROR_PREFIX, &errors);
    if (errors.length && !run->ignores_script_errors)
        return report_failure(run, "Unexpected script error. To expect it, add a \"log shows\" step.\n%s",
                              buffer_get_string(&errors));
    return run->check_count || report_failure(run, "This scenario checks nothing. Add a \"sees\" step.");
}

/* Returns the lines before the next title line, and consumes that line too. `next_title` is a null slice at the end
 * of the file. */
static LineReader read_section(LineReader *reader, Slice *next_title) {
    LineReader section = *reader;
    *next_title = (Slice){};
    while (reader->remaining.length) {
        const char *start = reader->remaining.data;
        Slice line = slice_trim(read_line(reader));
        if (slice_starts_with(line, SLICE("=="))) {
            *next_title = slice_trim(slice_skip(line, 2));
            section.remaining = slice_from_range(section.remaining.data, start);
            break;
        }
        if (role_splitter_consume_phrase(&line, SLICE("file"))) read_file_body(reader, &line);
    }
    return section;
}

void scenario_run_file(const char *path, Slice text, const Settings *settings, const SourceFiles *world,
                       TestCounts *counts) {
    LineReader reader = {.remaining = text};
    Slice title;
    LineReader setup_steps = read_section(&reader, &title);
    do {
        Slice name = title.data ? title : SLICE("the scenario");
        LineReader steps = title.data ? read_section(&reader, &title) : (LineReader){SLICE(""), reader.line_number};
        ScenarioRun run = {};
        run.test_game = test_game_new(settings, world, &run.error);
        bool has_passed = run_lines(&run, setup_steps) && run_lines(&run, steps) && check_final_state(&run);
        counts->passed_count += has_passed;
        counts->failed_count += !has_passed;
        g_autofree char *report = g_strdup_printf("%s:%d: FAILED: %.*s\n  %s", path, run.reader.line_number,
                                                  SLICE_ARGS(name), buffer_get_string(&run.error));
        if (!has_passed) cli_print_error(slice_from_string(report));
        test_game_free(run.test_game);
        buffer_free(&run.error);
    } while (title.data);
}
