#include "builder/commands/wire_commands.h"

#include <inttypes.h>

#include "builder/commands/reply.h"
#include "builder/operations/object_lookup.h"
#include "builder/operations/request.h"
#include "builder/operations/wire_editing.h"
#include "core/world/table_fields.h"

static bool handle_wire(Game *game, Session *session, Slice arguments) {
    const char *arrow = memmem(arguments.data, arguments.length, "->", 2);
    if (!arrow) return false;
    Slice object_phrase = slice_from_range(arguments.data, arrow);
    Slice output = slice_pop_last_word(&object_phrase);
    Slice input_text = slice_trim(slice_from_range(arrow + 2, slice_get_end(arguments)));
    slice_pop_word(&input_text);
    if (!object_phrase.length || !input_text.length) return false;
    g_auto(BuilderRequest) request = {.game = game, .account = session->account};
    Object *source = lookup_find_editable_object(&request, object_phrase);
    if (!source) return reply_send_result(&request, session);
    return reply_send_save_result(
        &request, session,
        wire_editing_add_wire(&request, source, slice_from_range(output.data, slice_get_end(arguments))));
}

void wire_commands_format_wires(const Table *wires, Buffer *text) {
    int number = 0;
    tables_each (wire, wires) {
        buffer_printf(text, "\n  %d. %s", ++number, table_get_string_field(wire, "text"));
        if (table_get_field(wire, "left").type)
            buffer_printf(text, " (%" PRId64 " left)", table_get_integer_field(wire, "left"));
        if (table_get_field(wire, "warning").type)
            buffer_printf(text, "\n     Warning: %s", table_get_string_field(wire, "warning"));
    }
}

static bool handle_wires(Game *game, Session *session, Slice arguments) {
    if (!arguments.length) return false;
    g_auto(BuilderRequest) request = {.game = game, .account = session->account};
    Object *source = lookup_find_editable_object(&request, arguments);
    g_auto(Value) wires = source ? wire_editing_list_wires(&request, source) : NIL;
    if (!wires.type) return reply_send_result(&request, session);
    g_auto(Buffer) text = {};
    buffer_printf(&text, table_get_count(wires.as.table) ? "%s has these wires:" : "%s has no wires.",
                  request_format_label(&request, source));
    wire_commands_format_wires(wires.as.table, &text);
    return reply_send_paged_text(game, session, &text);
}

static bool handle_unwire(Game *game, Session *session, Slice arguments) {
    Slice selector = slice_pop_last_word(&arguments);
    if (!arguments.length) return false;
    g_auto(BuilderRequest) request = {.game = game, .account = session->account};
    Object *source = lookup_find_editable_object(&request, arguments);
    if (source) wire_editing_remove_wires(&request, source, selector);
    return reply_send_result(&request, session);
}

const BuilderCommand WIRE_COMMANDS[] = {
    {"@wire", "OBJECT OUTPUT -> TARGET INPUT [with PARAMETER] [delay TIME] [times N]",
     "When the output fires, call the input on the target: @wire lever pull -> gate open", handle_wire,
     ACCOUNT_ROLE_BUILDER},
    {"@wires", "OBJECT", "List an object's wires, with anything that is wrong with them.", handle_wires,
     ACCOUNT_ROLE_BUILDER},
    {"@unwire", "OBJECT NUMBER|OUTPUT|all", "Cut wires.", handle_unwire, ACCOUNT_ROLE_BUILDER},
    {},
};
