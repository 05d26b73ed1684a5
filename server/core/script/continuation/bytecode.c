#include "core/script/continuation/bytecode.h"

#include <assert.h>

static_assert(LUA_VERSION_NUM == 504, "this file parses the dump format of Lua 5.4");

/* The dump's header, and the main function's upvalue count that follows it. */
constexpr size_t HEADER_BYTES = 16 + sizeof(lua_Integer) + sizeof(lua_Number);
constexpr size_t UPVALUE_DESCRIPTOR_BYTES = 3;
constexpr size_t MAX_UPVALUE_COUNT = 256;
constexpr uint32_t JUMP_BIAS = (1 << 24) - 1; /* the sJ operand of a jump by 0 instructions */
constexpr uint8_t ABSOLUTE_LINE = 0x80;       /* in place of a line delta: the line is in the absolute line table */
constexpr int ENVIRONMENT_UPVALUE = 1;        /* a chunk's first upvalue is _ENV */

/* The opcodes of lopcodes.h that this file recognises. */
typedef enum : uint8_t {
    OP_LOADK = 3,
    OP_LOADKX = 4,
    OP_GETUPVAL = 9,
    OP_SETUPVAL = 10,
    OP_GETTABUP = 11,
    OP_GETTABLE = 12,
    OP_SETTABUP = 15,
    OP_SETTABLE = 16,
    OP_JMP = 56,
    OP_FORLOOP = 73,
    OP_TFORLOOP = 77,
    OP_CLOSURE = 79,
} Opcode;

/* A decoded instruction. The opcode determines which operands are meaningful; their names are those of lopcodes.h. */
typedef struct {
    Opcode opcode;
    uint32_t a, b, c;
    uint32_t bx; /* the bits of k, B and C */
    uint32_t ax; /* all bits after the opcode: Ax, or sJ with its bias */
} Instruction;

/* One function of a dump. */
typedef struct {
    int first_line;
    const uint8_t *instructions; /* unaligned */
    size_t instruction_count;
    Slice *constants; /* a constant that is not a string is empty */
    size_t constant_count;
    /* For each upvalue: the upvalue of the outermost function that it refers to, from 1, or 0 if there is none. */
    int outermost_upvalues[MAX_UPVALUE_COUNT];
} Prototype;

typedef struct {
    Slice unread;
    UpvalueAssignment assignment; /* the last one found */
    GlobalUses global_uses;
} DumpReader;

static int append_dump_bytes(lua_State *, const void *bytes, size_t length, void *out) {
    buffer_append(out, (Slice){bytes, length});
    return 0;
}

void bytecode_dump(lua_State *lua, Buffer *out, bool strip_debug_info) {
    assert(lua_isfunction(lua, -1) && !lua_iscfunction(lua, -1));
    lua_dump(lua, append_dump_bytes, out, strip_debug_info);
}

/* Consumes `count` items of `item_bytes` each. Every read of a dump goes through this function. */
static const uint8_t *read_items(DumpReader *reader, size_t count, size_t item_bytes) {
    assert(count <= reader->unread.length / item_bytes);
    const uint8_t *items = (const uint8_t *)reader->unread.data;
    reader->unread = slice_skip(reader->unread, count * item_bytes);
    return items;
}

static uint8_t read_byte(DumpReader *reader) { return *read_items(reader, 1, 1); }

/* A size has seven bits in each byte, most significant first. The last byte has its top bit set. */
static size_t read_size(DumpReader *reader) {
    for (size_t size = 0;;) {
        uint8_t byte = read_byte(reader);
        size = size << 7 | (byte & 0x7f);
        if (byte & 0x80) return size;
    }
}

/* A string's size is its length plus 1, or 0 if the string is absent. */
static Slice read_string(DumpReader *reader) {
    size_t size = read_size(reader);
    size_t length = size ? size - 1 : 0;
    return (Slice){(const char *)read_items(reader, length, 1), length};
}

