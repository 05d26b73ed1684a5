#include "core/signal/hook_name.h"

#include "base/suggest.h"
#include "core/text/words.h"

constexpr size_t MAX_NAME_BYTES = 120;

typedef struct {
    Slice type;
    Slice phase;
    Slice signal;
    Slice role;
    Slice tag;
} NameParts;

typedef struct {
    const World *world;
    const VerbTable *verbs;
    Slice name;      /* the name being validated */
    Buffer *message; /* receives the explanation */
} Checker;

bool hook_name_has_colon(Slice name) { return memchr(name.data, ':', name.length) != nullptr; }

bool hook_name_is_command(Slice name) {
    return slice_starts_with(name, SLICE(COMMAND_PREFIX)) || slice_starts_with(name, SLICE(MESSAGE_PREFIX));
}

Slice hook_name_get_signal(Slice name) {
    slice_pop_token(&name, ':');
    slice_pop_token(&name, ':');
    return slice_pop_token(&name, '%');
}

bool hook_name_is_valid_word(Slice word) {
    for (size_t i = 0; i < word.length; i++)
        if (!g_ascii_isalnum(word.data[i]) && !(word.data[i] && strchr("-_/+", word.data[i]))) return false;
    return word.length && word.length <= MAX_NAME_BYTES;
}

/* Appends `error` to the message, with the name `suggested` unless that is nullptr. Returns `result`. */
static HookCheckResult report_error(const Checker *checker, HookCheckResult result, const char *error,
                                    const NameParts *suggested) {
    Buffer *message = checker->message;
    buffer_printf(message, "\"%.*s\" %s.", (int)MIN(checker->name.length, MAX_NAME_BYTES), checker->name.data, error);
    if (suggested)
        buffer_printf(message, " Did you mean \"lua:%.*s%s%.*s:%.*s%s%.*s%s%.*s\"?", SLICE_ARGS(suggested->type),
                      suggested->phase.length ? "-" : "", SLICE_ARGS(suggested->phase), SLICE_ARGS(suggested->signal),
                      suggested->role.length ? "-" : "", SLICE_ARGS(suggested->role), suggested->tag.length ? "%" : "",
                      SLICE_ARGS(suggested->tag));
    return result;
}

static bool has_signal(const Verb *verb, Name signal) {
    array_each (name, &verb->signals)
        if (*name == signal) return true;
    return false;
}

/* Returns the mask of the phases in which some verb runs hooks with the type, signal and role of `parts`. */
static unsigned get_raised_phases(const Checker *checker, const NameParts *parts) {
    Name signal = name_table_find(checker->world->names, parts->signal);
    Name role_name = name_table_find(checker->world->names, parts->role);
    bool is_react = slice_equals_string(parts->type, "react"), is_witness = slice_equals_string(parts->type, "witness");
    unsigned phase_mask = 0;
    array_each (entry, &checker->verbs->all) {
        const Verb *verb = *entry;
        const Role *role = role_name ? verb_find_role(verb, role_name) : nullptr;
        if (!has_signal(verb, signal)) continue;
        if (!parts->role.length || (is_witness && role && role_is_derived(role))) {
            phase_mask |= verb->phase_mask;
        } else if (is_react && (role ? role_is_object(role) : role_name == NAME_in)) {
            bool starts_after_pre = role ? role_is_derived(role) : verb->is_move && signal == verb->interned_name;
            phase_mask |= verb->phase_mask & ~(starts_after_pre ? 1U << PHASE_PRE : 0);
        }
    }
    return phase_mask;
}

/* Returns "pre", "desc" or "post", or an empty slice for the main phase. */
static Slice get_phase_name(int phase) {
    Slice suffix = slice_from_string(PHASE_SUFFIXES[phase]);
    return slice_skip(suffix, suffix.length != 0);
}

static bool is_signal(const Checker *checker, Slice signal) {
    return get_raised_phases(checker, &(NameParts){.type = SLICE("act"), .signal = signal, .role = SLICE("")});
}

/* Moves a "-ROLE" suffix from `parts->signal` to `parts->role`, unless the whole text is a signal: signal names may
 * contain hyphens. */
static void split_role(const Checker *checker, NameParts *parts) {
    const char *hyphen = memrchr(parts->signal.data, '-', parts->signal.length);
    if (!hyphen || is_signal(checker, parts->signal)) return;
    parts->role = slice_from_range(hyphen + 1, slice_get_end(parts->signal));
    parts->signal = slice_from_range(parts->signal.data, hyphen);
}

static HookCheckResult report_unraised(const Checker *checker, NameParts parts) {
    Suggestion signal_suggestion = {.input = parts.signal}, role_suggestion = {.input = parts.role};
    bool is_known_signal = is_signal(checker, parts.signal);
    array_each (entry, &checker->verbs->all) {
        const Verb *verb = *entry;
        array_each (name, &verb->signals)
            suggestion_add_candidate(&signal_suggestion, world_get_name_string(checker->world, *name));
        array_each (role, &verb->roles)
            suggestion_add_candidate(&role_suggestion, world_get_name_string(checker->world, role->name));
        for (char **word = verb->words; !is_known_signal && word && *word; word++)
            if (slice_equals_string(parts.signal, *word))
                signal_suggestion = (Suggestion){
                    .input = parts.signal, .best_match = shared_string_get_slice(verb->name), .distance = -1};
    }
    if (!is_known_signal) parts.signal = signal_suggestion.best_match;
    if (parts.role.length && !get_raised_phases(checker, &parts))
        parts.role = role_suggestion.best_match.length ? role_suggestion.best_match : SLICE("");
    if (!get_raised_phases(checker, &parts)) parts.role = SLICE("");
    return report_error(checker, HOOK_NEVER_RAISED, "will never run, because no verb raises it",
                        parts.signal.length ? &parts : nullptr);
}

