// From pixels to a pack: the cooked form, settings, profiles and atlases.
#include "kit.h"

#include "base/assets/kinds/image_format.h"
#include "host/cook/trial.h"
#include "host/files/png_file.h"
#include "host/import/image/image.h"
#include "host/import/image/parts.h"

#include <stdio.h>

static tdi_ImageNote *note_of(tdi_AssetEntry *entry) {
    return (tdi_ImageNote *)entry->note;
}

static tdi_AssetEntry entry_for(int width, int height) {
    tdi_AssetEntry entry = {.kind = TD_ASSET_IMAGE};
    *note_of(&entry) =
        (tdi_ImageNote){(uint16_t)width, (uint16_t)height, (uint16_t)width, (uint16_t)height, 16};
    return entry;
}

// Runs, repeats from near and far, and noise, in so many colours.
static tdi_Pixels patchwork(int width, int height, int colours) {
    tdi_Pixels pixels = plain_pixels(width, height, 0);
    uint32_t *all = (uint32_t *)pixels.rgba;
    for (int at = 0, total = width * height; at < total;) {
        int distance = (int[]){0, 0, 1, 2, 3, 4, width - 1, width, width + 1, draw(at + 1)}[draw(10)];
        for (int left = 1 + draw(draw(8) ? 40 : 600); left > 0 && at < total; left--, at++)
            all[at] = distance && distance <= at ? all[at - distance] : (uint32_t)draw(colours) * 2654435761u;
    }
    return pixels;
}

TEST(cooked_pixels_load_exactly) {
    static const int colours[] = {1, 2, 256, 257, 1000, 1 << 30};
    bool has_planes[5] = {0};
    for (int i = 0; i < 240; i++) {
        int width = i % 5 ? 1 + draw(200) : 1 + draw(5), height = 1 + draw(i % 7 ? 150 : 3);
        tdi_Pixels pixels = patchwork(width, height, colours[i % TD_COUNT(colours)]);
        tdi_AssetEntry entry = entry_for(width, height);
        size_t size, loaded_size = tdi_image_loader.expanded_size(&entry);
        const uint8_t *bytes = tdi_pixels_encode(arena, &pixels, &size);
        void *loaded = malloc(loaded_size);
        assert_ok(bytes && loaded && tdi_image_loader.check(&entry, bytes, size) &&
                  tdi_image_loader.expand(&entry, bytes, size, loaded));
        assert_int_equal(loaded_size, 4 * width * height);
        assert_int_equal(memcmp(loaded, pixels.rgba, loaded_size), 0);
        has_planes[tdi_image_planes(((const tdi_ImageHeader *)bytes)->colours)] = true;
        free(loaded);
    }
    assert_true(has_planes[1] && has_planes[2] && has_planes[4]);
}

TEST(damaged_cooked_bytes_stay_inside_the_picture) {
    int refused = 0, rounds = fuzz_rounds(3000);
    for (int i = 0; i < 3; i++) {
        tdi_Pixels pixels = patchwork(50, i == 1 ? 200 : 9, (int[]){5, 260, 1 << 30}[i]);
        size_t whole;
        const uint8_t *bytes = tdi_pixels_encode(arena, &pixels, &whole);
        for (int round = 0; round < rounds; round++) {
            size_t size = whole;
            tdi_AssetEntry entry = entry_for(draw(8) ? 50 : draw(60), pixels.height);
            uint8_t *damaged = mutate(bytes, &size), *loaded = malloc(tdi_image_loader.expanded_size(&entry));
            refused += !tdi_image_loader.check(&entry, damaged, size) ||
                       !tdi_image_loader.expand(&entry, damaged, size, loaded);
            free(damaged);
            free(loaded);
        }
    }
    assert_in_range(refused, rounds / 2, 3 * rounds - rounds / 4);
}

static double shared_length(int old, int from, int new, int to) {
    double low = (double)old / from > (double)new / to ? (double)old / from : (double)new / to;
    double high = (old + 1.0) / from < (new + 1.0) / to ? (old + 1.0) / from : (new + 1.0) / to;
    return high > low ? (high - low) * to : 0;
}

