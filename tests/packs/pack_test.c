// Packs: their bytes, how they override each other, and damage. TANDEM_FUZZ_ROUNDS lengthens the random part.
#include "support/assets.h"
#include "support/fuzz.h"

#include "base/assets/pack_format.h"
#include "base/platform/system.h"
#include "tandem/random.h"

static char folder[TDI_MAX_PATH], paths[2][TDI_MAX_PATH];
static char repeating[3000];

static const TestAsset BASE[] = {
    {"assets/a.txt", TD_ASSET_BYTES, "first", 5, .needs = {"assets/long.txt"}, .former_path = "old/a.txt"},
    {"assets/long.txt", TD_ASSET_BYTES, repeating, sizeof repeating},
    {"assets/Ölfeld 地図.txt", TD_ASSET_BYTES, "", 0},
    {"assets/a.txt#part", TD_ASSET_BYTES, "part", 4},
};

static int set_up(void **state) {
    (void)state;
    memset(repeating, 'x', sizeof repeating);
    return !(tdi_folder_make_temporary("tandem packs", folder) &&
             tdi_path_format(paths[0], "%s/0.pack", folder) &&
             tdi_path_format(paths[1], "%s/1.pack", folder));
}

static int tear_down(void **state) {
    (void)state;
    return !tdi_folder_remove(folder);
}

static td_Assets *open_packs(int count) {
    return td_assets_open((const char *[]){paths[0], paths[1]}, count, 0);
}

static const char *text_at(const td_Assets *assets, const char *path) {
    const char *text = td_asset_bytes(assets, td_asset_find(assets, path), NULL);
    assert_ok(text);
    return text;
}

// Writes into the file that is there, as a careless copy does.
static bool overwrite(const void *bytes, size_t size) {
    FILE *file = tdi_system_overwrite(paths[0]);
    bool written = file && fwrite(bytes, 1, size, file) == size;
    return file && fclose(file) == 0 && written;
}

static char *base_bytes(size_t *size) {
    test_pack_write(paths[0], BASE, TD_COUNT(BASE));
    char *bytes = tdi_file_read(paths[0], size);
    assert_ok(bytes);
    return bytes;
}

TEST(the_bytes_are_as_documented) {
    test_pack_write(paths[0], &(TestAsset){"p", TD_ASSET_BYTES, "", 0, .id = 0x0102}, 1);
    size_t size;
    char *bytes = tdi_file_read(paths[0], &size);
    assert_int_equal(size, 40 + 88 + 2);
    assert_memory_equal(bytes, "TDPACK\r\n\1\0\0\0\1\0\0\0\x28\0\0\0\0\0\0\0\0\0\0\0\2\0\0\0", 32);
    // The second word is XXH3 of nothing, from its specification.
    assert_memory_equal(bytes + 40, ((uint64_t[]){0x0102, 0x2d06800538d394c2, 40, 0, UINT64_C(1) << 48}), 40);
    assert_string_equal(bytes + 128, "p");
    free(bytes);
}

TEST(assets_come_back_as_they_went_in) {
    size_t size;
    free(base_bytes(&size));
    assert_true(size < sizeof repeating / 2);
    td_Assets *assets = open_packs(1);
    for (const TestAsset *given = BASE; given < BASE + TD_COUNT(BASE); given++) {
        td_Asset id = td_asset_find(assets, given->path);
        const char *bytes = td_asset_bytes(assets, id, &size);
        assert_int_equal(id, test_asset_id(given->path));
        assert_string_equal(td_asset_path(assets, id), given->path);
        assert_int_equal(size, given->size);
        assert_true((uintptr_t)bytes % 16 == 0 && memcmp(bytes, given->bytes, size) == 0 && bytes[size] == 0);
        assert_ptr_equal(td_asset_bytes(assets, id, NULL), bytes);
    }
    assert_string_equal(text_at(assets, "old/a.txt"), "first");
    assert_string_equal(text_at(assets, "old/a.txt#part"), "part");
    assert_string_equal(text_at(assets, "./assets\\a.txt"), "first");
    td_assets_close(assets);
}

TEST(equal_files_are_stored_once) {
    uint64_t noise[500];
    td_Random random = td_random_stream(1);
    for (int i = 0; i < TD_COUNT(noise); i++)
        noise[i] = td_random_u64(&random);
    test_pack_write(paths[0],
                    (TestAsset[]){{"a", TD_ASSET_BYTES, noise, 4000}, {"b", TD_ASSET_BYTES, noise, 4000}}, 2);
    tdi_FileInfo info;
    assert_ok(tdi_file_info(paths[0], &info));
    assert_int_equal(info.size, 40 + 4000 + 2 * (88 + 2));
    td_Assets *assets = open_packs(1);
    assert_memory_equal(text_at(assets, "b"), noise, sizeof noise);
    td_assets_close(assets);
}

