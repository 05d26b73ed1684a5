#include "core/text/message_template.h"

#include <assert.h>

#include "base/pack.h"
#include "base/verify.h"
#include "core/text/english.h"
#include "core/text/markup.h"

constexpr size_t MAX_CACHED_TEXT_BYTES = 1024;

static Slice get_tag_verb(MarkupTag tag) {
    slice_pop_token(&tag.argument, '~');
    return tag.argument;
}

/* Appends the singular and then the plural form of `verb`, each prefixed with its length. */
static void pack_verb_forms(Buffer *verb_forms, Slice verb) {
    for (int plural = 0; plural < 2; plural++) {
        g_auto(Buffer) form = {};
        english_append_verb(&form, verb, plural);
        pack_bytes(verb_forms, buffer_get_slice(&form));
    }
}

/* Returns the segment for `tag`. A verb tag consumes its two forms from `verb_forms`. */
static TemplateSegment make_segment(const NameTable *names, MarkupTag tag, Unpacker *verb_forms) {
    TemplateSegment segment = {.preceding_text = tag.preceding_text, .path = tag.argument, .kind = (uint8_t)tag.kind};
    if (tag.kind == TAG_VERB) {
        segment.is_typed_verb = slice_equals_string(get_tag_verb(tag), "verb");
        segment.path = slice_pop_token(&tag.argument, '~');
        for (int plural = 0; plural < 2; plural++) segment.conjugated[plural] = unpack_bytes(verb_forms);
    }
    segment.has_role = segment.path.length;
    if (!segment.has_role) return segment;
    segment.role = name_table_find(names, slice_pop_token(&segment.path, '.'));
    segment.is_nested_path = memchr(segment.path.data, '.', segment.path.length);
    segment.property = template_find_property(names, segment.path);
    return segment;
}

/* Sets the `block_length` of each {if}, {maybe} and {else}. The open blocks form a linked stack: `innermost` is the
 * index of the top plus 1, or 0, and an open block's `block_length` holds the previous value of `innermost`. The
 * last segment closes all open blocks. */
static void link_blocks(TemplateSegment *segments, uint32_t count) {
    uint32_t innermost = 0;
    for (uint32_t index = 0; index < count; index++) {
        int kind = segments[index].kind;
        bool closes_block = innermost && (!kind || kind == TAG_ELSE || kind == TAG_END);
        for (bool is_closing = closes_block; is_closing; is_closing = innermost && !kind) {
            uint32_t opener_index = innermost - 1;
            innermost = segments[opener_index].block_length;
            segments[opener_index].block_length = index - opener_index;
        }
        if (kind != TAG_IF && kind != TAG_MAYBE && !(kind == TAG_ELSE && closes_block)) continue;
        segments[index].block_length = innermost;
        innermost = index + 1;
    }
}

/* Returns a new template with one reference. */
static Template *parse_template(const NameTable *names, Slice text) {
    uint32_t segment_count = 1;
    g_auto(Buffer) bytes = {}; /* the text, then the verb forms */
    buffer_append(&bytes, text);
    Slice rest = text;
    for (MarkupTag tag; (tag = markup_consume_tag(&rest)).kind; segment_count++)
        if (tag.kind == TAG_VERB) pack_verb_forms(&bytes, get_tag_verb(tag));
    Template *template = g_malloc(sizeof *template + segment_count * sizeof(TemplateSegment) + bytes.length);
    Slice copy = {memcpy(template->segments + segment_count, buffer_get_slice(&bytes).data, bytes.length),
                  bytes.length};
    *template = (Template){.reference_count = 1,
                           .segment_count = segment_count,
                           .name_count = name_table_get_count(names),
                           .text = {copy.data, text.length}};
    Unpacker verb_forms = {.remaining = slice_skip(copy, text.length)};
    rest = template->text;
    for (uint32_t i = 0; i < segment_count; i++)
        template->segments[i] = make_segment(names, markup_consume_tag(&rest), &verb_forms);
    link_blocks(template->segments, segment_count);
    return template;
}

static bool are_segments_equal(const TemplateSegment *a, const TemplateSegment *b) {
    return slice_equals(a->preceding_text, b->preceding_text) && slice_equals(a->path, b->path) &&
           slice_equals(a->conjugated[0], b->conjugated[0]) && slice_equals(a->conjugated[1], b->conjugated[1]) &&
           a->role == b->role && a->property == b->property && a->block_length == b->block_length &&
           a->kind == b->kind && a->has_role == b->has_role && a->is_nested_path == b->is_nested_path &&
           a->is_typed_verb == b->is_typed_verb;
}

static bool is_template_current(const Template *cached, const NameTable *names, Slice text) {
    g_autofree Template *expected = parse_template(names, text);
    if (cached->segment_count != expected->segment_count) return false;
    for (uint32_t i = 0; i < expected->segment_count; i++)
        if (!are_segments_equal(&cached->segments[i], &expected->segments[i])) return false;
    return true;
}

Name template_find_property(const NameTable *names, Slice word) {
    /* Names that contain a colon are private to the engine. */
    return word.length && !memchr(word.data, ':', word.length) ? name_table_find(names, word) : NAME_NONE;
}

Template *template_acquire(const World *world, Slice text) {
    if (text.length > MAX_CACHED_TEXT_BYTES) return parse_template(world->names, text);
    Template **slot =
        &world->template_cache[((uint32_t)(uintptr_t)text.data + text.length) % TEMPLATE_CACHE_SLOT_COUNT];
    if (!*slot || (*slot)->name_count != name_table_get_count(world->names) || !slice_equals((*slot)->text, text)) {
        template_release(*slot);
        *slot = parse_template(world->names, text);
    } else if (VERIFY_CACHES) {
        assert(is_template_current(*slot, world->names, text));
    }
    (*slot)->reference_count++;
    return *slot;
}
