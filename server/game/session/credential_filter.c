#include "game/session/credential_filter.h"

#include "core/signal/verb.h"
#include "core/text/words.h"

LoginLine login_line_parse(Slice line) {
    Slice rest = line, keyword = slice_pop_word(&rest);
    bool is_create = slice_equals_ignore_case(keyword, SLICE("create"));
    if (is_create || slice_equals_ignore_case(keyword, SLICE("connect"))) {
        Slice name = slice_pop_word(&rest);
        return (LoginLine){.kind = is_create ? LOGIN_CREATE : LOGIN_CONNECT, .name = name, .password = rest};
    }
    LoginKind kind = slice_equals_ignore_case(line, SLICE("quit"))   ? LOGIN_QUIT
                     : slice_equals_ignore_case(line, SLICE("help")) ? LOGIN_HELP
                                                                     : LOGIN_NAME;
    return (LoginLine){.kind = kind, .name = line, .password = SLICE("")};
}

bool credential_filter_is_login_message(Slice message) {
    return slice_starts_with_ignore_case(slice_trim(message), SLICE("Char.Login"));
}

bool credential_filter_is_own_login(const Session *session, Slice line) {
    /* Every line of play comes here, and both keywords begin with "c". */
    if (!line.length || g_ascii_tolower(*line.data) != 'c') return false;
    LoginLine login = login_line_parse(line);
    return login.password.length && slice_equals_ignore_case(login.name, object_get_text(session->account, NAME_name));
}

bool credential_filter_is_credential_line(const Game *game, Slice line) {
    static const char *const KEYWORDS[] = {"connect", "create", "login", "password", "passwd", nullptr};
    Slice first_word = slice_pop_word(&line);
    if (!line.length || !strchr("cClLpP", *first_word.data)) return false;
    g_autofree char *lowercase_word = g_ascii_strdown(first_word.data, (gssize)first_word.length);
    if (!words_is_one_of(slice_from_string(lowercase_word), KEYWORDS)) return false;
    /* A world's own verb needs its arguments. The built-in `password` verb ignores them. */
    const VerbWord *verb_word = verb_table_find_word(&game->catalog->verbs, slice_from_string(lowercase_word));
    for (uint32_t i = 0; verb_word && i < verb_word->phrases.count; i++)
        if (verb_word->phrases.items[i].verb->zone) return false;
    return true;
}

void credential_filter_discard_unknown_line(Session *session, Slice line) {
    session->unrecorded_output_length = (uint32_t)session->output.length;
    if (slice_equals(line, buffer_get_slice(&session->last_line))) session->last_line.length = 0;
}
