#include "core/text/render.h"

#include <inttypes.h>

#include "core/text/contents_listing.h"
#include "core/text/english.h"
#include "core/text/markup.h"
#include "core/text/message_template.h"
#include "core/text/object_names.h"
#include "core/world/exits.h"
#include "core/world/table.h"

/* Properties can include each other, so these limits bound the cost of a cycle. */
constexpr int MAX_BLOCK_DEPTH = 16;
constexpr size_t MAX_RENDER_WORK_COUNT = 200000;
constexpr size_t MAX_OUTPUT_BYTES = 512 * 1024;

typedef struct {
    Buffer *out;
    size_t start_offset; /* where the rendered text begins in `out` */
    const RenderContext *context;
    const Object *self;                  /* the owner of the property that is being rendered */
    const Object *subject;               /* the subject of the current sentence, or nullptr */
    const Object *plural_pronoun_object; /* the last field's object, if it was rendered as "they" or "you" */
    bool has_subject;                    /* the current sentence has had a field that names an object */
    bool is_subject_plural;
    bool has_empty_field; /* a field in the current block produced no text */
    int depth;            /* nesting of blocks and included properties */
    size_t work_count;
} Renderer;

/* The first rows of PRONOUNS. */
typedef enum : uint8_t { PRONOUN_YOU, PRONOUN_THEY, PRONOUN_IT } PronounSet;

/* Each row is indexed by a pronoun's form minus FORM_THEY. */
static_assert(FORM_THEM == FORM_THEY + 1 && FORM_THEIR == FORM_THEY + 2 && FORM_THEMSELF == FORM_THEY + 3);
static const char *const PRONOUNS[][4] = {
    {"you", "you", "your", "yourself"}, {"they", "them", "their", "themself"}, {"it", "it", "its", "itself"},
    {"he", "him", "his", "himself"},    {"she", "her", "her", "herself"},
};

static size_t get_pronoun_row(const Renderer *renderer, const Object *object) {
    if (object == renderer->context->viewer) return PRONOUN_YOU;
    Slice declared_pronoun = object_get_text(object, NAME_pronouns);
    for (size_t i = PRONOUN_THEY; i < G_N_ELEMENTS(PRONOUNS); i++)
        if (slice_equals_ignore_case(declared_pronoun, slice_from_string(PRONOUNS[i][0]))) return i;
    return object->flags & OBJECT_BEING ? PRONOUN_THEY : PRONOUN_IT;
}

static bool is_participant(const RenderContext *context, const Object *object) {
    for (uint32_t i = 0; object && i < context->roles->count; i++)
        if (context->roles->names[i] != NAME_viewer &&
            value_equals(context->roles->values[i], value_from_object(object)))
            return true;
    return object && object == context->actor;
}

static Value get_role_value(const Renderer *renderer, Name role) {
    const RenderContext *context = renderer->context;
    if (role == NAME_actor) return value_from_object(context->actor);
    if (role == NAME_self) return value_from_object(renderer->self);
    if (role == NAME_world) return value_from_id(VARIABLES_OBJECT_ID);
    if (!context->roles || (role == NAME_evoke && context->is_private && !is_participant(context, context->viewer)))
        return NIL;
    return args_get(context->roles, role);
}

/* Follows the dotted `path` from `value` through tables and objects. Sets `owner` to each object whose property is
 * read. */
static Value resolve_path(const World *world, Value value, Slice path, const Object **owner) {
    while (path.length && value.type) {
        Slice key = slice_pop_token(&path, '.');
        if (value.type == VALUE_TABLE) {
            value = table_get(value.as.table, table_key_from_text(key));
            continue;
        }
        *owner = world_resolve_object(world, value);
        value = object_get_property(*owner, template_find_property(world->names, key));
    }
    return value;
}

/* Returns the value of the segment's path, such as "what.owner.title". Sets `owner` to the last object whose
 * property was read, or to nullptr. */
static inline Value resolve_segment(const Renderer *renderer, const TemplateSegment *segment, const Object **owner) {
    const World *world = renderer->context->world;
    Value value = get_role_value(renderer, segment->role);
    *owner = nullptr;
    if (!segment->path.length) return value;
    if (segment->is_nested_path || value.type != VALUE_OBJECT) return resolve_path(world, value, segment->path, owner);
    *owner = world_resolve_object(world, value);
    return segment->property ? object_get_property(*owner, segment->property) : NIL;
}

