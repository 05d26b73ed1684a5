/* Applies Was = "old/path", by which a definition keeps its instances, and so their state, under a new name or
 * parent. Its children move with it. After one successful load the old path does not exist, and the Was has no
 * effect. */
#pragma once

#include "core/loader/loader_state.h"

/* Assigns to each declaration with a Was the existing definition at the old path. Call it after loader_create_kinds,
 * and before the definitions are created. */
void loader_apply_renames(Loader *loader);

/* Moves the instance of a renamed declaration into the instance of its new parent. An instance that was moved during
 * play stays where it is, unless it is a part. */
void loader_move_renamed_instance(Loader *loader, const Declaration *declaration);
