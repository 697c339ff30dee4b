// Assets in runs: what is included, and what a save does to a running game.
#include "host/live.h"

#include "base/assets/manager.h"
#include "base/platform/process.h"
#include "host/assets/batch.h"
#include "host/assets/verify.h"
#include "host/files/png_file.h"
#include "host/reload/excerpt.h"
#include "host/replay/replay.h"
#include "host/rewind/rewind.h"
#include "sim/history/ring.h"
#include "tandem/tandem.h"

#define SPEED_RULES                                          \
    "local speed = td.data('data/tuning.json').speed\n"      \
    "local G = td.state { sum = 0, picture = td.asset() }\n" \
    "td.start(function() G.picture = 'art/hero.png' end)\n"  \
    "td.system('add', function() G.sum = G.sum + speed; print(G.sum) end)\n"
#define SCENE(fields) "{\"version\": 1, \"entities\": {\"bat\": {\"Health\": {" fields "}}}}"
#define HEALTH_RULES                                                           \
    "local Health = td.component('Health', { hp = 1, hurt = 0 })\n"            \
    "td.system('show', function() for _, h in td.query(td.write(Health)) do\n" \
    "    h.hurt = h.hurt + 1; print(h.hp .. ' ' .. h.hurt) end end)\n"

static char game[TDI_MAX_PATH], recording[TDI_MAX_PATH];
static int jumps;

static void save_picture(const char *name, int width, uint8_t red) {
    uint8_t rgba[64][4];
    for (int i = 0; i < width; i++)
        memcpy(rgba[i], (uint8_t[]){red, (uint8_t)(i * i * red), 0, 255}, 4);
    put_text("game/art/.keep", "");
    assert_ok(tdi_png_write(IN_SCRATCH("draft.png"), &(tdi_Pixels){width, 1, rgba[0]}));
    assert_ok(tdi_file_rename(IN_SCRATCH("draft.png"), IN_SCRATCH(name)));
    redate(name);
}

static void put_speed_game(void) {
    put_text("game/sim.lua", SPEED_RULES);
    save_by_rename("game/data/tuning.json", "{\"speed\": 1}");
    save_picture("game/art/hero.png", 8, 10);
}

static tdi_RunOptions options_for(bool headless) {
    assert_ok(tdi_environment_set("XDG_CACHE_HOME", IN_SCRATCH("cache")));
    td_log_redirect(TD_LOG_INFO, keep_log, NULL);
    live.log[0] = 0;
    return (tdi_RunOptions){
        scratch_path(game, "game"), headless, UINT64_MAX, .threads = 2, .schedule = TD_SCHEDULE_GRAPH,
        .simd = td_simd_best()};
}

static bool open_headless(void) {
    tdi_run_close(live.run);
    tdi_RunOptions options = options_for(true);
    return (live.run = tdi_run_open(&options));
}

static bool count_jump(tdi_Attachment *self, td_World *world, const tdi_Jump *jump) {
    (void)self, (void)world, (void)jump;
    jumps++;
    return true;
}

static void open_window(const char *record) {
    static tdi_Attachment counter = {.jumped = count_jump};
    tdi_RunOptions options = options_for(false);
    options.record = record;
    assert_ok((live.run = tdi_run_open(&options)) && tdi_run_begin(live.run, draw_nothing));
    live.engine = live.run->engine;
    tdi_engine_attach(live.engine, &counter);
    assert_ok(live.reloader = tdi_reloader_create(live.run, live.engine,
                                                  &(tdi_ViewHooks){open_view, reopen_view, close_view}));
}

static void start_playing(const char *record) {
    open_window(record);
    expect_one_load();
    jumps = 0;
}

static int close_run(void) {
    tdi_reloader_destroy(live.reloader);
    bool ok = !live.engine || tdi_run_end(live.run, true);
    tdi_run_close(live.run);
    memset(&live, 0, sizeof live);
    return !ok;
}

static int end_run(void **state) {
    return close_run() | end_live(state);
}

#define RUN_TEST(name) cmocka_unit_test_setup_teardown(name, make_scratch, end_run)

static td_Assets *assets(void) {
    return live.run->options.assets;
}

static int red_of(const char *path) {
    const tdi_Asset *asset = tdi_assets_need(assets(), td_asset_find(assets(), path), TD_ASSET_IMAGE);
    assert_ok(asset);
    return *(const uint8_t *)asset->bytes;
}

static void expect_nothing(void) {
    wait_ms(1000);
    assert_int_equal(live.loads + live.failures, 0);
}

