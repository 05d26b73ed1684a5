#include "core/space/room_view.h"

#include <math.h>

#include "core/space/collision_world.h"
#include "core/space/geometry.h"
#include "core/space/position_description.h"
#include "core/space/projection.h"
#include "core/text/object_names.h"

constexpr Rgb FRAME_COLOUR = 0x707070;
constexpr Rgb LABEL_COLOUR = 0xffffff;
constexpr int MAX_LEGEND_ENTRY_COUNT = 24;

/* A rectangle of canvas cells. All four bounds are inclusive. */
typedef struct {
    int left;
    int top;
    int right;
    int bottom;
} CellRange;

/* What was last painted in a cell. */
typedef struct {
    const Sprite *sprite; /* nullptr for an outline or the background */
    unsigned line_mask;   /* the LineDirection bits of the outline there */
} PaintedCell;

typedef struct {
    World *world;
    Object *viewer;
    const DrawList *list;
    PictureStyle style;
    Canvas canvas;
    double origin_x; /* the pixel at the left edge of the canvas */
    double origin_y; /* the pixel at the top edge of the canvas */
    double columns_per_pixel;
    double rows_per_pixel;
    CellRange cutaway;            /* sprites that hide the viewer are not painted here */
    PaintedCell *cells;           /* indexed like `canvas.glyphs` */
    GHashTable *labelled_objects; /* the objects whose names are in the picture */
} Painter;

static int pixel_to_column(const Painter *painter, double x) {
    return (int)floor((x - painter->origin_x) * painter->columns_per_pixel + 0.5);
}

static int pixel_to_row(const Painter *painter, double y) {
    return (int)floor((y - painter->origin_y) * painter->rows_per_pixel + 0.5);
}

static CellRange get_cell_range(const Painter *painter, Rectangle area) {
    return (CellRange){.left = pixel_to_column(painter, area.x),
                       .top = pixel_to_row(painter, area.y),
                       .right = pixel_to_column(painter, area.x + area.width),
                       .bottom = pixel_to_row(painter, area.y + area.height)};
}

static CellRange get_interior(CellRange cells) {
    return (CellRange){
        .left = cells.left + 1, .top = cells.top + 1, .right = cells.right - 1, .bottom = cells.bottom - 1};
}

/* Returns `colour` at five eighths of its brightness. */
static Rgb darken_colour(Rgb colour) { return (colour >> 1 & 0x7f7f7f) + (colour >> 3 & 0x1f1f1f); }

static bool is_cut_away(const Painter *painter, const Sprite *sprite, int column, int row) {
    CellRange cutaway = painter->cutaway;
    return sprite && sprite->hides_viewer && column >= cutaway.left && column <= cutaway.right && row >= cutaway.top &&
           row <= cutaway.bottom;
}

static void fill_cells(Painter *painter, const Sprite *sprite, CellRange cells, Glyph glyph) {
    for (int row = MAX(cells.top, 0); row <= MIN(cells.bottom, painter->canvas.row_count - 1); row++) {
        for (int column = MAX(cells.left, 0); column <= MIN(cells.right, painter->canvas.column_count - 1); column++) {
            if (is_cut_away(painter, sprite, column, row)) continue;
            canvas_set_glyph(&painter->canvas, column, row, glyph);
            painter->cells[row * painter->canvas.column_count + column] = (PaintedCell){.sprite = sprite};
        }
    }
}

/* Returns `preferred` if it is not 0 and the canvas can show it, and otherwise the default that suits the canvas. */
static gunichar choose_character(const Painter *painter, gunichar preferred, gunichar default_unicode,
                                 char default_ascii) {
    return preferred && (preferred < 0x80 || !painter->canvas.is_ascii)
               ? preferred
               : canvas_choose_character(&painter->canvas, default_unicode, default_ascii);
}

static gunichar get_sprite_character(const Painter *painter, const Sprite *sprite) {
    return choose_character(painter, sprite->mesh.glyph, '*', '*');
}

