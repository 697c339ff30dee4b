#include "cook/toy.h"

#include "base/core/bits.h"
#include "base/platform/thread.h"

#include <stdio.h>

void (*toy_hook)(const char *path);

static tdi_Mutex lock;
static char compiled[256][32];
static int compiled_count;

static void note_compiled(const char *path) {
    tdi_mutex_lock(&lock);
    if (compiled_count < TD_COUNT(compiled))
        snprintf(compiled[compiled_count++], sizeof compiled[0], "%s", path);
    tdi_mutex_unlock(&lock);
}

static int by_text(const void *a, const void *b, void *user) {
    (void)user;
    return strcmp(a, b);
}

const char *toy_compiled(void) {
    static char text[sizeof compiled + 1];
    td_sort(compiled, compiled_count, sizeof compiled[0], by_text, NULL);
    text[0] = 0;
    for (int i = 0, length = 0; i < compiled_count; i++)
        length += sprintf(text + length, "%s ", compiled[i]);
    return text;
}

static bool run_lines(tdi_Cooking *cooking, const tdi_Input *input, tdi_TextBuilder *out, int depth);

static bool emit_sound(tdi_Cooking *cooking, const char *part) {
    const int *rate = &tdi_cooking_profile(cooking)->sound_rate;
    return tdi_cooking_emit(cooking, &(tdi_Product){part, TD_ASSET_SOUND, rate, sizeof *rate});
}

static bool run_line(tdi_Cooking *cooking, const char *verb, tdi_Mention mention, tdi_TextBuilder *out,
                     int depth) {
    td_Asset id = 0;
    if (strcmp(verb, "read") == 0 || strcmp(verb, "try") == 0) {
        const tdi_Input *other = tdi_cooking_read(cooking, mention);
        return other ? depth > 2 || run_lines(cooking, other, out, depth + 1) : verb[0] == 't';
    }
    if (strcmp(verb, "fail") == 0)
        return td_error_set("%s", mention.text) || tdi_origin_blame(mention.origin);
    if (strcmp(verb, "sound") == 0)
        return emit_sound(cooking, mention.text);
    if (strcmp(verb, "greed") == 0)
        return td_allocate(tdi_cooking_arena(cooking), TDI_MAX_COOKING_MEMORY, 1);
    if (strcmp(verb, "need") == 0 || strcmp(verb, "ship") == 0) {
        id = tdi_cooking_refer(cooking, mention, verb[0] == 'n' ? TDI_BOND_NEEDS : TDI_BOND_SHIPS);
    } else if (strcmp(verb, "text") == 0) {
        id = tdi_cooking_refer_if_path(cooking, mention.origin, mention.text);
    } else if (strcmp(verb, "warn") == 0) {
        const tdi_Node *setting = tdi_cooking_setting(cooking, mention.text);
        tdi_cooking_warn(cooking, setting ? setting->origin : mention.origin, "beware of %s", mention.text);
    } else if (strcmp(verb, "setting") == 0) {
        const tdi_Node *setting = tdi_cooking_setting(cooking, mention.text);
        tdi_text_printf(out, "=%s", setting ? setting->text : "none");
    } else if (strcmp(verb, "scale") == 0) {
        tdi_text_printf(out, "=%s", TDI_F32_TEXT(tdi_cooking_pixels_per_metre(cooking)));
    } else if (strcmp(verb, "cheat") == 0) {
        tdi_text_printf(out, "=%d", tdi_cooking_profile(cooking)->sound_rate);
    }
    if (id)
        tdi_text_printf(out, "@%llx", (unsigned long long)id);
    return true;
}

static bool run_lines(tdi_Cooking *cooking, const tdi_Input *input, tdi_TextBuilder *out, int depth) {
    tdi_text_append_n(out, (const char *)input->bytes, input->size);
    bool ok = true;
    int line = 1;
    for (const char *at = (const char *)input->bytes; *at; line++) {
        char verb[16] = "", text[128] = "";
        sscanf(at, "%15[a-z]%*[ ]%127[^\n]", verb, text);
        if (toy_hook)
            toy_hook(input->path);
        if (!run_line(cooking, verb, (tdi_Mention){{input->path, line}, text, true}, out, depth)) {
            if (td_error()[0])
                tdi_cooking_report(cooking);
            ok = false;
        }
        at += strcspn(at, "\n");
        at += *at != 0;
    }
    td_error_clear();
    return ok;
}

static bool compile(tdi_Cooking *cooking, const tdi_Input *input) {
    tdi_TextBuilder out = {tdi_cooking_arena(cooking)};
    note_compiled(input->path);
    return run_lines(cooking, input, &out, 0) &&
           tdi_cooking_emit(cooking, &(tdi_Product){NULL, TD_ASSET_BYTES, out.data, out.length});
}

tdi_Rule toy_rule = {
    "toy",  1, (const char *const[]){".toy", NULL}, NULL, (const char *const[]){"colour", "mood", NULL},
    compile};

static bool copy_raw(tdi_Cooking *cooking, const tdi_Input *input) {
    return tdi_cooking_emit(
        cooking, &(tdi_Product){NULL, TD_ASSET_BYTES, input->bytes, input->size, .is_compressed = true});
}

TestGame *toy_game(void) {
    static const char *const raw_endings[] = {".raw", NULL};
    static const tdi_Rule raw_rule = {"raw", 1, raw_endings, .compile = copy_raw};
    static const tdi_Rule *const rules[] = {&toy_rule, &raw_rule, NULL};
    TestGame *game = game_create();
    game->options.rules = rules;
    return game;
}

bool toy_cook(TestGame *game, const char *roots) {
    compiled_count = 0;
    return game_cook(game, roots);
}

const char *toy_text(const TestGame *game, const char *path) {
    return game_asset(game, path, TD_ASSET_BYTES)->bytes;
}

void toy_write_noise(TestGame *game, const char *path, size_t size, uint64_t seed) {
    uint64_t *words = malloc(size + sizeof *words);
    assert_ok(words);
    for (size_t i = 0; i <= size / sizeof *words; i++)
        words[i] = tdi_mix64((seed << 32) + i);
    game_write_bytes(game, path, words, size);
    free(words);
}

const char *toy_set_out(TestGame *game, const char *name) {
    char path[TDI_MAX_PATH];
    assert_ok(tdi_path_format(path, "%s/%s", game->top, name));
    return game->options.out = tdi_arena_text(&game->arena, path);
}

void assert_same_file(const char *path, const char *other) {
    size_t size, other_size;
    char *bytes = tdi_file_read(path, &size), *other_bytes = tdi_file_read(other, &other_size);
    assert_ok(bytes && other_bytes);
    assert_int_equal(size, other_size);
    assert_true(memcmp(bytes, other_bytes, size) == 0);
    free(bytes);
    free(other_bytes);
}

uint64_t folder_size(const char *folder) {
    tdi_FolderList list;
    uint64_t size = 0;
    assert_ok(tdi_folder_list(folder, &list));
    for (int i = 0; i < list.count; i++) {
        char path[TDI_MAX_PATH];
        tdi_FileInfo info;
        assert_ok(tdi_path_format(path, "%s/%s", folder, list.entries[i].name) && tdi_file_info(path, &info));
        size += info.is_folder ? folder_size(path) : info.size;
    }
    tdi_folder_list_free(&list);
    return size;
}
