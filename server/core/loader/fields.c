#include "core/loader/fields.h"

#include "base/suggest.h"
#include "core/loader/diagnostics.h"

static void report_type_error(Loader *loader, SourceLocation location, const FieldSpec *field, const char *table_name) {
    g_auto(Buffer) expected = {};
    for (ValueType type = VALUE_BOOLEAN; type <= VALUE_SCRIPT; type++) {
        if (!(field->accepted_types & 1U << type) || type == VALUE_FLOAT) continue;
        buffer_printf(&expected, "%s%s", expected.length ? " or " : "",
                      type == VALUE_SCRIPT ? "a function" : value_get_type_name(type));
    }
    loader_report_error(loader, location, slice_from_string(field->name), "%s%s must be %s.",
                        *field->name ? field->name : "each item of ", *field->name ? "" : table_name,
                        buffer_get_string(&expected));
}

static void warn_unknown_field(Loader *loader, SourceLocation location, Slice name, const FieldSpec *fields,
                               const char *table_name) {
    if (!name.length) {
        loader_report_warning(loader, location, name, "%s cannot hold an item that has no name, so that is ignored.",
                              table_name);
        return;
    }
    Suggestion suggestion = {.input = name};
    for (; fields->name; fields++) suggestion_add_candidate(&suggestion, slice_from_string(fields->name));
    g_auto(Buffer) hint = {};
    suggestion_append_hint(&suggestion, &hint);
    loader_report_warning(loader, location, name, "%s has no element \"%s\", so it is ignored.%s", table_name,
                          name.data, buffer_get_string(&hint));
}

void loader_check_fields(Loader *loader, SourceLocation location, const Table *table, const FieldSpec *fields,
                         const char *table_name) {
    array_each (entry, &table->entries) {
        Slice name = value_as_slice(entry->key);
        if (*name.data == '@') continue;
        const FieldSpec *field = fields;
        while (field->name && !slice_equals_string(name, field->name)) field++;
        if (!field->name)
            warn_unknown_field(loader, location, name, fields, table_name);
        else if (!(field->accepted_types & 1U << entry->value.type))
            report_type_error(loader, location, field, table_name);
    }
}
