/* Compiles the input as markup, renders it for a participant and for another viewer, and checks the wrapped output.
 * The raw input is also rendered, because a script can cut compiled markup at any byte. */
#include <assert.h>

#include "core/text/markup.h"
#include "core/text/render.h"
#include "core/text/terminal.h"
#include "fuzz.h"

static void check_rendering(const Game *game, Slice compiled, const Object *actor, uint16_t width) {
    const Object *viewers[] = {actor, nullptr};
    for (size_t i = 0; i < G_N_ELEMENTS(viewers); i++) {
        g_auto(Buffer) rendered = {};
        g_auto(Buffer) output = {};
        render_markup(&rendered, compiled,
                      &(RenderContext){.world = game->world,
                                       .roles = &(Args){},
                                       .actor = actor,
                                       .self = actor->location,
                                       .viewer = viewers[i]});
        terminal_format_text(&output, buffer_get_slice(&rendered),
                             (Terminal){.width = width, .colour_depth = width % 4});
        fuzz_assert_displayable(buffer_get_slice(&output));
    }
}

void fuzz_one_input(Slice input) {
    static Game *game;
    static const Object *actor;
    if (!game) {
        game = fuzz_create_game();
        actor = fuzz_create_player(game, "Ann")->character;
    }
    g_auto(Buffer) compiled = {};
    g_auto(Buffer) error = {};
    if (markup_compile(input, &compiled, &error))
        check_rendering(game, buffer_get_slice(&compiled), actor, (uint16_t)(input.length % 41));
    else
        assert(error.length);
    check_rendering(game, input, actor, (uint16_t)(input.length % 41));
}
