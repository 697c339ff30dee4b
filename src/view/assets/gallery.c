// Bringing pictures to the GPU, a little in each frame. The manager decides how long they stay.
#include "view/assets/gallery.h"

#include "base/platform/clock.h"
#include "base/profile/zone.h"
#include "view/render/sprites.h"
#include "view/tilemap/layer.h"

// A frame begins no step of an upload beyond either of these.
#define FRAME_NS 400000
#define FRAME_PIXELS (1 << 19)

#define LARGE_PIXELS (512 * 512)
#define PATIENCE 8 // frames for which what is unfinished outlasts the last request for it
#define PLACEHOLDER_SIDE 4

typedef struct Versions {
    tdi_Copy *shown;  // it stays, even when the manager drops it, until its successor is whole
    tdi_Copy *coming; // being uploaded
    uint64_t asked;   // the last frame in which it was found to be unfinished
    uint64_t given;   // the same, but only for drawing
    bool is_listed;   // in `unfinished`
} Versions;

static bool is_version(const tdi_Copy *copy, const tdi_AssetEntry *entry) {
    return copy->hash == entry->hash && tdi_notes_match(&copy->note, entry->note);
}

static void forget(tdi_Gallery *gallery, tdi_Copy **place) {
    tdi_Copy *copy = *place;
    *place = NULL;
    if (copy)
        tdi_copy_evict(gallery, copy);
    if (copy && !copy->is_attached)
        td_release(gallery->allocator, copy, sizeof *copy, _Alignof(tdi_Copy));
}

static Versions *list_unfinished(tdi_Gallery *gallery, td_Asset id) {
    Versions *versions = td_hash_map_put(&gallery->versions, &id, NULL);
    if (!versions || !(versions->is_listed || td_array_push(&gallery->unfinished, &id)))
        return NULL;
    versions->is_listed = true;
    versions->asked = gallery->frame;
    return versions;
}

static void drop(void *user, void *dropped) {
    tdi_Gallery *gallery = user;
    tdi_Copy *copy = dropped;
    td_Asset id = copy->id;
    copy->is_attached = false;
    Versions *versions = td_hash_map_get(&gallery->versions, &id);
    if (!versions || versions->shown != copy) {
        forget(gallery, &copy);
        return;
    }
    const tdi_AssetEntry *entry = tdi_assets_entry(gallery->assets, id);
    if (entry && !is_version(copy, entry) && list_unfinished(gallery, id))
        return;
    forget(gallery, &versions->shown);
    if (!versions->is_listed)
        td_hash_map_remove(&gallery->versions, &id);
}

static tdi_Picture describe(const tdi_ImageNote *note) {
    return (tdi_Picture){
        .scale = {(float)note->stored_width / (float)note->width,
                  (float)note->stored_height / (float)note->height},
        .size = {note->width, note->height},
        .pixels_per_metre = note->pixels_per_metre,
        .is_smooth = note->is_smooth,
    };
}

// It has the picture's size, if that is known.
static tdi_Picture placeholder(const tdi_Gallery *gallery, td_Asset id) {
    const tdi_ImageNote *note = tdi_image_describe(gallery->assets, id, __func__);
    tdi_Picture picture = describe(note ? note : &tdi_image_placeholder);
    picture.texture = gallery->placeholder;
    picture.texture_size = td_vec2(PLACEHOLDER_SIDE, PLACEHOLDER_SIDE);
    picture.scale = td_vec2(PLACEHOLDER_SIDE / picture.size.x, PLACEHOLDER_SIDE / picture.size.y);
    picture.is_smooth = false;
    picture.is_placeholder = true;
    return picture;
}

static tdi_Copy *begin_copy(tdi_Gallery *gallery, const tdi_AssetEntry *entry, const tdi_Copy *former) {
    tdi_Copy *copy = td_allocate(gallery->allocator, sizeof *copy, _Alignof(tdi_Copy));
    if (!copy)
        return NULL;
    *copy = (tdi_Copy){entry->id, entry->hash, *tdi_image_note(entry), describe(tdi_image_note(entry))};
    if (!tdi_copy_house(gallery, copy, former)) {
        td_log(TD_LOG_WARNING, "%s cannot be shown: %s", entry->path, td_error());
        copy->picture = placeholder(gallery, entry->id);
        copy->rows = copy->note.stored_height;
    }
    return copy;
}