static char *make_label(const Painter *painter, const Object *object) {
    g_auto(Buffer) name = {};
    object_names_append_without_article(&name, object);
    if (!name.length) buffer_append_string(&name, "down");
    return canvas_make_label(painter->world, object, buffer_get_slice(&name), painter->style.format);
}

/* Truncates `name` in place, and returns its head noun: "sack" for "large sack of bran". */
static const char *truncate_to_noun(char *name) {
    char *of_phrase = strstr(name, " of ");
    if (of_phrase) *of_phrase = '\0';
    return strchr(name, ' ') ? strrchr(name, ' ') + 1 : name;
}

/* Paints the sprite's name, or its head noun, or else its glyph, in the widest visible run of its face. Call after
 * all sprites are painted. Returns whether a name fitted. */
static bool paint_label(Painter *painter, const Sprite *sprite) {
    g_autofree char *name = make_label(painter, sprite->object);
    CellRange cells = get_cell_range(painter, sprite->area);
    int best_width = 0, best_column = 0, best_row = 0;
    int name_width = canvas_get_label_width(name);
    int middle_row = (cells.top + cells.bottom) / 2;
    for (int row = MAX(cells.top, 1); row <= MIN(cells.bottom, painter->canvas.row_count - 2); row++) {
        for (int column = MAX(cells.left, 1), run_width = 0;
             column <= MIN(cells.right, painter->canvas.column_count - 2); column++) {
            run_width =
                painter->cells[row * painter->canvas.column_count + column].sprite == sprite ? run_width + 1 : 0;
            if (run_width < best_width || (run_width == best_width && (row > middle_row || !run_width))) continue;
            best_width = run_width;
            best_column = column - run_width + 1;
            best_row = row;
        }
    }
    const char *label = name_width > best_width ? truncate_to_noun(name) : name;
    int width = canvas_get_label_width(label);
    if (width <= best_width)
        canvas_draw_label(&painter->canvas, best_column + (best_width - width) / 2, best_row, label, width,
                          LABEL_COLOUR);
    else if (best_width)
        canvas_set_glyph(&painter->canvas, best_column + best_width / 2, best_row,
                         (Glyph){get_sprite_character(painter, sprite), LABEL_COLOUR});
    return width <= best_width;
}

/* The directions in which a line leaves a cell. A mask of them indexes UNICODE_LINES and ASCII_LINES. */
typedef enum : uint8_t { LINE_UP = 1, LINE_DOWN = 2, LINE_LEFT = 4, LINE_RIGHT = 8 } LineDirection;
static const gunichar UNICODE_LINES[] = {U'+', U'╵', U'╷', U'│', U'╴', U'┘', U'┐', U'┤',
                                         U'╶', U'└', U'┌', U'├', U'─', U'┴', U'┬', U'┼'};
static const char ASCII_LINES[] = "+|||-+++-+++-+++";

/* Paints one cell of the outline of `box`, joined to any existing lines that lead away from `box`. */
static void paint_outline_cell(Painter *painter, const Sprite *sprite, CellRange box, int column, int row,
                               bool is_horizontal, Rgb colour) {
    if (column < 0 || column >= painter->canvas.column_count || is_cut_away(painter, sprite, column, row)) return;
    PaintedCell *cell = &painter->cells[row * painter->canvas.column_count + column];
    unsigned outward_mask = (row == box.top) * LINE_UP | (row == box.bottom) * LINE_DOWN |
                            (column == box.left) * LINE_LEFT | (column == box.right) * LINE_RIGHT;
    unsigned own_mask = (is_horizontal ? LINE_LEFT | LINE_RIGHT : 0) |
                        (outward_mask & (LINE_LEFT | LINE_RIGHT) ? LINE_UP | LINE_DOWN : 0);
    *cell = (PaintedCell){.line_mask = (own_mask & ~outward_mask) | (cell->line_mask & outward_mask)};
    gunichar character =
        canvas_choose_character(&painter->canvas, UNICODE_LINES[cell->line_mask], ASCII_LINES[cell->line_mask]);
    canvas_set_glyph(&painter->canvas, column, row, (Glyph){character, colour});
}