TEST(literals_and_patterns_decide_what_a_run_has) {
    const char *files[] = {"named", "in_view", "commented", "tested", "hidden", "items/a", "other/b"};
    for (int i = 0; i < TD_COUNT(files); i++) {
        char name[100];
        snprintf(name, sizeof name, "game/%s.txt", files[i]);
        put_text(name, files[i]);
    }
    put_text("game/items/a.txt~", "backup");
    put_text("game/items/out.pack", "a pack");
    put_text("game/game.json", "{\"include\": [\"items\",\n\"nothing/*\"]}");
    put_text("game/sim.lua", "local a, b = '.\\\\named.txt', 'view.lua' -- 'commented.txt'");
    put_text("game/view.lua", "local a = [[in_view.txt]]");
    put_text("game/tests/a.lua", "local a = 'tested.txt'");
    put_text("game/.tools/a.lua", "local a = 'hidden.txt'");
    assert_ok(open_headless());
    assert_string_equal(live.log, "game.json:2: the pattern \"nothing/*\" includes no file\n");
    tdi_TextBuilder paths = {.allocator = td_system_allocator()};
    int index = 0;
    for (const tdi_AssetEntry *entry; (entry = tdi_assets_next(assets(), &index));)
        tdi_text_printf(&paths, "%s ", entry->path);
    assert_string_equal(paths.data, "in_view.txt items/a.txt named.txt ");
    tdi_text_free(&paths);
    assert_refused(td_asset_find(assets(), "other/b.txt"), "add \"include\": [\"other/*.txt\"] to game.json");
    assert_refused(td_asset_find(assets(), "Other/b.txt"), "the file is spelt \"other/b.txt\"");
    assert_refused(td_asset_find(assets(), "../b.png"), "leaves the game's folder");
}

TEST(a_game_without_assets_leaves_no_file) {
    put_text("game/sim.lua", "local a, b, c = 'sim.lua', '.png', 'tile_' .. 1 .. '_a.png'");
    put_text("game/notes.txt", "unused");
    assert_ok(open_headless());
    assert_string_equal(live.log, "");
    assert_true(tdi_file_is_absent(IN_SCRATCH("game/assets.ids")) && tdi_file_is_absent(IN_SCRATCH("cache")));
}

TEST(all_errors_are_told_but_a_missing_picture_is_none) {
    put_speed_game();
    put_text("game/view.lua", "local a = 'art/bad.png'\nlocal b = 'Art/Hero.png'\nlocal c = 'art/none.png'");
    put_text("game/art/bad.png", "no picture");
    assert_refused(open_headless(), "the assets have 2 errors");
    assert_contains(live.log, "art/bad.png: ");
    assert_contains(
        live.log,
        "view.lua:2: \"Art/Hero.png\" is in the wrong letter case; the file is spelt \"art/hero.png\"");
    put_text("game/view.lua", "\n\nlocal c = 'art/none.png'");
    assert_ok(open_headless());
    assert_int_equal(td_asset_find(assets(), "art/none.png"), tdi_asset_id_for("art/none.png", 0));
    assert_string_equal(live.log, "view.lua:3: cannot find \"art/none.png\"\n");
    const tdi_Asset *asset;
    td_Asset none = td_asset_find(assets(), "art/none.png");
    td_error_clear();
    assert_int_equal(tdi_assets_peek(assets(), none, TD_ASSET_IMAGE, &asset), TDI_ASSET_FAILED);
    assert_string_equal(td_asset_path(assets(), none), "art/none.png");
    assert_string_equal(td_error(), "");
}

TEST(a_save_and_old_code_survive_a_move) {
    put_speed_game();
    assert_ok(open_headless());
    size_t size;
    void *saved = td_world_save(live_world(), td_system_allocator(), &size);
    uint64_t hash = td_world_hash(live_world());
    td_Asset id = td_asset_find(assets(), "art/hero.png");
    assert_ok(saved && tdi_file_rename(IN_SCRATCH("game/art/hero.png"), IN_SCRATCH("game/герой 1.png")));
    assert_ok(open_headless());
    assert_contains(live.log, "sim.lua:3: \"art/hero.png\" is now \"герой 1.png\"");
    assert_int_equal(td_world_hash(live_world()), hash);
    put_text("game/sim.lua",
             "local G = td.state { sum = 0, picture = td.asset() }\n"
             "td.system('show', function() print(G.picture, G.picture == 'герой 1.png') end)");
    assert_ok(open_headless() && td_world_load(live_world(), saved, size));
    td_release(td_system_allocator(), saved, size, 1);
    assert_ok(td_world_set_output(live_world(), keep_printed, NULL) && td_world_step(live_world()));
    assert_string_equal(live.printed, "герой 1.png\ttrue");
    assert_int_equal(td_asset_find(assets(), "герой 1.png"), id);
}

