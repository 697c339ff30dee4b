// The natives behind sheets. Ids are doubles here.
#include "base/assets/manager.h"
#include "host/script/vm/natives.h"
#include "tandem/animation.h"
#include "tandem/world.h"

// `hash` receives the two halves of what tells its contents from any other's.
static const td_Data *tdi_lua_sheet(const td_World *world, double id, uint32_t *hash) {
    const td_Data *data = td_sheet(world, (td_Asset)id);
    uint64_t bits = data ? tdi_assets_entry(td_world_assets(world), (td_Asset)id)->hash : 0;
    hash[0] = (uint32_t)bits;
    hash[1] = (uint32_t)(bits >> 32);
    return data;
}

static int tdi_lua_sheet_frame_at(const td_World *world, double id, double tag, double seconds) {
    return td_sheet_frame_at(world, (td_Asset)id, (td_StringId)tag, seconds);
}

static bool tdi_lua_sprite_slice(const td_World *world, const void *sprite, double name, td_Slice *slice) {
    return td_sprite_slice(world, sprite, (td_StringId)name, slice);
}

TDI_NATIVES(data_sheets) = {
    TDI_NATIVE(const td_Data *, tdi_lua_sheet, const td_World *, double, uint32_t *),
    TDI_NATIVE(int, tdi_lua_sheet_frame_at, const td_World *, double, double, double),
    TDI_NATIVE(bool, tdi_lua_sprite_slice, const td_World *, const void *, double, td_Slice *),
    {0},
};
