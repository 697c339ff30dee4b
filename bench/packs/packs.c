// The resource manager's own costs: with very many assets, and while far more than the budget streams by.
#include "base/assets/manager.h"
#include "base/assets/pack.h"
#include "base/platform/clock.h"
#include "base/platform/file.h"
#include "base/platform/virtual_memory.h"
#include "harness.h"
#include "tandem/random.h"

#include <stdio.h>

enum {
    MANY = 100000,
    CHUNKS = 1280,
    CHUNK_SIZE = 256 << 10,
    BUDGET = CHUNKS / 10 * CHUNK_SIZE,
};

static char path[TDI_MAX_PATH];

// Ids count from 1. Half of each asset is noise.
static void write_pack(int count, size_t size) {
    static uint64_t words[CHUNK_SIZE / 8];
    tdi_Packer *packer = tdi_packer_create();
    tdi_PackWriter *writer = tdi_pack_begin(path);
    tdi_TextBuilder stored = {.allocator = td_system_allocator()};
    td_Random random = td_random_stream(1);
    bool ok = packer && writer;
    for (int i = 1; ok && i <= count; i++) {
        char name[64];
        snprintf(name, sizeof name, "assets/region %d/thing %d.bin", i / 100, i);
        for (size_t word = 0; word < size / 16; word++)
            words[word] = td_random_u64(&random);
        tdi_AssetEntry entry = {(td_Asset)i, TD_ASSET_BYTES, name};
        tdi_text_clear(&stored);
        ok = tdi_packer_store(packer, words, size, 1, &entry, &stored) &&
             tdi_pack_add(writer, &entry, stored.data, stored.length);
    }
    bench_require(ok && tdi_pack_finish(writer), "%s", td_error());
    tdi_text_free(&stored);
    tdi_packer_destroy(packer);
}

static td_Assets *open_pack(size_t budget) {
    td_Assets *assets = td_assets_open((const char *[]){path}, 1, budget);
    bench_require(assets, "%s", td_error());
    return assets;
}

static void read_assets(td_Assets *assets, int first, int count) {
    for (int id = first; id < first + count; id++)
        if (!tdi_assets_need(assets, (td_Asset)id, TD_ASSET_BYTES))
            bench_require(false, "%s", td_error());
}

static double open_trial(void *user) {
    (void)user;
    uint64_t start = bench_ns();
    td_Assets *assets = open_pack(0);
    double milliseconds = (double)(bench_ns() - start) / 1e6;
    td_assets_close(assets);
    return milliseconds;
}

static double read_trial(void *assets) {
    read_assets(assets, 1, 1000);
    uint64_t start = bench_ns();
    for (int round = 0; round < 1000; round++)
        read_assets(assets, 1, 1000);
    return (double)(bench_ns() - start) / 1e6;
}

// The mean of the tidyings that free assets, which are the dearest.
static double tidy_trial(void *assets) {
    read_assets(assets, 1, MANY);
    while (tdi_assets_loading(assets).loaded == MANY)
        td_assets_tidy(assets);
    uint64_t start = bench_ns();
    int frames = 0;
    for (; tdi_assets_loading(assets).loaded; frames++)
        td_assets_tidy(assets);
    return (double)(bench_ns() - start) / 1e3 / frames;
}

static void race(Bench *bench, const char *name, const char *unit, BenchTrial *trial, void *user) {
    if (!bench_workload(bench, name, unit))
        return;
    bench_ours(bench, "Tandem", trial, user);
    bench_measure(bench);
}

// Each frame reads the chunks around it, and asks for one that lies well ahead.
static void stream(Bench *bench) {
    td_Jobs *jobs = td_jobs_create(2);
    size_t before = tdi_resident_bytes(), most = before;
    td_Assets *assets = open_pack(BUDGET);
    tdi_assets_set_jobs(assets, jobs);
    read_assets(assets, 1, 32);
    uint64_t total = 0;
    for (int at = 1; at + 32 <= CHUNKS; at++) {
        uint64_t start = bench_ns();
        tdi_assets_expect(assets, (td_Asset)at + 32, TD_PRIORITY_NORMAL);
        read_assets(assets, at, 9);
        td_assets_tidy(assets);
        total += bench_ns() - start;
        tdi_sleep_ns(2000000);
        size_t resident = tdi_resident_bytes();
        most = resident > most ? resident : most;
    }
    bench_limit(bench, "Streaming: main thread", "ms a frame", (double)total / 1e6 / (CHUNKS - 32), 1);
    bench_limit(bench, "Streaming: peak", "budgets", (double)tdi_assets_loading(assets).peak / BUDGET, 1);
    bench_limit(bench, "Streaming: resident memory", "budgets", (double)(most - before) / BUDGET, 1.5);
    td_assets_close(assets);
    td_jobs_destroy(jobs);
}

int main(int argc, char **argv) {
    Bench *bench = bench_begin("packs", argc, argv);
    char folder[TDI_MAX_PATH];
    bench_require(tdi_folder_make_temporary("tandem-bench", folder) &&
                      tdi_path_format(path, "%s/a.pack", folder),
                  "%s", td_error());
    write_pack(CHUNKS, CHUNK_SIZE);
    stream(bench);
    write_pack(MANY, 64);
    td_Assets *assets = open_pack(0);
    race(bench, "Open a pack of 100,000 assets", "ms", open_trial, NULL);
    race(bench, "Read an asset that is loaded", "ns", read_trial, assets);
    race(bench, "Tidy while 100,000 assets expire", "us a frame", tidy_trial, assets);
    td_assets_close(assets);
    tdi_folder_remove(folder);
    return bench_end(bench);
}
