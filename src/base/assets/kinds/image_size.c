#include "tandem/image.h"

#include "base/assets/kinds/image.h"
#include "base/assets/manager.h"
#include "base/core/bits.h"

const tdi_ImageNote tdi_image_placeholder = {16, 16, 16, 16, .pixels_per_metre = 16};

const tdi_ImageNote *tdi_image_describe(const td_Assets *assets, td_Asset image, const char *call) {
    const tdi_AssetEntry *entry = tdi_assets_entry(assets, image);
    if (!image)
        td_error_set("%s: the asset is null; expected a picture", call);
    else if (entry && entry->kind != TD_ASSET_IMAGE)
        td_error_set("%s: \"%s\" is a %s; expected a picture", call, entry->path,
                     tdi_asset_loader(entry->kind)->name);
    else
        return entry && tdi_image_note_is_sound(tdi_image_note(entry)) ? tdi_image_note(entry)
                                                                       : &tdi_image_placeholder;
    return NULL;
}

uint64_t tdi_image_simulated_hash(const tdi_AssetEntry *entry) {
    const tdi_ImageNote *note = tdi_image_note(entry);
    uint64_t size = (uint64_t)note->width << 48 | (uint64_t)note->height << 32;
    return tdi_mix64(tdi_mix64(entry->id) ^ size ^ tdi_f32_bits(note->pixels_per_metre));
}

td_Vec2 td_image_size(const td_Assets *assets, td_Asset image) {
    const tdi_ImageNote *note = tdi_image_describe(assets, image, __func__);
    return note ? td_vec2(note->width, note->height) : td_vec2(0, 0);
}

td_Vec2 td_image_world_size(const td_Assets *assets, td_Asset image) {
    const tdi_ImageNote *note = tdi_image_describe(assets, image, __func__);
    if (!note)
        return td_vec2(0, 0);
    return td_vec2((float)note->width / note->pixels_per_metre, (float)note->height / note->pixels_per_metre);
}
