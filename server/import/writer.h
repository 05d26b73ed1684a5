/* The last pass of an import: generates the Lua files of a linked CircleMUD world. Rooms are named like r3001, and
 * templates like o3001 and m3001, so that a builder can find each by its original number. */
#pragma once

#include "import/model.h"

/* Appends the text of the zone.lua of `zone` to `out`: its credits, and its respawn timer. */
void circle_write_zone(const CircleWorld *circle, const CircleZone *zone, Buffer *out);

/* Appends a Lua file that defines `records` to `out`. Appends nothing if the list is empty. */
void circle_write_records(const CircleWorld *circle, const CircleRecords *records, Buffer *out);
