/* The names that the C code requires the built-in Lua rules to declare. The loader checks them after every load, so
 * a lookup of one of these names in a loaded catalog cannot fail. A world can replace a verb or add to a kind, but
 * cannot remove either. */
#pragma once

#include "core/catalog/catalog.h"

/* Verbs that verb_table_build_index looks up: LOOK shows a room, and a bare direction stands for ENTER. */
#define REQUIRED_VERB_LOOK "look"
#define REQUIRED_VERB_ENTER "enter"

/* Signals that the engine raises. Each is declared as a verb. */
#define REQUIRED_SIGNAL_LOGIN "login"
#define REQUIRED_SIGNAL_LINKDIE "linkdie"
#define REQUIRED_SIGNAL_START "start"
#define REQUIRED_SIGNAL_STOP "stop"
#define REQUIRED_SIGNAL_FALL "fall"
#define REQUIRED_SIGNAL_LAND "land"
#define REQUIRED_SIGNAL_COLLIDE "collide"

/* Kinds that the engine, the loader or the builder commands use. */
#define REQUIRED_KIND_OBJECT "Object"
#define REQUIRED_KIND_ROOM "Room"
#define REQUIRED_KIND_THING "Thing"
#define REQUIRED_KIND_EXIT "Exit"
#define REQUIRED_KIND_DOOR "Door"
#define REQUIRED_KIND_PLAYER "Player"

/* The path of the Def.States whose states are the engine's prompts, and the states that C code names. */
#define REQUIRED_PROMPTS_PATH "stock/questions"
#define REQUIRED_PROMPT_WHICH "which"
#define REQUIRED_PROMPT_MORE "more"
#define REQUIRED_PROMPT_NEW_CHARACTER "new_character"

/* Appends a line to `report` for each name above that `catalog` lacks, and returns the number of lines. The verbs of
 * `catalog` must be indexed. */
[[nodiscard]] int required_definitions_report_missing(const Catalog *catalog, Buffer *report);
