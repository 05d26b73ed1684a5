#include "core/world/timer_queue.h"

#include <assert.h>

#include "core/world/player_usage.h"
#include "core/world/value_pack.h"

typedef Array(Timer *) Heap;

struct TimerQueue {
    World *world;
    Array(Heap) heaps;        /* indexed by Zone */
    GHashTable *timers_by_id; /* a set of Timers, keyed by their first field; it owns them */
    GHashTable *owned_timers; /* from make_owner_key to a GList of Timers */
    Array(int64_t) dirty_ids; /* of the timers that were added or removed since the last change set */
    int64_t last_id;
    Milliseconds next_due; /* caches the result of timer_queue_get_next_due */
    bool is_next_due_valid;
};

static_assert(offsetof(Timer, id) == 0, "timers_by_id hashes a Timer pointer as a pointer to its id");

/* The cells of a timer row: id, due, zone, object and work. */
constexpr int TIMER_CELL_COUNT = 5;

static void free_timer(gpointer data) {
    Timer *timer = data;
    script_release(timer->script);
    value_release(timer->data);
    array_free(&timer->pinned_ids);
    g_free(timer);
}

TimerQueue *timer_queue_new(World *world) {
    TimerQueue *queue = g_new0(TimerQueue, 1);
    queue->world = world;
    queue->timers_by_id = g_hash_table_new_full(g_int64_hash, g_int64_equal, free_timer, nullptr);
    queue->owned_timers = g_hash_table_new_full(nullptr, nullptr, nullptr, (GDestroyNotify)g_list_free);
    return queue;
}

void timer_queue_free(TimerQueue *queue) {
    array_each (heap, &queue->heaps) array_free(heap);
    array_free(&queue->heaps);
    array_free(&queue->dirty_ids);
    g_hash_table_destroy(queue->owned_timers);
    g_hash_table_destroy(queue->timers_by_id);
    g_free(queue);
}

bool timer_precedes(const Timer *a, const Timer *b) { return a->due != b->due ? a->due < b->due : a->id < b->id; }

static void set_heap_item(Heap *heap, uint32_t index, Timer *timer) {
    heap->items[index] = timer;
    timer->heap_index = index;
}

/* Stores `timer` in the vacant slot `index`, and sifts it up or down to restore the heap order. */
static void sift_into_heap(Heap *heap, uint32_t index, Timer *timer) {
    for (; index && timer_precedes(timer, heap->items[(index - 1) / 2]); index = (index - 1) / 2)
        set_heap_item(heap, index, heap->items[(index - 1) / 2]);
    for (uint32_t child; (child = 2 * index + 1) < heap->count; index = child) {
        if (child + 1 < heap->count && timer_precedes(heap->items[child + 1], heap->items[child])) child++;
        if (!timer_precedes(heap->items[child], timer)) break;
        set_heap_item(heap, index, heap->items[child]);
    }
    set_heap_item(heap, index, timer);
}

static gpointer make_owner_key(ObjectId self, TimerKind kind) {
    return GSIZE_TO_POINTER(self * TIMER_KIND_COUNT + kind);
}

static void update_owner_index(TimerQueue *queue, Timer *timer, bool is_pending) {
    gpointer key = make_owner_key(timer->self, timer->kind), timers = nullptr;
    g_hash_table_steal_extended(queue->owned_timers, key, nullptr, &timers);
    if (is_pending)
        timers = timer->owner_link = g_list_prepend(timers, timer);
    else
        timers = g_list_delete_link(timers, timer->owner_link);
    if (timers) g_hash_table_insert(queue->owned_timers, key, timers);
}

/* Only waits and delayed wires count for a player: an object has a bounded number of all other timers. */
static void update_player_usage(TimerQueue *queue, const Timer *timer, int delta) {
    if (timer->kind == TIMER_WIRE || (timer->kind == TIMER_SCRIPT && !timer->period))
        player_usage_add(queue->world, timer->player, timer->zone, PLAYER_RESOURCE_TIMERS, delta);
}

/* Applies or reverses the effects of `timer` being pending: its pins, the owner index, its zone's byte usage and its
 * player's usage. */
