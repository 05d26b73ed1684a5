#include "builder/operations/name_validation.h"

#include "core/text/words.h"
#include "core/world/exits.h"

bool name_validation_check_name(BuilderRequest *request, Slice name) {
    static const char *const RESERVED_NAMES[] = {"me", "here", "it", "all", "none", nullptr};
    bool is_valid = name.length && name.length <= MAX_DEFINITION_NAME_BYTES && !words_is_one_of(name, RESERVED_NAMES) &&
                    !direction_find(name);
    for (size_t i = 0; i < name.length; i++)
        is_valid &= g_ascii_isalnum(name.data[i]) || name.data[i] == '_' || name.data[i] == '-' || name.data[i] & 0x80;
    return is_valid ||
           request_refuse(request,
                          "A name is one word of up to %d letters, digits, _ and -, and is not a direction, "
                          "me, here, it, all or none.",
                          MAX_DEFINITION_NAME_BYTES);
}