/* `face_boundary_row` is the row where the top face meets the front face. */
static void paint_outline(Painter *painter, const Sprite *sprite, CellRange box, int face_boundary_row, Rgb colour) {
    for (int row = MAX(box.top, 0); row <= MIN(box.bottom, painter->canvas.row_count - 1); row++) {
        bool is_horizontal = row == box.top || row == box.bottom || row == face_boundary_row;
        for (int column = MAX(box.left + 1, 0); is_horizontal && column < MIN(box.right, painter->canvas.column_count);
             column++)
            paint_outline_cell(painter, sprite, box, column, row, true, colour);
        paint_outline_cell(painter, sprite, box, box.left, row, is_horizontal, colour);
        paint_outline_cell(painter, sprite, box, box.right, row, is_horizontal, colour);
    }
}

/* Paints a large sprite as an outline with a blank top face and a shaded front face. */
static void paint_as_block(Painter *painter, const Sprite *sprite) {
    CellRange whole = get_cell_range(painter, sprite->area), top = whole, front = whole;
    Mesh mesh = sprite->mesh;
    top.bottom = front.top = pixel_to_row(painter, sprite->area.y + sprite->top_face_height);
    gunichar surface = sprite->kind == BODY_HOLE ? choose_character(painter, mesh.top, U'↓', 'v')
                                                 : choose_character(painter, mesh.top, ' ', ' ');
    fill_cells(painter, sprite, get_interior(top), (Glyph){surface, darken_colour(mesh.colour)});
    fill_cells(painter, sprite, get_interior(front),
               (Glyph){choose_character(painter, mesh.front, U'░', ':'), darken_colour(mesh.colour)});
    paint_outline(painter, sprite, whole, front.top, mesh.colour);
}

/* Paints a being or a small object as one character. */
static void paint_as_glyph(Painter *painter, const Sprite *sprite) {
    Rectangle area = sprite->area;
    double y = area.y + area.height - (sprite->kind == BODY_FIXTURE ? area.height : sprite->top_face_height) / 2;
    int column = pixel_to_column(painter, area.x + area.width / 2), row = pixel_to_row(painter, y);
    fill_cells(painter, sprite, (CellRange){.left = column, .top = row, .right = column, .bottom = row},
               (Glyph){get_sprite_character(painter, sprite), sprite->mesh.colour});
}

static bool is_block(const Sprite *sprite) {
    return sprite->kind != BODY_BEING && length_vector_is_nonzero(sprite->box.max - sprite->box.min > METRE / 2);
}

/* Paints a dot at the corner of each square metre, the frame, and a line at the foot of the north wall. */
static void paint_room(Painter *painter) {
    Canvas *canvas = &painter->canvas;
    CellRange floor = get_cell_range(painter, painter->list->floor);
    int columns_per_metre = (int)lround(painter->columns_per_pixel * painter->list->tile_size);
    for (int row = MAX(floor.top, 0); row < canvas->row_count; row++)
        for (int column = 0; column < canvas->column_count; column++)
            if ((column - floor.left) % columns_per_metre == 0 && (row - floor.top) % (columns_per_metre / 2) == 0)
                canvas_set_glyph(canvas, column, row,
                                 (Glyph){canvas_choose_character(canvas, U'·', '.'), FRAME_COLOUR});
    paint_outline(painter, nullptr,
                  (CellRange){.left = 0, .top = 0, .right = canvas->column_count - 1, .bottom = canvas->row_count - 1},
                  floor.top, FRAME_COLOUR);
}

static void paint_compass(Canvas *canvas) {
    int right = canvas->column_count - 1, bottom = canvas->row_count - 1;
    canvas_draw_label(canvas, right / 2 - 3, 0, " north ", right, FRAME_COLOUR);
    canvas_draw_label(canvas, right / 2 - 3, bottom, " south ", right, FRAME_COLOUR);
}