TEST(shrinking_averages_areas_by_their_alpha) {
    tdi_Pixels from = patchwork(23, 17, 1 << 30), to = {7, 10};
    fill_pixels(&from, 3, 3, 5, 5, 0x00ff00ff);
    assert_ok(tdi_pixels_shrink(arena, &from, &to));
    for (size_t new = 0; new < 70; new ++) {
        double sums[4] = {0};
        for (size_t old = 0; old < (size_t)23 * 17; old++) {
            double weight = shared_length((int)old % 23, 23, (int)new % 7, 7) *
                            shared_length((int)old / 23, 17, (int)new / 7, 10) * from.rgba[4 * old + 3];
            for (size_t part = 0; part < 4; part++)
                sums[part] += weight * (part < 3 ? from.rgba[4 * old + part] : 1);
        }
        for (size_t part = 0; part < 4 && sums[3] > 1e-6; part++)
            assert_float_equal(to.rgba[4 * new + part], part < 3 ? sums[part] / sums[3] : sums[3], 0.501);
    }
}

static tdi_ImageNote cooked;

static bool keep_note(const tdi_AssetEntry *entry, const void *bytes, size_t size, void *user) {
    (void)user;
    cooked = *tdi_image_note(entry);
    uint8_t *loaded = td_allocate(arena, tdi_image_loader.expanded_size(entry), 16);
    return tdi_image_loader.expand(entry, bytes, size, loaded);
}

// The file's ending disagrees with its contents.
static bool cook(tdi_Pixels pixels, const char *profile, const char *settings) {
    assert_ok(tdi_png_write(path_of("a.JPG"), &pixels) &&
              tdi_file_write(path_of("a.JPG.settings"), settings, strlen(settings)));
    tdi_Trial *trial = tdi_trial_open(&(tdi_CookOptions){.folder = folder, .profile = profile});
    assert_ok(trial);
    bool ok = tdi_trial_run(trial, "a.JPG", NULL, keep_note, NULL);
    tdi_trial_close(trial);
    return ok;
}

TEST(the_default_filter_tells_pixel_art_from_the_rest) {
    tdi_Pixels soft = plain_pixels(40, 40, 0xff102030);
    assert_true(cook(soft, NULL, "{}") && !cooked.is_smooth);
    assert_true(cook(soft, NULL, "{\"filter\": \"smooth\"}") && cooked.is_smooth);
    for (int x = 0; x < 16; x++)
        fill_pixels(&soft, x, 0, 1, 1, (uint32_t)x << 28);
    assert_true(cook(soft, NULL, "{}") && cooked.is_smooth);
    assert_true(cook(soft, NULL, "{\"filter\": \"nearest\"}") && !cooked.is_smooth);
    assert_true(cook(noisy_pixels(32, 32), NULL, "{}") && !cooked.is_smooth);
    assert_true(cook(noisy_pixels(40, 40), NULL, "{\"filter\": \"auto\"}") && cooked.is_smooth);
}

TEST(a_profile_shrinks_only_the_stored_pixels_of_smooth_pictures) {
    tdi_Pixels art = noisy_pixels(200, 31);
    assert_ok(cook(art, "draft", "{\"pixels_per_metre\": 50}"));
    assert_true(cooked.width == 200 && cooked.height == 31 && cooked.pixels_per_metre == 50);
    assert_true(cooked.stored_width == 100 && cooked.stored_height == 16);
    assert_true(cook(art, NULL, "{}") && cooked.stored_width == 200);
    assert_true(cook(art, "draft", "{\"full_size\": true}") && cooked.stored_width == 200);
    assert_true(cook(art, "draft", "{\"filter\": \"nearest\"}") && cooked.stored_width == 200);
    assert_true(cook(noisy_pixels(60, 60), "draft", "{}") && cooked.stored_width == 60);
    assert_ok(cook(noisy_pixels(5000, 1), "draft", "{}"));
    assert_true(cooked.stored_width == 2048 && cooked.stored_height == 1);
}