TEST(a_wrong_path_gets_advice) {
    static const char *const cases[][2] = {
        {"Assets/A.TXT", "did you mean \"assets/a.txt\"? Letter case counts"},
        {"assets/ölfeld 地図.txt", "did you mean \"assets/Ölfeld 地図.txt\"? Letter case counts"},
        {"assets/lnog.txt", "did you mean \"assets/long.txt\"?"},
        {"long.txt", "did you mean \"assets/long.txt\"?"},
        {"assets/long", "did you mean \"assets/long.txt\"?"},
        {"music/theme.ogg", "matches an \"include\" pattern in game.json"},
    };
    test_pack_write(paths[0], BASE, TD_COUNT(BASE));
    td_Assets *assets = open_packs(1);
    for (int i = 0; i < TD_COUNT(cases); i++)
        assert_refused(td_asset_find(assets, cases[i][0]), cases[i][1]);
    assert_refused(td_asset_find(assets, NULL), "path is null");
    assert_refused(td_asset_find(NULL, "a"), "there is no asset \"a\"");
    assert_refused(td_asset_path(assets, 0x1f), "no pack has the asset @1f");
    assert_refused(td_asset_bytes(assets, 0, NULL), "the asset is null; expected a raw file");
    assert_refused(tdi_assets_need(assets, test_asset_id("assets/a.txt"), TD_ASSET_MAP),
                   "\"assets/a.txt\" is a raw file; expected a map");
    td_assets_close(assets);
}

TEST(a_later_pack_overrides_and_hides) {
    const TestAsset patch[] = {
        {"assets/a.txt", TD_ASSET_BYTES, "patched", 7},
        {"assets/long.txt", TD_ASSET_NONE},
        {"assets/Ölfeld 地図.txt", TD_ASSET_BYTES, "by path", 7, .id = 99},
        {"old/a.txt", TD_ASSET_BYTES, "new", 3},
    };
    test_pack_write(paths[0], BASE, TD_COUNT(BASE));
    test_pack_write(paths[1], patch, TD_COUNT(patch));
    td_Assets *assets = open_packs(2);
    assert_string_equal(text_at(assets, "assets/a.txt"), "patched");
    assert_string_equal(text_at(assets, "assets/a.txt#part"), "part");
    assert_string_equal(text_at(assets, "old/a.txt"), "new");
    assert_refused(td_asset_find(assets, "assets/long.txt"), "there is no asset");
    assert_int_equal(td_asset_kind(assets, test_asset_id("assets/long.txt")), TD_ASSET_NONE);
    const char *modded = td_asset_bytes(assets, test_asset_id(patch[2].path), NULL);
    assert_string_equal(modded, "by path");
    assert_ptr_equal(td_asset_bytes(assets, 99, NULL), modded);
    td_assets_close(assets);
}

TEST(only_what_rules_read_is_hashed) {
    TestAsset list[] = {
        {"a", TD_ASSET_BYTES, "1", 1}, {"b", TD_ASSET_BYTES, "2", 1}, {"c", TD_ASSET_IMAGE, "3", 1}};
    td_Assets *assets = test_assets(NULL, list, 3);
    uint64_t hash = tdi_assets_simulated_hash(assets);
    test_assets_mount(assets, (TestAsset[]){list[1], list[0], {"c", TD_ASSET_IMAGE, "small", 5}}, 3, NULL);
    assert_int_equal(tdi_assets_simulated_hash(assets), hash);
    list[0].bytes = "2";
    list[1].bytes = "1";
    test_assets_mount(assets, list, 3, NULL);
    assert_int_not_equal(tdi_assets_simulated_hash(assets), hash);
    tdi_assets_destroy(assets);
}

TEST(an_unfinished_pack_leaves_the_old_one) {
    test_pack_write(paths[0], BASE, 1);
    tdi_PackWriter *writer = tdi_pack_begin(paths[0]);
    const tdi_AssetEntry entry = {7, TD_ASSET_BYTES, "seven"};
    assert_ok(tdi_pack_add(writer, &entry, NULL, 0));
    assert_refused(tdi_pack_add(writer, &entry, NULL, 0), "seven has the id @7; expected one");
    tdi_pack_abandon(writer);
    tdi_FolderList list;
    assert_ok(tdi_folder_list(folder, &list));
    for (int i = 0; i < list.count; i++)
        assert_null(strstr(list.entries[i].name, ".tmp"));
    tdi_folder_list_free(&list);
    td_Assets *assets = open_packs(1);
    assert_string_equal(text_at(assets, "assets/a.txt"), "first");
    td_assets_close(assets);
}

