/* The structs of an object, and the queries that need no World. The fields are public for reading, because every
 * command traverses them. Only core/world writes them, so that the undo log, the indexes and the change set stay
 * consistent; the exceptions are the session and the caches that a field's comment assigns to another module.
 *
 * An Object pointer is valid until world_collect_garbage. Anything that lives longer must store an ObjectId. */
#pragma once

#include "core/world/known_names.h"
#include "core/world/value.h"

typedef struct Object Object;
typedef struct DisplayPropertyCache DisplayPropertyCache;
typedef struct Listing Listing;
typedef struct ExitCache ExitCache;

/* The bits in OBJECT_STORED_FLAGS are stored; the others are recomputed on restore. */
typedef enum : uint16_t {
    OBJECT_ROOM = 1 << 0,
    OBJECT_BEING = 1 << 1,
    OBJECT_EXIT = 1 << 2,
    OBJECT_PART = 1 << 3,       /* attached to its location: an exit, a detail or an entity */
    OBJECT_PLAYER = 1 << 4,     /* a player's character */
    OBJECT_DEFINITION = 1 << 5, /* a prototype that a world file or a builder declared */
    OBJECT_FAR_SIDE = 1 << 6,   /* the far side of a door; its prototype is the near side, which holds their state */
    OBJECT_ZONE = 1 << 7,       /* represents its zone */
    OBJECT_ACCOUNT = 1 << 8,
    OBJECT_DESTROYED = 1 << 9, /* still readable, until it is unpinned and collected */
    OBJECT_ENTITY = 1 << 10,   /* a part that implements a zone's logic; only that zone may change it */
    OBJECT_STORED_FLAGS = 0x7ff,
    /* The flags that an object copies from its definition. */
    OBJECT_TYPE_MASK = OBJECT_ROOM | OBJECT_BEING | OBJECT_EXIT | OBJECT_PART | OBJECT_ENTITY,
    OBJECT_HAS_WIRES = 1 << 12,   /* has or had wires of its own */
    OBJECT_HAS_SIZE = 1 << 13,    /* a room with a `size` of its own */
    OBJECT_HAS_SCRIPTS = 1 << 14, /* has or had a script of its own */
    OBJECT_DIRTY = 1 << 15,       /* its row is pending in the change set */
} ObjectFlags;

/* The object that holds the engine's own state. Scripts never receive it. */
constexpr int ROOT_OBJECT_ID = 1;

/* The object that holds the world's variables. */
constexpr int VARIABLES_OBJECT_ID = 2;

typedef struct {
    Name name;
    Zone quota_zone; /* the zone whose quota is charged for the value */
    ValueType type;  /* never VALUE_NIL */
    bool is_dirty;   /* the property's row is pending in the change set */
    ValuePayload as;
} Property;

typedef Array(Object *) Objects;
typedef Array(ObjectId) ObjectIds;

static inline void object_ids_clear(ObjectIds *ids) { array_free(ids); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ObjectIds, object_ids_clear)

/* Sorts `ids` in ascending order, which is the order of creation. */
void object_ids_sort(ObjectIds *ids);

/* A script that an object has or inherits. */
typedef struct {
    Name hook_name;     /* `property` without its %tag suffix */
    Name property_name; /* the property that holds the script */
    Script *script;     /* borrowed from that property */
    bool is_witness;    /* the name starts with "lua:witness" */
} Hook;

typedef Array(Hook) Hooks;

/* An object that has at least one script on a witness hook. */
typedef struct {
    Name hook_name;
    bool has_single_script; /* `first_hook` is the only script of `object` on this hook */
    Object *object;
    const Hook *first_hook; /* the first of the adjacent entries for this hook in the Hooks of `object` */
} Listener;

