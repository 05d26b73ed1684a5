/* Compiled markup, parsed into segments for the renderer. The same few messages are rendered repeatedly, so the
 * world caches the templates of recent short texts. */
#pragma once

#include "core/world/world_state.h"

/* One tag and the text before it. The slices point into the template's own allocation. */
typedef struct {
    Slice preceding_text;
    Slice path;          /* the part after the role: "owner.title" of "what.owner.title" */
    Slice conjugated[2]; /* for a verb: the singular form, then the plural form */
    Name role;
    Name property; /* `path` as a property name, or NAME_NONE if markup cannot read such a property */
    /* For {if}, {maybe} and {else}: the distance in segments to the matching {else} or {end}, or to the last one. */
    uint32_t block_length;
    uint8_t kind; /* as in MarkupTag; 0 in the last segment */
    bool has_role;
    bool is_nested_path; /* `path` contains a dot */
    bool is_typed_verb;  /* the tag is {~verb}, which stands for the verb that the actor typed */
} TemplateSegment;

/* One allocation, so that the world can free a cached template with g_free. */
struct Template {
    uint32_t reference_count;
    uint32_t segment_count;
    uint32_t name_count; /* interned names at parse time; a new name can change `role` or `property` of a segment */
    Slice text;          /* a copy of the compiled markup */
    TemplateSegment segments[];
};

/* Returns the property named `word`, or NAME_NONE if there is no such name or markup may not read it. */
Name template_find_property(const NameTable *names, Slice word);

/* Returns the template for the compiled markup `text`. The caller releases it with template_release. */
[[nodiscard]] Template *template_acquire(const World *world, Slice text);

/* Releases one reference to `template`, which may be nullptr. */
static inline void template_release(Template *template) {
    if (template && !--template->reference_count) g_free(template);
}
