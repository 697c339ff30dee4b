// Natives for lua/api/scenes.lua, and for spawning files.
#include "host/script/vm/natives.h"
#include "sim/scene/hooks.h"

static const uint8_t *tdi_lua_file_value(tdi_Vm *vm, double file, td_Type type) {
    const TypeInfo *info = tdi_type(&vm->world, type);
    return vm->world.sim ? tdi_file_starting_value(vm->world.sim, (td_Asset)file, info) : info->initial;
}

static double tdi_lua_scene_load(tdi_Vm *vm, double file, const td_Transform *at, int delay) {
    vm->state.epoch += tdi_is_immediate(&vm->world);
    return (double)td_scene_load(&vm->world, (td_Asset)file, *at, delay);
}

static bool tdi_lua_scene_unload(tdi_Vm *vm, double scene, int delay) {
    vm->state.epoch += tdi_is_immediate(&vm->world);
    return td_scene_unload(&vm->world, tdi_entity_from_lua(scene), delay);
}

static double tdi_lua_scene_find(tdi_Vm *vm, double scene, const char *name) {
    return (double)td_scene_find(&vm->world, tdi_entity_from_lua(scene), name);
}

static bool tdi_lua_scene_describe(tdi_Vm *vm, double entity, td_Description *description) {
    return td_scene_describe(&vm->world, tdi_entity_from_lua(entity), description);
}

TDI_NATIVES(scenes) = {
    TDI_NATIVE(const uint8_t *, tdi_lua_file_value, tdi_Vm *, double, td_Type),
    TDI_NATIVE(double, tdi_lua_scene_load, tdi_Vm *, double, const td_Transform *, int),
    TDI_NATIVE(bool, tdi_lua_scene_unload, tdi_Vm *, double, int),
    TDI_NATIVE(double, tdi_lua_scene_find, tdi_Vm *, double, const char *),
    TDI_NATIVE(bool, tdi_lua_scene_describe, tdi_Vm *, double, td_Description *),
    {0},
};
