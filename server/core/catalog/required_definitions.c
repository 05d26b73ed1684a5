#include "core/catalog/required_definitions.h"

#include "core/input/state_machine.h"
#include "core/signal/verb.h"

static bool has_verb(const Catalog *catalog, const char *name) {
    return verb_table_find_by_name(&catalog->verbs, slice_from_string(name));
}

static bool has_kind(const Catalog *catalog, const char *name) {
    return catalog_find_kind(catalog, slice_from_string(name));
}

static bool has_prompt(const Catalog *catalog, const char *name) {
    const Object *definition = catalog_find_by_path(catalog, REQUIRED_PROMPTS_PATH);
    const Table *machine = definition ? state_machine_from_object(definition) : nullptr;
    return machine && state_machine_find_state(machine, slice_from_string(name));
}

static const struct {
    const char *category; /* what the error message calls each name */
    bool (*is_declared)(const Catalog *catalog, const char *name);
    const char *const *names; /* ends with nullptr */
} REQUIREMENTS[] = {
    {.category = "verb",
     .is_declared = has_verb,
     .names = (const char *const[]){REQUIRED_VERB_LOOK, REQUIRED_VERB_ENTER, REQUIRED_SIGNAL_LOGIN,
                                    REQUIRED_SIGNAL_LINKDIE, REQUIRED_SIGNAL_START, REQUIRED_SIGNAL_STOP,
                                    REQUIRED_SIGNAL_FALL, REQUIRED_SIGNAL_LAND, REQUIRED_SIGNAL_COLLIDE, nullptr}},
    {.category = "kind",
     .is_declared = has_kind,
     .names = (const char *const[]){REQUIRED_KIND_OBJECT, REQUIRED_KIND_ROOM, REQUIRED_KIND_THING, REQUIRED_KIND_EXIT,
                                    REQUIRED_KIND_DOOR, REQUIRED_KIND_PLAYER, nullptr}},
    {.category = REQUIRED_PROMPTS_PATH " state",
     .is_declared = has_prompt,
     .names =
         (const char *const[]){REQUIRED_PROMPT_WHICH, REQUIRED_PROMPT_MORE, REQUIRED_PROMPT_NEW_CHARACTER, nullptr}},
};

int required_definitions_report_missing(const Catalog *catalog, Buffer *report) {
    int missing_count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(REQUIREMENTS); i++) {
        for (const char *const *name = REQUIREMENTS[i].names; *name; name++) {
            if (REQUIREMENTS[i].is_declared(catalog, *name)) continue;
            buffer_printf(report, "The built-in rules do not declare the %s \"%s\", which the engine requires.\n",
                          REQUIREMENTS[i].category, *name);
            missing_count++;
        }
    }
    return missing_count;
}
