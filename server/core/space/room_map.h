/* Lays out the explored rooms around a player on a grid, by the directions of their exits. The cost depends on the
 * size of the window, and not on the size of the world. */
#pragma once

#include "core/space/geometry.h"
#include "core/world/world_state.h"

typedef enum : uint8_t {
    EDGE_ON_GRID,    /* leads to the adjacent cell in its direction, which may be outside the window */
    EDGE_UNEXPLORED, /* leads to a room that the player has not visited */
    EDGE_OFF_GRID,   /* leads to an explored room that is not in the adjacent cell, or has no heading */
} MapEdgeKind;

typedef struct {
    Object *exit;
    Object *destination;
    MapEdgeKind kind;
    Point heading; /* -1, 0 or 1 on each axis; zero for a direction such as "in" */
    bool is_closed;
    bool is_one_way; /* the destination is on the map, and has no edge back */
} MapEdge;

typedef struct {
    Object *room;
    Point cell;          /* relative to the player's room: X east, Y up, Z south */
    uint32_t first_edge; /* index into RoomMap.edges */
    uint32_t edge_count;
    uint32_t parent_room_index; /* index of the previous room on the shortest route from the player */
    uint32_t parent_edge_index; /* index of the last edge of that route */
} MapRoom;

typedef struct {
    Array(MapRoom) rooms; /* in breadth-first order from the player's room; empty if the player is in no room */
    Array(MapEdge) edges; /* hidden exits are omitted */
} RoomMap;

constexpr int MAX_MAP_ROOM_COUNT = 400;
constexpr int MAX_MAP_EDGES_PER_ROOM = 16;

/* Builds the map for a window that extends `radius` cells from the player along each axis. The caller clears the
 * map. */
[[nodiscard]] RoomMap room_map_build(World *world, Object *player, Point radius);

void room_map_clear(RoomMap *map);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RoomMap, room_map_clear)

/* Loops with `edge` pointing at each edge that leaves `room`. */
#define room_map_each_edge(edge, map, room)                                                            \
    for (const MapEdge *edge = (map)->edges.items ? (map)->edges.items + (room)->first_edge : nullptr; \
         edge && edge < (map)->edges.items + (room)->first_edge + (room)->edge_count; edge++)