static bool is_at_sentence_start(const Renderer *renderer) {
    Slice text = slice_skip(buffer_get_slice(renderer->out), renderer->start_offset);
    while (text.length >= MARK_BYTES && markup_peek_mark(slice_skip(text, text.length - MARK_BYTES)))
        text.length -= MARK_BYTES;
    if (!text.length || text.data[text.length - 1] == '\n') return true;
    if (text.length < 2 || text.data[text.length - 1] != ' ') return false;
    char punctuation = text.data[text.length - 2];
    return punctuation == '.' || punctuation == '!' || punctuation == '?';
}

/* Capitalises the first character from `offset` that is not a mark, unless that would change its length in bytes. */
static void capitalise_first_letter(Buffer *out, size_t offset) {
    while (markup_peek_mark(slice_skip(buffer_get_slice(out), offset))) offset += MARK_BYTES;
    if (offset == out->length) return;
    if ((uint8_t)out->data[offset] < 0x80) {
        out->data[offset] = g_ascii_toupper(out->data[offset]);
        return;
    }
    gunichar letter = g_utf8_get_char_validated(out->data + offset, (gssize)(out->length - offset));
    if (g_unichar_validate(letter) &&
        g_unichar_to_utf8(g_unichar_totitle(letter), nullptr) == g_unichar_to_utf8(letter, nullptr))
        g_unichar_to_utf8(g_unichar_totitle(letter), out->data + offset);
}

static void render_text(Renderer *renderer, Slice text, const Object *owner);

/* Appends a sentence for each object in `posed_objects`: "Ann is sitting on the bench. A cat is asleep." */
static void append_poses(Renderer *renderer, const Objects *posed_objects) {
    array_each (object, posed_objects) {
        if (object != posed_objects->items) buffer_append_byte(renderer->out, ' ');
        size_t start_offset = renderer->out->length;
        Slice pose = value_as_slice(object_get_display_property(*object, NAME_pose));
        /* A player's pose is never shown as a whole sentence, which could impersonate another player. */
        if (pose.length && strchr(".!?", slice_get_end(pose)[-1]) && !((*object)->flags & OBJECT_PLAYER)) {
            render_text(renderer, pose, *object);
            continue;
        }
        object_names_append_indefinite(renderer->out, *object);
        capitalise_first_letter(renderer->out, start_offset);
        buffer_append_string(renderer->out, object_get_quantity(*object) > 1 ? " are " : " is ");
        render_text(renderer, pose, *object);
        buffer_append_byte(renderer->out, '.');
    }
}

/* Appends the list that `form` selects from `container`. Returns whether a verb after the list is plural. */
static bool append_contents(Renderer *renderer, const Object *container, MarkupForm form) {
    ListingQuery query = {
        .world = renderer->context->world, .container = container, .viewer = renderer->context->viewer, .form = form};
    Objects posed_objects = {};
    bool is_plural = false;
    if (form == FORM_POSES)
        listing_select_objects(&query, &posed_objects);
    else
        is_plural = listing_append_names(&query, renderer->out);
    renderer->work_count += query.work_count;
    if (!posed_objects.count) return is_plural;
    is_plural = object_names_is_plural_list(&posed_objects);
    append_poses(renderer, &posed_objects);
    array_free(&posed_objects);
    return is_plural;
}

static void append_direction(Buffer *out, const Object *exit, MarkupForm form) {
    const Direction *direction = direction_find(exit_get_direction(exit));
    if (direction) {
        buffer_append_string(out, form == FORM_HEADING ? direction->departure_phrase : direction->arrival_phrase);
        return;
    }
    buffer_append_string(out, form == FORM_HEADING ? "by the " : "the ");
    buffer_append(out, exit_get_direction(exit));
}

static bool is_plural_stack(const Object *object) {
    return !(object->flags & OBJECT_BEING) && object_get_quantity(object) > 1;
}

/* Returns the action's `count` if `object` is a stack in the role `what`, and otherwise 0. */
static int64_t get_portion_count(const RenderContext *context, const Object *object) {
    if (!context->roles || object->flags & OBJECT_BEING) return 0;
    int64_t count = value_as_integer(args_get(context->roles, NAME_count));
    if (count <= 0 || args_get_object(context->roles, context->world, NAME_what) != object) return 0;
    return object_get_quantity(object) ? count : 0;
}