static void paint_picture(Painter *painter) {
    paint_room(painter);
    paint_compass(&painter->canvas);
    array_each (sprite, &painter->list->sprites) (is_block(sprite) ? paint_as_block : paint_as_glyph)(painter, sprite);
    array_each (sprite, &painter->list->sprites)
        if (sprite->object == painter->viewer) paint_as_glyph(painter, sprite);
    array_each (sprite, &painter->list->sprites)
        if (is_block(sprite) && !g_hash_table_contains(painter->labelled_objects, sprite->object) &&
            paint_label(painter, sprite))
            g_hash_table_add(painter->labelled_objects, sprite->object);
}

/* Returns the first cell of a window of `window_size` cells that is centred on `centre`, as far as `total_size`
 * allows. */
static double get_window_start(double centre, int window_size, double total_size) {
    return round(fmax(0, fmin(centre - window_size / 2.0, total_size - window_size)));
}

/* Creates the canvas at the largest scale at which the whole room fits. If no scale fits, the canvas shows the part
 * around the viewer. */
static void choose_window(Painter *painter) {
    const DrawList *list = painter->list;
    double tile_size = list->tile_size, top = list->floor.y - tile_size;
    array_each (sprite, &list->sprites) {
        Rectangle area = sprite->area;
        double sprite_top = is_block(sprite) ? area.y : area.y + area.height - sprite->top_face_height;
        top = MIN(top, sprite_top - tile_size / 4);
    }
    top = list->floor.y - ceil((list->floor.y - top) / tile_size) * tile_size;
    double width = list->floor.width, height = list->floor.y + list->floor.height - top;
    int max_column_count = painter->style.max_column_count - 1, max_row_count = painter->style.max_row_count - 1;
    int columns_per_metre = 6;
    while (columns_per_metre > 2 && (width / tile_size * columns_per_metre > max_column_count ||
                                     height / tile_size * columns_per_metre / 2 > max_row_count))
        columns_per_metre -= 2;
    double columns_per_pixel = columns_per_metre / tile_size, rows_per_pixel = columns_per_pixel / 2;
    int column_count = MIN((int)lround(width * columns_per_pixel), max_column_count);
    int row_count = MIN((int)lround(height * rows_per_pixel), max_row_count);
    Rectangle viewer = list->cutaway;
    double viewer_column = (viewer.x + viewer.width / 2 - list->floor.x) * columns_per_pixel;
    double viewer_row = (viewer.y + viewer.height - tile_size - top) * rows_per_pixel;
    double first_column = get_window_start(viewer_column, column_count, width * columns_per_pixel);
    double first_row = get_window_start(viewer_row, row_count, height * rows_per_pixel);
    painter->origin_x = list->floor.x + first_column / columns_per_pixel;
    painter->origin_y = top + first_row / rows_per_pixel;
    painter->columns_per_pixel = columns_per_pixel;
    painter->rows_per_pixel = rows_per_pixel;
    painter->canvas = canvas_new(column_count + 1, row_count + 1, painter->style.format);
    /* The viewer is drawn as one character, so the cutaway need not cover its full height. */
    painter->cutaway = get_cell_range(painter, viewer);
    painter->cutaway.top = MAX(painter->cutaway.top, painter->cutaway.bottom - columns_per_metre / 2 - 1);
}

/* If `collision_world` is not nullptr, the entry has its own line and includes the sprite's position. */
static void append_legend_entry(Legend *legend, const Painter *painter, const Sprite *sprite,
                                CollisionWorld *collision_world) {
    g_auto(Buffer) text = {};
    if (sprite->object == painter->viewer)
        buffer_append_string(&text, "you");
    else
        object_names_append_indefinite(&text, sprite->object);
    if (collision_world) {
        buffer_append_string(&text, ", ");
        position_describe_body(&text, collision_world, collision_world_find_body(collision_world, sprite->object),
                               painter->viewer);
        legend->column = 0;
    }
    g_autofree char *description =
        canvas_make_label(painter->world, sprite->object, buffer_get_slice(&text), painter->style.format);
    legend_add_entry(legend, (Glyph){get_sprite_character(painter, sprite), sprite->mesh.colour}, description);
    if (collision_world) legend->column = 0;
}

