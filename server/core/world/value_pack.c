#include "core/world/value_pack.h"

#include "core/world/table.h"

/* These values are stored. */
typedef enum : uint8_t {
    SCRIPT_TRUSTED = 1 << 0,
    SCRIPT_ALIAS = 1 << 1,
    SCRIPT_COMMAND = 1 << 2,
    SCRIPT_CONFINED = 1 << 3,
} PackedScriptFlags;

static void pack_script(Buffer *out, const Script *script) {
    pack_unsigned(out, script->zone);
    pack_unsigned(out, (script->is_trusted ? SCRIPT_TRUSTED : 0) | (script->is_alias ? SCRIPT_ALIAS : 0) |
                           (script->is_command_body ? SCRIPT_COMMAND : 0) |
                           (script->is_confined ? SCRIPT_CONFINED : 0));
    pack_bytes(out, shared_string_get_slice(script->origin));
    pack_bytes(out, shared_string_get_slice(script->source));
    pack_bytes(out, script->closure ? shared_string_get_slice(script->closure) : SLICE(""));
}

static Script *unpack_script(Unpacker *in) {
    Zone zone = (Zone)unpack_unsigned(in);
    uint64_t flags = unpack_unsigned(in);
    Slice origin = unpack_bytes(in);
    Slice source = unpack_bytes(in);
    Slice closure = unpack_bytes(in);
    Script *script = script_new(zone, flags & SCRIPT_TRUSTED, origin, source);
    script->is_confined = flags & SCRIPT_CONFINED;
    script->is_alias = flags & SCRIPT_ALIAS;
    script->is_command_body = flags & SCRIPT_COMMAND;
    if (closure.length) script->closure = shared_string_new(closure);
    return script;
}

void value_pack(Buffer *out, Value value) {
    buffer_append_byte(out, (int)value.type);
    switch (value.type) {
    case VALUE_NIL: break;
    case VALUE_BOOLEAN:
    case VALUE_INTEGER:
    case VALUE_OBJECT: pack_signed(out, value.as.integer); break;
    case VALUE_FLOAT: pack_real(out, value.as.real); break;
    case VALUE_TEXT: pack_bytes(out, shared_string_get_slice(value.as.text)); break;
    case VALUE_SCRIPT: pack_script(out, value.as.script); break;
    case VALUE_TABLE:
        pack_signed(out, value.as.table->length);
        pack_unsigned(out, value.as.table->entries.count);
        array_each (entry, &value.as.table->entries) {
            value_pack(out, entry->key);
            value_pack(out, entry->value);
        }
    }
}

static Value unpack_nested(Unpacker *in, int depth);

static Table *unpack_table(Unpacker *in, int depth) {
    Table *table = table_new();
    int64_t length = unpack_signed(in);
    for (uint64_t remaining_count = unpack_unsigned(in); remaining_count && !in->is_corrupt; remaining_count--) {
        Value key = unpack_nested(in, depth);
        Value value = unpack_nested(in, depth);
        if (!table_is_valid_key(key)) in->is_corrupt = true;
        value_release(in->is_corrupt ? value : table_swap_entry(table, key, value));
        value_release(key);
    }
    table->length = length;
    return table;
}

static Value unpack_nested(Unpacker *in, int depth) {
    uint64_t type = unpack_unsigned(in);
    switch (depth > MAX_STORED_TABLE_DEPTH ? UINT64_MAX : type) {
    case VALUE_NIL: return NIL;
    case VALUE_BOOLEAN:
    case VALUE_INTEGER:
    case VALUE_OBJECT: return (Value){(ValueType)type, {.integer = unpack_signed(in)}};
    case VALUE_FLOAT: return value_from_float(unpack_real(in));
    case VALUE_TEXT: return value_new_text(unpack_bytes(in));
    case VALUE_SCRIPT: return value_from_script(unpack_script(in));
    case VALUE_TABLE: return value_from_table(unpack_table(in, depth + 1));
    default: in->is_corrupt = true; return NIL;
    }
}

Value value_unpack(Unpacker *in) { return unpack_nested(in, 0); }