/* Appends a noun phrase or pronoun for `object`. Returns whether a verb after it is plural. */
static bool append_name(Renderer *renderer, const Object *object, MarkupForm form) {
    bool repeats_subject = renderer->has_subject && object == renderer->subject;
    if (markup_form_is_noun_phrase(form) && (repeats_subject || object == renderer->context->viewer))
        form = form == FORM_POSSESSIVE ? FORM_THEIR : repeats_subject ? FORM_THEMSELF : FORM_THEY;
    if (markup_form_is_pronoun(form)) {
        size_t pronoun_row = is_plural_stack(object) ? PRONOUN_THEY : get_pronoun_row(renderer, object);
        buffer_append_string(renderer->out, PRONOUNS[pronoun_row][form - FORM_THEY]);
        return form == FORM_THEY && (pronoun_row == PRONOUN_YOU || pronoun_row == PRONOUN_THEY);
    }
    int64_t portion_count = get_portion_count(renderer->context, object);
    if (portion_count) {
        object_names_append_counted(renderer->out, object, portion_count);
    } else if (form == FORM_OWNED && object->location && object->location->flags & OBJECT_BEING &&
               !(object->flags & OBJECT_BEING)) {
        append_name(renderer, object->location, FORM_POSSESSIVE);
        buffer_append_byte(renderer->out, ' ');
        object_names_append_without_article(renderer->out, object);
    } else {
        (form == FORM_A ? object_names_append_indefinite : object_names_append_definite)(renderer->out, object);
    }
    if (form == FORM_POSSESSIVE) buffer_append_string(renderer->out, "'s");
    return portion_count ? portion_count > 1 : is_plural_stack(object);
}

static void append_positions(Renderer *renderer, const Object *object, PositionFormatter *format) {
    constexpr size_t STEPS_PER_WORK_UNIT = 8;
    renderer->work_count +=
        format(renderer->out, renderer->context->world, object, renderer->context->viewer) / STEPS_PER_WORK_UNIT;
}

/* Appends `object` in `form`, and records it if it is the subject of the sentence. */
static void append_object(Renderer *renderer, const Object *object, MarkupForm form) {
    size_t start_offset = renderer->out->length;
    bool is_first_word = is_at_sentence_start(renderer), is_plural_phrase = false;
    if (is_first_word) renderer->has_subject = false;
    if (form == FORM_PLACE)
        append_positions(renderer, object, renderer->context->world->spatial_formatter->format_position);
    else if (form == FORM_HEADING || form == FORM_SIDE)
        append_direction(renderer->out, object, form);
    else if (markup_form_is_list(form))
        is_plural_phrase = append_contents(renderer, object, form);
    else
        is_plural_phrase = append_name(renderer, object, form);
    renderer->plural_pronoun_object = form == FORM_THEY && is_plural_phrase ? object : nullptr;
    if (form == FORM_POSES && room_has_size(object)) {
        if (renderer->out->length > start_offset) buffer_append_byte(renderer->out, '\n');
        append_positions(renderer, object, renderer->context->world->spatial_formatter->format_room_positions);
    }
    if (is_first_word) capitalise_first_letter(renderer->out, start_offset);
    if (renderer->has_subject) return;
    renderer->has_subject = true;
    bool can_be_subject = form == FORM_THE || form == FORM_A || form == FORM_OWNED || form == FORM_THEY;
    renderer->subject = is_first_word && can_be_subject ? object : nullptr;
    renderer->is_subject_plural = is_plural_phrase;
}

static const TemplateSegment *render_block(Renderer *renderer, const TemplateSegment *segment);

static bool is_over_limit(const Renderer *renderer) {
    return renderer->work_count > MAX_RENDER_WORK_COUNT ||
           renderer->out->length - renderer->start_offset > MAX_OUTPUT_BYTES;
}

/* Renders the compiled markup `text`, with `owner` as {self}. */
static void render_text(Renderer *renderer, Slice text, const Object *owner) {
    if (!text.length || renderer->depth >= MAX_BLOCK_DEPTH || is_over_limit(renderer)) return;
    renderer->work_count += 2 + text.length / 64;
    if (!memchr(text.data, MARK_PREFIX[0], text.length)) {
        buffer_append(renderer->out, text);
        return;
    }
    const Object *outer_self = renderer->self;
    renderer->self = owner;
    Template *template = template_acquire(renderer->context->world, text);
    renderer->work_count += 2 * (size_t)template->segment_count;
    /* Markup that a script has cut can contain an unmatched {else} or {end}. Rendering continues after it. */
    const TemplateSegment *segment = render_block(renderer, template->segments);
    while (segment->kind) segment = render_block(renderer, segment + 1);
    template_release(template);
    renderer->self = outer_self;
}

