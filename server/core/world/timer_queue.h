/* The queue of all pending timers. Additions and removals are logged for undo, and saved with the world's changes. Each
 * zone has its own binary heap, so a zone that has exhausted its budget for a turn can be skipped in constant time. */
#pragma once

#include "core/world/world_state.h"
#include "format/row.h"

/* Callers raise the delays of scripts and wires to this minimum. */
constexpr int MIN_TIMER_DELAY_MS = 50;

/* These values are stored. */
typedef enum : uint8_t {
    TIMER_SCRIPT = 0,        /* resumes `script` once, or invokes the command `property` on `self` every `period` */
    TIMER_COMMAND_QUEUE = 1, /* advances the command queue of `self` */
    TIMER_WIRE = 2,          /* delivers `data`, which a wire of `self` has sent */
    TIMER_PHYSICS_STEP = 3,  /* runs a physics step in the room `self` */
    TIMER_INPUT_FRAME = 4,   /* runs an input frame for the being `self` */
    TIMER_KIND_COUNT,
} TimerKind;

/* A timer is "owned" if it is cancelled when `self` is destroyed. All timers are, except a one-shot TIMER_SCRIPT. The
 * queue sets the fields that are marked private. */
typedef struct {
    int64_t id;          /* private; increases with each addition, and orders timers that have the same `due` */
    Milliseconds due;    /* a timestamp */
    Milliseconds period; /* 0 for a one-shot timer */
    Zone zone;           /* whose heap holds the timer, and whose quota is charged for it */
    ObjectId self;
    Name property;
    Script *script;
    ObjectIds pinned_ids;   /* objects that stay readable while the timer is pending, even if they are destroyed */
    uint32_t granted_count; /* the script may still modify this many objects at the start of `pinned_ids` */
    uint32_t heap_index;    /* private; in the zone's heap */
    TimerKind kind;
    Value data;
    ObjectId player;   /* the player whose input started the chain that added the timer, or 0 */
    GList *owner_link; /* private; the node of an owned timer in the list for its `self` and `kind` */
    bool is_dirty;     /* private; the timer's row is pending in the change set */
} Timer;

typedef struct TimerQueue TimerQueue;

/* Returns an empty queue. `world` must outlive it. */
[[nodiscard]] TimerQueue *timer_queue_new(World *world);
void timer_queue_free(TimerQueue *queue);

/* Adds a copy of `timer`, and takes ownership of its `script`, `pinned_ids` and `data`. */
void timer_queue_add(TimerQueue *queue, Timer timer);

/* Removes the pending `timer`, and frees it as soon as no savepoint is open. */
void timer_queue_remove(TimerQueue *queue, Timer *timer);

/* Returns the repeating timer of `self` that invokes the command `property`, or nullptr. */
Timer *timer_queue_find_repeating(const TimerQueue *queue, ObjectId self, Name property);

/* Returns any one timer of `kind` that `self` owns, or nullptr. */
Timer *timer_queue_find_owned(const TimerQueue *queue, ObjectId self, TimerKind kind);

/* Removes all timers that `self` owns. */
void timer_queue_cancel_owned(TimerQueue *queue, ObjectId self);

/* Returns the id of the most recently added timer, for timer_queue_set_player_since. */
int64_t timer_queue_get_last_id(const TimerQueue *queue);

/* Sets `player` in each pending timer that has an id above `last_id` and no player yet. */
void timer_queue_set_player_since(TimerQueue *queue, int64_t last_id, ObjectId player);

/* Returns the earliest timer of `zone`, or nullptr if it has none. */
Timer *timer_queue_get_earliest(const TimerQueue *queue, Zone zone);

/* Returns a number that is greater than every zone that has a timer. */
uint32_t timer_queue_get_zone_count(const TimerQueue *queue);

/* Returns the number of timers in `zone`. */
uint32_t timer_queue_get_pending_count(const TimerQueue *queue, Zone zone);

/* Returns a timer of `zone` in heap order, in which index 0 is the earliest and the rest are unsorted. `index` must be
 * less than the zone's number of timers. */
Timer *timer_queue_get_timer(const TimerQueue *queue, Zone zone, uint32_t index);

/* Returns whether `a` fires before `b`: by `due`, then by `id`. */
bool timer_precedes(const Timer *a, const Timer *b);

/* Returns the due time of the earliest timer of any zone, or NEVER. */
Milliseconds timer_queue_get_next_due(TimerQueue *queue);

/* Returns whether timer_queue_flush_changes has anything to write. */
bool timer_queue_has_changes(const TimerQueue *queue);

/* Appends to `rows` a row for each timer that was added or removed since the last call. No savepoint may be open. */
void timer_queue_flush_changes(TimerQueue *queue, Buffer *rows);

/* Adds the timer that the ROW_TIMER `row` holds. Restore the objects first. Returns false if `row` is corrupt, after
 * which the queue can only be freed. */
[[nodiscard]] bool timer_queue_restore_row(TimerQueue *queue, const Row *row);
