// Scenes: cooking, loading and spawning them, and a walk across a streamed world.
#include "streaming.h"

#include "base/platform/file.h"
#include "host/cook/cook.h"
#include "tandem/tandem.h"

#include <string.h>

enum {
    ENTITIES = 100000
};

void write_text(const char *folder, const char *name, const char *text) {
    char path[TDI_MAX_PATH];
    REQUIRE(tdi_path_format(path, "%s/%s", folder, name) && tdi_file_write(path, text, strlen(text)));
}

td_Assets *cook_afresh(const char *folder, const char *root, size_t budget) {
    static int cooks;
    char cache[TDI_MAX_PATH];
    REQUIRE(tdi_path_format(cache, "%s/.cache%d", folder, cooks++));
    tdi_CookResult *result = tdi_cook(
        &(tdi_CookOptions){folder, cache, .roots = &(tdi_Root){{{"sim.lua", 1}, root}}, .root_count = 1});
    REQUIRE(result);
    bench_require(!result->problem_count, "%s", result->problem_count ? result->problems[0].message : "");
    td_Assets *assets = td_assets_open(result->packs, result->pack_count, budget);
    REQUIRE(assets);
    tdi_cook_result_free(result);
    return assets;
}

static void write_big_scene(const char *folder) {
    write_text(
        folder, "assets/crate.prefab.json",
        "{\"Transform\": {}, \"Shape\": {\"kind\": \"box\", \"colour\": \"#ff8000\"}, \"Collider\": {}}");
    tdi_TextBuilder text = {td_system_allocator()};
    for (int i = 0; i < ENTITIES; i++)
        tdi_text_printf(&text,
                        "%s\n\"crate%d\": {\"prefab\": \"assets/crate.prefab.json\", "
                        "\"Transform\": {\"position\": [%d.5, %d.5]}}",
                        i ? "," : "{\"entities\": {", i, i % 300, i / 300);
    tdi_text_append(&text, "}}");
    write_text(folder, "assets/big.scene.json", tdi_text_string(&text));
    tdi_text_free(&text);
}

static td_World *create_world(td_Assets *assets) {
    td_WorldOptions options = td_world_defaults();
    options.assets = assets;
    td_World *world = td_world_create(&options);
    REQUIRE(world);
    return world;
}

typedef struct Big {
    const char *folder;
    td_Assets *assets;
    int loads_before; // so that it is already bound
} Big;

static double time_cook(void *user) {
    uint64_t start = bench_ns();
    td_assets_close(cook_afresh(((const Big *)user)->folder, "assets/big.scene.json", 0));
    return (double)(bench_ns() - start) / 1e6;
}

static double time_load(void *user) {
    const Big *big = user;
    td_World *world = create_world(big->assets);
    td_Asset file = td_asset_find(big->assets, "assets/big.scene.json");
    for (int i = 0; i < big->loads_before; i++)
        REQUIRE(td_despawn(world, td_spawn_file(world, file, NULL)));
    uint64_t start = bench_ns();
    REQUIRE(td_spawn_file(world, file, NULL));
    double milliseconds = (double)(bench_ns() - start) / 1e6;
    bench_require(td_entity_count(world) == ENTITIES + 1, "entities went missing");
    td_world_destroy(world);
    return milliseconds;
}

typedef struct Spawning {
    td_Assets *assets; // null for a declared prefab
    int at_once;
} Spawning;

static double time_spawns(void *user) {
    const Spawning *way = user;
    static td_Entity entities[ENTITIES];
    td_World *world = create_world(way->assets);
    td_Prefab prefab =
        td_prefab(world, "Crate", (td_Value[]){{TD_TRANSFORM}, {TD_SHAPE}, {TD_COLLIDER}, {0}});
    td_Asset file = way->assets ? td_asset_find(way->assets, "assets/crate.prefab.json") : 0;
    uint64_t start = 0;
    for (int round = 0; round < 2; round++) { // the first makes room
        for (int i = 0; round && i < ENTITIES; i++)
            td_despawn(world, entities[i]);
        start = bench_ns();
        for (int i = 0; i < ENTITIES; i += way->at_once)
            if (!(file ? td_spawn_file_many(world, file, way->at_once, entities + i)
                       : td_spawn_many(world, prefab, way->at_once, entities + i)))
                REQUIRE(false);
    }
    double nanoseconds = (double)(bench_ns() - start) / ENTITIES;
    td_world_destroy(world);
    return nanoseconds;
}

static void bench_big_scene(Bench *bench, const char *folder) {
    write_big_scene(folder);
    if (bench_workload(bench, "A scene of 100,000 entities", "ms")) {
        td_Assets *assets = cook_afresh(folder, "assets/big.scene.json", 0);
        Big cold = {folder, assets}, warm = {folder, assets, 1};
        bench_rounds(bench, 5);
        bench_ours(bench, "Cook", time_cook, &cold);
        bench_ours(bench, "Bind and land", time_load, &cold);
        bench_ours(bench, "Land", time_load, &warm);
        bench_measure(bench);
        td_assets_close(assets);
    }
    if (bench_workload(bench, "Spawn a prefab", "ns an entity")) {
        td_Assets *assets = cook_afresh(folder, "assets/crate.prefab.json", 0);
        Spawning ways[] = {{NULL, 1}, {assets, 1}, {NULL, 1000}, {assets, 1000}};
        const char *names[] = {"Declared", "From a file", "Declared, 1,000 at once",
                               "From a file, 1,000 at once"};
        for (int i = 0; i < TD_COUNT(ways); i++)
            bench_ours(bench, names[i], time_spawns, &ways[i]);
        bench_measure(bench);
        td_assets_close(assets);
    }
}

int main(int argc, char **argv) {
    char folder[TDI_MAX_PATH], assets[TDI_MAX_PATH];
    REQUIRE(tdi_folder_make_temporary("tandem-bench", folder) &&
            tdi_path_format(assets, "%s/assets", folder) && tdi_folder_make(assets));
    Bench *bench = bench_begin("streaming", argc, argv);
    if (bench_workload(bench, "Walk over sprites", "ms a frame"))
        bench_walk(bench, folder, false);
    if (bench_workload(bench, "Walk over maps", "ms a frame"))
        bench_walk(bench, folder, true);
    bench_big_scene(bench, folder);
    tdi_folder_remove(folder);
    return bench_end(bench);
}