static uint64_t hash_after_a_tick(void) {
    assert_ok(open_headless() && td_world_step(live_world()));
    return td_world_hash(live_world());
}

TEST(moving_a_solid_map_leaves_the_hash_alone) {
    const char *format = "<map orientation='orthogonal' width='2' height='1' tilewidth='8' tileheight='1'>"
                         "<tileset firstgid='1' name='t' tilewidth='8' tileheight='1'><image source='a.png'/>"
                         "</tileset><layer name='ground' width='2' height='1'><properties><property "
                         "name='solid' type='bool' value='true'/></properties><data encoding='csv'>1,%d"
                         "</data></layer></map>";
    char map[512];
    save_picture("game/art/a.png", 8, 1);
    snprintf(map, sizeof map, format, 0);
    put_text("game/art/m.tmx", map);
    put_text("game/sim.lua", "td.start(function() td.spawn { Transform = {}, TileMap = { map = "
                             "'art/m.tmx' }, Collider = { shape = 'map' } } end)");
    uint64_t hash = hash_after_a_tick();
    assert_ok(tdi_file_rename(IN_SCRATCH("game/art"), IN_SCRATCH("game/a much longer name")));
    assert_int_equal(hash_after_a_tick(), hash);
    snprintf(map, sizeof map, format, 1);
    put_text("game/a much longer name/m.tmx", map);
    assert_int_not_equal(hash_after_a_tick(), hash);
}

TEST(each_save_of_a_picture_swaps_it_once_without_a_jump) {
    put_speed_game();
    start_playing(NULL);
    td_World *world = live_world();
    for (int red = 20; red <= 40; red += 10) {
        save_picture("game/art/hero.png", 8, (uint8_t)red);
        expect_one_load();
        assert_int_equal(red_of("art/hero.png"), red);
        assert_contains(tdi_reloader_news(live.reloader), "reloaded art/hero.png in ");
    }
    put_text("game/art/unrelated.txt", "x");
    redate("game/art");
    expect_nothing();
    assert_true(jumps == 0 && live_world() == world);
}

TEST(a_file_moves_goes_and_comes_back_under_a_running_game) {
    put_speed_game();
    start_playing(NULL);
    td_Asset id = td_asset_find(assets(), "art/hero.png");
    assert_ok(tdi_file_rename(IN_SCRATCH("game/art"), IN_SCRATCH("game/people")));
    redate("game");
    expect_one_load();
    assert_string_equal(td_asset_path(assets(), id), "people/hero.png");
    assert_int_equal(jumps, 1); // rules read the new path
    save_picture("game/people/hero.png", 8, 60);
    expect_one_load();
    assert_int_equal(red_of("art/hero.png"), 60);
    assert_ok(tdi_file_remove(IN_SCRATCH("game/people/hero.png")));
    redate("game/people");
    expect_one_load();
    assert_true(td_asset_find(assets(), "art/hero.png") == id && !tdi_assets_entry(assets(), id));
    save_picture("game/people/hero.png", 8, 70);
    expect_one_load();
    assert_int_equal(red_of("art/hero.png"), 70);
}

TEST(a_half_written_or_bad_file_keeps_the_last_good_version) {
    put_speed_game();
    start_playing(NULL);
    assert_string_equal(next_frame(), "1");
    save_in_place("game/data/tuning.json", "{\"spe");
    wait_ms(300);
    assert_int_equal(live.loads + live.failures, 0);
    assert_string_equal(next_frame(), "2");
    save_in_place("game/data/tuning.json", "{\"speed\": 10}");
    expect_one_load();
    assert_string_equal(next_frame(), "12");
    assert_int_equal(jumps, 1);

    save_by_rename("game/art/hero.png", "\x89PNG\r\n\x1a\n");
    expect_failure("art/hero.png: ");
    assert_int_equal(red_of("art/hero.png"), 10);
    save_picture("game/art/hero.png", 8, 50);
    expect_one_load();
    assert_true(red_of("art/hero.png") == 50 && jumps == 1);
    assert_string_equal(next_frame(), "22");
}

TEST(a_window_starts_once_its_assets_are_mended) {
    put_speed_game();
    save_by_rename("game/data/tuning.json", "{\n\"speed\" 1}");
    open_window(NULL);
    expect_failure("data/tuning.json:2");
    assert_string_equal(tdi_excerpt_find(td_engine_failure(live.engine), game).lines[1], "\"speed\" 1}");
    save_by_rename("game/data/tuning.json", "{\"speed\": 3}");
    expect_one_load();
    assert_string_equal(next_frame(), "3");
}