/* Dumps the function on top of the stack into `dump`, and returns a reader positioned at that function. */
static DumpReader open_dump(lua_State *lua, Buffer *dump, bool strip_debug_info) {
    assert(!dump->length);
    bytecode_dump(lua, dump, strip_debug_info);
    DumpReader reader = {.unread = {dump->data, dump->length}};
    read_items(&reader, 1, HEADER_BYTES);
    return reader;
}

static void read_code(DumpReader *reader, Prototype *prototype) {
    read_string(reader); /* the source name */
    prototype->first_line = (int)read_size(reader);
    read_size(reader);        /* the last line */
    read_items(reader, 3, 1); /* the parameter count, the vararg flag and the stack size */
    prototype->instruction_count = read_size(reader);
    prototype->instructions = read_items(reader, prototype->instruction_count, sizeof(uint32_t));
}

/* The caller frees `prototype->constants`. */
static void read_constants(DumpReader *reader, Prototype *prototype) {
    static_assert(sizeof(lua_Integer) == sizeof(lua_Number));
    prototype->constant_count = read_size(reader);
    assert(prototype->constant_count <= reader->unread.length);
    prototype->constants = g_new(Slice, prototype->constant_count);
    for (size_t i = 0; i < prototype->constant_count; i++) {
        int type = read_byte(reader) & 0x0f;
        if (type == LUA_TNUMBER) read_items(reader, 1, sizeof(lua_Number));
        prototype->constants[i] = type == LUA_TSTRING ? read_string(reader) : SLICE("");
    }
}

/* `enclosing` is nullptr for the outermost function. */
static void read_upvalues(DumpReader *reader, Prototype *prototype, const Prototype *enclosing) {
    size_t upvalue_count = read_size(reader);
    assert(upvalue_count <= MAX_UPVALUE_COUNT);
    for (size_t i = 0; i < upvalue_count; i++) {
        const uint8_t *descriptor = read_items(reader, 1, UPVALUE_DESCRIPTOR_BYTES);
        bool is_local_of_enclosing = descriptor[0];
        if (!enclosing)
            prototype->outermost_upvalues[i] = (int)i + 1;
        else if (!is_local_of_enclosing)
            prototype->outermost_upvalues[i] = enclosing->outermost_upvalues[descriptor[1]];
    }
}

static Instruction get_instruction(const Prototype *prototype, size_t index) {
    assert(index < prototype->instruction_count);
    uint32_t bits;
    memcpy(&bits, prototype->instructions + index * sizeof bits, sizeof bits);
    return (Instruction){.opcode = (Opcode)(bits & 0x7f),
                         .a = bits >> 7 & 0xff,
                         .b = bits >> 16 & 0xff,
                         .c = bits >> 24,
                         .bx = bits >> 15,
                         .ax = bits >> 7};
}

static Slice get_constant(const Prototype *prototype, uint32_t index) {
    assert(index < prototype->constant_count);
    return prototype->constants[index];
}

static bool is_environment(const Prototype *prototype, uint32_t upvalue_index) {
    return prototype->outermost_upvalues[upvalue_index] == ENVIRONMENT_UPVALUE;
}

/* A name that is long, or is past a function's 256th constant, does not fit in an operand. Lua then loads _ENV (at
 * `index`) and the name into two registers, and a later instruction gets or sets the global. */
static GlobalUse find_indirect_global_use(const Prototype *prototype, size_t index) {
    uint32_t table_register = get_instruction(prototype, index).a, key_register = table_register + 1;
    Instruction load = get_instruction(prototype, index + 1);
    if ((load.opcode != OP_LOADK && load.opcode != OP_LOADKX) || load.a != key_register) return (GlobalUse){};
    Slice name = get_constant(prototype, load.opcode == OP_LOADK ? load.bx : get_instruction(prototype, index + 2).ax);
    while (++index < prototype->instruction_count) {
        Instruction access = get_instruction(prototype, index);
        if (access.opcode == OP_GETTABLE && access.b == table_register && access.c == key_register)
            return (GlobalUse){.name = name};
        if (access.opcode == OP_SETTABLE && access.a == table_register && access.b == key_register)
            return (GlobalUse){.name = name, .is_assignment = true};
    }
    return (GlobalUse){};
}

