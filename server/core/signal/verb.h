/* Verbs: what a player can type, and which signals each verb raises. docs/verbs.md describes them for builders. */
#pragma once

#include "core/world/world_state.h"

/* The phases of an action, in the order in which they run. */
typedef enum : uint8_t { PHASE_PRE, PHASE_MAIN, PHASE_DESC, PHASE_POST, PHASE_COUNT } Phase;

/* A phase mask has bit `1 << phase` for each phase. */
constexpr unsigned ALL_PHASES_MASK = (1 << PHASE_COUNT) - 1;

/* The suffix of a hook's type for each phase: "-pre", "", "-desc", "-post". */
extern const char *const PHASE_SUFFIXES[PHASE_COUNT];

/* The kinds before ROLE_TEXT hold an object. The loader also depends on this order. */
typedef enum : uint8_t {
    ROLE_OBJECT,
    ROLE_EXIT,
    ROLE_DEPARTURE, /* makes the verb a move, and holds the exit that the actor leaves by */
    ROLE_ARRIVAL,   /* in a move, the destination's exit that leads back */
    ROLE_TEXT,
    ROLE_NUMBER,
    ROLE_ADVERB,
    ROLE_DIRECTION, /* a word such as "east", whether or not an exit goes that way */
} RoleKind;

/* Where the parser prefers to find the object of a role. */
typedef enum : uint8_t { ROLE_SCOPE_ANY, ROLE_SCOPE_HELD, ROLE_SCOPE_AROUND } RoleScope;

constexpr int MAX_ROLE_COUNT = 8;

/* A parameter of a verb. */
typedef struct {
    Name name;
    RoleKind kind;
    bool is_optional;
    bool accepts_many;   /* accepts lists and "all", as one action for each object */
    bool requires_being; /* the object must be a being */
    bool is_far;         /* the object need not be in reach, and the witnesses in its room take part */
    bool is_indirect;    /* can come first, without its preposition: "give Bob the key" */
    bool is_quoted;      /* is text that must be given in quotes */
    /* The next three fields choose among several matching objects, and determine what "all" covers. */
    RoleScope scope;
    Name required_property;        /* a property that the object should have, or NAME_NONE */
    Name excluded_property;        /* a property that the object should not have, or NAME_NONE */
    Name container_role;           /* another role, from whose contents the object is chosen, or NAME_NONE */
    char **prepositions;           /* terminated by nullptr; may be nullptr */
    SharedString *missing_message; /* shown when nothing matches; may be nullptr */
} Role;

typedef struct {
    Role *items; /* a g_rc_box, which verbs with identical roles share, or nullptr */
    uint32_t count;
} Roles;

/* Whose hooks a dispatch step runs. The witness targets come last. */
typedef enum : uint8_t {
    TARGET_ACTOR,
    TARGET_ROLE,
    TARGET_ROOM,
    TARGET_WITNESSES,         /* in the action's room */
    TARGET_FAR_WITNESSES,     /* in Action.far_room */
    TARGET_DISTANT_WITNESSES, /* in the rooms within Verb.audible_room_count */
} DispatchTarget;

/* One step of a phase's dispatch plan. */
typedef struct {
    DispatchTarget target;
    Name role;             /* for TARGET_ROLE */
    Name hooks[2];         /* the second may be NAME_NONE */
    uint32_t signal_index; /* in Verb.signals */
} DispatchStep;

typedef Array(DispatchStep) DispatchSteps;
typedef Array(Name) NameList;

/* A verb owns its texts, scripts, values and arrays. */
typedef struct {
    SharedString *name;
    Name interned_name; /* `name`, interned */
    Zone zone;          /* the zone that declared the verb, or ZONE_NONE if it is built in */
    char **words;       /* the lowercase phrases of one or two words that invoke it; nullptr if it cannot be typed */
    Roles roles;
    NameList signals;           /* its name, its tags, then `command` and `evoke` if they apply */
    unsigned phase_mask;        /* the phases that it has */
    bool is_personal;           /* only a player can perform it, and no script can refuse it */
    bool has_glance;            /* the actor is shown the room afterwards */
    bool is_voluntary;          /* no script can make a player perform it */
    bool is_secret;             /* only the actor and the objects in roles receive `evoke` */
    bool needs_reach;           /* in a room with a size, the actor must be able to touch the objects in roles */
    bool is_move;               /* it has a departure or an arrival role */
    bool has_far_witnesses;     /* it is a move, or has a far role */
    bool has_destination;       /* it has an exit role or a far role, and so `args.destination` */
    int64_t audible_room_count; /* the maximum number of other rooms, through open exits, that hear it */
    ObjectId nearby_definition; /* the definition of an object that must be nearby, or 0 */

    /* Each script may be nullptr. */
    Script *infer;  /* runs before the pre phase, and may fill in `args` */
    Script *check;  /* runs after the pre phase, and may refuse */
    Script *effect; /* changes the world, and may refuse */

    /* Each message is markup, a script that returns markup, or NIL. */
    Value actor_message;
    Value others_message;
    Value far_message;

    /* For `help`. Each may be nullptr. */
    SharedString *group;
    SharedString *usage;
    SharedString *help;

    /* The dispatch plan, which plan.h maintains. */
    DispatchSteps steps[PHASE_COUNT];
    DispatchSteps show_steps;
    uint32_t plan_version; /* the world's hook count when the plan was built, plus 1; 0 if there is no plan */
} Verb;