static void update_accounting(TimerQueue *queue, Timer *timer, bool is_pending) {
    array_each (id, &timer->pinned_ids) (is_pending ? world_pin_object : world_unpin_object)(queue->world, *id);
    if (timer->period || timer->kind != TIMER_SCRIPT) update_owner_index(queue, timer, is_pending);
    update_player_usage(queue, timer, is_pending ? 1 : -1);
    size_t size = sizeof *timer + value_get_size(timer->data) +
                  (timer->script ? value_get_size(value_from_script(timer->script)) : 0);
    world_get_zone_usage(queue->world, timer->zone)->used_bytes += is_pending ? (int64_t)size : -(int64_t)size;
    queue->is_next_due_valid = false;
}

static void insert_timer(TimerQueue *queue, Timer *timer) {
    while (queue->heaps.count <= timer->zone) array_push(&queue->heaps, (Heap){});
    Heap *heap = &queue->heaps.items[timer->zone];
    array_push(heap, timer);
    sift_into_heap(heap, heap->count - 1, timer);
    g_hash_table_add(queue->timers_by_id, timer);
    update_accounting(queue, timer, true);
}

static void detach_timer(TimerQueue *queue, Timer *timer) {
    Heap *heap = &queue->heaps.items[timer->zone];
    assert(timer->heap_index < heap->count && heap->items[timer->heap_index] == timer);
    Timer *last = array_pop(heap);
    if (last != timer) sift_into_heap(heap, timer->heap_index, last);
    g_hash_table_steal(queue->timers_by_id, timer);
    update_accounting(queue, timer, false);
}

static void mark_dirty(TimerQueue *queue, Timer *timer) {
    if (!timer->is_dirty) array_push(&queue->dirty_ids, timer->id);
    timer->is_dirty = true;
}

static void revert_add(const UndoEntry *undo) {
    TimerQueue *queue = undo->owner;
    queue->last_id--;
    detach_timer(queue, undo->subject);
    free_timer(undo->subject);
}

void timer_queue_add(TimerQueue *queue, Timer timer) {
    assert(timer.kind < TIMER_KIND_COUNT);
    timer.id = ++queue->last_id;
    timer.is_dirty = false;
    Timer *added = g_memdup2(&timer, sizeof timer);
    insert_timer(queue, added);
    mark_dirty(queue, added);
    undo_log_record(&queue->world->undo, (UndoEntry){.revert = revert_add, .owner = queue, .subject = added});
}

static void revert_remove(const UndoEntry *undo) { insert_timer(undo->owner, undo->subject); }
static void commit_remove(const UndoEntry *undo) { free_timer(undo->subject); }

void timer_queue_remove(TimerQueue *queue, Timer *timer) {
    detach_timer(queue, timer);
    mark_dirty(queue, timer);
    undo_log_record(&queue->world->undo,
                    (UndoEntry){.revert = revert_remove, .commit = commit_remove, .owner = queue, .subject = timer});
}

Timer *timer_queue_find_repeating(const TimerQueue *queue, ObjectId self, Name property) {
    for (GList *link = g_hash_table_lookup(queue->owned_timers, make_owner_key(self, TIMER_SCRIPT)); link;
         link = link->next) {
        Timer *timer = link->data;
        if (timer->property == property) return timer;
    }
    return nullptr;
}

Timer *timer_queue_find_owned(const TimerQueue *queue, ObjectId self, TimerKind kind) {
    const GList *timers = g_hash_table_lookup(queue->owned_timers, make_owner_key(self, kind));
    return timers ? timers->data : nullptr;
}

void timer_queue_cancel_owned(TimerQueue *queue, ObjectId self) {
    for (TimerKind kind = 0; kind < TIMER_KIND_COUNT; kind++)
        for (Timer *timer; (timer = timer_queue_find_owned(queue, self, kind));) timer_queue_remove(queue, timer);
}

int64_t timer_queue_get_last_id(const TimerQueue *queue) { return queue->last_id; }

void timer_queue_set_player_since(TimerQueue *queue, int64_t last_id, ObjectId player) {
    for (int64_t id = last_id + 1; id <= queue->last_id; id++) {
        Timer *timer = g_hash_table_lookup(queue->timers_by_id, &id);
        if (!timer || timer->player) continue;
        timer->player = player;
        update_player_usage(queue, timer, 1);
    }
}

uint32_t timer_queue_get_zone_count(const TimerQueue *queue) { return queue->heaps.count; }

