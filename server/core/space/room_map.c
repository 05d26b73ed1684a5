#include "core/space/room_map.h"

#include "core/space/collision_world.h"
#include "core/space/explored_rooms.h"
#include "core/world/exits.h"
#include "core/world/visibility.h"

/* make_cell_key keeps 8 bits of each coordinate. */
constexpr int MAX_RADIUS_CELLS = 100;

typedef struct {
    World *world;
    const Object *player;
    Point radius;
    RoomMap map;
    GHashTable *placed_rooms;  /* the rooms on the map; mark_one_way_edges maps each to its MapRoom */
    GHashTable *rooms_by_cell; /* from cell keys to rooms */
} MapBuilder;

static gpointer make_cell_key(Point cell) {
    return GUINT_TO_POINTER(1 + (uint8_t)cell.xyz[X] + 257U * (uint8_t)cell.xyz[Z] + 66049U * (uint8_t)cell.xyz[Y]);
}

static void add_room(MapBuilder *builder, MapRoom room) {
    array_push(&builder->map.rooms, room);
    g_hash_table_add(builder->placed_rooms, room.room);
    g_hash_table_insert(builder->rooms_by_cell, make_cell_key(room.cell), room.room);
}

/* Classifies `edge`, which leaves the room at `from_index`, and adds its destination to the map if that fits. */
static MapEdgeKind follow_edge(MapBuilder *builder, uint32_t from_index, const MapEdge *edge) {
    bool is_placed = g_hash_table_contains(builder->placed_rooms, edge->destination);
    if (!is_placed && !explored_rooms_contains(builder->world, builder->player, edge->destination))
        return EDGE_UNEXPLORED;
    if (point_is_zero(edge->heading)) return EDGE_OFF_GRID;
    Point cell = builder->map.rooms.items[from_index].cell;
    bool can_add = builder->map.rooms.count < MAX_MAP_ROOM_COUNT;
    for (Axis axis = X; axis < AXIS_COUNT; axis++) {
        cell.xyz[axis] += edge->heading.xyz[axis];
        can_add = can_add && ABS(cell.xyz[axis]) <= builder->radius.xyz[axis];
    }
    const Object *occupant = g_hash_table_lookup(builder->rooms_by_cell, make_cell_key(cell));
    if (occupant || is_placed) return occupant == edge->destination ? EDGE_ON_GRID : EDGE_OFF_GRID;
    if (can_add)
        add_room(builder, (MapRoom){.room = edge->destination,
                                    .cell = cell,
                                    .parent_room_index = from_index,
                                    .parent_edge_index = builder->map.edges.count});
    return EDGE_ON_GRID;
}

static void add_edges(MapBuilder *builder, uint32_t room_index) {
    RoomMap *map = &builder->map;
    uint32_t first_edge = map->edges.count;
    Object *room = map->rooms.items[room_index].room, *exit;
    for (uint32_t cursor = 0; map->edges.count - first_edge < MAX_MAP_EDGES_PER_ROOM &&
                              (exit = room_get_next_visible_exit(room, &cursor));) {
        MapEdge edge = {.exit = exit,
                        .destination = exit_get_destination(builder->world, exit),
                        .is_closed = object_is_property_true(exit, NAME_closed)};
        if (!edge.destination) continue;
        direction_get_heading(exit_get_direction(exit), &edge.heading);
        edge.kind = follow_edge(builder, room_index, &edge);
        array_push(&map->edges, edge);
    }
    map->rooms.items[room_index].first_edge = first_edge;
    map->rooms.items[room_index].edge_count = map->edges.count - first_edge;
}

static bool has_edge_to(const RoomMap *map, const MapRoom *from, const Object *room) {
    room_map_each_edge (edge, map, from) {
        if (edge->destination == room) return true;
    }
    return false;
}

/* Considers only the edges between rooms on the map, so that no more exits need to be read. */
static void mark_one_way_edges(MapBuilder *builder) {
    RoomMap *map = &builder->map;
    array_each (room, &map->rooms) g_hash_table_insert(builder->placed_rooms, room->room, room);
    array_each (edge, &map->edges) {
        const MapRoom *destination =
            edge->kind == EDGE_ON_GRID ? g_hash_table_lookup(builder->placed_rooms, edge->destination) : nullptr;
        edge->is_one_way = destination && !has_edge_to(map, destination, edge->exit->location);
    }
}

RoomMap room_map_build(World *world, Object *player, Point radius) {
    g_autoptr(GHashTable) placed_rooms = g_hash_table_new(nullptr, nullptr);
    g_autoptr(GHashTable) rooms_by_cell = g_hash_table_new(nullptr, nullptr);
    MapBuilder builder = {
        .world = world, .player = player, .placed_rooms = placed_rooms, .rooms_by_cell = rooms_by_cell};
    for (Axis axis = X; axis < AXIS_COUNT; axis++) builder.radius.xyz[axis] = MIN(radius.xyz[axis], MAX_RADIUS_CELLS);
    if (object_get_room(player)) add_room(&builder, (MapRoom){.room = object_get_room(player)});
    for (uint32_t room_index = 0; room_index < builder.map.rooms.count; room_index++) add_edges(&builder, room_index);
    mark_one_way_edges(&builder);
    return builder.map;
}

void room_map_clear(RoomMap *map) {
    array_free(&map->rooms);
    array_free(&map->edges);
}
