// The pictures that tilesets and image layers name or hold.
#include "host/import/aseprite/aseprite.h"
#include "host/import/tiled/import.h"

#include <stdio.h>

#define NO_KEY 0 // a transparent colour is opaque
#define PART_SIZE 32

static uint32_t transparent_colour(tdi_TiledImport *in, const tdi_Node *holder) {
    uint8_t rgba[4];
    uint32_t key = NO_KEY;
    if (tdi_tiled_parse_colour(tdi_tiled_text(in, holder, "transparentcolor", ""), rgba)) {
        rgba[3] = 255;
        memcpy(&key, rgba, sizeof key);
    }
    return key;
}

static const char *name_part(int index, char name[PART_SIZE]) {
    snprintf(name, PART_SIZE, "picture-%d", index + 1);
    return name;
}

void tdi_tiled_emit_pictures(tdi_TiledImport *in) {
    for (int i = 0; i < in->part_pixels.count; i++)
        if (!tdi_pixels_emit(in->cooking, name_part(i, (char[PART_SIZE]){0}),
                             td_array_at(&in->part_pixels, i)))
            tdi_tiled_report(in);
}

// Makes the picture a part of the map, as it has no file of its own or differs from that.
static tdi_TiledPicture make_part(tdi_TiledImport *in, const tdi_Input *input, uint32_t key,
                                  tdi_Origin origin) {
    tdi_Pixels pixels;
    td_Asset id =
        tdi_asset_part(tdi_cooking_id(in->cooking), name_part(in->parts.count, (char[PART_SIZE]){0}));
    if ((tdi_aseprite_recognises(input) ? tdi_aseprite_first_frame : tdi_pixels_decode)(in->arena, input,
                                                                                        &pixels) &&
        td_array_push(&in->parts, &id) && td_array_push(&in->part_pixels, &pixels)) {
        uint8_t *end = pixels.rgba + (size_t)pixels.width * (size_t)pixels.height * 4;
        for (uint8_t *pixel = pixels.rgba; key != NO_KEY && pixel < end; pixel += 4)
            if (memcmp(pixel, &key, sizeof key) == 0)
                memset(pixel, 0, sizeof key);
        return (tdi_TiledPicture){id, pixels.width, pixels.height};
    }
    tdi_origin_blame(origin);
    tdi_tiled_report(in);
    return (tdi_TiledPicture){0};
}

static tdi_TiledPicture read_embedded(tdi_TiledImport *in, const tdi_Node *holder, uint32_t key) {
    const tdi_Node *data = tdi_node_get(holder, "data");
    tdi_Input input = {"the embedded picture"};
    if ((input.bytes = tdi_base64_decode(in->arena, data, &input.size)))
        return make_part(in, &input, key, data->origin);
    tdi_tiled_report(in);
    return (tdi_TiledPicture){0};
}

// The cook reports a file that is missing or no picture; the map goes on with the size that it states.
static tdi_TiledPicture read_named(tdi_TiledImport *in, const tdi_Node *holder, tdi_Mention mention,
                                   uint32_t key) {
    const tdi_Input *input = tdi_cooking_read(in->cooking, mention);
    if (input && tdi_aseprite_recognises(input))
        return make_part(in, input, key, mention.origin);
    tdi_Pixels size;
    if (!input || !tdi_pixels_measure(input, &size)) {
        size.width = (int)tdi_tiled_integer(in, holder, "imagewidth", -1, TDI_MAX_IMAGE_SIDE, 0);
        size.height = (int)tdi_tiled_integer(in, holder, "imageheight", -1, TDI_MAX_IMAGE_SIDE, 0);
    } else if (key != NO_KEY) {
        return make_part(in, input, key, mention.origin);
    }
    return (tdi_TiledPicture){tdi_cooking_refer(in->cooking, mention, TDI_BOND_NEEDS),
                              size.width > 0 ? size.width : 0, size.height > 0 ? size.height : 0};
}

tdi_TiledPicture tdi_tiled_picture(tdi_TiledImport *in, const tdi_Node *holder, bool is_tile) {
    uint32_t key = is_tile ? NO_KEY : transparent_colour(in, holder);
    const char *path = tdi_tiled_text(in, holder, "image", NULL);
    if (!path)
        return tdi_tiled_text(in, holder, "data", NULL) ? read_embedded(in, holder, key)
                                                        : (tdi_TiledPicture){0};
    tdi_Mention mention = {tdi_node_get(holder, "image")->origin, path, true};
    uint64_t hash = tdi_asset_part(tdi_asset_part(key, mention.origin.file), path);
    const tdi_TiledPicture *known = td_hash_map_get(&in->pictures, &hash);
    if (known)
        return *known;
    tdi_TiledPicture picture = read_named(in, holder, mention, key);
    tdi_tiled_made(in, td_hash_map_put(&in->pictures, &hash, &picture));
    return picture;
}