/* Returns a reference-counted verb that has all phases and raises the signal `name`. Add its roles and tags, and
 * then call verb_finalize. g_rc_box_acquire adds a reference. */
[[nodiscard]] Verb *verb_new(World *world, Slice name);

/* Drops a reference, and frees `verb` with the last one. */
void verb_release(Verb *verb);

/* Allocates zeroed space for `role_count` roles, up to MAX_ROLE_COUNT, which the caller fills in and counts. `verb`
 * must have no roles yet. */
Roles *verb_reserve_roles(Verb *verb, uint32_t role_count);

/* Derives the flags that depend on the roles, and adds the signals `command` and `evoke` where they apply. */
void verb_finalize(Verb *verb, World *world);

/* Returns the role called `name`, or nullptr. */
const Role *verb_find_role(const Verb *verb, Name name);

/* Returns whether a script may make `actor` perform `verb`. */
static inline bool verb_can_be_forced(const Verb *verb, const Object *actor) {
    return !verb->is_personal && !(verb->is_voluntary && actor->flags & OBJECT_PLAYER);
}

static inline bool role_is_object(const Role *role) { return role->kind < ROLE_TEXT; }

/* Returns whether the engine derives `role` from the exit that the action is about. Derived roles have no pre hooks. */
static inline bool role_is_derived(const Role *role) {
    return role->kind == ROLE_DEPARTURE || role->kind == ROLE_ARRIVAL;
}

/* One phrase that invokes a verb. */
typedef struct {
    Verb *verb;
    SharedString *text; /* the whole phrase, such as "pick up" */
    Slice particle;     /* the second word, such as "up", or empty */
} VerbPhrase;

/* The phrases that begin with one word. */
typedef struct {
    Slice word;                /* must be first: it is the hash key */
    Array(VerbPhrase) phrases; /* in order of precedence */
} VerbWord;

/* Every verb of a world. Start with a zeroed table, add the verbs, and then call verb_table_build_index before the
 * first lookup. */
typedef struct {
    Array(Verb *) all;    /* in order of declaration */
    GHashTable *by_word;  /* a set of VerbWord */
    GHashTable *by_name;  /* Slice to Verb */
    GHashTable *adverbs;  /* a set of lowercase words; nullptr if there are none */
    Verb *direction_verb; /* the verb that a bare direction invokes, or nullptr */
    Verb *look_verb;      /* the verb that a glance shows, or nullptr */
} VerbTable;

/* Adds `verb`, and takes ownership of the caller's reference. `verb` replaces any verb with the same name and
 * `nearby_definition`. */
void verb_table_add(VerbTable *verbs, Verb *verb);

/* Builds the indexes by word and by name. Call it once, after the last verb_table_add. */
void verb_table_build_index(VerbTable *verbs);

/* Releases the verbs, and frees the indexes. */
void verb_table_clear(VerbTable *verbs);

/* Returns the verb with the lowercase `name`, or nullptr. Prefers a verb that has no `nearby_definition`. */
Verb *verb_table_find_by_name(const VerbTable *verbs, Slice name);

/* Adds a copy of the lowercase `word` to the adverbs. */
void verb_table_add_adverb(VerbTable *verbs, const char *word);

/* Returns the table's own copy of `word`, or an empty slice if `word` is not an adverb. */
Slice verb_table_find_adverb(const VerbTable *verbs, const char *word);

/* Returns the phrases that begin with `word`, or nullptr. */
const VerbWord *verb_table_find_word(const VerbTable *verbs, Slice word);
