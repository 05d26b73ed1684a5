#include "core/parser/noun_list.h"

#include <assert.h>

#include "core/parser/noun_phrase.h"

constexpr int MAX_LIST_ITEM_COUNT = 32;

/* Removes the next item and its separator from `list`, and returns the item. Sets `starts_exclusions` if the
 * separator is "except" or "but". */
static Slice consume_item(Slice *list, bool *starts_exclusions) {
    const char *start = list->data, *end = start;
    while (list->length) {
        Slice word = slice_pop_word(list);
        const char *comma = memchr(word.data, ',', word.length);
        if (comma) *list = slice_from_range(comma + 1, slice_get_end(*list));
        *starts_exclusions = slice_equals_string(word, "except") || slice_equals_string(word, "but");
        if (*starts_exclusions && slice_starts_with(*list, SLICE("for "))) slice_pop_word(list);
        if (*starts_exclusions || slice_equals_string(word, "and")) break;
        end = comma ? comma : slice_get_end(word);
        if (comma) break;
    }
    return slice_trim(slice_from_range(start, end));
}

static void remove_duplicates_and_excluded(Objects *found, const Objects *excluded) {
    g_autoptr(GHashTable) seen = g_hash_table_new(nullptr, nullptr);
    array_each (object, excluded) g_hash_table_add(seen, *object);
    uint32_t kept_count = 0;
    array_each (object, found)
        if (g_hash_table_add(seen, *object)) found->items[kept_count++] = *object;
    found->count = kept_count;
}

static ParseStatus report_failure(Parser *parser, const char *message) {
    buffer_append_string(&parser->error, message);
    return PARSE_FAILED;
}

static ParseStatus resolve_list(Parser *parser, Slice list, const Role *role, const Object *container, Objects *found) {
    Objects excluded = {};
    ParseStatus status = PARSE_SUCCEEDED;
    int item_count = 0;
    for (bool is_excluding = false, starts_exclusions = false; list.length && status == PARSE_SUCCEEDED;
         is_excluding |= starts_exclusions) {
        Slice item = consume_item(&list, &starts_exclusions);
        if (!item.length) continue;
        Objects *destination = is_excluding ? &excluded : found;
        if (++item_count > MAX_LIST_ITEM_COUNT)
            status = report_failure(parser, "That is too many things to name at once.");
        else
            status = noun_phrase_resolve(parser, item, role, container, is_excluding, destination);
    }
    if (item_count > 1) remove_duplicates_and_excluded(found, &excluded);
    array_free(&excluded);
    return status == PARSE_SUCCEEDED && !found->count ? report_failure(parser, "That leaves nothing.") : status;
}

/* Tries a phrase such as "bread and butter" as the name of one object. A failure leaves no error and no results. */
static ParseStatus resolve_as_single_item(Parser *parser, Slice phrase, const Role *role, const Object *container,
                                          Objects *found) {
    ParseStatus status = noun_phrase_resolve(parser, phrase, role, container, false, found);
    if (status == PARSE_FAILED) parser->error.length = found->count = 0;
    return status;
}

ParseStatus noun_list_resolve(Parser *parser, Slice phrase, const Role *role, const Object *container, Objects *found) {
    assert(!found->count);
    bool may_be_list = memchr(phrase.data, ' ', phrase.length) || memchr(phrase.data, ',', phrase.length);
    bool has_conjunction = may_be_list && memmem(phrase.data, phrase.length, " and ", strlen(" and "));
    ParseStatus status =
        has_conjunction ? resolve_as_single_item(parser, phrase, role, container, found) : PARSE_FAILED;
    if (status == PARSE_FAILED)
        status = may_be_list ? resolve_list(parser, phrase, role, container, found)
                             : noun_phrase_resolve(parser, phrase, role, container, false, found);
    return status == PARSE_SUCCEEDED && !role->accepts_many && found->count > 1
               ? report_failure(parser, "You can only do that to one thing at a time.")
               : status;
}
