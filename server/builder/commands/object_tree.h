/* JSON for the object tree and the wire graph of the browser's Build mode. The caller has checked that the builder
 * may edit the object or zone that it passes, and the lists omit objects that the builder may not edit. Long lists
 * are truncated. Each function returns a new reference. */
#pragma once

#include <jansson.h>

#include "builder/operations/request.h"

/* Returns the entry { id, name, label, kind, holds } for `object`. `holds` says whether the object has contents. */
[[nodiscard]] json_t *object_tree_make_entry(const Object *object);

/* Returns the entries of the objects in `container`. The contents of a zone object are the zone's objects that have
 * no location. */
[[nodiscard]] json_t *object_tree_list_contents(BuilderRequest *request, const Object *container);

/* Returns the entries of the objects that search_find_objects finds for `text`. */
[[nodiscard]] json_t *object_tree_search_objects(BuilderRequest *request, Slice text);

/* Returns the ids of the zone object and the containers of `object`, outermost first. */
[[nodiscard]] json_t *object_tree_list_ancestors(BuilderRequest *request, const Object *object);

/* Returns the entries of the objects in `zone` that have wires. Each has `wires`, as from wire_editing_list_wires. A
 * wire with exactly one target also has `to`, the target's entry. */
[[nodiscard]] json_t *object_tree_list_wire_sources(BuilderRequest *request, Zone zone);