static void render_field(Renderer *renderer, const TemplateSegment *segment) {
    MarkupForm form = (MarkupForm)(segment->kind - TAG_FIELD);
    size_t start_offset = renderer->out->length;
    const Object *owner;
    Value value = resolve_segment(renderer, segment, &owner);
    const Object *object = world_resolve_object(renderer->context->world, value);
    bool had_empty_field = renderer->has_empty_field;
    if (form == FORM_A && value_as_slice(value).length)
        buffer_printf(renderer->out, "%s ", english_get_indefinite_article(value_as_slice(value)));
    if (object)
        append_object(renderer, object, form);
    else if (value.type == VALUE_TEXT && owner)
        render_text(renderer, value_as_slice(value), owner);
    else if (value.type == VALUE_TEXT)
        buffer_append(renderer->out, value_as_slice(value));
    else if (value.type == VALUE_INTEGER)
        buffer_printf(renderer->out, "%" PRId64, value.as.integer);
    else if (value.type == VALUE_FLOAT)
        buffer_printf(renderer->out, "%.14g", value.as.real);
    renderer->has_empty_field = had_empty_field || renderer->out->length == start_offset;
}

static void render_verb(Renderer *renderer, const TemplateSegment *segment) {
    bool is_plural_verb = renderer->is_subject_plural;
    if (segment->has_role) {
        const Object *owner;
        const Object *object =
            world_resolve_object(renderer->context->world, resolve_segment(renderer, segment, &owner));
        is_plural_verb = object && (object == renderer->context->viewer || object == renderer->plural_pronoun_object ||
                                    is_plural_stack(object));
    }
    if (!segment->is_typed_verb || !renderer->context->roles) {
        buffer_append(renderer->out, segment->conjugated[is_plural_verb]);
        return;
    }
    Value typed_word = args_get(renderer->context->roles, NAME_word);
    english_append_verb(renderer->out,
                        value_as_slice(typed_word.type ? typed_word : args_get(renderer->context->roles, NAME_verb)),
                        is_plural_verb);
}

/* Renders the {if} or {maybe} block that starts at `segment`. Returns the segment of its {end}, or the last segment. */
static const TemplateSegment *render_conditional(Renderer *renderer, const TemplateSegment *segment) {
    const Object *owner;
    bool is_within_depth = renderer->depth < MAX_BLOCK_DEPTH, had_empty_field = renderer->has_empty_field;
    bool takes_first_branch = segment->kind == TAG_MAYBE || value_is_true(resolve_segment(renderer, segment, &owner));
    size_t start_offset = renderer->out->length;
    renderer->has_empty_field = false;
    if (takes_first_branch && is_within_depth) render_block(renderer, segment + 1);
    if (segment->kind == TAG_MAYBE && renderer->has_empty_field) {
        renderer->out->length = start_offset;
        renderer->has_empty_field = takes_first_branch = false;
    }
    for (segment += segment->block_length; segment->kind == TAG_ELSE; segment += segment->block_length)
        if (!takes_first_branch && is_within_depth) render_block(renderer, segment + 1);
    renderer->has_empty_field |= had_empty_field;
    return segment;
}

/* Renders from `segment` up to the next {else} or {end} at the same level, or the last segment. Returns that
 * segment. */
static const TemplateSegment *render_block(Renderer *renderer, const TemplateSegment *segment) {
    for (renderer->depth++;; segment++) {
        bool is_within_limits = !is_over_limit(renderer);
        if (is_within_limits) buffer_append(renderer->out, segment->preceding_text);
        int kind = segment->kind;
        if (kind >= TAG_FIELD && kind < TAG_FIELD + FORM_COUNT) {
            if (is_within_limits) render_field(renderer, segment);
        } else if (kind == TAG_VERB) {
            if (is_within_limits) render_verb(renderer, segment);
        } else if (kind == TAG_IF || kind == TAG_MAYBE) {
            segment = render_conditional(renderer, segment);
            if (!segment->kind) break;
        } else if (!kind || kind == TAG_ELSE || kind == TAG_END) {
            break;
        }
    }
    renderer->depth--;
    return segment;
}

size_t render_markup(Buffer *out, Slice text, const RenderContext *context) {
    Renderer renderer = {.out = out, .start_offset = out->length, .context = context};
    render_text(&renderer, text, context->self);
    return renderer.work_count;
}

size_t render_get_participants(const RenderContext *context, ObjectId participants[MAX_RENDER_PARTICIPANT_COUNT]) {
    size_t count = 0;
    if (context->actor) participants[count++] = context->actor->id;
    if (context->self) participants[count++] = context->self->id;
    for (uint32_t i = 0; context->roles && i < context->roles->count; i++) {
        const Object *object = world_resolve_object(context->world, context->roles->values[i]);
        /* The player who carries the object may read "your". */
        if (object && !(object->flags & OBJECT_PLAYER)) object = object->location;
        if (object && object->flags & OBJECT_PLAYER) participants[count++] = object->id;
    }
    return count;
}