static void upload_strip(tdi_Gallery *gallery, tdi_Copy *copy, const uint8_t *pixels) {
    int width = copy->note.stored_width, rows = copy->note.stored_height - copy->rows;
    rows = rows < TDI_STRIP_PIXELS / width ? rows : TDI_STRIP_PIXELS / width;
    size_t count = (size_t)width * (size_t)rows;
    tdi_premultiply(gallery->strip, pixels + 4 * (size_t)width * (size_t)copy->rows, count);
    tdi_gpu_texture_write(gallery->gpu, copy->picture.texture, (int)copy->picture.origin.x,
                          (int)copy->picture.origin.y + copy->rows, width, rows, gallery->strip);
    copy->rows += rows;
    gallery->spent_pixels += count;
}

static void finish_copy(tdi_Gallery *gallery, Versions *versions, const tdi_Asset *asset) {
    forget(gallery, &versions->shown);
    tdi_Copy *copy = versions->shown = versions->coming;
    versions->coming = NULL;
    copy->is_attached = true;
    tdi_assets_attach(gallery->assets, asset, copy, tdi_copy_cost(gallery, copy));
}

// A driver may clear a new texture, so a large one is made only as a frame's first step.
// A new version of what is on the screen has just been saved, and somebody is waiting to see it.
static bool has_time(const tdi_Gallery *gallery, const Versions *versions, const tdi_ImageNote *note) {
    bool must_be_first = !versions->coming && note->stored_width * note->stored_height >= LARGE_PIXELS;
    return (gallery->spent_ns < (must_be_first ? 1 : FRAME_NS) && gallery->spent_pixels < FRAME_PIXELS) ||
           versions->shown || tdi_assets_options(gallery->assets)->is_synchronous;
}

static void upload(tdi_Gallery *gallery, Versions *versions, const tdi_Asset *asset) {
    if (versions->coming && !is_version(versions->coming, asset->entry))
        forget(gallery, &versions->coming);
    while (!asset->copy && has_time(gallery, versions, tdi_image_note(asset->entry))) {
        TDI_ZONE("upload a picture");
        uint64_t start = tdi_clock_ns();
        if (versions->coming)
            upload_strip(gallery, versions->coming, asset->bytes);
        else if (!(versions->coming = begin_copy(gallery, asset->entry, versions->shown)))
            return;
        if (versions->coming->rows == versions->coming->note.stored_height)
            finish_copy(gallery, versions, asset);
        gallery->spent_ns += tdi_clock_ns() - start;
    }
}

// Whether there is more to do.
static bool carry_on(tdi_Gallery *gallery, td_Asset id) {
    Versions *versions = td_hash_map_get(&gallery->versions, &id);
    if (versions->asked + PATIENCE >= gallery->frame) {
        const tdi_Asset *asset;
        if (tdi_assets_peek(gallery->assets, id, TD_ASSET_IMAGE, &asset) != TDI_ASSET_READY)
            return true;
        upload(gallery, versions, asset);
        if (!asset->copy)
            return true;
    }
    versions->is_listed = false;
    forget(gallery, &versions->coming);
    if (versions->shown && !versions->shown->is_attached)
        forget(gallery, &versions->shown);
    if (!versions->shown)
        td_hash_map_remove(&gallery->versions, &id);
    return false;
}

// Uploads are cheapest now, before anything has been drawn from the pages.
void tdi_gallery_begin(tdi_Gallery *gallery) {
    gallery->frame++;
    gallery->spent_ns = gallery->spent_pixels = 0;
    td_Asset *ids = gallery->unfinished.items;
    int kept = 0;
    for (int i = 0; i < gallery->unfinished.count; i++)
        if (carry_on(gallery, ids[i]))
            ids[kept++] = ids[i];
    td_array_resize(&gallery->unfinished, kept);
}

