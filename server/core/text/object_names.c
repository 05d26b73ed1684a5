#include "core/text/object_names.h"

#include <inttypes.h>

#include "core/text/english.h"
#include "core/world/exits.h"

Slice object_names_get_brief(const Object *object) {
    Slice brief = value_as_slice(object_get_display_property(object, NAME_brief));
    if (!brief.length && object->flags & OBJECT_ROOM) brief = object_get_text(object, NAME_title);
    return brief.length || object->flags & OBJECT_EXIT ? brief
                                                       : value_as_slice(object_get_display_property(object, NAME_name));
}

static void append_unnamed_exit(Buffer *out, const Object *exit) {
    buffer_append_string(out, "the way ");
    buffer_append(out, exit_get_direction(exit));
}

static bool is_countable(const Object *object, Slice brief) {
    return !(object->flags & (OBJECT_EXIT | OBJECT_PLAYER)) &&
           (english_is_countable(brief) || value_as_slice(object_get_display_property(object, NAME_plural)).length);
}

void object_names_append_counted(Buffer *out, const Object *object, int64_t count) {
    Slice brief = object_names_get_brief(object);
    if (count > 1 && is_countable(object, brief)) {
        english_append_number(out, count);
        buffer_append_byte(out, ' ');
        object_names_append_plural(out, object);
        return;
    }
    if (!brief.length && object->flags & OBJECT_EXIT) append_unnamed_exit(out, object);
    buffer_append(out, brief);
}

void object_names_append_indefinite(Buffer *out, const Object *object) {
    object_names_append_counted(out, object, object->flags & OBJECT_BEING ? 1 : object_get_quantity(object));
}

/* Appends the plural for a stack of several, and otherwise `singular`. */
static void append_noun(Buffer *out, const Object *object, Slice brief, Slice singular) {
    if (!(object->flags & OBJECT_BEING) && object_get_quantity(object) > 1 && is_countable(object, brief))
        object_names_append_plural(out, object);
    else
        buffer_append(out, singular);
}

void object_names_append_without_article(Buffer *out, const Object *object) {
    Slice brief = object_names_get_brief(object);
    if (slice_starts_with(brief, SLICE("the "))) brief = slice_skip(brief, strlen("the "));
    append_noun(out, object, brief, english_strip_article(brief));
}

void object_names_append_definite(Buffer *out, const Object *object) {
    Slice brief = object_names_get_brief(object);
    if (!brief.length && object->flags & OBJECT_EXIT) append_unnamed_exit(out, object);
    Slice singular = english_strip_article(brief);
    if (singular.length != brief.length) buffer_append_string(out, "the ");
    append_noun(out, object, brief, singular);
}

void object_names_append_plural(Buffer *out, const Object *object) {
    Slice declared_plural = value_as_slice(object_get_display_property(object, NAME_plural));
    Slice brief = object_names_get_brief(object);
    if (declared_plural.length)
        buffer_append(out, declared_plural);
    else if (english_is_countable(brief))
        english_append_plural(out, english_strip_article(brief));
}

/* Objects that a list counts together. */
typedef struct {
    const Object *first;
    Slice brief;
    int64_t count; /* the sum of their quantities */
} NameGroup;

/* Appends the group's name, followed for an exit by its direction: "a door to the north". */
static void append_group(Buffer *out, const NameGroup *group) {
    object_names_append_counted(out, group->first, group->count);
    const Direction *direction =
        group->first->flags & OBJECT_EXIT ? direction_find(exit_get_direction(group->first)) : nullptr;
    if (!direction) return;
    buffer_append_string(out, g_str_has_prefix(direction->arrival_phrase, "the ") ? " to " : " ");
    buffer_append_string(out, direction->arrival_phrase);
}

/* Returns a group of `object` alone. The count is clamped so that sums of counts cannot overflow. */
static NameGroup make_group(const Object *object) {
    return (NameGroup){.first = object,
                       .brief = value_as_slice(object_get_display_property(object, NAME_brief)),
                       .count = CLAMP(object_get_quantity(object), 1, INT64_C(1) << 40)};
}

void object_names_append_list(Buffer *out, const Objects *objects) {
    if (objects->count == 1) {
        NameGroup single_group = make_group(objects->items[0]);
        append_group(out, &single_group);
        return;
    }
    /* One allocation holds the groups and an open-addressed hash table of them, so the cost is linear in the number
     * of objects. */
    size_t slot_count = (size_t)2 << g_bit_storage(objects->count), group_count = 0;
    g_autofree NameGroup *groups = g_malloc(objects->count * sizeof(NameGroup) + slot_count * sizeof(NameGroup *));
    NameGroup **slots = memset(groups + objects->count, 0, slot_count * sizeof(NameGroup *));
    NameGroup *last_group = nullptr;
    array_each (object, objects) {
        NameGroup object_group = make_group(*object), *group = &groups[group_count];
        bool can_group = is_countable(*object, object_group.brief);
        /* Objects of one prototype are usually adjacent and share one string, which avoids the hash. */
        if (can_group && last_group && object_group.brief.length && last_group->brief.data == object_group.brief.data) {
            group = last_group;
        } else if (can_group) {
            size_t slot_index = slice_compute_hash(object_group.brief) & (slot_count - 1);
            while (slots[slot_index] && !slice_equals(slots[slot_index]->brief, object_group.brief))
                slot_index = (slot_index + 1) & (slot_count - 1);
            if (!slots[slot_index]) slots[slot_index] = group;
            last_group = group = slots[slot_index];
        }
        if (group == &groups[group_count])
            groups[group_count++] = object_group;
        else
            group->count += object_group.count;
    }
    for (size_t i = 0; i < group_count; i++) {
        buffer_append_string(out, english_get_list_separator(i, group_count));
        append_group(out, &groups[i]);
    }
}

void object_names_append_with_id(Buffer *out, const Object *object) {
    Slice name = object_get_text(object, NAME_name);
    buffer_printf(out, "%.*s (#%" PRIu64 ")", SLICE_ARGS(name.length ? name : SLICE("object")), object->id);
}
