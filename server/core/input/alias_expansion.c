#include "core/input/alias_expansion.h"

#include "core/text/words.h"
#include "core/world/exits.h"
#include "core/world/table.h"

constexpr size_t MAX_ALIAS_NAME_BYTES = 80;

/* One level of the stack of aliases that are being expanded. */
typedef struct AliasFrame {
    const struct AliasFrame *outer;
    const SharedString *commands; /* the alias's definition, which also identifies it */
    int depth;                    /* 1 for the outermost alias */
} AliasFrame;

static const SharedString *find_alias(const Table *aliases, Slice word) {
    if (!aliases || word.length > MAX_ALIAS_NAME_BYTES) return nullptr;
    g_auto(Buffer) folded = {};
    words_append_folded(&folded, word);
    Value found = table_get(aliases, table_key_from_text(buffer_get_slice(&folded)));
    return found.type == VALUE_TEXT ? found.as.text : nullptr;
}

bool alias_starts_line(const Table *aliases, Slice line) {
    return find_alias(aliases, slice_pop_word(&line)) != nullptr;
}

/* Returns word `number` of `words`, counted from 1, or an empty slice if there are fewer words. */
static Slice get_word_by_number(Slice words, int number) {
    while (--number) slice_pop_word(&words);
    return slice_pop_word(&words);
}

/* Moves one command from the front of `rest` to `out`, replacing $* and $1 to $9 with `arguments`. A semicolon in
 * `arguments` does not end the command. Stops early once `out` exceeds `max_bytes`. */
static void substitute_arguments(Buffer *out, Slice *rest, Slice arguments, size_t max_bytes,
                                 bool *has_used_arguments) {
    size_t offset = 0;
    for (; offset < rest->length && rest->data[offset] != ';' && out->length <= max_bytes; offset++) {
        int byte = (uint8_t)rest->data[offset], next = offset + 1 < rest->length ? (uint8_t)rest->data[offset + 1] : 0;
        if (byte == '$' && (next == '*' || (next >= '1' && next <= '9'))) {
            buffer_append(out, next == '*' ? arguments : get_word_by_number(arguments, next - '0'));
            *has_used_arguments = true;
            offset++;
        } else {
            bool is_escape = byte == '\\' && (next == ';' || next == '$');
            buffer_append_byte(out, is_escape ? next : byte);
            offset += is_escape;
        }
    }
    *rest = slice_trim(slice_skip(*rest, MIN(offset + 1, rest->length)));
}

static bool expand_command(AliasExpansion *expansion, Slice command, const AliasFrame *frame);

/* Expands each command of `list`. If no command refers to `arguments`, they are appended to the last command. */
static bool expand_list(AliasExpansion *expansion, Slice list, Slice arguments, const AliasFrame *frame) {
    bool has_used_arguments = false;
    do {
        g_auto(Buffer) command = {};
        substitute_arguments(&command, &list, arguments, (size_t)expansion->remaining_bytes, &has_used_arguments);
        if (!list.length && !has_used_arguments && arguments.length)
            buffer_printf(&command, " %.*s", SLICE_ARGS(arguments));
        if (!expand_command(expansion, slice_trim(buffer_get_slice(&command)), frame)) return false;
    } while (list.length);
    return true;
}

/* Sets the error from `format`, which may contain one "%.*s" for `word`. Returns false. */
static bool fail_expansion(AliasExpansion *expansion, const char *format, Slice word) {
    buffer_printf(&expansion->error, format, SLICE_ARGS(word));
    return false;
}

static bool expand_command(AliasExpansion *expansion, Slice command, const AliasFrame *frame) {
    Slice arguments = command, word = slice_pop_word(&arguments);
    const SharedString *commands = find_alias(expansion->aliases, word);
    if ((int64_t)command.length > expansion->remaining_bytes)
        return fail_expansion(expansion, "That comes to too much text.", word);
    /* Directly inside an alias, the alias's own name refers to the ordinary command. */
    if (!commands || (frame && frame->commands == commands)) {
        if (expansion->remaining_command_count-- <= 0)
            return fail_expansion(expansion, "That comes to too many commands.", word);
        expansion->remaining_bytes -= (int64_t)command.length;
        if (command.length) buffer_printf(&expansion->commands, "%.*s\n", SLICE_ARGS(command));
        return true;
    }
    for (const AliasFrame *outer = frame; outer; outer = outer->outer)
        if (outer->commands == commands)
            return fail_expansion(expansion, "The alias \"%.*s\" leads back to itself.", word);
    AliasFrame inner = {.outer = frame, .commands = commands, .depth = frame ? frame->depth + 1 : 1};
    if (inner.depth > MAX_ALIAS_DEPTH)
        return fail_expansion(expansion, "The alias \"%.*s\" is inside too many others.", word);
    return expand_list(expansion, shared_string_get_slice(commands), arguments, &inner);
}

bool alias_expand_line(AliasExpansion *expansion, Slice line, bool is_list) {
    return is_list ? expand_list(expansion, line, SLICE(""), nullptr) : expand_command(expansion, line, nullptr);
}

int64_t speedwalk_consume_run(Slice *rest, Slice *direction) {
    Slice text = slice_trim(*rest);
    size_t digit_count = 0;
    int64_t count = 0;
    for (; digit_count < text.length && g_ascii_isdigit(text.data[digit_count]); digit_count++)
        count = MIN(10 * count + (text.data[digit_count] - '0'), INT32_MAX);
    for (size_t length = MIN(text.length - digit_count, 2); length && (count || !digit_count); length--) {
        char letters[2] = {g_ascii_tolower(text.data[digit_count]),
                           g_ascii_tolower(text.data[digit_count + length - 1])};
        const Direction *named_direction = direction_find((Slice){letters, length});
        if (!named_direction || strlen(named_direction->abbreviation) != length ||
            slice_equals_string(SLICE("in"), named_direction->name))
            continue;
        *direction = slice_from_string(named_direction->name);
        *rest = slice_skip(text, digit_count + length);
        return MAX(count, 1);
    }
    return 0;
}

int64_t speedwalk_count_steps(Slice line) {
    /* A speedwalk contains a digit. This scan rejects most other lines within a few bytes. */
    size_t offset = 0;
    while (offset < line.length && line.data[offset] && strchr("nsewudNSEWUD ", line.data[offset])) offset++;
    if (offset == line.length || !g_ascii_isdigit(line.data[offset])) return 0;
    int64_t total = 0;
    Slice direction;
    for (int64_t count; (count = speedwalk_consume_run(&line, &direction));) total = MIN(total + count, INT32_MAX);
    return line.length ? 0 : total;
}
