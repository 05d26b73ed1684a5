#include "core/loader/verbs.h"

#include <assert.h>
#include <inttypes.h>

#include "core/loader/diagnostics.h"
#include "core/loader/fields.h"
#include "core/loader/value_readers.h"
#include "core/signal/hook_name.h"
#include "core/signal/verb.h"
#include "core/text/markup.h"
#include "core/text/words.h"
#include "core/world/value_pack.h"

/* The upper bound of a verb's Carries element. */
constexpr int MAX_AUDIBLE_ROOM_COUNT = 200;

static const FieldSpec VERB_FIELDS[] = {{"Name", ACCEPT_TEXT},
                                        {"Words", ACCEPT_TABLE},
                                        {"Roles", ACCEPT_TABLE},
                                        {"Tags", ACCEPT_TABLE},
                                        {"Phases", ACCEPT_TABLE},
                                        {"Personal", ACCEPT_BOOLEAN},
                                        {"Glance", ACCEPT_BOOLEAN},
                                        {"Infer", ACCEPT_FUNCTION},
                                        {"Check", ACCEPT_FUNCTION},
                                        {"Effect", ACCEPT_FUNCTION},
                                        {"Message", ACCEPT_TEXT | ACCEPT_FUNCTION},
                                        {"ToActor", ACCEPT_TEXT | ACCEPT_FUNCTION},
                                        {"ToOthers", ACCEPT_TEXT | ACCEPT_FUNCTION},
                                        {"Beyond", ACCEPT_TEXT | ACCEPT_FUNCTION},
                                        {"Voluntary", ACCEPT_BOOLEAN},
                                        {"Secret", ACCEPT_BOOLEAN},
                                        {"Distant", ACCEPT_BOOLEAN},
                                        {"Carries", ACCEPT_INTEGER},
                                        {"Adverbs", ACCEPT_TABLE},
                                        {"Group", ACCEPT_TEXT},
                                        {"Usage", ACCEPT_TEXT},
                                        {"Help", ACCEPT_TEXT},
                                        {}};

static const FieldSpec ROLE_FIELDS[] = {
    {"Name", ACCEPT_TEXT},        {"Kind", ACCEPT_TEXT},        {"Prepositions", ACCEPT_TABLE},
    {"Optional", ACCEPT_BOOLEAN}, {"Many", ACCEPT_BOOLEAN},     {"Where", ACCEPT_TEXT},
    {"Has", ACCEPT_TEXT},         {"Lacks", ACCEPT_TEXT},       {"Inside", ACCEPT_TEXT},
    {"Missing", ACCEPT_TEXT},     {"Being", ACCEPT_BOOLEAN},    {"Far", ACCEPT_BOOLEAN},
    {"Quoted", ACCEPT_BOOLEAN},   {"Indirect", ACCEPT_BOOLEAN}, {}};

/* Indexed by RoleKind, RoleScope and Phase respectively. */
static const char *const ROLE_KIND_NAMES[] = {"object", "exit",   "departure", "arrival", "text",
                                              "number", "adverb", "direction", nullptr};
static const char *const ROLE_SCOPE_NAMES[] = {"anywhere", "held", "around", nullptr};
static const char *const PHASE_NAMES[] = {"pre", "main", "desc", "post", nullptr};
static_assert(G_N_ELEMENTS(ROLE_KIND_NAMES) == ROLE_DIRECTION + 2);
static_assert(G_N_ELEMENTS(ROLE_SCOPE_NAMES) == ROLE_SCOPE_AROUND + 2);
static_assert(G_N_ELEMENTS(PHASE_NAMES) == PHASE_COUNT + 1);

/* The names that the dispatcher itself defines in `args` and in messages. */
static const char *const RESERVED_ROLE_NAMES[] = {"actor",  "self",     "in",          "verb", "prep",
                                                  "detail", "viewer",   "destination", "text", "word",
                                                  "count",  "distance", "world",       nullptr};

typedef struct {
    Loader *loader;
    SourceLocation location;
    Verb *verb;
} VerbReader;

/* Returns the case-folded words of the list `element` as an owned GStrv, or nullptr if the list is absent or empty. */
static char **read_words(const VerbReader *reader, const Table *table, const char *element) {
    const Table *list = value_as_table(table_get_field(table, element));
    if (!list || !list->entries.count) return nullptr;
    char **words = g_new0(char *, list->entries.count + 1), **next_word = words;
    array_each (entry, &list->entries) {
        g_auto(Buffer) word = {};
        words_append_folded(&word, slice_trim(value_as_slice(entry->value)));
        if (word.length)
            *next_word++ = slice_duplicate(buffer_get_slice(&word));
        else
            loader_report_error(reader->loader, reader->location, slice_from_string(element),
                                "%s must be a list of words.", element);
    }
    return words;
}