/* The objects that are directly inside an object, as a doubly linked list in order of arrival, and indexes of them. */
typedef struct {
    Object *first;
    Object *last;
    Objects players;          /* the members with OBJECT_PLAYER, in list order */
    uint32_t entity_count;    /* the members with OBJECT_ENTITY */
    uint32_t listeners_epoch; /* `listeners` is valid if this equals World.script_epoch */
    ExitCache *exit_cache;    /* owned by exits.c; nullptr until it is first needed */
    /* Filled by core/text/contents_listing.c, and freed when a member that is not a player arrives, leaves or
     * changes a display property. */
    Listing *listing;
    Array(Listener) listeners; /* sorted by hook, then by arrival */
    Objects parts;             /* the members with OBJECT_PART, in list order */
} Contents;

/* Results that are computed from an object and its prototypes. */
typedef struct {
    /* The display properties that derived objects inherit; nullptr until one is read. */
    DisplayPropertyCache *display_cache;
    Hooks hooks;          /* own and inherited scripts, sorted by hook, then by property name */
    uint32_t hooks_epoch; /* `hooks` is valid if this equals World.script_epoch */
} ObjectCaches;

/* The fields that only objects with contents, scripts, derived objects, pins or a session need. */
typedef struct {
    struct Session *session; /* set by game/login while the player of this character is connected, otherwise nullptr */
    /* The ids of the objects whose prototype this is; read them through object_extension_get_derived_ids. Most
     * definitions have exactly one, which is stored inline to save an allocation. */
    union {
        ObjectId inline_derived_id; /* if `derived_count` is 1 */
        ObjectId *derived_ids;      /* if `derived_count` is greater: in ascending order, and some may be stale */
    };
    uint32_t derived_count; /* including stale ids */
    uint32_t pin_count;     /* derived objects and timers that keep this object readable after its destruction */
    Contents *contents;     /* nullptr if the object has never contained anything */
    /* A Bloom filter that core/parser/name_matcher.c fills; reset to 0 when a display property changes. */
    uint64_t name_prefix_filter;
    ObjectCaches *caches; /* nullptr until it is first needed */
} ObjectExtension;

struct Object {
    ObjectId id;
    Zone zone;
    uint16_t flags; /* a combination of ObjectFlags */
    uint32_t property_count;
    int64_t arrival;            /* the sequence number of its last move, which orders the contents of `location` */
    Object *prototype;          /* the object that it inherits properties from, or nullptr */
    Object *location;           /* the object that contains it, or nullptr */
    Object *next;               /* in the contents of `location` */
    Object *previous;           /* in the contents of `location` */
    Property *properties;       /* its own properties, sorted by Name */
    ObjectExtension *extension; /* nullptr until it is first needed */
};

static_assert(sizeof(Object) <= 72, "a world has millions of objects: put optional fields in ObjectExtension");

/* Returns whether `object` is neither nullptr nor destroyed. */
static inline bool object_exists(const Object *object) { return object && !(object->flags & OBJECT_DESTROYED); }

/* Returns a reference to `object` as a Value, or NIL for nullptr. */
static inline Value value_from_object(const Object *object) { return object ? value_from_id(object->id) : NIL; }

/* Returns the array of the `derived_count` ids of derived objects in `extension`. */
static inline ObjectId *object_extension_get_derived_ids(ObjectExtension *extension) {
    return extension->derived_count > 1 ? extension->derived_ids : &extension->inline_derived_id;
}

/* Returns the caches of `extension`, and allocates them if it has none. */
static inline ObjectCaches *object_extension_get_caches(ObjectExtension *extension) {
    if (!extension->caches) extension->caches = g_new0(ObjectCaches, 1);
    return extension->caches;
}

/* Returns whether `object` is `ancestor`, or has `ancestor` in its prototype chain. */
bool object_inherits_from(const Object *object, const Object *ancestor);

/* Properties. The values that these functions return are borrowed. */

/* Returns the property `name` of `object` itself, or nullptr. The result is valid until `object` gains or loses a
 * property. */
