/* The in-memory form of a CircleMUD world, which the passes of an import share. Slices and pointers refer to memory
 * that the CircleWorld owns. A `number` is what CircleMUD calls a virtual number, or vnum. */
#pragma once

#include "base/array.h"
#include "import/text_conversion.h"

constexpr int CIRCLE_DIRECTION_COUNT = 12;

/* The value of CircleZone.max_number until the zone's header has been read. */
constexpr int CIRCLE_NO_NUMBER = -1;

typedef enum : uint8_t { CIRCLE_ROOM, CIRCLE_OBJECT, CIRCLE_MOBILE, CIRCLE_RECORD_KIND_COUNT } CircleRecordKind;

/* The values of an object's type field that affect the conversion. */
typedef enum : int {
    CIRCLE_ITEM_LIGHT = 1,
    CIRCLE_ITEM_WEAPON = 5,
    CIRCLE_ITEM_FURNITURE = 6,
    CIRCLE_ITEM_POTION = 10,
    CIRCLE_ITEM_CONTAINER = 15,
    CIRCLE_ITEM_DRINK = 17,
    CIRCLE_ITEM_FOOD = 19,
    CIRCLE_ITEM_MONEY = 20,
    CIRCLE_ITEM_FOUNTAIN = 23
} CircleItemType;

typedef struct {
    const char *file; /* a path from CircleWorld.directory, such as "wld/30.wld" */
    int line;         /* from 1 */
} CircleLocation;

/* Text that a player sees by looking at one of the keywords. */
typedef struct {
    Slice keywords; /* separated by spaces */
    Slice text;
} ExtraDescription;

/* A dice expression, such as 6d6+330. */
typedef struct {
    int count;
    int sides;
    int bonus;
} Dice;

typedef struct CircleRecord CircleRecord;

typedef struct CircleExit {
    CircleLocation location;
    Slice description;
    Slice keywords;                 /* separated by spaces */
    int door_type;                  /* 0 if the exit has no door */
    int key_number;                 /* the number of the key object, as the file gives it */
    int destination_number;         /* the number of the destination room, as the file gives it */
    bool is_closed;                 /* a reset closes the door */
    bool is_locked;                 /* a reset locks the door */
    int direction;                  /* an index into CIRCLE_DIRECTION_NAMES */
    const CircleRecord *key;        /* set by the linker; may be nullptr */
    CircleRecord *destination;      /* set by the linker; nullptr if the room does not exist */
    struct CircleExit *return_exit; /* the other side of a two-sided door, or nullptr */
    bool is_far_side;               /* the door is written as part of `return_exit` */
} CircleExit;

/* One copy of an object or mobile that a reset command creates. */
typedef struct CircleInstance CircleInstance;
typedef Array(CircleInstance *) CircleInstances;
struct CircleInstance {
    const CircleRecord *record;
    const char *placement;    /* "worn", "wielded" or nullptr */
    bool is_lit;              /* it is equipped as a light */
    int depth;                /* the number of container objects around it */
    CircleInstances contents; /* what it contains or carries */
};

/* One reset command of a zone file. */
typedef struct {
    CircleLocation location;
    char command;     /* M: mobile, O: object, G: give, E: equip, P: put, D: door, R: remove */
    int if_flag;      /* nonzero if it runs only when the previous command succeeded */
    int arguments[3]; /* their meaning depends on `command` */
} ResetCommand;

typedef Array(CircleRecord *) CircleRecords;

typedef struct {
    CircleLocation location;
    int number;
    int max_number;             /* the highest record number in the zone */
    int reset_interval_minutes; /* the time between resets; 0 if the zone never resets */
    Slice name;
    Slice builders;        /* their names; empty in older formats */
    char *directory_name;  /* the name of the output directory, set by the linker */
    Array(Slice) comments; /* the comment lines of its files, each with its leading "*" */
    Array(ResetCommand) resets;
    CircleRecords records[CIRCLE_RECORD_KIND_COUNT]; /* indexed by CircleRecordKind */
} CircleZone;

