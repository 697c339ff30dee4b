#include "cook/kit.h"

#include "base/platform/overwrite.h"

TestGame *game_create(void) {
    TestGame *game = calloc(1, sizeof *game);
    assert_ok(game && tdi_folder_make_temporary("tandem-cook", game->top) &&
              tdi_path_format(game->folder, "%s/game", game->top) && tdi_folder_make(game->folder) &&
              tdi_path_format(game->cache, "%s/cache", game->top));
    game->options = (tdi_CookOptions){.folder = game->folder, .cache = game->cache};
    game->problems.allocator = td_system_allocator();
    game->arena = tdi_arena(UINT64_MAX);
    assert_ok(game->assets = tdi_assets_create(&(tdi_AssetOptions){.is_synchronous = true}));
    return game;
}

TestGame *game_open(const char *folder) {
    TestGame *game = game_create();
    assert_ok(tdi_path_format(game->folder, "%s", folder));
    game->options.leaves_no_trace = true;
    return game;
}

// A trial remembers the folders that it has seen, and the settings.
static void end_trial(TestGame *game) {
    tdi_trial_close(game->trial);
    game->trial = NULL;
}

void game_destroy(TestGame *game) {
    end_trial(game);
    tdi_assets_destroy(game->assets);
    tdi_cook_result_free(game->result);
    tdi_text_free(&game->problems);
    tdi_arena_free(&game->arena);
    assert_ok(tdi_folder_remove(game->top));
    free(game);
}

static void prepare(TestGame *game, const char *path, char whole[TDI_MAX_PATH]) {
    end_trial(game);
    assert_ok(tdi_path_format(whole, "%s/%.*s", game->folder, (int)(tdi_path_last_part(path) - path), path) &&
              tdi_folder_make(whole) && tdi_path_format(whole, "%s/%s", game->folder, path));
}

void game_write_bytes(TestGame *game, const char *path, const void *bytes, size_t size) {
    char whole[TDI_MAX_PATH];
    prepare(game, path, whole);
    FILE *file = tdi_file_overwrite(whole);
    assert_ok(file && tdi_file_close(file, whole, size == 0 || fwrite(bytes, 1, size, file) == size));
}

void game_write(TestGame *game, const char *path, const char *text) {
    game_write_bytes(game, path, text, strlen(text));
}

void game_move(TestGame *game, const char *from, const char *to) {
    char old_path[TDI_MAX_PATH], new_path[TDI_MAX_PATH];
    prepare(game, from, old_path);
    prepare(game, to, new_path);
    assert_ok(tdi_file_rename(old_path, new_path));
}

void game_remove(TestGame *game, const char *path) {
    char whole[TDI_MAX_PATH];
    prepare(game, path, whole);
    assert_ok(tdi_folder_remove(whole));
}

void game_set_settings(TestGame *game, const char *json) {
    end_trial(game);
    assert_ok(game->options.settings =
                  tdi_node_parse(&game->arena.allocator, "game.json", json, strlen(json)));
}

static void set_roots(TestGame *game, const char *lines) {
    td_Array roots = td_array(&game->arena.allocator, sizeof(tdi_Root));
    while (*lines) {
        size_t length = strcspn(lines, "\n");
        tdi_Root root = {{{"sim.lua", roots.count + 1}, tdi_arena_copy(&game->arena, lines, length)}};
        assert_ok(td_array_push(&roots, &root));
        lines += length + (lines[length] != 0);
    }
    game->options.roots = roots.items;
    game->options.root_count = roots.count;
}

bool game_cook(TestGame *game, const char *roots) {
    set_roots(game, roots);
    tdi_cook_result_free(game->result);
    tdi_text_clear(&game->problems);
    const tdi_CookResult *result = game->result = tdi_cook(&game->options);
    if (!result) {
        tdi_text_printf(&game->problems, "error: %s\n", td_error());
        return false;
    }
    for (int i = 0; i < result->problem_count; i++)
        tdi_text_printf(&game->problems, "%s: %s\n", result->problems[i].is_warning ? "warning" : "error",
                        result->problems[i].message);
    assert_ok(tdi_assets_mount(game->assets, result->packs, result->pack_count, NULL));
    tdi_assets_tidy(game->assets);
    return result->error_count == 0;
}

const char *game_problems(const TestGame *game) {
    return tdi_text_string(&game->problems);
}

td_Asset game_id(const TestGame *game, const char *path) {
    td_Asset id = tdi_assets_find(game->assets, path);
    assert_ok(id);
    return id;
}

const tdi_Asset *game_asset(const TestGame *game, const char *path, td_AssetKind kind) {
    const tdi_Asset *asset = tdi_assets_need(game->assets, game_id(game, path), kind);
    assert_ok(asset);
    return asset;
}

static bool check_product(const tdi_AssetEntry *entry, const void *bytes, size_t size, void *user) {
    const tdi_AssetLoader *loader = tdi_asset_loader(entry->kind);
    (void)user;
    assert_ok(!loader->check || loader->check(entry, bytes, size));
    return true;
}

bool game_try(TestGame *game, const char *path, const char *changed, const void *bytes, size_t size) {
    if (!game->trial)
        assert_ok(game->trial = tdi_trial_open(&game->options));
    return tdi_trial_run(game->trial, path, &(tdi_Input){changed, bytes, size}, check_product, NULL);
}
