// What rules and views ask of sheets.
#include "base/assets/kinds/sheet.h"
#include "base/assets/manager.h"
#include "base/core/check.h"
#include "sim/sprite/measure.h"
#include "sim/world/world.h"

#define MAX_SECONDS 1e12

static bool refuse(const td_World *world, const char *call) {
    return tdi_refuse(world, "%s: %s", call, td_error());
}

static const tdi_Asset *find_sheet(const td_World *world, const char *call, td_Asset id) {
    const tdi_Asset *asset = tdi_assets_need(world->foundation->assets, id, TD_ASSET_SHEET);
    if (!asset)
        refuse(world, call);
    return asset;
}

const td_Data *td_sheet(const td_World *world, td_Asset sheet) {
    const tdi_Asset *asset = TDI_GIVEN(world) ? find_sheet(world, __func__, sheet) : NULL;
    return asset ? tdi_tree_root(TDI_SLICE_AT(char, asset->bytes, ((const tdi_Sheet *)asset->bytes)->data))
                 : NULL;
}

static bool check_seconds(double seconds) {
    return (seconds >= 0 && seconds <= MAX_SECONDS) ||
           td_error_set("seconds is %s; expected 0 to 1e12", TDI_F64_TEXT(seconds));
}

int td_sheet_frame_at(const td_World *world, td_Asset sheet, td_StringId tag, double seconds) {
    const tdi_Asset *asset = TDI_GIVEN(world) ? find_sheet(world, __func__, sheet) : NULL;
    if (!asset)
        return -1;
    const tdi_SheetTag whole = tdi_sheet_whole(asset->bytes);
    const tdi_SheetTag *played = tag ? tdi_sheet_tag(asset->bytes, tag) : &whole;
    if (!played)
        tdi_sheet_refuse_tag(asset->bytes, asset->entry->path, tag);
    if (!played || !check_seconds(seconds)) {
        refuse(world, __func__);
        return -1;
    }
    const tdi_Timeline line = tdi_sheet_timeline(asset->bytes, *played);
    // A time such as 0.3 may lie just short of the millisecond that is meant.
    return tdi_timeline_frame(&line, (uint64_t)(seconds * 1000 + 1e-4));
}

static td_Vec2 middle_of(tdi_Area area) {
    return td_vec2((float)area.x + (float)area.width / 2, (float)area.y + (float)area.height / 2);
}

static td_Slice measure(const td_Sprite *sprite, const tdi_Sheet *sheet, const tdi_SliceKey *key,
                        bool has_pivot) {
    td_Vec2 pixels = {(float)sheet->width, (float)sheet->height}, share = {1 / pixels.x, 1 / pixels.y};
    td_Vec2 size = tdi_sprite_size(sprite, td_vec2_scale(pixels, 1 / sheet->pixels_per_metre));
    td_Vec2 pixel = td_vec2_mul(size, share), corner = {(float)key->area.x, (float)key->area.y};
    td_Vec2 pivot = has_pivot ? td_vec2_add(corner, td_vec2((float)key->pivot_x, (float)key->pivot_y))
                              : middle_of(key->area);
    return (td_Slice){
        .present = true,
        .centre = tdi_sprite_point(sprite, size, td_vec2_mul(middle_of(key->area), share)),
        .size = td_vec2_mul(td_vec2((float)key->area.width, (float)key->area.height), pixel),
        .pivot = tdi_sprite_point(sprite, size, td_vec2_mul(pivot, share)),
        .inner_centre =
            tdi_sprite_point(sprite, size, td_vec2_mul(td_vec2_add(corner, middle_of(key->middle)), share)),
        .inner_size = td_vec2_mul(td_vec2((float)key->middle.width, (float)key->middle.height), pixel),
    };
}

bool td_sprite_slice(const td_World *world, const td_Sprite *sprite, td_StringId name, td_Slice *slice) {
    if (!TDI_GIVEN(world) || !TDI_GIVEN(sprite) || !TDI_GIVEN(slice))
        return false;
    const tdi_Asset *asset = find_sheet(world, __func__, sprite->image);
    if (!asset)
        return false;
    const tdi_SheetSlice *found = tdi_sheet_slice(asset->bytes, name);
    if (!found) {
        tdi_sheet_refuse_slice(asset->bytes, asset->entry->path, name);
        return refuse(world, __func__);
    }
    const tdi_SliceKey *key = tdi_sheet_key(asset->bytes, found, sprite->frame);
    *slice = key ? measure(sprite, asset->bytes, key, found->has_pivot) : (td_Slice){0};
    return true;
}