uint32_t timer_queue_get_pending_count(const TimerQueue *queue, Zone zone) {
    return zone < queue->heaps.count ? queue->heaps.items[zone].count : 0;
}

Timer *timer_queue_get_timer(const TimerQueue *queue, Zone zone, uint32_t index) {
    assert(index < timer_queue_get_pending_count(queue, zone));
    return queue->heaps.items[zone].items[index];
}

Timer *timer_queue_get_earliest(const TimerQueue *queue, Zone zone) {
    return timer_queue_get_pending_count(queue, zone) ? queue->heaps.items[zone].items[0] : nullptr;
}

Milliseconds timer_queue_get_next_due(TimerQueue *queue) {
    if (queue->is_next_due_valid) return queue->next_due;
    queue->next_due = NEVER;
    array_each (heap, &queue->heaps)
        if (heap->count) queue->next_due = MIN(queue->next_due, heap->items[0]->due);
    queue->is_next_due_valid = true;
    return queue->next_due;
}

bool timer_queue_has_changes(const TimerQueue *queue) { return queue->dirty_ids.count; }

/* Appends the `work` column of `timer` to `out`. timer_queue_restore_row reads it. */
static void pack_work_column(const World *world, const Timer *timer, Buffer *out) {
    pack_signed(out, timer->period);
    pack_bytes(out, world_get_name_string(world, timer->property));
    value_pack(out, timer->script ? value_from_script(timer->script) : NIL);
    pack_unsigned(out, timer->kind);
    value_pack(out, timer->data);
    pack_unsigned(out, timer->player);
    pack_unsigned(out, timer->granted_count);
    array_each (id, &timer->pinned_ids) pack_unsigned(out, *id);
}

void timer_queue_flush_changes(TimerQueue *queue, Buffer *rows) {
    assert(!queue->world->undo.open_savepoint_count);
    g_auto(Buffer) work = {};
    array_each (id, &queue->dirty_ids) {
        Timer *timer = g_hash_table_lookup(queue->timers_by_id, id);
        if (timer && !timer->is_dirty) continue;
        row_begin(rows, ROW_TIMER, timer ? TIMER_CELL_COUNT : row_get_key_cell_count(ROW_TIMER));
        row_append_integer(rows, *id);
        if (!timer) continue;
        timer->is_dirty = false;
        row_append_integer(rows, timer->due);
        row_append_integer(rows, timer->zone);
        row_append_integer(rows, (int64_t)timer->self);
        work.length = 0;
        pack_work_column(queue->world, timer, &work);
        row_append_bytes(rows, CELL_BLOB, buffer_get_slice(&work));
    }
    array_free(&queue->dirty_ids);
}

bool timer_queue_restore_row(TimerQueue *queue, const Row *row) {
    if (row->cell_count != TIMER_CELL_COUNT || row->cells[4].type != CELL_BLOB) return false;
    Timer *timer = g_new0(Timer, 1);
    timer->id = row->cells[0].integer;
    timer->due = row->cells[1].integer;
    timer->zone = (Zone)row->cells[2].integer;
    timer->self = (ObjectId)row->cells[3].integer;
    Unpacker in = {.remaining = row->cells[4].bytes};
    timer->period = unpack_signed(&in);
    timer->property = name_table_intern(queue->world->names, unpack_bytes(&in));
    Value script = value_unpack(&in);
    timer->script = script_retain(value_as_script(script));
    value_release(script);
    uint64_t kind = unpack_unsigned(&in);
    timer->kind = (TimerKind)(kind % TIMER_KIND_COUNT);
    timer->data = value_unpack(&in);
    timer->player = unpack_unsigned(&in);
    timer->granted_count = (uint32_t)unpack_unsigned(&in);
    while (in.remaining.length && !in.is_corrupt) array_push(&timer->pinned_ids, (ObjectId)unpack_unsigned(&in));
    queue->last_id = MAX(queue->last_id, timer->id);
    insert_timer(queue, timer);
    bool has_work = timer->kind != TIMER_SCRIPT || (timer->script ? !timer->period : timer->period > 0);
    return !in.is_corrupt && kind < TIMER_KIND_COUNT && timer->granted_count <= timer->pinned_ids.count && has_work;
}