static bool has_same_legend_entry(const Sprite *a, const Sprite *b) {
    return a->mesh.glyph == b->mesh.glyph &&
           slice_equals(object_names_get_brief(a->object), object_names_get_brief(b->object));
}

/* The legend's sections, in order. */
typedef enum : uint8_t {
    LEGEND_VIEWER,
    LEGEND_GLYPH,    /* visible, with no label: the legend gives its name */
    LEGEND_POSITION, /* hidden, or terrain above the floor: the legend also describes its position */
    LEGEND_OMITTED,  /* labelled in the picture */
} LegendSection;

static LegendSection get_legend_section(const Painter *painter, const Sprite *sprite, GHashTable *visible_objects) {
    if (sprite->object == painter->viewer) return LEGEND_VIEWER;
    if (!g_hash_table_contains(visible_objects, sprite->object) ||
        (sprite->kind == BODY_TERRAIN && sprite->position.xyz[Y] > 0))
        return LEGEND_POSITION;
    return g_hash_table_contains(painter->labelled_objects, sprite->object) ? LEGEND_OMITTED : LEGEND_GLYPH;
}

static void append_legend(Buffer *out, const Painter *painter) {
    g_auto(CollisionWorld) collision_world = {};
    g_autoptr(GHashTable) visible_objects = g_hash_table_new(nullptr, nullptr);
    Legend legend = {.out = out, .style = painter->style};
    const Sprite *listed[MAX_LEGEND_ENTRY_COUNT];
    int count = 0;
    collision_world_load(&collision_world, painter->world, object_get_room(painter->viewer));
    for (int i = 0; i < painter->canvas.column_count * painter->canvas.row_count; i++)
        if (painter->cells[i].sprite) g_hash_table_add(visible_objects, painter->cells[i].sprite->object);
    for (LegendSection section = LEGEND_VIEWER; section < LEGEND_OMITTED; section++) {
        array_each (sprite, &painter->list->sprites) {
            bool is_new_entry =
                get_legend_section(painter, sprite, visible_objects) == section && count < MAX_LEGEND_ENTRY_COUNT;
            for (int i = 0; is_new_entry && i < count; i++) is_new_entry = !has_same_legend_entry(sprite, listed[i]);
            if (!is_new_entry) continue;
            listed[count++] = sprite;
            append_legend_entry(&legend, painter, sprite, section == LEGEND_GLYPH ? nullptr : &collision_world);
        }
    }
}

size_t room_view_append(Buffer *out, World *world, Object *viewer, PictureStyle style) {
    g_auto(DrawList) list = {};
    if (!draw_list_build(&list, world, viewer)) return 0;
    if (style.format == PICTURE_PROSE) return list.work_count + position_describe_view(out, world, viewer);
    g_autoptr(GHashTable) labelled_objects = g_hash_table_new(nullptr, nullptr);
    Painter painter = {
        .world = world, .viewer = viewer, .list = &list, .style = style, .labelled_objects = labelled_objects};
    choose_window(&painter);
    g_autofree PaintedCell *cells =
        g_new0(PaintedCell, (size_t)painter.canvas.column_count * (size_t)painter.canvas.row_count);
    painter.cells = cells;
    paint_picture(&painter);
    const Object *room = object_get_room(viewer);
    g_autofree char *title = canvas_make_label(world, room, object_get_text(room, NAME_title), style.format);
    buffer_printf(out, "%s, from above and from the south (upright faces are shaded):", title);
    canvas_append_markup(&painter.canvas, out);
    append_legend(out, &painter);
    canvas_clear(&painter.canvas);
    return 2 * list.work_count + (size_t)painter.canvas.column_count * (size_t)painter.canvas.row_count;
}