TEST(other_files_are_refused) {
    size_t size;
    char *bytes = base_bytes(&size);
    for (size_t cut = 0; cut < size; cut += 7) {
        assert_ok(overwrite(bytes, cut));
        assert_refused(open_packs(1),
                       cut < 8 ? "0.pack is not a pack" : "0.pack is damaged: it is cut short");
    }
    bytes[size - 2] ^= 1;
    assert_ok(overwrite(bytes, size));
    assert_refused(open_packs(1), "its index does not match its checksum");
    bytes[size - 2] ^= 1;
    bytes[40] ^= 1;
    assert_ok(overwrite(bytes, size));
    td_Assets *assets = open_packs(1);
    assert_refused(td_asset_bytes(assets, test_asset_id("assets/a.txt"), NULL), "assets/a.txt in the pack");
    assert_contains(td_error(), "it does not match its checksum");
    assert_string_equal(text_at(assets, "assets/a.txt#part"), "part");
    assert_refused(tdi_assets_mount(assets, (const char *[]){folder}, 1, NULL), "cannot read");
    assert_string_equal(text_at(assets, "assets/a.txt#part"), "part");
    td_assets_close(assets);
    bytes[8] = 2;
    assert_ok(overwrite(bytes, size));
    assert_refused(open_packs(1), "is of version 2, from a newer engine; expected version 1");
    assert_refused(td_assets_open(NULL, 1, 0), "packs[0] is null");
    assert_refused(td_assets_open(NULL, -1, 0), "count is -1");
    free(bytes);
}

TEST(a_pack_may_change_on_disk_while_it_is_open) {
    test_pack_write(paths[0], BASE, TD_COUNT(BASE));
    td_Assets *replaced = open_packs(1);
    test_pack_write(paths[0], &(TestAsset){"assets/a.txt", TD_ASSET_BYTES, "second", 6}, 1);
    assert_string_equal(text_at(replaced, "assets/a.txt"), "first");
    td_Assets *cut = open_packs(1);
    if (overwrite("", 0)) // which Windows refuses
        assert_refused(td_asset_bytes(cut, td_asset_find(cut, "assets/a.txt"), NULL), "has been cut short");
    td_assets_close(replaced);
    td_assets_close(cut);
}

static void mend_checksum(char *bytes, size_t size) {
    tdi_PackHeader header;
    memcpy(&header, bytes, sizeof header);
    uint64_t length = header.record_count * UINT64_C(88) + header.need_count * UINT64_C(8) + header.text_size;
    if (header.index_offset <= size && length <= size - header.index_offset)
        header.checksum = tdi_pack_checksum(&header, bytes + header.index_offset, length);
    memcpy(bytes, &header, sizeof header);
}

// What loads has its checksum, so it is one of those that went in.
static int load_all(td_Assets *assets) {
    int loaded = 0, index = 0;
    for (const tdi_AssetEntry *entry; (entry = tdi_assets_next(assets, &index));) {
        assert_ptr_equal(tdi_assets_entry(assets, entry->id), entry);
        assert_int_equal(tdi_assets_known(assets, entry->path), entry->id);
        const tdi_Asset *asset = tdi_assets_need(assets, entry->id, entry->kind);
        bool is_known = false;
        for (const TestAsset *given = BASE; asset && given < BASE + TD_COUNT(BASE); given++)
            is_known |= given->size == asset->size && memcmp(given->bytes, asset->bytes, asset->size) == 0;
        assert_true(!asset || is_known);
        loaded += is_known;
    }
    return loaded;
}

// With the index's checksum mended, so that the damage gets past it.
TEST(random_damage_is_refused_or_harmless) {
    long rounds = fuzz_rounds(1500), refused = 0, loaded = 0;
    td_Random random = td_random_stream(6);
    size_t size;
    char *whole = base_bytes(&size), bytes[1000];
    assert_true(size <= sizeof bytes);
    test_pack_write(paths[1], BASE + 1, 2);
    for (long round = 0; round < rounds; round++) {
        memcpy(bytes, whole, size);
        for (int left = td_random_int(&random, 1, 4); left > 0; left--) {
            int at = td_random_int(&random, 8, (int)size - 1),
                from = td_random_int(&random, 0, (int)size - 1);
            bytes[at] = (char)(round % 3 == 0   ? whole[from]
                               : round % 3 == 1 ? bytes[at] ^ 1 << from % 8
                                                : 0xff);
        }
        mend_checksum(bytes, size);
        assert_ok(tdi_file_remove(paths[0]) && overwrite(bytes, size));
        td_error_clear();
        td_Assets *assets = open_packs(1 + (int)(round & 1));
        if (!assets)
            assert_contains(td_error(), "0.pack");
        refused += !assets;
        loaded += load_all(assets);
        td_assets_close(assets);
    }
    assert_true(refused > rounds / 10 && loaded > rounds / 10);
    free(whole);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bytes_are_as_documented),
        cmocka_unit_test(assets_come_back_as_they_went_in),
        cmocka_unit_test(equal_files_are_stored_once),
        cmocka_unit_test(a_wrong_path_gets_advice),
        cmocka_unit_test(a_later_pack_overrides_and_hides),
        cmocka_unit_test(only_what_rules_read_is_hashed),
        cmocka_unit_test(an_unfinished_pack_leaves_the_old_one),
        cmocka_unit_test(other_files_are_refused),
        cmocka_unit_test(a_pack_may_change_on_disk_while_it_is_open),
        cmocka_unit_test(random_damage_is_refused_or_harmless),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