static inline const Property *object_get_own_property(const Object *object, Name name) {
    const Property *property = object->properties;
    uint32_t count = object->property_count;
    /* Known names sort first, and an object has few of them, so a linear search is fastest. */
    if (name <= KNOWN_NAME_COUNT) {
        for (; count; count--, property++)
            if (property->name >= name) return property->name == name ? property : nullptr;
        return nullptr;
    }
    constexpr uint32_t MAX_LINEAR_SEARCH_COUNT = 16;
    while (count > MAX_LINEAR_SEARCH_COUNT) {
        uint32_t half = count / 2;
        if (property[half].name <= name) property += half;
        count -= half;
    }
    while (count--)
        if (property[count].name <= name) return property[count].name == name ? &property[count] : nullptr;
    return nullptr;
}

/* Returns the value of `property`, or NIL for nullptr. */
static inline Value property_get_value(const Property *property) {
    return property ? (Value){property->type, property->as} : NIL;
}

/* Returns the property `name` of `object` or of its nearest prototype that has it, or NIL. `object` may be nullptr. */
static inline Value object_get_property(const Object *object, Name name) {
    for (; object; object = object->prototype) {
        const Property *property = object_get_own_property(object, name);
        if (property) return property_get_value(property);
    }
    return NIL;
}

/* Returns the own or inherited property `name` if it is text, otherwise an empty slice. */
static inline Slice object_get_text(const Object *object, Name name) {
    return value_as_slice(object_get_property(object, name));
}

/* Returns whether the own or inherited property `name` is neither nil nor false. */
static inline bool object_is_property_true(const Object *object, Name name) {
    return value_is_true(object_get_property(object, name));
}

/* Returns the property `name` of `object` itself if it is a table, otherwise nullptr. */
static inline Table *object_get_own_table(const Object *object, Name name) {
    return value_as_table(property_get_value(object_get_own_property(object, name)));
}

/* Returns the object that receives writes to `object`: the near side for the far side of a door, else `object`. */
static inline Object *object_get_state_holder(Object *object) {
    return object->flags & OBJECT_FAR_SIDE ? object->prototype : object;
}

/* Returns whether `command` is in the `exports` list of `object`, so that other zones may invoke it. */
bool object_exports_command(const Object *object, Slice command);

/* Returns whether `object` is a fixture: a room, a part, or a `fixed` non-being whose location is in its own zone. */
bool object_is_fixture(const Object *object);

/* Containment */

/* Returns the contents of `object`. They are empty if `object` is nullptr. */
static inline const Contents *object_get_contents(const Object *object) {
    static const Contents EMPTY = {};
    return object && object->extension && object->extension->contents ? object->extension->contents : &EMPTY;
}

/* Returns the contents of `object` for modification, or nullptr if `object` is nullptr or has never had contents. */
static inline Contents *object_get_mutable_contents(const Object *object) {
    return object && object->extension ? object->extension->contents : nullptr;
}

/* Loops with `item` at each object directly inside `object`. The loop body must not move `item`. */
#define contents_each(item, object) for (Object *item = object_get_contents(object)->first; item; item = item->next)

/* Returns whether `object` is `container`, or is inside it at any depth. */
bool object_is_within(const Object *object, const Object *container);

/* Returns the successor of `object` in a pre-order traversal of everything inside `root`, or nullptr at the end. Start
 * with `object` equal to `root`. */
Object *object_get_next_within(const Object *object, const Object *root);

/* Returns `object` if it is a room, otherwise the innermost room that contains it, or nullptr if there is none. */
static inline Object *object_get_room(Object *object) {
    while (object && !(object->flags & OBJECT_ROOM)) object = object->location;
    return object;
}

/* Returns whether `room` is a room with an own or inherited `size`, and so can contain physics bodies. */
static inline bool room_has_size(const Object *room) {
    while (room && (room->flags & (OBJECT_ROOM | OBJECT_HAS_SIZE)) == OBJECT_ROOM) room = room->prototype;
    return room && room->flags & OBJECT_HAS_SIZE;
}
