#include "core/loader/wires.h"

#include <inttypes.h>

#include "core/catalog/wire_check.h"
#include "core/loader/dependencies.h"
#include "core/loader/diagnostics.h"
#include "core/loader/fields.h"
#include "core/wire/wire.h"
#include "core/world/engine_names.h"

/* Any type is accepted here, because read_wire gives a more specific error for each field. */
static const FieldSpec WIRE_FIELDS[] = {{"Output", ACCEPT_ANY},
                                        {"Target", ACCEPT_ANY},
                                        {"Input", ACCEPT_ANY},
                                        {"Parameter", ACCEPT_ANY},
                                        {"Delay", ACCEPT_ANY},
                                        {"Times", ACCEPT_ANY},
                                        {}};

/* Fills `wire` from `table`. Returns nullptr if it is valid, and otherwise a static error message. */
static const char *read_wire(const Table *table, Wire *wire) {
    Value delay = table_get_field(table, "Delay"), times = table_get_field(table, "Times");
    *wire = (Wire){.output = slice_trim(value_as_slice(table_get_field(table, "Output"))),
                   .target = slice_trim(value_as_slice(table_get_field(table, "Target"))),
                   .input = slice_trim(value_as_slice(table_get_field(table, "Input"))),
                   .parameter = table_get_field(table, "Parameter"),
                   .max_fire_count = times.type == VALUE_NIL       ? WIRE_UNLIMITED
                                     : times.type == VALUE_INTEGER ? times.as.integer
                                                                   : INT64_MIN};
    if (delay.type != VALUE_NIL && !value_to_duration(delay, &wire->delay_ms))
        return "the delay must be " DURATION_SYNTAX;
    return wire_validate(wire);
}

void loader_read_wires(Loader *loader, const Declaration *declaration, const Table *list) {
    SourceLocation location = declaration->source_location;
    if (list->entries.count > loader->vm->settings->max_wires_per_object) {
        loader_report_error(loader, location, SLICE("Wires"),
                            "Wires has %u wires, which exceeds object.wires (%" PRId64 ").", list->entries.count,
                            loader->vm->settings->max_wires_per_object);
        return;
    }
    array_each (entry, &list->entries) {
        if (entry->key.type != VALUE_INTEGER || entry->value.type != VALUE_TABLE) {
            loader_report_error(
                loader, location, SLICE("Wires"),
                "Wires must be a list of tables: { { Output = \"pull\", Target = \"gate\", Input = \"open\" } }");
            return;
        }
        Wire wire;
        loader_check_fields(loader, location, entry->value.as.table, WIRE_FIELDS, "a wire");
        const char *error = read_wire(entry->value.as.table, &wire);
        wire.is_builtin = location.source->is_builtin;
        if (!error && !wire_add(loader->world, declaration->definition, wire_to_value(&wire)) && !declaration->target)
            error = "it repeats an earlier wire";
        if (error)
            loader_report_error(loader, location, SLICE("Wires"), "in wire %d, %s.", (int)entry->key.as.integer, error);
    }
}

void loader_check_wires(Loader *loader, const Declaration *declaration) {
    const Table *wires = object_get_own_table(declaration->definition, ENGINE_wires);
    SourceLocation location = declaration->source_location, transient_location = location;
    /* Any file or builder can change a wire's target, so these warnings are not kept with the source: @check repeats
     * the check. */
    transient_location.source = nullptr;
    for (uint32_t i = 0; i < table_get_count(wires); i++) {
        Wire wire = wire_from_table(wires->entries.items[i].value.as.table);
        loader_add_dependency(location, location.zone, wire.target);
        loader_add_dependency(location, ZONE_NONE, wire.output);
        g_auto(Buffer) message = {};
        g_auto(Buffer) description = {};
        const Object *source_object = declaration->instance ? declaration->instance : declaration->definition;
        if (wire_check(loader->catalog, source_object, &wire, loader->remaining_suggestion_count > 0, &message) ==
            WIRE_CHECK_OK)
            continue;
        loader->remaining_suggestion_count--;
        wire_format(&wire, &description);
        loader_report_warning(loader, transient_location, SLICE("Wires"), "in the wire %s: %s",
                              buffer_get_string(&description), buffer_get_string(&message));
    }
}
