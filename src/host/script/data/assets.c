// The natives behind assets as paths. An id is a double here.
#include "base/assets/manager.h"
#include "base/assets/path.h"
#include "host/script/vm/natives.h"
#include "sim/types/range.h"
#include "tandem/image.h"

#include <string.h>

static td_Assets *assets_of(const tdi_Vm *vm) {
    return vm->world.foundation->assets;
}

static double tdi_lua_asset_find(tdi_Vm *vm, const char *path, size_t length) {
    return (double)(int64_t)tdi_assets_find_n(assets_of(vm), path, length);
}

// Only what a pack has, and it spends no time on a message.
static double tdi_lua_asset_known(tdi_Vm *vm, const char *path, size_t length) {
    char tidy[TD_MAX_ASSET_PATH];
    bool is_path = strlen(path) == length && tdi_asset_path_tidy(NULL, path, tidy);
    return is_path ? (double)(int64_t)tdi_assets_known(assets_of(vm), tidy) : 0;
}

static const char *tdi_lua_asset_path(tdi_Vm *vm, double id) {
    return tdi_assets_exact_path(assets_of(vm), (td_Asset)id);
}

static int tdi_lua_asset_kind(tdi_Vm *vm, double id) {
    return (int)td_asset_kind(assets_of(vm), (td_Asset)id);
}

static const char *tdi_lua_asset_kind_name(int kind) {
    return tdi_asset_loader((td_AssetKind)kind)->name;
}

static bool tdi_lua_asset_check_kind(tdi_Vm *vm, double id, double least, double most) {
    return tdi_asset_check_kind(assets_of(vm), (td_Asset)id, (Range){true, least, most});
}

static const void *tdi_lua_asset_bytes(tdi_Vm *vm, double id, size_t *size) {
    return td_asset_bytes(assets_of(vm), (td_Asset)id, size);
}

static bool tdi_lua_image_size(tdi_Vm *vm, double id, bool in_metres, float *out) {
    td_Vec2 size = (in_metres ? td_image_world_size : td_image_size)(assets_of(vm), (td_Asset)id);
    out[0] = size.x;
    out[1] = size.y;
    return size.x > 0;
}

TDI_NATIVES(data_assets) = {
    TDI_NATIVE(double, tdi_lua_asset_find, tdi_Vm *, const char *, size_t),
    TDI_NATIVE(double, tdi_lua_asset_known, tdi_Vm *, const char *, size_t),
    TDI_NATIVE(const char *, tdi_lua_asset_path, tdi_Vm *, double),
    TDI_NATIVE(int, tdi_lua_asset_kind, tdi_Vm *, double),
    TDI_NATIVE(const char *, tdi_lua_asset_kind_name, int),
    TDI_NATIVE(bool, tdi_lua_asset_check_kind, tdi_Vm *, double, double, double),
    TDI_NATIVE(const void *, tdi_lua_asset_bytes, tdi_Vm *, double, size_t *),
    TDI_NATIVE(bool, tdi_lua_image_size, tdi_Vm *, double, bool, float *),
    {0},
};
