/* Validation of the names that builders give to definitions and zones. */
#pragma once

#include "builder/operations/request.h"

constexpr int MAX_DEFINITION_NAME_BYTES = 64;

/* Refuses `request` unless the lowercase `name` is one word of letters, digits, "_", "-" and non-ASCII characters,
 * and is neither a direction nor a reserved word. */
[[nodiscard]] bool name_validation_check_name(BuilderRequest *request, Slice name);
