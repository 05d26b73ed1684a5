#include "engine/redaction.h"

#include "base/password.h"
#include "builder/commands/dispatch.h"
#include "core/parser/command_parser.h"
#include "core/signal/verb.h"
#include "core/text/sanitize.h"
#include "engine/line_route.h"
#include "game/command/prompt.h"
#include "game/session/account.h"
#include "game/session/credential_filter.h"
#include "game/session/recorder.h"
#include "game/session/session.h"

#define UNKNOWN_LINE_PLACEHOLDER "(not a command)"

/* The length of "login x". A shorter line of play cannot hold a password, and is not examined. */
constexpr size_t MIN_SECRET_LINE_LENGTH = 7;

/* Appends a placeholder that preserves all that the game reads of `password`: whether it is empty, whether it is
 * valid, and whether it matches the pending one. */
static void redact_password(const Session *session, Slice password, Buffer *out) {
    if (!password.length) return;
    buffer_append_string(out, password_validate(password) ? "*" : "(a password)");
    if (session->pending_password && !password_validate(password) &&
        !slice_equals(password, shared_string_get_slice(session->pending_password)))
        buffer_append_string(out, " (another)");
}

/* People type passwords at the name prompt, so `name` is recorded only if it is an account's. Otherwise a
 * placeholder of equal validity is appended. */
static void redact_name(const Game *game, Slice name, Buffer *out) {
    if (!name.length || account_find_by_name(game, name)) {
        buffer_append(out, name);
    } else if (account_validate_name(game, name)) {
        buffer_append_string(out, "?");
    } else {
        size_t start = out->length;
        for (int number = 1;
             out->length == start || account_find_by_name(game, slice_skip(buffer_get_slice(out), start)); number++) {
            out->length = start;
            buffer_printf(out, "Someone%d", number);
        }
    }
}

static void redact_login_line(const Game *game, const Session *session, Slice line, Buffer *out) {
    LoginLine login = login_line_parse(line);
    if (session->prompt) {
        buffer_append(out, prompt_peek_answer(game, session, line));
    } else if (session->state != SESSION_AWAITING_NAME) {
        redact_password(session, line, out);
    } else if (login.kind == LOGIN_QUIT || login.kind == LOGIN_HELP) {
        buffer_append(out, line);
    } else if (login.kind == LOGIN_NAME) {
        redact_name(game, line, out);
    } else {
        buffer_append(out, slice_pop_word(&line));
        buffer_append_byte(out, ' ');
        redact_name(game, login.name, out);
        buffer_append_byte(out, ' ');
        redact_password(session, login.password, out);
    }
}

/* Returns whether the only effect of `line` will be the parser's answer that it is not a command. */
static bool is_unknown_command(const Game *game, const Session *session, Slice line) {
    Slice rest = line;
    if (verb_table_find_word(&game->catalog->verbs, slice_pop_word(&rest)) ||
        classify_input_line(session, line, ROUTE_LOGIN) != ROUTE_PARSER)
        return false;
    g_auto(Parser) parser = {.world = game->world, .verbs = &game->catalog->verbs, .actor = session->character};
    ParsedCommand command;
    parser_parse_command(&parser, line, &command);
    parsed_command_clear(&command);
    return !command.verb;
}

/* Appends the redacted form of the @ command `line`, or nothing if it holds no secret. */
static void redact_builder_line(const Game *game, Slice line, bool is_alias, Buffer *out) {
    Slice arguments = line, word = slice_pop_word(&arguments);
    if (game->claim_code && slice_equals_ignore_case(word, SLICE("@claim")) && arguments.length) {
        bool is_correct = slice_equals_ignore_case(arguments, slice_from_string(game->claim_code));
        buffer_printf(out, "@claim %s", is_correct ? RECORDED_CLAIM_CODE : "*");
        return;
    }
    /* An unknown command ignores its arguments, and may be a misspelling of one that takes a password. */
    const BuilderCommand *command = builder_find_command(word);
    int secret_position = is_alias ? 0 : 1;
    if (command) secret_position = command->secret_argument_position;
    for (int index = 1; index < secret_position; index++) slice_pop_word(&arguments);
    if (!secret_position || !arguments.length) return;
    buffer_append(out, word);
    for (int index = 0; index < secret_position; index++) buffer_append_string(out, " *");
}

/* Appends the redacted form of a line of play, or nothing if `line` holds no secret. */
static void redact_playing_line(const Game *game, const Session *session, Slice line, LineRoute route, Buffer *out) {
    Slice rest = line, word = slice_pop_word(&rest);
    if (route == ROUTE_EDITOR) return;
    if (route == ROUTE_DUPLICATE_LOGIN)
        buffer_printf(out, "connect %s *", object_get_text(session->account, NAME_name).data);
    else if (slice_starts_with(line, SLICE("@")))
        redact_builder_line(game, line, route == ROUTE_ALIAS, out);
    else if (route != ROUTE_ALIAS && credential_filter_is_credential_line(game, line))
        buffer_printf(out, "%.*s *", SLICE_ARGS(word));
    else if (!password_validate(line) && is_unknown_command(game, session, line) &&
             is_unknown_command(game, session, SLICE(UNKNOWN_LINE_PLACEHOLDER)))
        buffer_append_string(out, UNKNOWN_LINE_PLACEHOLDER);
}

Event redact_event(Game *game, const Event *event, uint64_t serial, Buffer *scratch) {
    Event redacted = *event;
    const Session *session = event->session;
    scratch->length = 0;
    if (event->kind == EVENT_PASSWORD_RESULT) {
        /* The placeholder has the hash's length and, like a salted hash, differs from every earlier one. */
        buffer_printf(scratch, "%" G_GUINT64_FORMAT, serial);
        while (scratch->length < event->text.length) buffer_append_byte(scratch, REDACTION_BYTE);
        scratch->length = event->text.length;
        redacted.text = buffer_get_slice(scratch);
        if (event->numbers[0] && session->pending_account_name)
            redacted.name = shared_string_get_slice(session->pending_account_name);
    } else if (event->kind == EVENT_KEY && !session_is_playing(session)) {
        redacted.name = SLICE("");
    } else if (event->kind == EVENT_LINE &&
               (!session_is_playing(session) || event->text.length >= MIN_SECRET_LINE_LENGTH)) {
        g_auto(Buffer) sanitized = {};
        sanitize_input(&sanitized, event->text);
        Slice line = slice_trim(buffer_get_slice(&sanitized));
        LineRoute route = classify_input_line(session, line, ROUTE_LOGIN);
        if (route == ROUTE_LOGIN)
            redact_login_line(game, session, line, scratch);
        else
            redact_playing_line(game, session, line, route, scratch);
        if (route == ROUTE_LOGIN || scratch->length) redacted.text = buffer_get_slice(scratch);
    }
    return redacted;
}