/* Returns the use of a global that begins at instruction `index`. The name is empty if there is none. */
static GlobalUse find_global_use(const Prototype *prototype, size_t index) {
    Instruction instruction = get_instruction(prototype, index);
    if (instruction.opcode == OP_GETTABUP && is_environment(prototype, instruction.b))
        return (GlobalUse){.name = get_constant(prototype, instruction.c)};
    if (instruction.opcode == OP_SETTABUP && is_environment(prototype, instruction.a))
        return (GlobalUse){.name = get_constant(prototype, instruction.b), .is_assignment = true};
    if (instruction.opcode == OP_GETUPVAL && is_environment(prototype, instruction.b))
        return find_indirect_global_use(prototype, index);
    return (GlobalUse){};
}

/* Also collects the uses of globals, which need the line numbers. A stripped dump has no lines, and so yields none. */
static void read_debug_info(DumpReader *reader, const Prototype *prototype) {
    size_t delta_count = read_size(reader);
    const uint8_t *line_deltas = read_items(reader, delta_count, 1);
    read_size(reader); /* the length of the absolute line table, whose entries the loop reads */
    int line = prototype->first_line;
    for (size_t i = 0; i < delta_count; i++) {
        if (line_deltas[i] == ABSOLUTE_LINE) {
            read_size(reader); /* the instruction index */
            line = (int)read_size(reader);
        } else {
            line += (int8_t)line_deltas[i];
        }
        GlobalUse use = find_global_use(prototype, i);
        use.line = line;
        if (use.name.length) array_push(&reader->global_uses, use);
    }
    for (size_t local_count = read_size(reader); local_count; local_count--) {
        read_string(reader); /* the name, followed by the range of instructions */
        read_size(reader);
        read_size(reader);
    }
    for (size_t name_count = read_size(reader); name_count; name_count--) read_string(reader);
}

/* Reads a function and its inner functions. `enclosing` is nullptr for the outermost function. */
static void read_function(DumpReader *reader, const Prototype *enclosing) {
    Prototype prototype = {};
    read_code(reader, &prototype);
    read_constants(reader, &prototype);
    read_upvalues(reader, &prototype, enclosing);
    for (size_t i = 0; i < prototype.instruction_count; i++) {
        Instruction instruction = get_instruction(&prototype, i);
        int upvalue = instruction.opcode == OP_SETUPVAL ? prototype.outermost_upvalues[instruction.b] : 0;
        if (upvalue) reader->assignment = (UpvalueAssignment){.upvalue_index = upvalue, .line = prototype.first_line};
    }
    for (size_t inner_count = read_size(reader); inner_count; inner_count--) read_function(reader, &prototype);
    read_debug_info(reader, &prototype);
    g_free(prototype.constants);
    assert(enclosing || !reader->unread.length);
}

UpvalueAssignment bytecode_find_assignment(lua_State *lua) {
    g_auto(Buffer) dump = {};
    DumpReader reader = open_dump(lua, &dump, true);
    read_function(&reader, nullptr);
    return reader.assignment;
}

GlobalUses bytecode_find_global_uses(lua_State *lua, Buffer *dump) {
    DumpReader reader = open_dump(lua, dump, false);
    read_function(&reader, nullptr);
    return reader.global_uses;
}

bool bytecode_is_straight_line_code(lua_State *lua, size_t instruction_limit) {
    g_auto(Buffer) dump = {};
    DumpReader reader = open_dump(lua, &dump, true);
    Prototype prototype = {};
    read_code(&reader, &prototype);
    if (prototype.instruction_count >= instruction_limit) return false;
    for (size_t i = 0; i < prototype.instruction_count; i++) {
        Instruction instruction = get_instruction(&prototype, i);
        Opcode opcode = instruction.opcode;
        bool is_backward_jump = opcode == OP_JMP && instruction.ax < JUMP_BIAS;
        if (is_backward_jump || opcode == OP_FORLOOP || opcode == OP_TFORLOOP || opcode == OP_CLOSURE) return false;
    }
    return true;
}
