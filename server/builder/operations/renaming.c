#include "builder/operations/renaming.h"

#include "builder/operations/change.h"
#include "builder/operations/edit_target.h"
#include "builder/operations/name_validation.h"
#include "core/catalog/overrides.h"
#include "core/text/words.h"

bool renaming_rename_object(BuilderRequest *request, Object *object, Slice name) {
    g_auto(Buffer) lowercase_name = {};
    words_append_folded(&lowercase_name, name);
    if (!request_check_editable(request, object) ||
        !name_validation_check_name(request, buffer_get_slice(&lowercase_name)))
        return false;
    Object *definition = edit_target_resolve(request->game->world, object);
    if (!definition_is_live_built(definition))
        return request_refuse(
            request, "Only what was built live can be renamed here. In a file, change its Name and give it Was.");
    const char *old_label = request_format_label(request, definition);
    Change change = change_begin(request, definition->zone);
    bool succeeded =
        change_set_property(&change, definition, NAME_name, value_new_text(buffer_get_slice(&lowercase_name)));
    return change_end(&change, succeeded, "Renamed %s to %s.", old_label, buffer_get_string(&lowercase_name));
}
