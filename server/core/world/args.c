#include "core/world/args.h"

bool args_set(Args *args, Name name, Value value) {
    uint32_t index = 0;
    while (index < args->count && args->names[index] != name) index++;
    if (index < args->count) {
        value_release(args->values[index]);
    } else if (value.type == VALUE_NIL) {
        return true;
    } else if (index == MAX_ARG_COUNT) {
        value_release(value);
        return false;
    } else {
        args->count++;
    }
    if (value.type == VALUE_NIL) {
        name = args->names[--args->count];
        value = args->values[args->count];
    }
    args->names[index] = name;
    args->values[index] = value;
    return true;
}

static void revert_change(const UndoEntry *undo) {
    args_set(undo->subject, (Name)undo->number, value_retain(undo->old_value));
}

bool args_set_undoable(Args *args, UndoLog *log, Name name, Value value) {
    undo_log_record(log, (UndoEntry){.revert = revert_change,
                                     .subject = args,
                                     .number = name,
                                     .old_value = value_retain(args_get(args, name))});
    return args_set(args, name, value);
}

void args_copy(Args *copy, const Args *args) {
    copy->count = args->count;
    for (uint32_t i = 0; i < args->count; i++) {
        copy->names[i] = args->names[i];
        copy->values[i] = value_retain(args->values[i]);
    }
}

void args_clear(Args *args) {
    while (args->count) value_release(args->values[--args->count]);
}