/* Returns the index of `word` in `choices`. Returns 0 if `word` is empty, or after reporting an error. */
static int read_choice(const VerbReader *reader, Slice word, const char *element, const char *const *choices) {
    for (int i = 0; choices[i]; i++)
        if (!word.length || slice_equals_ignore_case(word, slice_from_string(choices[i]))) return i;
    g_autofree char *choice_list = g_strjoinv(", ", (char **)choices);
    loader_report_error(reader->loader, reader->location, slice_from_string(element), "%s must be one of: %s.", element,
                        choice_list);
    return 0;
}

static Name read_name(const VerbReader *reader, const Table *table, const char *element) {
    return name_table_intern(reader->loader->world->names, value_as_slice(table_get_field(table, element)));
}

static SharedString *read_text(const Table *table, const char *element) {
    Value value = table_get_field(table, element);
    return value.type == VALUE_TEXT ? shared_string_retain(value.as.text) : nullptr;
}

static bool is_valid_role_name(Slice name) {
    return name.length && strspn(name.data, "abcdefghijklmnopqrstuvwxyz_") == name.length &&
           !words_is_one_of(name, RESERVED_ROLE_NAMES);
}

static void read_role(const VerbReader *reader, Value entry) {
    const Table *table = value_as_table(entry);
    if (table) loader_check_fields(reader->loader, reader->location, table, ROLE_FIELDS, "A role");
    Slice name = value_as_slice(table ? table_get_field(table, "Name") : entry);
    Role role = {.name = name_table_intern(reader->loader->world->names, name)};
    if (!is_valid_role_name(name) || verb_find_role(reader->verb, role.name) ||
        reader->verb->roles.count == MAX_ROLE_COUNT) {
        g_autofree char *reserved_names = g_strjoinv(", ", (char **)RESERVED_ROLE_NAMES);
        loader_report_error(reader->loader, reader->location, SLICE("Roles"),
                            "a verb has up to %d roles, each with its own lowercase Name, which is none of: %s.",
                            MAX_ROLE_COUNT, reserved_names);
        return;
    }
    Slice kind = value_as_slice(table_get_field(table, "Kind"));
    if (!kind.length)
        kind = role.name == NAME_evoke ? SLICE("text") : slice_equals_string(name, "adverb") ? name : kind;
    role.kind = (RoleKind)read_choice(reader, kind, "Kind", ROLE_KIND_NAMES);
    role.requires_being = value_is_true(table_get_field(table, "Being"));
    role.is_indirect = value_is_true(table_get_field(table, "Indirect"));
    role.is_far = value_is_true(table_get_field(table, "Far"));
    role.is_quoted = value_is_true(table_get_field(table, "Quoted"));
    role.scope =
        (RoleScope)read_choice(reader, value_as_slice(table_get_field(table, "Where")), "Where", ROLE_SCOPE_NAMES);
    role.is_optional = value_is_true(table_get_field(table, "Optional")) || role_is_derived(&role) || role.is_quoted ||
                       role.kind >= ROLE_ADVERB;
    role.accepts_many = value_is_true(table_get_field(table, "Many"));
    role.required_property = read_name(reader, table, "Has");
    role.excluded_property = read_name(reader, table, "Lacks");
    role.container_role = read_name(reader, table, "Inside");
    role.missing_message = read_text(table, "Missing");
    role.prepositions = read_words(reader, table, "Prepositions");
    array_each (other, &reader->verb->roles)
        if (other->accepts_many && role.accepts_many)
            loader_report_error(reader->loader, reader->location, SLICE("Many"), "only one role can be Many.");
    reader->verb->roles.items[reader->verb->roles.count++] = role;
}

