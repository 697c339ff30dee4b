// Loading the source pictures of the Tiled corpus, with the files in the system's cache: from a pack through
// the resource manager, checksums included, and from the PNG files with libpng. Both run on one thread.
#include "base/assets/kinds/image.h"
#include "base/assets/manager.h"
#include "harness.h"
#include "host/cook/cook.h"

#include <png.h>
#include <stdio.h>
#include <stdlib.h>

#define CORPUS TANDEM_SOURCE_DIR "/../shared/corpus/tiled"
#define MOST_PICTURES 1000

static tdi_Root roots[MOST_PICTURES];
static int count;
static uint64_t png_bytes;
static tdi_CookResult *cooked;

static bool ends_with(const char *text, const char *end) {
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

static void find_pictures(const char *folder) {
    tdi_FolderList list;
    tdi_folder_list(folder, &list);
    for (int i = 0; i < list.count && count < MOST_PICTURES; i++) {
        char path[TDI_MAX_PATH];
        tdi_FileInfo info = {0};
        bench_require(tdi_path_format(path, "%s/%s", folder, list.entries[i].name) &&
                          tdi_file_info(path, &info),
                      "%s", td_error());
        if (info.is_folder) {
            find_pictures(path);
        } else if (ends_with(path, ".png") && !ends_with(path, ".expected.png")) {
            roots[count++].mention = (tdi_Mention){{"bench"}, strdup(path + sizeof CORPUS)};
            png_bytes += info.size;
        }
    }
    tdi_folder_list_free(&list);
}

static tdi_Pixels read_with_libpng(int index) {
    char path[TDI_MAX_PATH];
    png_image png = {.version = PNG_IMAGE_VERSION};
    bool ok = tdi_path_format(path, CORPUS "/%s", roots[index].mention.text) &&
              png_image_begin_read_from_file(&png, path);
    png.format = PNG_FORMAT_RGBA;
    tdi_Pixels pixels = {(int)png.width, (int)png.height, malloc((size_t)png.width * png.height * 4 + 1)};
    bench_require(ok && png_image_finish_read(&png, NULL, pixels.rgba, 0, NULL), "%s: %s", path, png.message);
    return pixels;
}

static double libpng(void *keeps) {
    static uint8_t *kept[MOST_PICTURES];
    uint64_t start = bench_ns();
    for (int i = 0; i < count; i++) {
        kept[i] = read_with_libpng(i).rgba;
        if (!keeps)
            free(kept[i]);
    }
    double milliseconds = (double)(bench_ns() - start) / 1e6;
    for (int i = 0; keeps && i < count; i++)
        free(kept[i]);
    return milliseconds;
}

static td_Assets *open_pack(size_t budget) {
    td_Assets *assets = td_assets_open(cooked->packs, cooked->pack_count, budget);
    bench_require(assets != NULL, "%s", td_error());
    return assets;
}

static const tdi_Asset *load(td_Assets *assets, int index) {
    const tdi_Asset *asset =
        tdi_assets_need(assets, tdi_assets_find(assets, roots[index].mention.text), TD_ASSET_IMAGE);
    bench_require(asset != NULL, "%s", td_error());
    return asset;
}

static void drop_nothing(void *user, void *copy) {
    (void)user, (void)copy;
}

// The view frees each picture's pixels by attaching its texture.
static double tandem(void *keeps) {
    uint64_t start = bench_ns();
    td_Assets *assets = open_pack(0);
    tdi_assets_set_view(assets, drop_nothing, NULL);
    for (int i = 0; i < count; i++) {
        const tdi_Asset *asset = load(assets, i);
        if (!keeps) {
            tdi_assets_tidy(assets);
            tdi_assets_attach(assets, asset, roots, 0);
        }
    }
    double milliseconds = (double)(bench_ns() - start) / 1e6;
    td_assets_close(assets);
    return milliseconds;
}

// libpng's simple reader applies a file's gamma, so only alpha is sure to agree.
static void compare_with_libpng(void) {
    td_Assets *assets = open_pack(0);
    for (int i = 0; i < count; i++) {
        tdi_Pixels expected = read_with_libpng(i);
        const tdi_Asset *asset = load(assets, i);
        bool same = asset->size == (size_t)expected.width * (size_t)expected.height * 4;
        for (size_t at = 3; same && at < asset->size; at += 4)
            // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): libpng has filled it
            same = ((const uint8_t *)asset->bytes)[at] == expected.rgba[at];
        bench_require(same, "%s differs", asset->entry->path);
        free(expected.rgba);
    }
    td_assets_close(assets);
}

static void race(Bench *bench, const char *name, void *keeps) {
    if (!bench_workload(bench, name, "ms"))
        return;
    bench_ours(bench, "Tandem", tandem, keeps);
    bench_peer(bench, "libpng", libpng, keeps);
    bench_measure(bench);
    bench_target(bench, "Tandem", NULL, 8);
}

int main(int argc, char **argv) {
    find_pictures(CORPUS);
    if (!count) {
        printf("images: skipped, as there is no corpus at %s\n", CORPUS);
        return 0;
    }
    char cache[TDI_MAX_PATH];
    bench_require(tdi_folder_make_temporary("tandem", cache), "%s", td_error());
    cooked = tdi_cook(&(tdi_CookOptions){
        .folder = CORPUS, .cache = cache, .roots = roots, .root_count = count, .leaves_no_trace = true});
    tdi_FileInfo pack = {0};
    bench_require(cooked && !cooked->error_count && cooked->pack_count == 1 &&
                      tdi_file_info(cooked->packs[0], &pack),
                  "the cook failed: %s", td_error());
    compare_with_libpng();

    Bench *bench = bench_begin("images", argc, argv);
    race(bench, "The corpus's pictures, each freed before the next", NULL);
    race(bench, "The corpus's pictures, all kept", roots);
    bench_limit(bench, "The pack, against the PNG files", "KB", (double)pack.size / 1024,
                (double)png_bytes / 1024);
    tdi_cook_result_free(cooked);
    tdi_folder_remove(cache);
    return bench_end(bench);
}