TEST(settings_choose_the_atlas_and_are_checked) {
    tdi_Pixels small = plain_pixels(8, 8, 0), large = plain_pixels(256, 256, 0);
    assert_true(cook(small, NULL, "{}") && cooked.group);
    uint64_t usual = cooked.group;
    assert_true(cook(small, NULL, "{\"atlas\": \"ui\"}") && cooked.group && cooked.group != usual);
    assert_true(cook(small, NULL, "{\"atlas\": false}") && !cooked.group);
    assert_true(cook(large, NULL, "{}") && !cooked.group);
    assert_true(cook(large, NULL, "{\"atlas\": true}") && cooked.group == usual);
    assert_refused(cook(small, NULL, "{\n\"filter\": \"linear\"}"), "a.JPG.settings:2: filter is \"linear\"");
    assert_refused(cook(small, NULL, "{\"atlas\": 3}"), "expected the name of a group");
    assert_refused(cook(small, NULL, "{\"full_size\": \"yes\"}"), "expected true or false");
}

#define PICTURES 1500

static tdi_AssetEntry entries[PICTURES];

// Returns the number of pages.
static int link_and_check(void) {
    tdi_AssetEntry *list[PICTURES];
    for (int i = 0; i < PICTURES; i++)
        list[i] = &entries[i];
    assert_ok(tdi_image_link(list, PICTURES, NULL));
    int pages = 0;
    double used = 0, room = 0;
    for (int i = 0; i < PICTURES; i++) {
        const tdi_ImageNote *a = note_of(&entries[i]);
        assert_true(tdi_image_note_is_sound(a));
        bool is_first = a->page;
        for (int j = 0; j < i && a->page; j++) {
            const tdi_ImageNote *b = note_of(&entries[j]);
            if (a->page != b->page)
                continue;
            is_first = false;
            assert_true(a->group == b->group && a->is_smooth == b->is_smooth &&
                        a->page_width == b->page_width);
            assert_true(a->x >= b->x + b->stored_width || b->x >= a->x + a->stored_width ||
                        a->y >= b->y + b->stored_height || b->y >= a->y + a->stored_height);
        }
        pages += is_first;
        room += is_first * a->page_width * a->page_height;
        used += a->page ? a->stored_width * a->stored_height : 0;
    }
    assert_true(used > 0.8 * room);
    return pages;
}

static void make_entries(int most_side) {
    for (int i = 0; i < PICTURES; i++) {
        char *path = td_allocate(arena, 32, 1);
        snprintf(path, 32, "assets/%02d/%04d.png", i / 70, i);
        entries[i] = entry_for(1 + draw(most_side), 1 + draw(most_side));
        entries[i].path = path;
        entries[i].id = tdi_asset_id_for(path, 0);
        note_of(&entries[i])->group = 1;
    }
}

TEST(small_pictures_share_a_page_for_each_group_and_filter) {
    make_entries(32);
    assert_int_equal(link_and_check(), 1);
    for (int i = 0; i < PICTURES; i++) {
        note_of(&entries[i])->group = (uint64_t)i % 3;
        note_of(&entries[i])->is_smooth = (uint8_t)(i % 2);
    }
    note_of(&entries[1])->stored_width = 1025;
    note_of(&entries[2])->group = 9;
    assert_int_equal(link_and_check(), 4);
    assert_true(!note_of(&entries[0])->page && !note_of(&entries[1])->page && !note_of(&entries[2])->page);
}

TEST(a_picture_that_grows_moves_only_those_of_its_page) {
    make_entries(200);
    assert_in_range(link_and_check(), 15, 30);
    static tdi_AssetEntry before[PICTURES];
    memcpy(before, entries, sizeof before);
    note_of(&entries[100])->stored_height = 250;
    link_and_check();
    for (int i = 0; i < PICTURES; i++)
        if (note_of(&before[i])->page != note_of(&before[100])->page)
            assert_memory_equal(before[i].note, entries[i].note, TDI_ASSET_NOTE_SIZE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        KIT_TEST(cooked_pixels_load_exactly),
        KIT_TEST(damaged_cooked_bytes_stay_inside_the_picture),
        KIT_TEST(shrinking_averages_areas_by_their_alpha),
        KIT_TEST(the_default_filter_tells_pixel_art_from_the_rest),
        KIT_TEST(a_profile_shrinks_only_the_stored_pixels_of_smooth_pictures),
        KIT_TEST(settings_choose_the_atlas_and_are_checked),
        KIT_TEST(small_pictures_share_a_page_for_each_group_and_filter),
        KIT_TEST(a_picture_that_grows_moves_only_those_of_its_page),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
