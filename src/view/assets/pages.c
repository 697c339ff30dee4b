// Room on the GPU. A page is charged whole, and its pictures not at all: evicting one of them frees nothing
// until the last has gone. So that the manager can always make room, pages get only a share of the budget.
#include "view/assets/gallery.h"

#define PAGES_SHARE 4

static size_t budget(const tdi_Gallery *gallery) {
    return tdi_assets_options(gallery->assets)->budget;
}

static void charge(tdi_Gallery *gallery, int64_t bytes) {
    gallery->page_bytes += bytes;
    tdi_assets_charge_view(gallery->assets, bytes);
}

static void close_page(tdi_Gallery *gallery, tdi_Page *page) {
    charge(gallery, -4 * (int64_t)page->width * page->height);
    if (page->texture.id)
        tdi_gpu_release(gallery->gpu, page->texture.id);
    td_hash_map_remove(&gallery->pages, &page->name);
    td_array_free(&page->members);
    td_release(gallery->allocator, page, sizeof *page, _Alignof(tdi_Page));
}

static tdi_Page *open_page(tdi_Gallery *gallery, const tdi_ImageNote *note) {
    int64_t bytes = 4 * (int64_t)note->page_width * note->page_height;
    if ((size_t)(gallery->page_bytes + bytes) > budget(gallery) / PAGES_SHARE)
        return NULL;
    tdi_Page *page = td_allocate(gallery->allocator, sizeof *page, _Alignof(tdi_Page));
    if (!page)
        return NULL;
    charge(gallery, bytes);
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
        bool gives_way = members[i] == former && tdi_notes_match(other, note);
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
    copy->page = page;
    copy->picture.texture = page->texture;
    copy->picture.texture_size = td_vec2((float)page->width, (float)page->height);
    copy->picture.origin = td_vec2(note->x, note->y);
    return true;
}

bool tdi_copy_house(tdi_Gallery *gallery, tdi_Copy *copy, const tdi_Copy *former) {
    const tdi_ImageNote *note = &copy->note;
    if (note->page && join_page(gallery, copy, former))
        return true;
    copy->picture.texture =
        tdi_gpu_texture_create(gallery->gpu, note->stored_width, note->stored_height, NULL, note->is_smooth);
    copy->picture.texture_size = td_vec2(note->stored_width, note->stored_height);
    return copy->picture.texture.id;
}

size_t tdi_copy_cost(const tdi_Gallery *gallery, const tdi_Copy *copy) {
    if (copy->page || copy->picture.is_placeholder)
        return 0;
    // Small pictures that found no page would use up the GPU's handles before the budget.
    size_t least = copy->note.page ? budget(gallery) / (TDI_GPU_MAX_RESOURCES / 2) : 0;
    size_t bytes = 4 * (size_t)copy->note.stored_width * copy->note.stored_height;
    return bytes > least ? bytes : least;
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
    } else if (copy->picture.texture.id && !copy->picture.is_placeholder) {
        tdi_gpu_release(gallery->gpu, copy->picture.texture.id);
    }
    copy->page = NULL;
    copy->picture.texture.id = 0;
}