static HookCheckResult report_unknown_phase(const Checker *checker, NameParts parts) {
    Suggestion suggestion = {.input = parts.phase};
    for (int phase = 0; phase < PHASE_COUNT; phase++) suggestion_add_candidate(&suggestion, get_phase_name(phase));
    if (!suggestion.best_match.length && !parts.role.length) {
        parts.role = parts.phase;
        if (slice_equals_string(parts.role, "main") ||
            (is_signal(checker, parts.signal) && !get_raised_phases(checker, &parts)))
            parts.role = SLICE("");
    }
    parts.phase = suggestion.best_match.length ? suggestion.best_match : SLICE("");
    return report_error(checker, HOOK_INVALID,
                        "has no phase: that is -pre, -desc, -post or nothing, and a role goes after the signal",
                        &parts);
}

static HookCheckResult check_signal(const Checker *checker, NameParts parts) {
    split_role(checker, &parts);
    int phase = 0;
    while (phase < PHASE_COUNT && !slice_equals(parts.phase, get_phase_name(phase))) phase++;
    if (phase == PHASE_COUNT) return report_unknown_phase(checker, parts);
    unsigned phase_mask = get_raised_phases(checker, &parts);
    if (slice_equals_string(parts.type, "show") && (phase_mask || phase != PHASE_MAIN)) phase_mask = 1U << PHASE_MAIN;
    if (!phase_mask) return report_unraised(checker, parts);
    if (phase_mask & 1U << phase) return HOOK_VALID;
    parts.phase = get_phase_name(g_bit_nth_lsf(phase_mask, -1));
    return report_error(checker, HOOK_INVALID, "names a phase that its signal does not have", &parts);
}

static HookCheckResult check_type(const Checker *checker, NameParts parts) {
    static const char *const TYPES[] = {"act", "react", "witness", "show", "command", "message"};
    if (slice_equals_string(parts.type, "command") || slice_equals_string(parts.type, "message"))
        return parts.phase.length || parts.tag.length
                   ? report_error(checker, HOOK_INVALID, "cannot have a phase or a tag", nullptr)
                   : HOOK_VALID;
    Suggestion suggestion = {.input = parts.type};
    for (size_t i = 0; i < G_N_ELEMENTS(TYPES); i++) {
        if (slice_equals_string(parts.type, TYPES[i])) return check_signal(checker, parts);
        suggestion_add_candidate(&suggestion, slice_from_string(TYPES[i]));
    }
    if (slice_equals_string(parts.type, "auto") || slice_equals_string(parts.type, "solo")) {
        parts.type = SLICE("act");
        return report_error(checker, HOOK_INVALID, "uses a type that is retired", &parts);
    }
    parts.type = suggestion.best_match;
    return report_error(checker, HOOK_INVALID, "has no type: that is act, react, witness, show, command or message",
                        suggestion.best_match.length ? &parts : nullptr);
}

/* For a name such as "OnCommand" or "AlarmMessageCommand", which is valid only in a world file. */
static HookCheckResult report_file_spelling(const Checker *checker) {
    Slice stem = {checker->name.data, checker->name.length - strlen("command")};
    bool is_message = stem.length > strlen("message") && slice_ends_with(stem, SLICE("message"));
    stem.length -= is_message ? strlen("message") : 0;
    return report_error(checker, HOOK_INVALID, "is how a file spells it",
                        &(NameParts){.type = is_message ? SLICE("message") : SLICE("command"),
                                     .phase = SLICE(""),
                                     .signal = stem,
                                     .role = SLICE(""),
                                     .tag = SLICE("")});
}

static HookCheckResult check_name(const Checker *checker) {
    if (!hook_name_has_colon(checker->name) && checker->name.length > strlen("command") &&
        slice_ends_with(checker->name, SLICE("command")))
        return report_file_spelling(checker);
    Slice rest = checker->name, language = slice_pop_token(&rest, ':');
    bool has_language = hook_name_has_colon(rest);
    NameParts parts = {.tag = has_language ? rest : checker->name, .role = SLICE("")};
    parts.phase = slice_pop_token(&parts.tag, ':');
    bool has_tag = memchr(parts.tag.data, '%', parts.tag.length) != nullptr;
    parts.signal = slice_pop_token(&parts.tag, '%');
    bool is_well_formed = checker->name.length <= MAX_NAME_BYTES && hook_name_is_valid_word(parts.phase) &&
                          !slice_ends_with(parts.phase, SLICE("-")) && hook_name_is_valid_word(parts.signal) &&
                          (!has_tag || hook_name_is_valid_word(parts.tag));
    parts.type = slice_pop_token(&parts.phase, '-');
    if (!is_well_formed || slice_equals_string(parts.type, "lua"))
        return report_error(checker, HOOK_INVALID, "is not of the form lua:TYPE[-PHASE]:SIGNAL[-ROLE][%TAG]", nullptr);
    if (!has_language || !slice_equals_string(language, "lua"))
        return report_error(checker, HOOK_INVALID, "must begin with \"lua:\"", &parts);
    return check_type(checker, parts);
}

HookCheckResult hook_name_check(const World *world, const VerbTable *verbs, Slice input, Buffer *name,
                                Buffer *message) {
    words_append_folded(name, slice_trim(input));
    if (slice_equals_string(buffer_get_slice(name), COMMAND_PREFIX "init")) {
        name->length = 0;
        buffer_append_string(name, "lua:act:start");
    }
    return check_name(&(Checker){.world = world, .verbs = verbs, .name = buffer_get_slice(name), .message = message});
}
