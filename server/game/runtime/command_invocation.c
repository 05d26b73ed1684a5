#include "game/runtime/command_invocation.h"

#include "core/script/vm.h"
#include "core/script/vm_state.h"
#include "core/world/inheritance.h"
#include "core/world/property_index.h"
#include "game/runtime/chain.h"

bool invoke_command(Game *game, Object *object, const CommandInvocation *invocation) {
    Vm *vm = game->vm;
    Call call = {.signature = CALL_COMMAND,
                 .property = invocation->command,
                 .self = object,
                 .granted_objects = invocation->granted_ids,
                 .context = invocation->call_context};
    call.script = object_exists(object) ? vm_resolve_script(vm, object, &call.property) : nullptr;
    if (!call.script) return false;
    /* Each script gets its own copy of the parameters, so that no script sees another's changes. */
    call.params = invocation->params.type == VALUE_NIL ? value_from_table(table_new()) : value_copy(invocation->params);
    bool is_confined = call.script->is_confined;
    uint32_t failure_index = vm->failures.count;
    shared_string_release(vm_call(vm, &call).text);
    value_release(call.params);
    /* A failure of a built-in entity's script is reported to the zone that contains the entity. */
    for (; is_confined && failure_index < vm->failures.count; failure_index++)
        if (!vm->failures.items[failure_index].zone) vm->failures.items[failure_index].zone = object->zone;
    return true;
}

int invoke_command_with_parts(Game *game, Object *object, const CommandInvocation *invocation) {
    int invoked_count = invoke_command(game, object, invocation);
    uint32_t count = object_get_contents(object)->parts.count;
    if (!count) return invoked_count;
    /* A command may add or destroy parts. */
    g_autofree Object **parts = g_memdup2(object_get_contents(object)->parts.items, count * sizeof(Object *));
    for (uint32_t i = 0; i < count; i++)
        if (!(parts[i]->flags & OBJECT_ENTITY)) invoked_count += invoke_command_with_parts(game, parts[i], invocation);
    return invoked_count;
}

void invoke_command_on_each(Game *game, const ObjectIds *objects, const CommandInvocation *invocation) {
    array_each (id, objects) {
        bool has_begun_chain = chain_begin_if_idle(game);
        invoke_command(game, world_get_object(game->world, *id), invocation);
        if (has_begun_chain) chain_finish(game);
    }
}

uint32_t invoke_message_handlers(Game *game, Name message, Value params) {
    g_auto(ObjectIds) subscribers = world_find_objects_with_property(game->world, message);
    CallContext call_context = vm_get_child_context(game->vm);
    /* Any zone may subscribe, so a handler is granted no object, and it uses the witnesses' budget. */
    call_context.is_witness = true;
    invoke_command_on_each(
        game, &subscribers,
        &(CommandInvocation){
            .command = message, .params = params, .granted_ids = nullptr, .call_context = call_context});
    return subscribers.count;
}

void invoke_command_on_derived_objects(Game *game, const Object *prototype, const char *command) {
    CommandInvocation invocation = {.command = game_find_name(game, command),
                                    .call_context = vm_get_child_context(game->vm)};
    g_auto(ObjectIds) derived_ids = {};
    if (invocation.command) world_append_descendants(game->world, prototype, NAME_NONE, &derived_ids);
    invoke_command_on_each(game, &derived_ids, &invocation);
}
