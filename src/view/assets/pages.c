// Room on the GPU. A picture is charged for its own pixels, and the rest of each page is charged here.
#include "view/assets/gallery.h"

// The shares of the budget that the spare room in pages may take.
#define SHARE_TO_OPEN 8
#define SHARE_TO_KEEP 4

static void add_spare(tdi_Gallery *gallery, tdi_Page *page, int64_t bytes) {
    page->spare += bytes;
    gallery->spare += bytes;
    tdi_assets_charge_view(gallery->assets, bytes);
}

static int64_t share_of_budget(const tdi_Gallery *gallery, size_t share) {
    return (int64_t)(tdi_assets_options(gallery->assets)->budget / share);
}

static void close_page(tdi_Gallery *gallery, tdi_Page *page) {
    add_spare(gallery, page, -page->spare);
    if (page->texture.id)
        tdi_gpu_release(gallery->gpu, page->texture.id);
    td_hash_map_remove(&gallery->pages, &page->name);
    td_array_free(&page->members);
    td_release(gallery->allocator, page, sizeof *page, _Alignof(tdi_Page));
}

static tdi_Page *open_page(tdi_Gallery *gallery, const tdi_ImageNote *note) {
    int64_t bytes = 4 * (int64_t)note->page_width * note->page_height;
    if (gallery->spare + bytes > share_of_budget(gallery, SHARE_TO_OPEN))
        return NULL;
    tdi_Page *page = td_allocate(gallery->allocator, sizeof *page, _Alignof(tdi_Page));
    if (!page)
        return NULL;
    *page = (tdi_Page){
        .name = note->page,
        .texture =
            tdi_gpu_texture_create(gallery->gpu, note->page_width, note->page_height, NULL, note->is_smooth),
        .width = note->page_width,
        .height = note->page_height,
        .members = td_array(gallery->allocator, sizeof(tdi_Copy *)),
    };
    if (!page->texture.id || !td_array_reserve(&page->members, 1) ||
        !td_hash_map_put(&gallery->pages, &page->name, (void *)&page)) {
        close_page(gallery, page);
        return NULL;
    }
    add_spare(gallery, page, bytes);
    return page;
}

static bool overlap(const tdi_ImageNote *a, const tdi_ImageNote *b) {
    return a->x < b->x + b->stored_width && b->x < a->x + a->stored_width && a->y < b->y + b->stored_height &&
           b->y < a->y + a->stored_height;
}

// A later pack may name the same page, and mean another.
static bool has_room(const tdi_Page *page, const tdi_ImageNote *note, const tdi_Copy *former) {
    if (page->width != note->page_width || page->height != note->page_height)
        return false;
    tdi_Copy *const *members = (tdi_Copy *const *)page->members.items;
    for (int i = 0; i < page->members.count; i++) {
        const tdi_ImageNote *other = &members[i]->note;
        bool gives_way = members[i] == former && memcmp(other, note, sizeof *note) == 0;
        if (other->is_smooth != note->is_smooth || (overlap(other, note) && !gives_way))
            return false;
    }
    return true;
}

static bool join_page(tdi_Gallery *gallery, tdi_Copy *copy, const tdi_Copy *former) {
    const tdi_ImageNote *note = &copy->note;
    tdi_Page **known = (tdi_Page **)td_hash_map_get(&gallery->pages, &note->page);
    tdi_Page *page = known ? *known : open_page(gallery, note);
    if (!page || !has_room(page, note, former) || !td_array_push(&page->members, (void *)&copy))
        return false;
    add_spare(gallery, page, -tdi_copy_bytes(copy));
    copy->page = page;
    copy->picture.texture = page->texture;
    copy->picture.texture_size = td_vec2((float)page->width, (float)page->height);
    copy->picture.origin = td_vec2(note->x, note->y);
    return true;
}

static tdi_GpuTexture make_texture(tdi_Gallery *gallery, const tdi_ImageNote *note) {
    return tdi_gpu_texture_create(gallery->gpu, note->stored_width, note->stored_height, NULL,
                                  note->is_smooth);
}

static void stand_alone(tdi_Copy *copy, tdi_GpuTexture texture) {
    copy->picture.texture = texture;
    copy->picture.texture_size = td_vec2(copy->note.stored_width, copy->note.stored_height);
    copy->picture.origin = td_vec2(0, 0);
}

bool tdi_copy_house(tdi_Gallery *gallery, tdi_Copy *copy, const tdi_Copy *former) {
    if (!copy->note.page || !join_page(gallery, copy, former))
        stand_alone(copy, make_texture(gallery, &copy->note));
    return copy->picture.texture.id;
}

void tdi_copy_evict(tdi_Gallery *gallery, tdi_Copy *copy) {
    tdi_Page *page = copy->page;
    if (page) {
        int index = 0;
        while (((tdi_Copy **)page->members.items)[index] != copy)
            index++;
        td_array_swap_remove(&page->members, index);
        if (page->members.count == 0)
            close_page(gallery, page);
        else
            add_spare(gallery, page, tdi_copy_bytes(copy));
    } else if (copy->picture.texture.id && !copy->picture.is_placeholder) {
        tdi_gpu_release(gallery->gpu, copy->picture.texture.id);
    }
    copy->page = NULL;
    copy->picture.texture.id = 0;
}

bool tdi_pages_tighten(tdi_Gallery *gallery) {
    if (gallery->spare <= 0 || gallery->spare <= share_of_budget(gallery, SHARE_TO_KEEP))
        return false;
    tdi_Page *const *pages = (tdi_Page *const *)gallery->pages.values.items, *emptiest = pages[0];
    for (int i = 1; i < gallery->pages.values.count; i++)
        emptiest = pages[i]->spare > emptiest->spare ? pages[i] : emptiest;
    tdi_Copy *copy = *(tdi_Copy **)emptiest->members.items;
    tdi_GpuTexture own = make_texture(gallery, &copy->note);
    if (!own.id)
        return false;
    if (!tdi_gpu_texture_copy(gallery->gpu, own, emptiest->texture, copy->note.x, copy->note.y)) {
        tdi_gpu_release(gallery->gpu, own.id);
        return false;
    }
    tdi_copy_evict(gallery, copy);
    stand_alone(copy, own);
    return true;
}
