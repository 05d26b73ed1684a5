#include "core/space/map_view.h"

#include <assert.h>

#include "core/space/geometry.h"
#include "core/space/room_map.h"
#include "core/world/exits.h"

/* The largest window, in rooms on each side of the player. */
constexpr int MAX_LEVEL_RADIUS = 3;
constexpr int MAX_ROW_RADIUS = 6;
constexpr int MAX_COLUMN_RADIUS = 9;

/* In columns. If titles cannot have MIN_LABEL_WIDTH, rooms are labelled with ROOM_LETTERS. */
constexpr int MAX_LABEL_WIDTH = 18;
constexpr int MIN_LABEL_WIDTH = 7;

constexpr int MAX_NOTE_COUNT = 8;
constexpr int MAX_ROUTE_COUNT = 20;

constexpr Rgb HIGHLIGHT_COLOUR = 0xffe060;
constexpr Rgb ROOM_COLOUR = 0x60c8d0;
constexpr Rgb EDGE_COLOUR = 0xa0a0a0;
constexpr Rgb IRREGULAR_EDGE_COLOUR = 0xf070f0;

/* One-column labels, by room index. The legend gives the titles. */
static const char ROOM_LETTERS[] = "@ABCDEFGHIJKLMNOPQRSTUWXYZ";

typedef enum : uint8_t {
    SYMBOL_UP,
    SYMBOL_DOWN,
    SYMBOL_UP_AND_DOWN,
    SYMBOL_CLOSED,
    SYMBOL_ONE_WAY,
    SYMBOL_UNEXPLORED,
    SYMBOL_OFF_GRID,
    SYMBOL_COUNT
} MapSymbol;

static const struct {
    gunichar unicode;
    char ascii;
    const char *description;
} SYMBOLS[SYMBOL_COUNT] = {
    [SYMBOL_UP] = {.unicode = U'↑', .ascii = '^', .description = "way up"},
    [SYMBOL_DOWN] = {.unicode = U'↓', .ascii = 'v', .description = "way down"},
    [SYMBOL_UP_AND_DOWN] = {.unicode = U'↕', .ascii = '%', .description = "up and down"},
    [SYMBOL_CLOSED] = {.unicode = '+', .ascii = '+', .description = "closed"},
    [SYMBOL_ONE_WAY] = {.unicode = '>', .ascii = '>', .description = "one way"},
    [SYMBOL_UNEXPLORED] = {.unicode = '?', .ascii = '?', .description = "unexplored"},
    [SYMBOL_OFF_GRID] = {.unicode = '*', .ascii = '*', .description = "off the grid"},
};

typedef struct {
    World *world;
    const RoomMap *map;
    PictureStyle style;
    Array(char *) titles;       /* owned; indexed like `map->rooms` */
    Box cell_bounds;            /* the inclusive range of the rooms' cells */
    int label_width;            /* in columns; 1 if rooms are lettered */
    int edge_width;             /* columns between adjacent rooms */
    unsigned used_symbols_mask; /* the symbols that the legend must explain */
    Canvas canvas;              /* of the level that is being drawn */
} MapView;

static const char *get_title(const MapView *view, const MapRoom *room) {
    return view->titles.items[room - view->map->rooms.items];
}

static char *make_title_label(const MapView *view, const Object *room) {
    return canvas_make_label(view->world, room, object_get_text(room, NAME_title), view->style.format);
}

/* Returns the columns that a room occupies: its label, two brackets, and one for the up or down symbol. */
static int get_room_width(const MapView *view) { return view->label_width + 3; }

static Glyph get_symbol_glyph(const MapView *view, MapSymbol symbol) {
    return (Glyph){canvas_choose_character(&view->canvas, SYMBOLS[symbol].unicode, SYMBOLS[symbol].ascii),
                   symbol == SYMBOL_OFF_GRID || symbol == SYMBOL_UNEXPLORED ? IRREGULAR_EDGE_COLOUR : HIGHLIGHT_COLOUR};
}