static bool make_placeholder(tdi_Gallery *gallery) {
    uint8_t pixels[PLACEHOLDER_SIDE * PLACEHOLDER_SIDE][4];
    for (int i = 0; i < TD_COUNT(pixels); i++)
        memcpy(pixels[i], (i + i / PLACEHOLDER_SIDE) % 2 ? "\x30\x30\x30\xff" : "\xff\x00\xff\xff", 4);
    gallery->placeholder =
        tdi_gpu_texture_create(gallery->gpu, PLACEHOLDER_SIDE, PLACEHOLDER_SIDE, pixels[0], false);
    return gallery->placeholder.id;
}

static bool open_gallery(td_Canvas *canvas) {
    td_Allocator *allocator = td_memory_allocator(canvas->memory, "pictures");
    tdi_Gallery *gallery = allocator ? td_allocate(allocator, sizeof *gallery, _Alignof(tdi_Gallery)) : NULL;
    if (!gallery)
        return false;
    *gallery = (tdi_Gallery){
        .assets = canvas->assets,
        .gpu = canvas->gpu,
        .allocator = allocator,
        .pages = td_hash_map(allocator, sizeof(uint64_t), sizeof(tdi_Page *)),
        .versions = td_hash_map(allocator, sizeof(td_Asset), sizeof(Versions)),
        .unfinished = td_array(allocator, sizeof(td_Asset)),
    };
    canvas->gallery = gallery;
    return true;
}

static void drop_from_canvas(void *canvas, void *copy) {
    drop(((td_Canvas *)canvas)->gallery, copy);
}

static void close_gallery(tdi_Gallery *gallery) {
    Versions *versions = gallery->versions.values.items;
    for (int i = 0; i < gallery->versions.values.count; i++) {
        forget(gallery, &versions[i].shown);
        forget(gallery, &versions[i].coming);
    }
    if (gallery->placeholder.id)
        tdi_gpu_release(gallery->gpu, gallery->placeholder.id);
    td_hash_map_free(&gallery->pages);
    td_hash_map_free(&gallery->versions);
    td_array_free(&gallery->unfinished);
    td_release(gallery->allocator, gallery, sizeof *gallery, _Alignof(tdi_Gallery));
}

void tdi_canvas_set_assets(td_Canvas *canvas, td_Assets *assets) {
    if (canvas->assets == assets)
        return;
    tdi_map_cache_empty(canvas);
    tdi_assets_set_view(canvas->assets, NULL, NULL);
    if (canvas->gallery)
        close_gallery(canvas->gallery);
    canvas->gallery = NULL;
    canvas->assets = assets;
    tdi_assets_set_view(assets, drop_from_canvas, canvas);
}

// A version that has been given out in this frame must outlast it.
static const tdi_Copy *best_for_now(tdi_Gallery *gallery, td_Asset id, const tdi_Asset *asset) {
    Versions *versions = list_unfinished(gallery, id);
    if (!versions)
        return NULL;
    bool was_given = versions->shown && versions->given == gallery->frame;
    versions->given = gallery->frame;
    if (asset && !was_given)
        upload(gallery, versions, asset);
    return versions->shown;
}

bool tdi_canvas_picture(td_Canvas *canvas, td_Asset image, tdi_Picture *picture) {
    if (!canvas->gallery && !(open_gallery(canvas) && make_placeholder(canvas->gallery)))
        return false;
    const tdi_Asset *asset = NULL;
    tdi_AssetState state = tdi_assets_peek(canvas->assets, image, TD_ASSET_IMAGE, &asset);
    if (state == TDI_ASSET_FAILED) {
        *picture = placeholder(canvas->gallery, image);
        return picture->texture.id;
    }
    bool is_ready = state == TDI_ASSET_READY;
    const tdi_Copy *copy =
        is_ready && asset->copy ? asset->copy : best_for_now(canvas->gallery, image, is_ready ? asset : NULL);
    if (copy)
        *picture = copy->picture;
    return copy && picture->texture.id;
}
