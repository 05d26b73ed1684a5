#include "core/loader/value_readers.h"

#include "core/catalog/catalog.h"
#include "core/loader/definition.h"
#include "core/loader/dependencies.h"
#include "core/loader/diagnostics.h"
#include "core/text/markup.h"

Value loader_compile_markup(Loader *loader, SourceLocation location, Slice element, Slice markup) {
    g_auto(Buffer) compiled = {};
    g_auto(Buffer) error = {};
    if (markup_compile(markup, &compiled, &error)) return loader_intern_text(loader, buffer_get_slice(&compiled));
    loader_report_error(loader, location, element, "in %s: %s", element.data, buffer_get_string(&error));
    return NIL;
}

Object *loader_resolve_reference(Loader *loader, SourceLocation location, Slice element, Slice name) {
    if (!slice_trim(name).length) {
        loader_report_error(loader, location, element, "%s must be the name of a definition.", element.data);
        return nullptr;
    }
    Objects matches = catalog_find_definitions(loader->catalog, location.zone, name);
    loader_add_dependency(location, location.zone, name);
    if (matches.count == 1) return matches.items[0];
    g_auto(Buffer) hint = {};
    if (matches.count)
        buffer_printf(&hint, "could be %s or %s. Give the whole path.",
                      object_get_text(matches.items[0], NAME_path).data,
                      object_get_text(matches.items[1], NAME_path).data);
    else
        buffer_append_string(&hint, "is not defined.");
    if (!matches.count && loader->remaining_suggestion_count-- > 0)
        catalog_suggest_name(loader->catalog, location.zone, name, &hint);
    loader_report_error(loader, location, element, "\"%.*s\" %s", SLICE_ARGS(name), buffer_get_string(&hint));
    return nullptr;
}