/* Returns the glyph for `symbol`, and adds `symbol` to the legend. */
static Glyph use_symbol(MapView *view, MapSymbol symbol) {
    view->used_symbols_mask |= 1U << symbol;
    return get_symbol_glyph(view, symbol);
}

/* `east` and `south` are each -1, 0 or 1. */
static gunichar get_line_character(const Canvas *canvas, int east, int south) {
    if (!south) return canvas_choose_character(canvas, U'─', '-');
    if (!east) return canvas_choose_character(canvas, U'│', '|');
    return east == south ? '\\' : '/';
}

/* Exactly one of `east` and `south` is not 0. */
static gunichar get_arrow_character(int east, int south) {
    if (east) return east > 0 ? '>' : '<';
    return south > 0 ? 'v' : '^';
}

/* Draws the horizontal `edge` of the room whose opening bracket is at column `left` of `row`. */
static void draw_edge(MapView *view, const MapEdge *edge, int left, int row) {
    Canvas *canvas = &view->canvas;
    int east = edge->heading.xyz[X], south = edge->heading.xyz[Z];
    int column = east > 0 ? left + get_room_width(view) : east < 0 ? left - 1 : left + get_room_width(view) / 2;
    Glyph glyph = {.character = get_line_character(canvas, east, south), .colour = EDGE_COLOUR};
    for (int i = 0; edge->kind == EDGE_ON_GRID && !south && i < view->edge_width; i++)
        canvas_set_glyph(canvas, column + i * east, row, glyph);
    if (edge->kind == EDGE_ON_GRID) column += east * (view->edge_width / 2);
    row += south;
    gunichar existing = canvas->glyphs[row * canvas->column_count + column].character;
    if (edge->kind != EDGE_ON_GRID)
        glyph = use_symbol(view, edge->kind == EDGE_OFF_GRID ? SYMBOL_OFF_GRID : SYMBOL_UNEXPLORED);
    else if (edge->is_closed)
        glyph = use_symbol(view, SYMBOL_CLOSED);
    else if (edge->is_one_way && !(east && south))
        glyph = (Glyph){get_arrow_character(east, south), use_symbol(view, SYMBOL_ONE_WAY).colour};
    else if (east && south && (existing == '/' || existing == '\\' || existing == 'X') && existing != glyph.character)
        glyph.character = 'X';
    canvas_set_glyph(canvas, column, row, glyph);
}

static bool has_vertical_edge(const MapView *view, const MapRoom *room) {
    room_map_each_edge (edge, view->map, room)
        if (edge->heading.xyz[Y]) return true;
    return false;
}

static void draw_label(MapView *view, const MapRoom *room, int column, int row, Rgb colour) {
    size_t index = (size_t)(room - view->map->rooms.items);
    if (view->label_width == 1) {
        canvas_set_glyph(&view->canvas, column, row,
                         (Glyph){index < strlen(ROOM_LETTERS) ? (gunichar)ROOM_LETTERS[index] : 0, colour});
        return;
    }
    const char *title = get_title(view, room);
    if (canvas_get_label_width(title) + !index > view->label_width && g_str_has_prefix(title, "The "))
        title += strlen("The ");
    g_autofree char *label = g_strconcat(index ? "" : "@", title, nullptr);
    int unused_width = MAX(view->label_width + 1 - canvas_get_label_width(label), 0);
    int symbol_shift = has_vertical_edge(view, room) && unused_width > 1 ? 1 : 0;
    canvas_draw_label(&view->canvas, column + unused_width / 2 - symbol_shift, row, label, view->label_width, colour);
    if (!unused_width)
        canvas_set_glyph(&view->canvas, column + view->label_width - 1, row,
                         (Glyph){canvas_choose_character(&view->canvas, U'…', '.'), colour});
}

