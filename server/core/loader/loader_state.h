/* The data structures of one load, which the loader's modules share. load.h lists the stages. */
#pragma once

#include "core/catalog/catalog.h"
#include "core/loader/load_types.h"
#include "core/script/vm_state.h"
#include "core/world/table.h"

/* The path prefix of the built-in rules, and the zone name in the paths of their definitions, which are stored. */
#define BUILTIN_DIRECTORY "stock"

typedef struct Source Source;

/* The location of a declaration in a world file. */
typedef struct {
    Source *source;         /* the file that was run; nullptr if a warning at this location is not to be kept */
    const SourceFile *file; /* the file of `source`, or a library that it loaded */
    int line;               /* from 1 */
    Zone zone;              /* ZONE_NONE in the built-in rules */
} SourceLocation;

/* A kind, such as Room or Thing, for the duration of one load. */
typedef struct Kind {
    Slice name;                               /* borrowed from the first declaration */
    Array(struct Declaration *) declarations; /* the first creates the kind, and the others add to it */
    struct Kind *base;                        /* nullptr for Object, or after an error */
    Object *object;                           /* the prototype of the kind's definitions */
    unsigned type_flags;                      /* the type flags of its objects, such as OBJECT_ROOM */
    bool needs_container;                     /* its definitions must be nested in another, unless they are templates */
    bool is_unchanged;                        /* no declaring file has changed, so `object` is not rebuilt */
    const Source *last_dependent_source;      /* the last file recorded as depending on the kind */
} Kind;

/* One Def.Something{...} table. A rule is a Def.Kind, Def.Verb, Def.Inputs or Def.Schema. Any other declaration is a
 * Def.Edit or declares an object. The keys of the table are called its elements. */
typedef struct Declaration {
    Table *table;                   /* an owned reference */
    SourceLocation source_location; /* where the table was written */
    struct Declaration *parent;     /* the enclosing declaration, or nullptr */
    Slice type;                     /* the word after "Def.", such as "Room" or "Verb" */
    Kind *kind;                     /* the object's kind; for a Def.Kind, the kind that it declares */
    char *name;                     /* owned; nullptr unless it declares an object */
    char *path;                     /* owned and case-folded, such as "mill/yard/donut" */
    struct Declaration *target;     /* for a Def.Edit, the declaration that it changes */
    char *old_path;                 /* owned; nullptr unless this load renames or moves the definition */
    Value old_container;            /* with `old_path`: the instance of the definition's previous parent, or NIL */
    bool is_template;               /* it or an enclosing declaration has Template = true, so it is not placed */
    Object *definition;             /* the object that receives its properties */
    uint64_t digest;                /* for a rule, the digest of the elements that other files can depend on */
    Verb *verb;                     /* for a Def.Verb, an owned reference; read once, and reused by later loads */
    Object *instance;               /* the object that was placed from `definition`, if it exists */
    bool is_new;                    /* this load created `definition` */
    bool is_newly_placed;           /* this load created `instance` */
    /* The properties of `definition` before this load, borrowed from the undo log. */
    Array(Property) previous_properties;
} Declaration;

typedef Array(Declaration *) Declarations;

/* What is kept of an object's declaration between loads. */
typedef struct {
    Object *definition;
    uint64_t digest;      /* of what other files can depend on: its path, kind, prototype and template flag */
    guint library_number; /* the file that declares it: 0 for Source.file, or 1 + an index into Source.libraries */
    int line;             /* in that file */
} DefinitionSignature;

/* A world file that has been run, with the data that lets a later load skip it. Reference-counted with g_rc_box. */
struct Source {
    SourceFile file;           /* owned; the text of a built-in file is set only during a load */
    GPtrArray *libraries;      /* each SourceFile that it read with LoadActor, or nullptr */
    Zone zone;                 /* ZONE_NONE for a built-in file */
    bool is_builtin;           /* the file is part of the built-in rules */
    bool has_edits;            /* the file has a Def.Edit */
    Buffer warnings;           /* the warnings of its last run, one a line */
    bool is_fresh;             /* the current load ran the file */
    bool is_edited;            /* with `is_fresh`: it is built in, or it or a library differs from the stored copy */
    Declarations rules;        /* kept between loads, because a change to any rule applies them all again */
    Declarations parent_stubs; /* stubs that replace the parents of `rules` once `objects` is freed */
    Declarations objects;      /* empty unless `is_fresh` */
    Declarations edits;        /* each Def.Edit; empty unless `is_fresh` */
    Array(DefinitionSignature) signatures; /* one for each member of `objects`, filled when the load succeeds */
    Array(guint) dependencies; /* the catalog_hash_name of each name that it looked up; sorted unless `is_fresh` */
    ObjectId first_room;       /* the first room that the file placed, or 0 */
    ObjectId start_room;       /* the file's room with Start = true, or 0 */
    SourceLocation start_room_location; /* where that room is declared */
};

/* The state of one load. Its lists of declarations borrow from `sources`. */
typedef struct {
    Vm *vm;
    World *world;
    Catalog *catalog;
    LoadResult *result;
    const LoadRequest *request;
    /* Path to definition, for each definition that this load must redeclare and that no declaration has matched yet. */
    GHashTable *unmatched_definitions;
    GHashTable *reported_lines;       /* the set of error and warning lines in the report */
    GHashTable *raised_signals;       /* the set of signal names that the files pass to :raise; nullptr until needed */
    GHashTable *interned_texts;       /* digest to SharedString; nullptr when validating one attribute */
    SourceFiles builtin_files;        /* the files of the built-in rules */
    Array(Source *) sources;          /* references to every file of the world, in load order */
    Array(Source *) replaced_sources; /* references to the sources of the last load that are not in `sources` */
    Declarations kind_declarations;   /* each Def.Kind of all sources */
    Declarations verb_declarations;   /* each Def.Verb of all sources */
    Declarations input_declarations;  /* each Def.Inputs and Def.Schema of all sources */
    Declarations objects;             /* the object declarations of the fresh sources, parents first */
    Declarations edits;               /* each Def.Edit of the fresh sources whose target exists */
    Array(Kind *) kinds;              /* owned */
    int remaining_suggestion_count;   /* how many more spelling suggestions may scan the catalog */
    int shadowed_report_count;        /* how many shadowed changes have been reported */
} Loader;

/* Returns the value of `element` in the table of `declaration`, borrowed, or NIL. */
static inline Value declaration_get_element(const Declaration *declaration, const char *element) {
    return table_get_field(declaration->table, element);
}

/* Returns whether a declaration of `type` adds to the input registry. */
static inline bool is_input_declaration_type(Slice type) {
    return slice_equals_string(type, "Inputs") || slice_equals_string(type, "Schema");
}

/* Returns the first component of the paths of the definitions in `zone`. */
static inline Slice loader_get_zone_name(const Loader *loader, Zone zone) {
    return zone ? object_get_text(loader->world->zone_usage.items[zone].zone_object, NAME_name)
                : SLICE(BUILTIN_DIRECTORY);
}

/* Returns whether no file declares `definition` any longer. Valid once all definitions have been created.
 * `definition` may be nullptr. */
static inline bool loader_is_removing(const Loader *loader, const Object *definition) {
    return definition && g_hash_table_lookup(loader->unmatched_definitions,
                                             object_get_text(definition, NAME_path).data) == definition;
}
