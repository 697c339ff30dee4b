// Calling the functions that a game's C offers.
#include "host/script/vm/game.h"
#include "host/script/vm/natives.h"
#include "sim/world/sim.h"

static const Offer *offer_at(const tdi_Vm *vm, int index) {
    const Sim *sim = vm->game->world->sim;
    return index < sim->offer_count ? &sim->offers[index] : NULL;
}

// Null past the last.
static const char *tdi_lua_offer_name(tdi_Vm *vm, int index) {
    return offer_at(vm, index) ? offer_at(vm, index)->def.name : NULL;
}

static bool tdi_lua_offer_is_for_view(tdi_Vm *vm, int index) {
    return offer_at(vm, index)->view_only;
}

// Of a parameter, or with -1 of the result; 0 past the last.
static td_Type tdi_lua_offer_type(tdi_Vm *vm, int index, int parameter) {
    const td_Offer *def = &offer_at(vm, index)->def;
    return parameter < 0 ? def->result : parameter < TD_MAX_PARAMETERS ? def->parameters[parameter] : 0;
}

// 0 for a failure, 2 if it may have moved or freed some of the world, and otherwise 1.
static int tdi_lua_call_offer(tdi_Vm *vm, int index, const void *const *arguments, void *result) {
    const td_Offer *def = &offer_at(vm, index)->def;
    td_World *world = &vm->world;
    uint64_t structure = world->store ? world->store->structure : 0;
    bool edited = false;
    world->edited = &edited;
    td_error_clear();
    bool ok = def->run(world, arguments, result, def->user);
    world->edited = NULL;
    if (!ok && !td_error()[0])
        td_error_set("it failed, and left no message");
    if (!edited && structure == (world->store ? world->store->structure : 0))
        return ok;
    vm->state.epoch++;
    return ok ? 2 : 0;
}

TDI_NATIVES(offers) = {
    TDI_NATIVE(const char *, tdi_lua_offer_name, tdi_Vm *, int),
    TDI_NATIVE(bool, tdi_lua_offer_is_for_view, tdi_Vm *, int),
    TDI_NATIVE(td_Type, tdi_lua_offer_type, tdi_Vm *, int, int),
    TDI_NATIVE(int, tdi_lua_call_offer, tdi_Vm *, int, const void *const *, void *),
    {0},
};