static void draw_room(MapView *view, const MapRoom *room) {
    int left =
        view->edge_width + (room->cell.xyz[X] - view->cell_bounds.min[X]) * (get_room_width(view) + view->edge_width);
    int row = 1 + 2 * (room->cell.xyz[Z] - view->cell_bounds.min[Z]);
    Rgb colour = room == view->map->rooms.items ? HIGHLIGHT_COLOUR : ROOM_COLOUR;
    bool has_up = false, has_down = false;
    room_map_each_edge (edge, view->map, room) {
        has_up |= edge->heading.xyz[Y] > 0;
        has_down |= edge->heading.xyz[Y] < 0;
        if (edge->heading.xyz[X] || edge->heading.xyz[Z]) draw_edge(view, edge, left, row);
    }
    canvas_set_glyph(&view->canvas, left, row, (Glyph){'[', colour});
    draw_label(view, room, left + 1, row, colour);
    if (has_up || has_down) {
        MapSymbol symbol = !has_down ? SYMBOL_UP : !has_up ? SYMBOL_DOWN : SYMBOL_UP_AND_DOWN;
        canvas_set_glyph(&view->canvas, left + view->label_width + 1, row, use_symbol(view, symbol));
    }
    canvas_set_glyph(&view->canvas, left + view->label_width + 2, row, (Glyph){']', colour});
}

static void append_level(Buffer *out, MapView *view, int level) {
    int column_count =
        (box_get_size(view->cell_bounds, X) + 1) * (get_room_width(view) + view->edge_width) + view->edge_width;
    view->canvas = canvas_new(column_count, 2 * box_get_size(view->cell_bounds, Z) + 3, view->style.format);
    array_each (room, &view->map->rooms)
        if (room->cell.xyz[Y] == level) draw_room(view, room);
    if (box_get_size(view->cell_bounds, Y) && level)
        buffer_printf(out, "\n\n%d level%s %s:", ABS(level), ABS(level) > 1 ? "s" : "", level > 0 ? "up" : "down");
    else if (box_get_size(view->cell_bounds, Y))
        buffer_append_string(out, "\n\nThis level:");
    canvas_append_markup(&view->canvas, out);
    canvas_clear(&view->canvas);
}

/* Sets `cell_bounds`, and the label and edge widths that fit the terminal. */
static void choose_widths(MapView *view) {
    int max_title_width = 0;
    array_each (room, &view->map->rooms) {
        view->cell_bounds = box_union(view->cell_bounds, box_from_point(room->cell));
        int width = canvas_get_label_width(get_title(view, room)) + (room == view->map->rooms.items) +
                    has_vertical_edge(view, room);
        max_title_width = MAX(max_title_width, width);
    }
    int rooms_per_row = box_get_size(view->cell_bounds, X) + 1;
    int preferred_width = CLAMP(max_title_width, 2, MAX_LABEL_WIDTH);
    view->edge_width = (view->style.max_column_count - 3) / rooms_per_row - 6 >= preferred_width ? 3 : 1;
    int available_width = (view->style.max_column_count - view->edge_width) / rooms_per_row - 3 - view->edge_width;
    view->label_width =
        available_width >= MIN(preferred_width, MIN_LABEL_WIDTH) ? MIN(available_width, preferred_width) : 1;
}

static void append_legend(Buffer *out, const MapView *view) {
    Legend legend = {.out = out, .style = view->style};
    buffer_append_byte(out, '\n');
    legend_add_entry(&legend, (Glyph){'@', HIGHLIGHT_COLOUR}, "you");
    for (MapSymbol symbol = 0; symbol < SYMBOL_COUNT; symbol++)
        if (view->used_symbols_mask & 1U << symbol)
            legend_add_entry(&legend, get_symbol_glyph(view, symbol), SYMBOLS[symbol].description);
    legend.column = 0;
    for (uint32_t i = 1; view->label_width == 1 && i < MIN(view->map->rooms.count, strlen(ROOM_LETTERS)); i++)
        legend_add_entry(&legend, (Glyph){(gunichar)ROOM_LETTERS[i], ROOM_COLOUR}, view->titles.items[i]);
}