static Value read_message(const VerbReader *reader, const Table *table, const char *element, bool defaults_to_message) {
    if (defaults_to_message && table_get_field(table, element).type == VALUE_NIL) element = "Message";
    Value declared_value = table_get_field(table, element);
    if (declared_value.type != VALUE_TEXT)
        return declared_value.type == VALUE_SCRIPT ? value_retain(declared_value) : NIL;
    Value message = loader_compile_markup(reader->loader, reader->location, slice_from_string(element),
                                          value_as_slice(declared_value));
    Slice remaining = value_as_slice(message);
    for (MarkupTag tag; (tag = markup_consume_tag(&remaining)).kind;) {
        Slice role = markup_get_tag_role(tag);
        Name name = name_table_find(reader->loader->world->names, role);
        if (role.length && !verb_find_role(reader->verb, name) && !words_is_one_of(role, RESERVED_ROLE_NAMES) &&
            !reader->verb->infer && !(name == NAME_from && reader->verb->audible_room_count))
            loader_report_warning(reader->loader, reader->location, slice_from_string(element),
                                  "%s uses {%.*s}, which is not one of the verb's roles.", element, SLICE_ARGS(role));
    }
    return message;
}

static void read_signals(const VerbReader *reader, const Table *table) {
    Verb *verb = reader->verb;
    g_auto(GStrv) tags = read_words(reader, table, "Tags");
    g_auto(GStrv) phases = read_words(reader, table, "Phases");
    for (char **tag = tags; tag && *tag; tag++)
        array_push(&verb->signals, name_table_intern(reader->loader->world->names, slice_from_string(*tag)));
    if (verb->is_personal || table_get_field(table, "Phases").type != VALUE_NIL) verb->phase_mask = 0;
    for (char **phase = phases; phase && *phase; phase++)
        verb->phase_mask |= 1U << read_choice(reader, slice_from_string(*phase), "Phases", PHASE_NAMES);
}

/* Registers `word` as the Name or one of the Words (`element`) of `verb`. Returns the verb that had it in the same
 * scope, or nullptr. Built-in verbs have a separate scope, so that a world can replace them. */
static const Verb *register_word(GHashTable *verbs_by_word, Verb *verb, const char *element, const char *word) {
    char *key = g_strdup_printf("%" PRIu64 " %d %s %s", verb->nearby_definition, !verb->zone, element, word);
    const Verb *previous_verb = g_hash_table_lookup(verbs_by_word, key);
    g_hash_table_insert(verbs_by_word, key, verb);
    return previous_verb;
}

static void check_word_conflicts(const VerbReader *reader, GHashTable *verbs_by_word) {
    Verb *verb = reader->verb;
    if (register_word(verbs_by_word, verb, "Name", verb->name->bytes))
        loader_report_error(reader->loader, reader->location, SLICE("Name"), "there is already a verb \"%s\".",
                            verb->name->bytes);
    for (char **word = verb->words; word && *word; word++) {
        const Verb *other = register_word(verbs_by_word, verb, "Words", *word);
        if (other && other->interned_name != verb->interned_name)
            loader_report_error(reader->loader, reader->location, SLICE("Words"),
                                "\"%s\" is already a word of the verb \"%s\".", *word, other->name->bytes);
    }
}

static void read_roles(const VerbReader *reader, const Table *roles) {
    verb_reserve_roles(reader->verb, table_get_count(roles));
    for (uint32_t i = 0; i < table_get_count(roles); i++) read_role(reader, roles->entries.items[i].value);
    array_each (role, &reader->verb->roles) {
        const Role *container = verb_find_role(reader->verb, role->container_role);
        if (role->container_role && (!container || container->container_role || !role_is_object(container)))
            loader_report_error(reader->loader, reader->location, SLICE("Inside"),
                                "Inside must name another of the verb's roles: an object, with no Inside of its own.");
    }
}

/* Shares the roles of an earlier verb with an equal Roles element, because hundreds of socials use only a few lists.
 * After an error, every list is read, so that each error is reported with its own line. */
static void read_or_share_roles(const VerbReader *reader, Value roles, GHashTable *verbs_by_roles) {
    if (!table_get_count(value_as_table(roles))) return;
    g_auto(Buffer) packed = {};
    value_pack(&packed, roles);
    GBytes *key = g_bytes_new(packed.data, packed.length);
    const Verb *verb_with_same_roles =
        reader->loader->result->error_count ? nullptr : g_hash_table_lookup(verbs_by_roles, key);
    if (verb_with_same_roles)
        reader->verb->roles =
            (Roles){g_rc_box_acquire(verb_with_same_roles->roles.items), verb_with_same_roles->roles.count};
    else
        read_roles(reader, roles.as.table);
    g_hash_table_insert(verbs_by_roles, key, reader->verb);
}

