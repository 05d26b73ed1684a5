#include "core/world/hooks.h"

/* Returns the Name of the script property `property` without its %tag suffix. */
static Name intern_hook_name(World *world, Name property) {
    Slice name = world_get_name_string(world, property);
    return name_table_intern(world->names, slice_pop_token(&name, '%'));
}

static int compare_hooks(gconstpointer left, gconstpointer right, gpointer world) {
    const Hook *a = left, *b = right;
    if (a->hook_name != b->hook_name) return COMPARE(a->hook_name, b->hook_name);
    return slice_compare(world_get_name_string(world, a->property_name),
                         world_get_name_string(world, b->property_name));
}

static void rebuild_hooks(World *world, Object *object, Hooks *hooks) {
    hooks->count = 0;
    for (const Object *ancestor = object; ancestor; ancestor = ancestor->prototype) {
        for (uint32_t i = 0; ancestor->flags & OBJECT_HAS_SCRIPTS && i < ancestor->property_count; i++) {
            const Property *property = &ancestor->properties[i];
            if (property->type != VALUE_SCRIPT) continue;
            const Object *nearest_owner = object;
            while (!object_get_own_property(nearest_owner, property->name)) nearest_owner = nearest_owner->prototype;
            if (nearest_owner != ancestor) continue; /* a nearer property overrides this one */
            bool is_witness = slice_starts_with(world_get_name_string(world, property->name), SLICE("lua:witness"));
            array_push(hooks, (Hook){.hook_name = intern_hook_name(world, property->name),
                                     .property_name = property->name,
                                     .script = property->as.script,
                                     .is_witness = is_witness});
        }
    }
    g_qsort_with_data(hooks->items, (int)hooks->count, sizeof(Hook), compare_hooks, world);
}

const Hooks *world_get_hooks(World *world, Object *object) {
    static const Hooks EMPTY = {};
    while (object && !(object->flags & OBJECT_HAS_SCRIPTS)) object = object->prototype;
    if (!object) return &EMPTY;
    ObjectCaches *caches = object->extension->caches;
    if (caches->hooks_epoch != world->script_epoch) {
        rebuild_hooks(world, object, &caches->hooks);
        caches->hooks_epoch = world->script_epoch;
    }
    return &caches->hooks;
}

Name world_find_hook(const World *world, Slice hook) {
    Name name = name_table_find(world->names, hook);
    return g_hash_table_contains(world->hook_names, GUINT_TO_POINTER(name)) ? name : NAME_NONE;
}

/* Returns the index of the listener with `hook` and `arrival`, or its insertion point. */
static uint32_t find_listener_index(const Contents *contents, Name hook, int64_t arrival) {
    uint32_t low = 0, high = contents->listeners.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        const Listener *listener = &contents->listeners.items[middle];
        if (listener->hook_name < hook || (listener->hook_name == hook && listener->object->arrival < arrival))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Returns whether `hook` is a witness hook, and is the first entry of `hooks` for its hook name. */
static bool is_first_on_witness_hook(const Hooks *hooks, const Hook *hook) {
    return hook->is_witness && (hook == hooks->items || hook[-1].hook_name != hook->hook_name);
}

static Listener make_listener(Object *object, const Hooks *hooks, const Hook *hook) {
    bool has_single_script = hook + 1 == hooks->items + hooks->count || hook[1].hook_name != hook->hook_name;
    return (Listener){
        .hook_name = hook->hook_name, .has_single_script = has_single_script, .object = object, .first_hook = hook};
}

/* Adds `object` to the listeners of its location if `is_present`, otherwise removes it. Does nothing to a stale
 * list, which is rebuilt when it is next read. */
static void update_listeners(World *world, Object *object, bool is_present) {
    Contents *contents = object_get_mutable_contents(object->location);
    if (!contents || contents->listeners_epoch != world->script_epoch) return;
    const Hooks *hooks = world_get_hooks(world, object);
    array_each (hook, hooks) {
        if (!is_first_on_witness_hook(hooks, hook)) continue;
        uint32_t index = find_listener_index(contents, hook->hook_name, object->arrival);
        if (is_present)
            array_insert(&contents->listeners, index, make_listener(object, hooks, hook));
        else
            array_remove(&contents->listeners, index);
    }
}

void hooks_add_listener(World *world, Object *object) { update_listeners(world, object, true); }
void hooks_remove_listener(World *world, Object *object) { update_listeners(world, object, false); }

static int compare_listeners(const void *left, const void *right) {
    const Listener *a = left, *b = right;
    return a->hook_name != b->hook_name ? COMPARE(a->hook_name, b->hook_name)
                                        : COMPARE(a->object->arrival, b->object->arrival);
}

static void rebuild_listeners(World *world, Object *room) {
    Contents *contents = object_get_mutable_contents(room);
    contents->listeners.count = 0;
    contents_each (object, room) {
        const Hooks *hooks = world_get_hooks(world, object);
        array_each (hook, hooks)
            if (is_first_on_witness_hook(hooks, hook))
                array_push(&contents->listeners, make_listener(object, hooks, hook));
    }
    array_sort(&contents->listeners, compare_listeners);
    contents->listeners_epoch = world->script_epoch;
}

const Listener *world_get_listeners(World *world, Object *room, Name hook, uint32_t *count) {
    const Contents *contents = object_get_mutable_contents(room);
    *count = 0;
    if (!contents) return nullptr;
    if (contents->listeners_epoch != world->script_epoch) rebuild_listeners(world, room);
    uint32_t first = find_listener_index(contents, hook, INT64_MIN), end = first;
    while (end < contents->listeners.count && contents->listeners.items[end].hook_name == hook) end++;
    *count = end - first;
    return *count ? contents->listeners.items + first : nullptr;
}

void hooks_begin_script_change(World *world, Object *object) {
    world->script_edit_count++;
    if (object->extension && object->extension->derived_count) world->script_epoch++;
    hooks_remove_listener(world, object);
}

void hooks_end_script_change(World *world, Object *object, Name property) {
    object->flags |= OBJECT_HAS_SCRIPTS;
    object_extension_get_caches(world_get_extension(world, object))->hooks_epoch = 0;
    world->hook_count += g_hash_table_add(world->hook_names, GUINT_TO_POINTER(intern_hook_name(world, property)));
    hooks_add_listener(world, object);
}