TEST(new_literals_files_and_settings_are_taken_up) {
    put_text("game/sim.lua", "");
    save_picture("game/art/a.png", 8, 1);
    start_playing(NULL);
    save_by_rename("game/view.lua", "local a, b = 'art/a.png', 'art/later.png'");
    expect_one_load();
    assert_int_equal(red_of("art/a.png"), 1);
    save_picture("game/art/later.png", 8, 2);
    redate("game/art");
    expect_one_load();
    assert_int_equal(red_of("art/later.png"), 2);

    save_by_rename("game/game.json", "{\"include\": \"art\"}");
    expect_one_load();
    put_text("game/art/deep/new.txt", "new");
    redate("game/art");
    expect_one_load();
    assert_ok(td_asset_find(assets(), "art/deep/new.txt"));
    for (int pixels = 2; pixels <= 4; pixels += 2) {
        save_by_rename("game/art/a.png.settings",
                       pixels == 2 ? "{\"pixels_per_metre\": 2}" : "{\"pixels_per_metre\": 4}");
        redate("game/art");
        expect_one_load();
        assert_true(td_image_world_size(assets(), td_asset_find(assets(), "art/a.png")).x * (float)pixels ==
                    8);
    }
}

TEST(the_first_scene_follows_its_file_unless_that_has_a_mistake) {
    put_text("game/game.json", "{\"scene\": \"a.scene.json\"}");
    put_text("game/sim.lua", HEALTH_RULES);
    save_by_rename("game/a.scene.json", SCENE("\"hp\": 5"));
    start_playing(NULL);
    assert_string_equal(next_frame(), "5 1");
    save_by_rename("game/a.scene.json", SCENE("\"hp\": 6, \"armour\": 2"));
    expect_failure("armour");
    assert_int_equal(jumps, 0);
    save_by_rename("game/a.scene.json", SCENE("\"hp\": 6"));
    expect_one_load();
    assert_string_equal(next_frame(), "6 2");
}

// A column of four cells, which is solid from this row down.
static void save_map(int first_row) {
    char text[600];
    snprintf(text, sizeof text,
             "<map orientation='orthogonal' width='1' height='4' tilewidth='16' tileheight='16'>"
             "<tileset firstgid='1' name='rock' tilewidth='16' tileheight='1' tilecount='1' columns='1'>"
             "<image source='art/rock.png' width='16' height='1'/></tileset>"
             "<layer name='ground' width='1' height='4'><properties>"
             "<property name='solid' type='bool' value='true'/></properties>"
             "<data encoding='csv'>0,%d,%d,1</data></layer></map>",
             first_row <= 1, first_row <= 2);
    save_by_rename("game/cave.tmx", text);
}

static const char *play_from_ticks_ago(int ticks) {
    assert_ok(td_engine_rewind_ticks(live.engine, ticks));
    next_frame();
    return next_frame();
}

TEST(a_map_changes_under_the_running_code_and_old_ticks_are_not_run_with_it) {
    put_text("game/game.json", "{\"scene\": \"cave.tmx\"}");
    put_text("game/sim.lua", "local G = td.state { sum = 0, ticks = 0 }\n"
                             "td.system('plumb', function()\n"
                             "    local _, _, point = td.cast_ray(td.vec2(0.5, 0), td.vec2(0.5, -9))\n"
                             "    G.sum, G.ticks = G.sum + math.floor(0.5 - point.y), G.ticks + 1\n"
                             "    print(G.ticks .. ' ' .. G.sum)\n"
                             "end)\n");
    save_picture("game/art/rock.png", 16, 1);
    save_map(3);
    start_playing(NULL);
    td_World *world = live_world();
    td_History *history = live.engine->rewind->history;
    history->interval = history->options.interval = 100; // so that no tick gets a snapshot of its own
    for (int i = 0; i < 5; i++)
        next_frame();
    assert_string_equal(next_frame(), "6 18");
    save_map(1);
    expect_one_load();
    assert_true(jumps == 1 && live_world() == world);
    assert_string_equal(next_frame(), "7 19");
    char *rest;
    long ticks = strtol(play_from_ticks_ago(4), &rest, 10), sum = strtol(rest, NULL, 10);
    assert_true(ticks < 7);
    assert_int_equal(sum, 3 * (ticks - 1) + 1);
}