/* Reads the elements that say where the verb can be used, by whom, and who perceives it. */
static void read_scope(const VerbReader *reader, const Declaration *declaration) {
    Verb *verb = reader->verb;
    /* A Def.Edit whose Path is wrong has no definition. */
    const Object *owner = declaration->parent ? declaration->parent->definition : nullptr;
    verb->nearby_definition = owner ? owner->id : 0;
    verb->is_personal = value_is_true(declaration_get_element(declaration, "Personal"));
    verb->is_voluntary = value_is_true(declaration_get_element(declaration, "Voluntary"));
    verb->is_secret = value_is_true(declaration_get_element(declaration, "Secret"));
    verb->needs_reach =
        verb->words && !verb->is_personal && !value_is_true(declaration_get_element(declaration, "Distant"));
    verb->audible_room_count = value_as_integer(declaration_get_element(declaration, "Carries"));
    if (verb->audible_room_count < 0 || verb->audible_room_count > MAX_AUDIBLE_ROOM_COUNT)
        loader_report_error(reader->loader, reader->location, SLICE("Carries"), "Carries must be from 0 to %d.",
                            MAX_AUDIBLE_ROOM_COUNT);
}

static void read_scripts_and_messages(const VerbReader *reader, const Table *table) {
    Verb *verb = reader->verb;
    verb->infer = script_retain(value_as_script(table_get_field(table, "Infer")));
    verb->check = script_retain(value_as_script(table_get_field(table, "Check")));
    verb->effect = script_retain(value_as_script(table_get_field(table, "Effect")));
    verb->has_glance = value_is_true(table_get_field(table, "Glance"));
    verb->actor_message = read_message(reader, table, "ToActor", true);
    verb->others_message = read_message(reader, table, "ToOthers", true);
    verb->far_message = read_message(reader, table, "Beyond", false);
}

/* Returns an owned reference to a new verb, or nullptr after reporting that its Name is invalid. */
static Verb *read_verb(Loader *loader, const Declaration *declaration, GHashTable *verbs_by_roles) {
    const Table *table = declaration->table;
    VerbReader reader = {.loader = loader, .location = declaration->source_location};
    loader_check_fields(loader, reader.location, table, VERB_FIELDS, "Def.Verb");
    g_auto(Buffer) name = {};
    words_append_folded(&name, value_as_slice(declaration_get_element(declaration, "Name")));
    if (!hook_name_is_valid_word(buffer_get_slice(&name))) {
        loader_report_error(loader, reader.location, SLICE("Name"),
                            "Def.Verb needs a Name of letters, digits and - _ / +.");
        return nullptr;
    }
    Verb *verb = reader.verb = verb_new(loader->world, buffer_get_slice(&name));
    verb->zone = reader.location.zone;
    verb->words = declaration_get_element(declaration, "Words").type == VALUE_NIL
                      ? g_strsplit(verb->name->bytes, " ", 1)
                      : read_words(&reader, table, "Words");
    read_scope(&reader, declaration);
    read_or_share_roles(&reader, table_get_field(table, "Roles"), verbs_by_roles);
    read_signals(&reader, table);
    read_scripts_and_messages(&reader, table);
    verb->group = read_text(table, "Group");
    verb->usage = read_text(table, "Usage");
    verb->help = read_text(table, "Help");
    verb_finalize(verb, loader->world);
    return verb;
}

static void add_verb(Loader *loader, Declaration *declaration, GHashTable *verbs_by_word, GHashTable *verbs_by_roles) {
    if (!declaration->verb) declaration->verb = read_verb(loader, declaration, verbs_by_roles);
    if (!declaration->verb) return;
    VerbReader reader = {.loader = loader, .location = declaration->source_location, .verb = declaration->verb};
    g_auto(GStrv) adverbs = read_words(&reader, declaration->table, "Adverbs");
    for (char **adverb = adverbs; adverb && *adverb; adverb++) verb_table_add_adverb(&loader->catalog->verbs, *adverb);
    if (reader.verb->zone || reader.location.source->is_fresh) check_word_conflicts(&reader, verbs_by_word);
    verb_table_add(&loader->catalog->verbs, g_rc_box_acquire(reader.verb));
}

void loader_read_verbs(Loader *loader) {
    assert(!loader->catalog->verbs.all.count);
    g_autoptr(GHashTable) verbs_by_word = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    g_autoptr(GHashTable) verbs_by_roles =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, nullptr);
    array_each (declaration, &loader->verb_declarations) add_verb(loader, *declaration, verbs_by_word, verbs_by_roles);
    verb_table_build_index(&loader->catalog->verbs);
}
