#include "base/assets/manager.h"
#include "base/core/check.h"
#include "sim/types/collection.h"
#include "sim/types/from_data.h"
#include "sim/world/world.h"
#include "tandem/table.h"

const td_Data *td_data(const td_World *world, td_Asset table) {
    const tdi_Asset *asset =
        TDI_GIVEN(world) ? tdi_assets_need(world->foundation->assets, table, TD_ASSET_TABLE) : NULL;
    return asset ? tdi_tree_root(asset->bytes) : NULL;
}

static bool find_asset(const td_Data *data, td_Asset *asset, void *assets) {
    char shown[TDI_DESCRIPTION_SIZE];
    const char *path = td_data_text(data, NULL);
    *asset = path ? tdi_assets_find(assets, path) : 0;
    return *asset || (!path && td_error_set("found %s; expected a path", tdi_data_describe(data, shown)));
}

bool td_data_read(td_World *world, const td_Data *data, td_Type type, void *value) {
    if (!TDI_GIVEN(world) || !TDI_GIVEN(data) || !TDI_GIVEN(value))
        return false;
    const TypeInfo *info = tdi_type(world, type);
    if (!info || info->hidden)
        return tdi_refuse(world, "%s: this world has no type %u", __func__, type);
    tdi_DataReader reader = {world->foundation->collections, find_asset, .user = world->foundation->assets};
    Sequence holder = {0};
    void *draft = tdi_sequence_push(reader.allocator, info, &holder, value);
    bool read = draft && tdi_value_from_data(&reader, info, data, draft) &&
                tdi_value_replace(reader.allocator, info, value, draft);
    tdi_sequence_free(info, &holder);
    return read;
}