/* Appends a line for each off-grid edge, and for each unexplored edge that is not drawn. */
static void append_notes(Buffer *out, const MapView *view) {
    bool is_prose = view->style.format == PICTURE_PROSE;
    int note_count = 0;
    array_each (room, &view->map->rooms) {
        room_map_each_edge (edge, view->map, room) {
            bool is_undrawn = is_prose || point_is_zero(edge->heading) || edge->heading.xyz[Y];
            if (edge->kind == EDGE_ON_GRID || (edge->kind == EDGE_UNEXPLORED && !is_undrawn) ||
                note_count++ >= MAX_NOTE_COUNT)
                continue;
            g_autofree char *title = edge->kind == EDGE_OFF_GRID ? make_title_label(view, edge->destination) : nullptr;
            g_autofree char *direction =
                canvas_make_label(view->world, edge->exit, exit_get_direction(edge->exit), view->style.format);
            const char *symbol = title ? "* " : "? ";
            buffer_printf(out, "\n%sFrom %s, %s %s%s.", is_prose ? "" : symbol, get_title(view, room), direction,
                          title ? "leads to " : "is unexplored", title ? title : "");
        }
    }
    if (note_count > MAX_NOTE_COUNT)
        buffer_printf(out, "\nThere are %d more such ways, farther off.", note_count - MAX_NOTE_COUNT);
}

/* Appends the route from the player to `room`, such as "east, 2 north, up". */
static void append_route(Buffer *out, const RoomMap *map, const MapRoom *room) {
    const MapEdge *edge = &map->edges.items[room->parent_edge_index];
    Slice direction = exit_get_direction(edge->exit);
    int repeat_count = 1;
    for (room = &map->rooms.items[room->parent_room_index]; room != map->rooms.items;
         room = &map->rooms.items[room->parent_room_index], repeat_count++) {
        const MapEdge *previous_edge = &map->edges.items[room->parent_edge_index];
        if (edge->is_closed || previous_edge->is_closed ||
            !slice_equals(exit_get_direction(previous_edge->exit), direction))
            break;
    }
    if (room != map->rooms.items) {
        append_route(out, map, room);
        buffer_append_string(out, ", ");
    }
    if (repeat_count > 1) buffer_printf(out, "%d ", repeat_count);
    buffer_append(out, direction);
    if (edge->is_closed) buffer_append_string(out, " (closed)");
}

static void append_routes(Buffer *out, const MapView *view) {
    const RoomMap *map = view->map;
    for (uint32_t i = 1; i < MIN(map->rooms.count, 1 + MAX_ROUTE_COUNT); i++) {
        buffer_printf(out, "\n%s: ", view->titles.items[i]);
        append_route(out, map, &map->rooms.items[i]);
        buffer_append_byte(out, '.');
    }
    if (map->rooms.count > 1 + MAX_ROUTE_COUNT) buffer_append_string(out, "\nMore rooms lie farther off.");
}

size_t map_view_append(Buffer *out, World *world, Object *player, PictureStyle style) {
    constexpr int MIN_ROOM_WIDTH = 5;
    Point radius = {{MIN(((style.max_column_count - 1) / MIN_ROOM_WIDTH - 1) / 2, MAX_COLUMN_RADIUS), MAX_LEVEL_RADIUS,
                     CLAMP((style.max_row_count - 3) / 4, 1, MAX_ROW_RADIUS)}};
    if (style.format == PICTURE_PROSE) radius = (Point){{MAX_COLUMN_RADIUS, MAX_ROW_RADIUS, MAX_COLUMN_RADIUS}};
    g_auto(RoomMap) map = room_map_build(world, player, radius);
    if (!map.rooms.count) return 0;
    MapView view = {.world = world, .map = &map, .style = style};
    array_each (room, &map.rooms) array_push(&view.titles, make_title_label(&view, room->room));
    assert(view.titles.items);
    buffer_printf(out, style.format == PICTURE_PROSE ? "You are in %s." : "Around %s, with north at the top:",
                  view.titles.items[0]);
    if (style.format == PICTURE_PROSE) {
        append_routes(out, &view);
    } else {
        choose_widths(&view);
        for (int level = view.cell_bounds.max[Y]; level >= view.cell_bounds.min[Y]; level--)
            append_level(out, &view, level);
        append_legend(out, &view);
    }
    append_notes(out, &view);
    array_each (title, &view.titles) g_free(*title);
    array_free(&view.titles);
    return (size_t)(map.rooms.count + map.edges.count) * 20;
}
