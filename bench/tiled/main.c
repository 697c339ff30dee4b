// Importing a layer of 4,096 by 4,096 cells, no two chunks of which are alike. Packing it is left out.
#include "base/assets/kinds/map.h"
#include "harness.h"
#include "host/cook/trial.h"
#include "host/files/png_file.h"
#include "tandem/random.h"

#define SIDE 4096
#define TILES 64
#define XML_START                                                                                       \
    "<map width='4096' height='4096' tilewidth='1' tileheight='1'><tileset firstgid='1' tilewidth='1' " \
    "tileheight='1'><image source='tiles.png'/></tileset><layer><data encoding="
#define XML_END "</data></layer></map>"
#define JSON_START                                                                                     \
    "{\"width\":4096,\"height\":4096,\"tilewidth\":1,\"tileheight\":1,\"tilesets\":[{\"tilewidth\":1," \
    "\"tileheight\":1,\"image\":\"tiles.png\"}],\"layers\":[{"

typedef struct Form {
    const char *name, *start, *end;
    bool is_base64;
    tdi_Trial *trial;
    tdi_TextBuilder text;
} Form;

// Three cells are twelve bytes, and so sixteen digits.
static void append_base64(tdi_TextBuilder *text, const uint32_t cells[3], int count) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const uint8_t *bytes = (const uint8_t *)cells;
    for (int bit = 0; bit < 32 * count; bit += 6) {
        const uint8_t *group = bytes + (size_t)(bit / 24) * 3;
        tdi_text_append_char(text,
                             digits[(group[0] << 16 | group[1] << 8 | group[2]) >> (18 - bit % 24) & 63]);
    }
}

static void write_map(Form *form) {
    td_Random random = td_random_stream(1);
    form->text = (tdi_TextBuilder){td_system_allocator()};
    tdi_text_append(&form->text, form->start);
    for (int i = 0; i < SIDE * SIDE; i += 3) {
        int count = SIDE * SIDE - i < 3 ? SIDE * SIDE - i : 3;
        uint32_t cells[3] = {0};
        for (int k = 0; k < count; k++) {
            cells[k] = (uint32_t)td_random_int(&random, 0, TILES);
            if (!form->is_base64)
                tdi_text_printf(&form->text, "%s%u", !(i + k) ? "" : (i + k) % SIDE ? "," : ",\n", cells[k]);
        }
        if (form->is_base64)
            append_base64(&form->text, cells, count);
    }
    tdi_text_append(&form->text, form->end);
    bench_require(!form->text.failed, "%s", td_error());
}

static bool is_whole(const tdi_AssetEntry *entry, const void *bytes, size_t size, void *user) {
    (void)bytes, (void)user;
    return entry->kind != TD_ASSET_MAP || size > sizeof(uint32_t) * SIDE * SIDE ||
           td_error_set("cells are missing");
}

static double import(void *user) {
    const Form *form = user;
    tdi_Input input = {"map.tmx", (const uint8_t *)form->text.data, form->text.length};
    uint64_t start = bench_ns();
    bench_require(tdi_trial_run(form->trial, input.path, &input, is_whole, NULL), "%s", td_error());
    return (double)(bench_ns() - start) / 1e6;
}

int main(int argc, char **argv) {
    Bench *bench = bench_begin("tiled", argc, argv);
    char folder[TDI_MAX_PATH], path[TDI_MAX_PATH];
    bench_require(tdi_folder_make_temporary("tandem-tiled", folder) &&
                      tdi_path_format(path, "%s/tiles.png", folder) &&
                      tdi_png_write(path, &(tdi_Pixels){TILES, 1, (uint8_t[TILES * 4]){0}}),
                  "%s", td_error());
    tdi_Trial *trial = tdi_trial_open(&(tdi_CookOptions){folder, folder, .leaves_no_trace = true});
    bench_require(trial, "%s", td_error());
    Form forms[] = {
        {"XML, CSV", XML_START "'csv'>", XML_END, false, trial},
        {"XML, base64", XML_START "'base64'>", XML_END, true, trial},
        {"JSON, list", JSON_START "\"data\":[", "]}]}", false, trial},
        {"JSON, base64", JSON_START "\"encoding\":\"base64\",\"data\":\"", "\"}]}", true, trial},
    };
    if (bench_workload(bench, "Import 4,096 by 4,096 cells", "ms")) {
        for (int i = 0; i < TD_COUNT(forms); i++) {
            write_map(&forms[i]);
            bench_ours(bench, forms[i].name, import, &forms[i]);
        }
        bench_rounds(bench, 5);
        bench_measure(bench);
    }
    for (int i = 0; i < TD_COUNT(forms); i++)
        tdi_text_free(&forms[i].text);
    tdi_trial_close(trial);
    tdi_folder_remove(folder);
    return bench_end(bench);
}