/* A room, an object or a mobile. */
struct CircleRecord {
    CircleLocation location;
    CircleRecordKind kind;
    int number;
    CircleZone *zone;
    Slice keywords;         /* of an object or a mobile, separated by spaces */
    Slice name;             /* a room's title, or the short description of an object or a mobile */
    Slice long_description; /* the line that shows an object or a mobile in a room */
    Slice description;
    Array(ExtraDescription) extra_descriptions;
    uint32_t flags;                            /* a room's flags, a mobile's action flags, or an object's wear flags */
    int type;                                  /* a room's sector, an object's CircleItemType, or a mobile's sex */
    int values[4];                             /* of an object; their meaning depends on `type` */
    int weight;                                /* of an object */
    int cost;                                  /* an object's cost, or a mobile's gold */
    int level;                                 /* of a mobile */
    int health;                                /* the average of a mobile's hit dice */
    int position;                              /* a mobile's initial posture, such as standing */
    Dice damage;                               /* of a mobile */
    const CircleRecord *key;                   /* of a container, set by the linker; may be nullptr */
    CircleExit *exits[CIRCLE_DIRECTION_COUNT]; /* of a room, indexed by direction; nullptr where there is no exit */
    CircleInstances contents;                  /* what the resets put in a room */
    int instance_count;                        /* the number of copies that the resets have created */
    CircleInstance *latest_instance;           /* the newest of those copies, or nullptr */
};

/* The sections of the import report, in order. */
typedef enum : uint8_t {
    IMPORT_WARNING_MALFORMED,
    IMPORT_WARNING_DUPLICATE,
    IMPORT_WARNING_EXIT,
    IMPORT_WARNING_KEY,
    IMPORT_WARNING_RESET,
    IMPORT_WARNING_TRIGGER,
    IMPORT_WARNING_SHOP,
    IMPORT_WARNING_QUEST,
    IMPORT_WARNING_STATISTIC,
    IMPORT_WARNING_UNKNOWN,
    IMPORT_WARNING_CATEGORY_COUNT
} ImportWarningCategory;

typedef struct {
    const char *directory;         /* the directory that holds wld/; borrowed */
    const char *fallback_encoding; /* of any file that is not UTF-8; borrowed */
    GPtrArray *allocations;        /* the blocks that circle_world_clear frees */
    Array(CircleZone *) zones;
    GHashTable *records_by_number[CIRCLE_RECORD_KIND_COUNT]; /* for each CircleRecordKind, number to CircleRecord */
    Array(CircleInstance *) instances;                       /* every copy that the resets have created */
    const CircleRecord *start_room;                          /* set by the linker */
    int exit_count;                                          /* exits whose destination exists */
    int door_count;                                          /* a two-sided door counts once */
    ColourSyntax colour_syntax;
    Buffer warnings[IMPORT_WARNING_CATEGORY_COUNT];    /* for each category, one line for each warning */
    int warning_counts[IMPORT_WARNING_CATEGORY_COUNT]; /* the number of those lines */
} CircleWorld;

extern const char *const CIRCLE_DIRECTION_NAMES[CIRCLE_DIRECTION_COUNT];
extern const char *const CIRCLE_RECORD_KIND_NAMES[CIRCLE_RECORD_KIND_COUNT];

/* Returns an empty world, which borrows both arguments. The caller frees it with circle_world_clear. */
[[nodiscard]] CircleWorld circle_world_make(const char *directory, const char *fallback_encoding);

void circle_world_clear(CircleWorld *circle);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CircleWorld, circle_world_clear)

/* Adds the line "FILE:LINE: MESSAGE" to the section `category` of the import report. */
[[gnu::format(printf, 4, 5)]] void circle_add_warning(CircleWorld *circle, ImportWarningCategory category,
                                                      CircleLocation location, const char *format, ...);

/* Transfers `block`, which g_malloc allocated, to `circle`, and returns it. */
static inline void *circle_take_ownership(CircleWorld *circle, void *block) {
    g_ptr_array_add(circle->allocations, block);
    return block;
}

/* Returns the record of `kind` that has `number`, or nullptr. */
static inline CircleRecord *circle_find_record(const CircleWorld *circle, CircleRecordKind kind, int number) {
    return g_hash_table_lookup(circle->records_by_number[kind], GINT_TO_POINTER(number));
}