TEST(scenes_that_no_run_loads_can_be_checked) {
    put_text("game/game.json", "{\"include\": \"*.scene.json\"}");
    put_text("game/sim.lua", HEALTH_RULES);
    put_text("game/a.scene.json", SCENE("\"hp\": 5"));
    put_text("game/b.scene.json", SCENE("\"hq\": 5"));
    tdi_RunOptions options = options_for(true);
    tdi_Manifest *manifest = tdi_manifest_read(game);
    tdi_Batch *batch = manifest ? tdi_batch_cook(tdi_cook_plan(manifest, NULL), &options) : NULL;
    assert_ok(batch);
    assert_int_equal(tdi_game_check_scenes(game, batch->packs.items, batch->packs.count), 1);
    assert_contains(live.log, "b.scene.json:1");
    tdi_batch_free(batch);
    tdi_manifest_free(manifest);
}

static bool verify(const char *profile) {
    tdi_RunOptions options = options_for(true);
    assert_ok(options.replay = tdi_replay_open(recording));
    options.asset_profile = profile;
    tdi_Run *run = tdi_run_open(&options);
    assert_ok(run && td_world_set_output(tdi_run_world(run), keep_printed, NULL));
    bool ok = tdi_run_play(run);
    tdi_run_close(run);
    tdi_replay_close(options.replay);
    return ok;
}

TEST(a_recording_holds_a_swap_and_names_what_has_changed_since) {
    put_speed_game();
    start_playing(scratch_path(recording, "run.tdrec"));
    assert_string_equal(next_frame(), "1");
    save_by_rename("game/data/tuning.json", "{\"speed\": 5}");
    expect_one_load();
    assert_string_equal(next_frame(), "6");
    assert_int_equal(close_run(), 0);
    save_picture("game/art/hero.png", 8, 99);
    assert_ok(verify("draft"));
    assert_null(strstr(live.log, "hero.png"));
    save_by_rename("game/data/tuning.json", "{\"speed\": 7}");
    assert_refused(verify(NULL), "data/tuning.json has changed");
}

TEST(later_packs_override_earlier_ones) {
    const char *texts[] = {"patch", "mod", "own"};
    put_text("game/sim.lua", "local a = 'a.txt'");
    for (int i = 0; i < TD_COUNT(texts); i++) {
        save_by_rename("game/a.txt", texts[i]);
        tdi_RunOptions options = options_for(true);
        tdi_Manifest *manifest = tdi_manifest_read(game);
        tdi_Batch *batch = manifest ? tdi_batch_cook(tdi_cook_plan(manifest, NULL), &options) : NULL;
        assert_ok(batch && batch->packs.count == 1);
        assert_ok(
            tdi_file_rename(*(char **)batch->packs.items, IN_SCRATCH(i == 0 ? "game/patch.pack" : texts[i])));
        tdi_batch_free(batch);
        tdi_manifest_free(manifest);
    }
    put_text("game/game.json", "{\"packs\": [\"patch.pack\"]}");
    assert_ok(open_headless());
    assert_string_equal(td_asset_bytes(assets(), td_asset_find(assets(), "a.txt"), NULL), "patch");
    close_run();
    tdi_RunOptions options = options_for(true);
    options.packs = IN_SCRATCH("mod");
    assert_ok(live.run = tdi_run_open(&options));
    assert_string_equal(td_asset_bytes(assets(), td_asset_find(assets(), "a.txt"), NULL), "mod");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RUN_TEST(literals_and_patterns_decide_what_a_run_has),
        RUN_TEST(a_game_without_assets_leaves_no_file),
        RUN_TEST(all_errors_are_told_but_a_missing_picture_is_none),
        RUN_TEST(a_save_and_old_code_survive_a_move),
        RUN_TEST(moving_a_solid_map_leaves_the_hash_alone),
        RUN_TEST(each_save_of_a_picture_swaps_it_once_without_a_jump),
        RUN_TEST(a_file_moves_goes_and_comes_back_under_a_running_game),
        RUN_TEST(a_half_written_or_bad_file_keeps_the_last_good_version),
        RUN_TEST(a_window_starts_once_its_assets_are_mended),
        RUN_TEST(new_literals_files_and_settings_are_taken_up),
        RUN_TEST(the_first_scene_follows_its_file_unless_that_has_a_mistake),
        RUN_TEST(a_map_changes_under_the_running_code_and_old_ticks_are_not_run_with_it),
        RUN_TEST(scenes_that_no_run_loads_can_be_checked),
        RUN_TEST(a_recording_holds_a_swap_and_names_what_has_changed_since),
        RUN_TEST(later_packs_override_earlier_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
