#include "game/command/pager.h"

#include <assert.h>

#include "core/catalog/required_definitions.h"
#include "core/world/table.h"
#include "game/command/prompt.h"
#include "game/session/output.h"

constexpr int MIN_PAGE_HEIGHT = 5;

static void on_more(Game *game, Session *session, PromptContext *context, Slice, int64_t) {
    size_t start_offset = session->output.length;
    output_write_raw(game, session, shared_string_get_slice(context->text));
    pager_paginate_output(game, session, start_offset);
}

void pager_paginate_output(Game *game, Session *session, size_t start_offset) {
    assert(!game->world->undo.open_savepoint_count);
    int page_height = session->terminal.height, line_count = 0;
    if (page_height < MIN_PAGE_HEIGHT) return;
    Slice rest = slice_skip(buffer_get_slice(&session->output), start_offset), remainder = {};
    /* A page leaves one line for the prompt and one for typing. */
    for (; rest.length; slice_pop_token(&rest, '\n'))
        if (line_count++ == page_height - 2) remainder = rest;
    if (line_count < page_height) return;
    PromptContext context = {.text = shared_string_new(remainder)};
    output_truncate(game, session, session->output.length - remainder.length);
    Table *data = table_new();
    table_set_by_text(data, SLICE("count"), value_from_integer(line_count - (page_height - 2)));
    prompt_open(game, session, REQUIRED_PROMPT_MORE, data, context, on_more);
}
