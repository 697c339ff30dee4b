// Packs, and a td_Assets, from assets in memory.
//   td_Assets *assets = test_assets(NULL, (TestAsset[]){{"assets/a.txt", TD_ASSET_BYTES, "abc", 3}}, 1);
#pragma once

#include "base/assets/manager.h"
#include "base/assets/pack.h"
#include "base/platform/file.h"
#include "support/test.h"

#include <stdio.h>

typedef struct TestAsset {
    const char *path;
    td_AssetKind kind;
    const void *bytes; // as they are cooked
    size_t size;
    const void *note;     // TDI_ASSET_NOTE_SIZE bytes, or null
    const char *needs[4]; // paths, as test_asset_id() takes them
    const char *former_path;
    td_Asset id; // 0 for test_asset_id(path)
} TestAsset;

// The id that a file, or with '#' a part of one, has if it has never moved.
static inline td_Asset test_asset_id(const char *path) {
    const char *mark = strchr(path, '#');
    char whole[TD_MAX_ASSET_PATH];
    snprintf(whole, sizeof whole, "%.*s", (int)strcspn(path, "#"), path);
    td_Asset id = tdi_asset_id_for(whole, 0);
    return mark ? tdi_asset_part(id, mark + 1) : id;
}

static inline void test_pack_write(const char *path, const TestAsset *list, int count) {
    tdi_Packer *packer = tdi_packer_create();
    tdi_PackWriter *writer = tdi_pack_begin(path);
    assert_ok(packer && writer);
    tdi_TextBuilder stored = {.allocator = td_system_allocator()};
    for (const TestAsset *asset = list; asset < list + count; asset++) {
        td_Asset needs[TD_COUNT(asset->needs)];
        tdi_AssetEntry entry = {.id = asset->id ? asset->id : test_asset_id(asset->path),
                                .kind = asset->kind,
                                .path = asset->path,
                                .former_paths = &asset->former_path,
                                .former_count = asset->former_path != NULL,
                                .needs = needs};
        for (; entry.need_count < TD_COUNT(needs) && asset->needs[entry.need_count]; entry.need_count++)
            needs[entry.need_count] = test_asset_id(asset->needs[entry.need_count]);
        if (asset->note)
            memcpy(entry.note, asset->note, sizeof entry.note);
        tdi_text_clear(&stored);
        assert_ok(tdi_packer_store(packer, asset->bytes, asset->size, 1, &entry, &stored));
        assert_ok(tdi_pack_add(writer, &entry, stored.data, stored.length));
    }
    assert_ok(tdi_pack_finish(writer));
    tdi_text_free(&stored);
    tdi_packer_destroy(packer);
}

// Replaces all that `assets` has, as a live swap does. `changed` may be null.
static inline void test_assets_mount(td_Assets *assets, const TestAsset *list, int count, td_Array *changed) {
    char folder[TDI_MAX_PATH], path[TDI_MAX_PATH];
    assert_ok(tdi_folder_make_temporary("tandem-pack", folder) &&
              tdi_path_format(path, "%s/test.pack", folder));
    test_pack_write(path, list, count);
    assert_ok(tdi_assets_mount(assets, (const char *[]){path}, 1, changed));
    tdi_folder_remove(folder); // Windows may refuse while it is mapped
    td_error_clear();
}

// `options` may be null. End it with tdi_assets_destroy().
static inline td_Assets *test_assets(const tdi_AssetOptions *options, const TestAsset *list, int count) {
    td_Assets *assets = tdi_assets_create(options);
    assert_ok(assets);
    test_assets_mount(assets, list, count, NULL);
    return assets;
}
