#include "protocol/key_decoder.h"

constexpr int ESCAPE = 0x1b;

/* Each entry is a key's name followed by the sequences that terminals send for it, with E in place of ESC. */
static const char *const SEQUENCES[] = {
    "up E[A EOA",
    "down E[B EOB",
    "right E[C EOC",
    "left E[D EOD",
    "center E[E EOE E[G",
    "home E[H EOH E[1~ E[7~",
    "end E[F EOF E[4~ E[8~",
    "insert E[2~",
    "delete E[3~",
    "pageup E[5~",
    "pagedown E[6~",
    "f1 EOP E[11~",
    "f2 EOQ E[12~",
    "f3 EOR E[13~",
    "f4 EOS E[14~",
    "f5 E[15~",
    "f6 E[17~",
    "f7 E[18~",
    "f8 E[19~",
    "f9 E[20~",
    "f10 E[21~",
    "f11 E[23~",
    "f12 E[24~",
    "kp0 EOp",
    "kp1 EOq",
    "kp2 EOr",
    "kp3 EOs",
    "kp4 EOt",
    "kp5 EOu",
    "kp6 EOv",
    "kp7 EOw",
    "kp8 EOx",
    "kp9 EOy",
    "kpenter EOM",
    "kpplus EOk",
    "kpminus EOm",
};

static Slice take_pending_bytes(KeyDecoder *decoder) {
    Slice bytes = {decoder->pending, decoder->length};
    decoder->length = 0;
    return bytes;
}

static Slice decode_escape_sequence(KeyDecoder *decoder) {
    decoder->pending[0] = 'E';
    Slice bytes = take_pending_bytes(decoder);
    for (size_t i = 0; i < G_N_ELEMENTS(SEQUENCES); i++)
        for (Slice rest = slice_from_string(SEQUENCES[i]), name = slice_pop_word(&rest); rest.length;)
            if (slice_equals(slice_pop_word(&rest), bytes)) return name;
    return SLICE("");
}

static Slice decode_ascii_byte(KeyDecoder *decoder) {
    Slice bytes = take_pending_bytes(decoder);
    switch (*bytes.data) {
    case '\r':
    case '\n': return SLICE("enter");
    case '\t': return SLICE("tab");
    case ' ': return SLICE("space");
    case '\b':
    case 0x7f: return SLICE("backspace");
    case 'C' - '@':
    case 'D' - '@': return SLICE("escape"); /* a player who wants to leave key mode tries Ctrl-C or Ctrl-D */
    default: return g_ascii_isgraph(*bytes.data) ? bytes : SLICE("");
    }
}

Slice key_decoder_feed_byte(KeyDecoder *decoder, uint8_t byte) {
    bool is_in_sequence = decoder->length && decoder->pending[0] == ESCAPE;
    if (byte == ESCAPE) {
        Slice previous_key = key_decoder_flush(decoder);
        *decoder = (KeyDecoder){{ESCAPE}, 1};
        return previous_key;
    }
    bool is_utf8_continuation = (byte & 0xc0) == 0x80;
    if (byte < ' ' || (!is_in_sequence && !is_utf8_continuation)) decoder->length = 0;
    /* A sequence that overflows `pending` matches no key, but is still consumed to its end. */
    decoder->length = MIN(decoder->length + 1, (int)sizeof decoder->pending);
    decoder->pending[decoder->length - 1] = (char)byte;
    if (decoder->pending[0] == ESCAPE) {
        bool is_incomplete = decoder->length == 2 ? byte == '[' || byte == 'O' : byte < '@';
        return is_incomplete ? SLICE("") : decode_escape_sequence(decoder);
    }
    if (byte < 0x80) return decode_ascii_byte(decoder);
    if (decoder->length < g_utf8_skip[(uint8_t)decoder->pending[0]]) return SLICE("");
    Slice character = take_pending_bytes(decoder);
    return g_utf8_validate_len(character.data, character.length, nullptr) ? character : SLICE("");
}

Slice key_decoder_flush(KeyDecoder *decoder) {
    if (decoder->length != 1 || decoder->pending[0] != ESCAPE) return SLICE("");
    decoder->length = 0;
    return SLICE("escape");
}
