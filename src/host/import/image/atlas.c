// Pictures that share a page are neighbours in the order of their paths, since those tend to be used
// together. A run that fills more than a page is cut at a place that its paths decide, not their sizes, so a
// picture that grows, comes or goes disturbs only the pages round it.
#include "base/assets/kinds/image.h"
#include "base/core/bits.h"
#include "host/import/image/image.h"
#include "tandem/sort.h"

#include <stdlib.h>

#define SIDE TDI_ATLAS_SIDE

typedef struct Item {
    tdi_ImageNote *note;
    const tdi_AssetEntry *entry;
    uint64_t bond; // to the item before; the weakest is cut first
} Item;

// The top of what has been placed, from the left.
typedef struct Ledge {
    int width, y;
} Ledge;

typedef struct Skyline {
    Ledge ledges[SIDE + 1];
    int count;
} Skyline;

static int by_group(const void *a, const void *b, void *user) {
    (void)user;
    const tdi_ImageNote *first = ((const Item *)a)->note, *second = ((const Item *)b)->note;
    if (first->group != second->group)
        return first->group < second->group ? -1 : 1;
    return first->is_smooth - second->is_smooth;
}

static int by_height(const void *a, const void *b, void *user) {
    (void)user;
    return ((const Item *)b)->note->stored_height - ((const Item *)a)->note->stored_height;
}

// Pictures in different folders part first; among equals, a hash of the path decides.
static uint64_t bond_between(const char *before, const char *path) {
    uint64_t folders = 0;
    size_t i = 0;
    for (; path[i] && path[i] == before[i]; i++)
        folders += path[i] == '/';
    bool are_siblings = !strchr(path + i, '/') && !strchr(before + i, '/');
    return (2 * folders + are_siblings) << 53 | tdi_asset_id_for(path, 0);
}

// How high something so wide would rest, from this ledge on.
static int resting_height(const Skyline *skyline, int first, int width) {
    int y = 0;
    for (int i = first; width > 0; width -= skyline->ledges[i++].width) {
        if (i == skyline->count)
            return SIDE;
        y = skyline->ledges[i].y > y ? skyline->ledges[i].y : y;
    }
    return y;
}

static void cover(Skyline *skyline, int first, Ledge top) {
    Ledge *ledges = skyline->ledges;
    int end = first, left = top.width;
    while (left > 0 && ledges[end].width <= left)
        left -= ledges[end++].width;
    if (left > 0)
        ledges[end].width -= left;
    if (first > 0 && ledges[first - 1].y == top.y)
        top.width += ledges[--first].width;
    memmove(ledges + first + 1, ledges + end, (size_t)(skyline->count - end) * sizeof *ledges);
    ledges[first] = top;
    skyline->count += first + 1 - end;
}

static bool place(Skyline *skyline, tdi_ImageNote *note) {
    int best = 0, best_y = SIDE;
    for (int i = 0, x = 0; i < skyline->count; x += skyline->ledges[i++].width) {
        int y = resting_height(skyline, i, note->stored_width);
        if (y < best_y) {
            best = i;
            best_y = y;
            note->x = (uint16_t)x;
        }
    }
    if (best_y + note->stored_height > SIDE)
        return false;
    note->y = (uint16_t)best_y;
    cover(skyline, best, (Ledge){note->stored_width, best_y + note->stored_height});
    return true;
}

static void clear_place(tdi_ImageNote *note) {
    note->page = 0;
    note->page_width = note->page_height = note->x = note->y = 0;
}

// The page is cut to what it holds, and named after its layout, so pages of different packs stay apart.
static void name_page(const Item *items, int count) {
    int width = 0, height = 0;
    uint64_t page = 0;
    for (int i = 0; i < count; i++) {
        const tdi_ImageNote *note = items[i].note;
        int right = note->x + note->stored_width, bottom = note->y + note->stored_height;
        width = right > width ? right : width;
        height = bottom > height ? bottom : height;
        uint64_t corners =
            (uint64_t)note->x << 48 | (uint64_t)note->y << 32 | (uint64_t)(right << 16 | bottom);
        page = tdi_mix64(tdi_mix64(page ^ items[i].entry->id) ^ corners);
    }
    for (int i = 0; i < count; i++) {
        items[i].note->page = page << 2 | (uint64_t)items[i].note->is_smooth << 1 | 1;
        items[i].note->page_width = (uint16_t)width;
        items[i].note->page_height = (uint16_t)height;
    }
}

static bool fill_page(const Item *run, int count, Item *sorted) {
    int area = 0, width = 64;
    for (int i = 0; i < count; i++) {
        area += run[i].note->stored_width * run[i].note->stored_height;
        if (area > SIDE * SIDE)
            return false;
        while (width < SIDE && (width < run[i].note->stored_width || width * width < area))
            width *= 2;
    }
    memcpy(sorted, run, (size_t)count * sizeof *run);
    td_sort(sorted, count, sizeof *sorted, by_height, NULL);
    Skyline skyline = {{{width, 0}}, 1};
    for (int i = 0; i < count; i++)
        if (!place(&skyline, sorted[i].note))
            return false;
    name_page(sorted, count);
    return true;
}

static void pack_run(Item *run, int count, Item *scratch) {
    while (count > 1 && !fill_page(run, count, scratch)) {
        // Only in the middle half, or every small folder would get a page of its own.
        int cut = count / 2;
        for (int i = (count + 3) / 4; i <= count - (count + 3) / 4; i++)
            cut = run[i].bond < run[cut].bond ? i : cut;
        pack_run(run, cut, scratch);
        run += cut;
        count -= cut;
    }
    if (count == 1)
        clear_place(run->note);
}

bool tdi_image_link(tdi_AssetEntry *const *entries, int count, const tdi_Profile *profile) {
    (void)profile;
    Item *items = malloc((2 * (size_t)count + 1) * sizeof *items);
    if (!items)
        return td_error_set("no memory to put %d pictures in atlases", count);
    int used = 0;
    for (int i = 0; i < count; i++) {
        tdi_ImageNote *note = (tdi_ImageNote *)entries[i]->note;
        clear_place(note);
        if (note->group && tdi_image_note_is_sound(note) && note->stored_width <= SIDE &&
            note->stored_height <= SIDE)
            items[used++] = (Item){note, entries[i]};
    }
    td_sort(items, used, sizeof *items, by_group, NULL);
    for (int first = 0, end = 1; first < used; first = end++) {
        for (; end < used && by_group(&items[first], &items[end], NULL) == 0; end++)
            items[end].bond = bond_between(items[end - 1].entry->path, items[end].entry->path);
        pack_run(items + first, end - first, items + count);
    }
    free(items);
    return true;
}
