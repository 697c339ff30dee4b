// The rule for PNG and JPEG files, and what settings and profiles do to any picture.
#include "host/import/aseprite/sheet.h"
#include "host/import/image/image.h"
#include "host/import/image/parts.h"

#define ALWAYS_PIXEL_ART 32 // pixels each way
#define PIXEL_ART_COLOURS 1024
#define PIXEL_ART_ALPHAS 12
#define NEVER_SCALED 64 // pixels each way
#define LARGE_AREA (256 * 256)

typedef enum Filter {
    AUTOMATIC,
    NEAREST,
    SMOOTH
} Filter;

bool tdi_pixels_look_like_pixel_art(const tdi_Pixels *pixels) {
    if (pixels->width <= ALWAYS_PIXEL_ART && pixels->height <= ALWAYS_PIXEL_ART)
        return true;
    tdi_ColourSet colours = {0};
    bool has_alpha[256] = {true};
    int alphas = 1;
    uint32_t before = 0;
    for (size_t i = 0, count = (size_t)pixels->width * (size_t)pixels->height; i < count; i++) {
        uint32_t pixel = tdi_pixel_at(pixels->rgba, i), alpha = pixel >> 24;
        if (pixel == before || !alpha)
            continue;
        before = pixel;
        alphas += !has_alpha[alpha];
        has_alpha[alpha] = true;
        if (alphas > PIXEL_ART_ALPHAS || tdi_colour_number(&colours, pixel, PIXEL_ART_COLOURS) < 0)
            return false;
    }
    return true;
}

static bool read_filter(tdi_Cooking *cooking, Filter *filter) {
    static const char *const names[] = {"auto", "nearest", "smooth"};
    const tdi_Node *node = tdi_cooking_setting(cooking, "filter");
    for (int i = 0; node && node->kind == TD_DATA_TEXT && i < TD_COUNT(names); i++)
        if (strcmp(node->text, names[i]) == 0) {
            *filter = (Filter)i;
            return true;
        }
    return !node || tdi_node_expected(node, "filter", "\"auto\", \"nearest\" or \"smooth\"");
}

static bool choose_size(tdi_Cooking *cooking, tdi_ImageNote *note) {
    const tdi_Node *full = tdi_cooking_setting(cooking, "full_size");
    if (full && full->kind != TD_DATA_BOOL)
        return tdi_node_expected(full, "full_size", "true or false");
    int side = note->width > note->height ? note->width : note->height, stored = side;
    if (!full || !full->flag) {
        const tdi_Profile *profile = tdi_cooking_profile(cooking);
        if (note->is_smooth && side > NEVER_SCALED) {
            stored = (int)((float)side * profile->texture_scale * 2 + 1) / 2;
            stored = stored < NEVER_SCALED ? NEVER_SCALED : stored;
        }
        if (profile->max_texture_size > 0 && stored > profile->max_texture_size)
            stored = profile->max_texture_size;
    }
    note->stored_width = (uint16_t)((note->width * stored + side - 1) / side);
    note->stored_height = (uint16_t)((note->height * stored + side - 1) / side);
    return true;
}

static bool choose_group(tdi_Cooking *cooking, tdi_ImageNote *note) {
    const tdi_Node *atlas = tdi_cooking_setting(cooking, "atlas");
    if (atlas && atlas->kind != TD_DATA_TEXT && atlas->kind != TD_DATA_BOOL)
        return tdi_node_expected(atlas, "atlas", "the name of a group, true or false");
    if (atlas && atlas->kind == TD_DATA_TEXT)
        note->group = tdi_asset_id_for(atlas->text, 0);
    else
        note->group = atlas ? atlas->flag : note->stored_width * note->stored_height < LARGE_AREA;
    return true;
}

static td_Asset emit(tdi_Cooking *cooking, const char *part, const tdi_Pixels *pixels, Filter usual) {
    Filter filter = AUTOMATIC;
    if (!tdi_pixels_check_size(pixels->width, pixels->height) || !read_filter(cooking, &filter))
        return 0;
    filter = filter == AUTOMATIC ? usual : filter;
    tdi_ImageNote note = {
        .width = (uint16_t)pixels->width,
        .height = (uint16_t)pixels->height,
        .pixels_per_metre = tdi_cooking_pixels_per_metre(cooking),
        .is_smooth = filter == AUTOMATIC ? !tdi_pixels_look_like_pixel_art(pixels) : filter == SMOOTH,
    };
    if (!choose_size(cooking, &note) || !choose_group(cooking, &note))
        return 0;
    td_Allocator *arena = tdi_cooking_arena(cooking);
    tdi_Pixels stored = {note.stored_width, note.stored_height, pixels->rgba};
    bool shrinks = stored.width < pixels->width || stored.height < pixels->height;
    if (shrinks && !tdi_pixels_shrink(arena, pixels, &stored))
        return 0;
    tdi_Product product = {.part = part, .kind = TD_ASSET_IMAGE, .note = &note};
    product.bytes = tdi_pixels_encode(arena, &stored, &product.size);
    return product.bytes ? tdi_cooking_emit(cooking, &product) : 0;
}

td_Asset tdi_pixels_emit(tdi_Cooking *cooking, const char *part, const tdi_Pixels *pixels) {
    return emit(cooking, part, pixels, AUTOMATIC);
}

td_Asset tdi_pixels_emit_frame(tdi_Cooking *cooking, const char *part, const tdi_Pixels *pixels,
                               bool is_smooth) {
    return emit(cooking, part, pixels, is_smooth ? SMOOTH : NEAREST);
}

static bool compile(tdi_Cooking *cooking, const tdi_Input *input) {
    tdi_Pixels pixels;
    if (!tdi_pixels_decode(tdi_cooking_arena(cooking), input, &pixels))
        return false;
    const tdi_Node *sheet = tdi_cooking_setting(cooking, "sheet");
    if (sheet && sheet->kind != TD_DATA_NULL)
        return tdi_sheet_from_grid(cooking, input, &pixels);
    return emit(cooking, NULL, &pixels, input->bytes[0] == 0xff ? SMOOTH : AUTOMATIC);
}

const tdi_Rule tdi_image_rule = {
    .name = "picture",
    .version = 1,
    .endings = (const char *const[]){".png", ".jpg", ".jpeg", ".jfif", NULL},
    .settings = (const char *const[]){TDI_IMAGE_SETTINGS, "sheet", NULL},
    .compile = compile,
    .has_placeholder = true,
};
