/* These packages are sent after every move and every physics step, so they are compact JSON arrays, written directly
 * without a JSON tree. Every element is written with a trailing comma, which close_list removes. web/protocol.js
 * names the elements. */
#include "game/gmcp/view_packages.h"

#include <assert.h>
#include <math.h>

#include "core/space/room_map.h"
#include "core/text/object_names.h"
#include "game/gmcp/status_packages.h"
#include "protocol/json.h"

/* The number of map cells on each side of the player, along X (east), Y (up) and Z (south). */
static const Point MAP_RADIUS = {{4, 1, 3}};

/* Removes a trailing comma from `output`, and appends `terminator`. */
static void close_list(Buffer *output, const char *terminator) {
    assert(output->length > 0);
    if (output->data[output->length - 1] == ',') output->length--;
    buffer_append_string(output, terminator);
}

static void write_string(Buffer *output, Slice text) {
    json_append_text(output, text);
    buffer_append_byte(output, ',');
}

/* Opens a JSON array in `output` whose first elements are the integer arguments. */
#define open_list(output, ...) \
    open_list_with_numbers(output, (const int64_t[]){__VA_ARGS__}, sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t))

static void open_list_with_numbers(Buffer *output, const int64_t *numbers, size_t count) {
    buffer_append_byte(output, '[');
    for (size_t i = 0; i < count; i++) {
        json_append_integer(output, numbers[i]);
        buffer_append_byte(output, ',');
    }
}

static void write_map_edge(Buffer *output, const MapEdge *edge) {
    open_list(output, edge->heading.xyz[X], edge->heading.xyz[Y], edge->heading.xyz[Z], edge->kind, edge->is_closed,
              edge->is_one_way);
    close_list(output, "],");
}

void gmcp_write_map(Game *game, const Session *session, Buffer *output) {
    g_auto(RoomMap) map = room_map_build(game->world, session->character, MAP_RADIUS);
    g_auto(Buffer) title = {};
    buffer_append_byte(output, '[');
    array_each (room, &map.rooms) {
        open_list(output, room->cell.xyz[X], room->cell.xyz[Y], room->cell.xyz[Z], room->parent_room_index);
        write_string(output, room == map.rooms.items
                                 ? SLICE("")
                                 : object_get_text(map.edges.items[room->parent_edge_index].exit, NAME_direction));
        title.length = 0;
        gmcp_format_room_title(game, room->room, &title);
        write_string(output, buffer_get_slice(&title));
        room_map_each_edge (edge, &map, room) write_map_edge(output, edge);
        close_list(output, "],");
    }
    close_list(output, "]");
}

/* Converts `pixels` to hundredths of a tile. Returns 0 if the result is not finite. */
static int scale_pixels(const DrawList *draw_list, double pixels) {
    double hundredths = 100 * pixels / draw_list->tile_size;
    return isfinite(hundredths) ? (int)lround(CLAMP(hundredths, -1e9, 1e9)) : 0;
}

static void write_rectangle(Buffer *output, const DrawList *draw_list, Rectangle area) {
    open_list(output, scale_pixels(draw_list, area.x), scale_pixels(draw_list, area.y),
              scale_pixels(draw_list, area.width), scale_pixels(draw_list, area.height));
    close_list(output, "],");
}

/* Appends the JSON array of `sprite` to `output`. `noun_buffer` is scratch space. */
static void write_sprite(Buffer *output, const DrawList *draw_list, const Sprite *sprite, Buffer *noun_buffer) {
    open_list(output, (int64_t)sprite->object->id, sprite->kind, scale_pixels(draw_list, sprite->top_face_height),
              sprite->box.min[Y] / CENTIMETRE, sprite->mesh.colour, sprite->mesh.glyph, sprite->hides_viewer);
    write_rectangle(output, draw_list, sprite->area);
    noun_buffer->length = 0;
    object_names_append_without_article(noun_buffer, sprite->object);
    write_string(output, buffer_get_slice(noun_buffer));
    close_list(output, "],");
}

void draw_list_cache_clear(DrawListCache *cache) {
    draw_list_clear(&cache->draw_list);
    buffer_free(&cache->sprite_json);
    array_free(&cache->sprite_end_offsets);
}

/* Refills `cache` with the room of `viewer`. Returns false if the room cannot be drawn. `noun_buffer` is scratch
 * space. */
static bool fill_cache(DrawListCache *cache, World *world, Object *viewer, Buffer *noun_buffer) {
    draw_list_cache_clear(cache);
    if (!draw_list_build(&cache->draw_list, world, viewer)) return false;
    array_each (sprite, &cache->draw_list.sprites) {
        Sprite default_sprite = *sprite;
        default_sprite.mesh = default_sprite.default_mesh;
        default_sprite.hides_viewer = false;
        write_sprite(&cache->sprite_json, &cache->draw_list, &default_sprite, noun_buffer);
        array_push(&cache->sprite_end_offsets, cache->sprite_json.length);
    }
    return true;
}

void gmcp_write_view(Game *game, const Session *session, DrawListCache *cache, Buffer *output) {
    DrawList *draw_list = &cache->draw_list;
    g_auto(Buffer) noun_buffer = {};
    buffer_append_byte(output, '[');
    if (draw_list_set_viewer(draw_list, session->character) ||
        fill_cache(cache, game->world, session->character, &noun_buffer)) {
        write_rectangle(output, draw_list, draw_list->floor);
        write_rectangle(output, draw_list, draw_list->cutaway);
        buffer_printf(output, "%d,", scale_pixels(draw_list, draw_list->wall_height));
        for (size_t i = 0, start = 0; i < draw_list->sprites.count; start = cache->sprite_end_offsets.items[i++]) {
            const Sprite *sprite = &draw_list->sprites.items[i];
            if (sprite->hides_viewer || sprite->object == session->character)
                write_sprite(output, draw_list, sprite, &noun_buffer);
            else
                buffer_append(output,
                              (Slice){cache->sprite_json.data + start, cache->sprite_end_offsets.items[i] - start});
        }
    }
    close_list(output, "]");
}
