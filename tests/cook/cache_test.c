// The cache is only a cache: whatever befalls it, the pack is the one that a cook from nothing makes.
#include "base/core/bits.h"
#include "base/platform/clock.h"
#include "base/platform/stamp.h"
#include "cook/toy.h"
#include "host/cook/caches.h"
#include "host/cook/hash.h"
#include "host/cook/outcome.h"
#include "support/fuzz.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    FILES = 8
};

static uint64_t seed;

static unsigned draw(uint64_t below) {
    return (unsigned)(tdi_mix64(++seed) % below);
}

// Files that name each other at random. They stay where they are, so they keep their ids.
typedef struct Model {
    char toys[FILES][128], sets[2][32], settings[96];
    const char *profile;
} Model;

static void edit(Model *model, bool may_fail) {
    static const char *const lines[] = {"need %u.toy\n", "ship %u.toy\n", "text %u.toy\n", "setting mood\n",
                                        "warn mood\n",   "read set0\n",   "try set1\n",    "scale\n",
                                        "x%u\n",         "fail %u\n"};
    unsigned what = draw(10);
    if (what == 0) {
        model->profile = draw(2) ? "draft" : NULL;
    } else if (what == 1) {
        snprintf(model->settings, sizeof model->settings,
                 "{\"pixels_per_metre\": %u,%s\"settings\": {\"*.toy\": {\"mood\": \"%u\"}}}", 1 + draw(2),
                 seed & 4 ? "\n" : "", (unsigned)(seed >> 3 & 1));
    } else if (what == 2) {
        char *set = model->sets[draw(2)];
        snprintf(set, sizeof model->sets[0], "need %u.toy", draw(FILES));
    } else {
        char *text = model->toys[draw(FILES)];
        text += sprintf(text, "%s", draw(3) ? "" : "sound s\n");
        for (unsigned count = draw(5); count > 0; count--) {
            const char *line = lines[draw(TD_COUNT(lines) - !may_fail)];
            text += sprintf(text, line, draw(FILES));
        }
    }
}

static bool cook_model(TestGame *game, const Model *model) {
    for (int i = 0; i < FILES; i++)
        game_write(game, (char[]){(char)('0' + i), '.', 't', 'o', 'y', 0}, model->toys[i]);
    game_write(game, "set0", model->sets[0]);
    game_write(game, "set1", model->sets[1]);
    game_set_settings(game, model->settings[0] ? model->settings : "{}");
    game->options.profile = model->profile;
    toy_set_out(game, "game.pack");
    return game_cook(game, "0.toy\n1.toy\n2.toy");
}

static void assert_as_from_nothing(TestGame *game, const Model *model) {
    TestGame *fresh = toy_game();
    bool is_good = cook_model(fresh, model);
    assert_int_equal(cook_model(game, model), is_good);
    assert_string_equal(game_problems(game), game_problems(fresh));
    if (is_good) {
        assert_same_file(game->options.out, fresh->options.out);
        assert_int_equal(tdi_assets_simulated_hash(game->assets), tdi_assets_simulated_hash(fresh->assets));
        assert_string_equal(toy_text(game, "0.toy"), toy_text(fresh, "0.toy"));
    }
    game_destroy(fresh);
}

static Model random_model(void) {
    Model model = {0};
    for (int i = 0; i < 3 * FILES; i++)
        edit(&model, false);
    return model;
}

TEST(no_order_of_edits_or_count_of_threads_shows) {
    TestGame *game = toy_game();
    Model model = random_model();
    assert_ok(game->options.jobs = td_jobs_create(3));
    for (int round = fuzz_rounds(IS_SLOW ? 8 : 25); round > 0; round--) {
        edit(&model, round % 4 == 0);
        edit(&model, false);
        assert_as_from_nothing(game, &model);
    }
    td_jobs_destroy(game->options.jobs);
    game_destroy(game);
}

static void scribble(const char *path) {
    tdi_FileInfo info;
    int file = tdi_file_info(path, &info) && !info.is_folder && info.size ? open(path, O_WRONLY) : -1;
    if (file < 0)
        return;
    if (draw(4) == 0)
        assert_int_equal(ftruncate(file, draw(info.size)), 0);
    // SQLite fills a page from both ends.
    for (unsigned count = 1 + draw(12); count > 0; count--) {
        uint64_t near = draw(2) ? draw(100) : 8191 - draw(1500), place = draw(info.size) / 8192 * 8192 + near;
        assert_int_equal(pwrite(file, &(uint8_t){(uint8_t)draw(256)}, 1, (off_t)(place % info.size)), 1);
    }
    close(file);
}

static void damage(const TestGame *game) {
    const char *const names[] = {"cook.db", "cook.db", "cook.db", "cook.db-journal", "lock", "packs",
                                 "work",    NULL,      NULL};
    const char *name = names[draw(TD_COUNT(names))];
    char path[TDI_MAX_PATH];
    assert_ok(name ? tdi_path_format(path, "%s/%s", game->cache, name)
                   : tdi_path_format(path, "%s", game->result->packs[0]));
    unsigned how = draw(8);
    if (how > 3) {
        scribble(path);
        return;
    }
    tdi_folder_remove(path);
    assert_ok(how == 0 || (how == 1   ? tdi_folder_make(path)
                           : how == 2 ? mkfifo(path, 0600) == 0
                                      : tdi_file_write(path, "junk", 4)));
}

TEST(a_damaged_cache_mends_itself) {
    TestGame *game = toy_game();
    Model model = random_model();
    assert_ok(cook_model(game, &model));
    for (int round = fuzz_rounds(IS_SLOW ? 8 : 30); round > 0; round--) {
        damage(game);
        game_remove(game, "../game.pack");
        if (draw(2))
            edit(&model, false);
        assert_as_from_nothing(game, &model);
    }
    game_destroy(game);
}

static int calls_left;

static void die_in_turn(const char *path) {
    (void)path;
    if (calls_left-- == 0)
        raise(SIGKILL);
}

static pid_t cook_in_child(TestGame *game, const char *roots) {
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0)
        _exit(game_cook(game, roots) ? 0 : 1);
    return child;
}

static int status_of(pid_t child) {
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

// The noise is more than SQLite keeps in memory, so its file has been changed when the kill comes. Every
// other kill comes from outside, at whatever the cook is doing then.
// SQLite itself cannot see this. The text is too short to be compressed.
TEST(a_changed_byte_of_a_stored_product_is_noticed) {
    TestGame *game = toy_game();
    game_write(game, "a.txt", "precious");
    assert_cooks(game, "a.txt");
    char path[TDI_MAX_PATH];
    size_t size;
    char *bytes = tdi_path_format(path, "%s/cook.db", game->cache) ? tdi_file_read(path, &size) : NULL;
    assert_ok(bytes);
    for (size_t at = 0; at + 8 <= size; at++)
        if (memcmp(bytes + at, "precious", 8) == 0)
            bytes[at] = 'P';
    assert_ok(tdi_file_write(path, bytes, size) && tdi_file_remove(game->result->packs[0]));
    free(bytes);
    assert_cooks(game, "a.txt");
    assert_int_equal(game->result->compiled_count, 1);
    assert_string_equal(toy_text(game, "a.txt"), "precious");
    game_destroy(game);
}

TEST(a_killed_cook_mends_itself) {
    TestGame *game = toy_game(), *fresh = toy_game();
    const char *roots = "noise.raw\na.toy";
    toy_set_out(game, "game.pack");
    toy_set_out(fresh, "game.pack");
    for (int round = 0; round < fuzz_rounds(IS_SLOW ? 2 : 4); round++) {
        char text[32];
        snprintf(text, sizeof text, "x%d\nx\nx\nx", round);
        for (TestGame *each = game; each; each = each == game ? fresh : NULL) {
            toy_write_noise(each, "noise.raw", 2500000, (uint64_t)round);
            game_write(each, "a.toy", text);
        }
        calls_left = (int)draw(4);
        toy_hook = round % 2 ? NULL : die_in_turn;
        pid_t child = cook_in_child(game, roots);
        if (!toy_hook) {
            tdi_sleep_ns(draw(15000000));
            kill(child, SIGKILL);
        }
        int status = status_of(child);
        assert_true(status == 128 + SIGKILL || (status == 0 && !toy_hook));
        toy_hook = NULL;
        tdi_folder_remove(fresh->cache);
        assert_cooks(game, roots);
        assert_cooks(fresh, roots);
        assert_same_file(game->options.out, fresh->options.out);
    }
    tdi_FolderList list;
    assert_ok(tdi_folder_list(game->top, &list));
    assert_int_equal(list.count, 3); // the cache, the game and the pack, but no draft
    tdi_folder_list_free(&list);
    game_destroy(game);
    game_destroy(fresh);
}

static int pipe_ends[2];

static void tell_of_waiting(int done, int known, const char *path, void *user) {
    (void)done, (void)path, (void)user;
    if (!known && write(pipe_ends[1], "w", 1) != 1)
        _exit(1);
}

TEST(processes_take_turns) {
    TestGame *game = toy_game();
    char path[TDI_MAX_PATH], said;
    tdi_SystemObject lock;
    game_write(game, "a.toy", "x");
    assert_ok(pipe(pipe_ends) == 0 && tdi_folder_make(game->cache) &&
              tdi_path_format(path, "%s/lock", game->cache) && tdi_file_lock(path, &lock, NULL, NULL));
    game->options.progress = tell_of_waiting;
    pid_t children[3];
    for (int i = 0; i < TD_COUNT(children); i++) {
        children[i] = cook_in_child(game, "a.toy");
        assert_int_equal(read(pipe_ends[0], &said, 1), 1);
    }
    assert_int_equal(folder_size(game->cache), 0);
    tdi_file_unlock(lock);
    for (int i = 0; i < TD_COUNT(children); i++)
        assert_int_equal(status_of(children[i]), 0);
    assert_cooks(game, "a.toy");
    assert_int_equal(game->result->compiled_count, 0);
    close(pipe_ends[0]);
    close(pipe_ends[1]);
    game_destroy(game);
}

TEST(an_edit_that_keeps_size_and_date_is_seen) {
    TestGame *game = toy_game();
    char path[TDI_MAX_PATH];
    const struct timespec date[] = {{1000000000}, {1000000000}};
    assert_ok(tdi_path_format(path, "%s/a.txt", game->folder));
    for (char text[] = "0"; text[0] < '6'; text[0]++) {
        game_write(game, "a.txt", text);
        assert_int_equal(utimensat(AT_FDCWD, path, date, 0), 0);
        for (tdi_FileStamp stamp; text[0] == '2' && tdi_file_stamp(path, &stamp) && !stamp.is_settled;)
            tdi_sleep_ns(10000000);
        assert_cooks(game, "a.txt");
        assert_string_equal(toy_text(game, "a.txt"), text);
    }
    const int64_t second = 1000000000;
    assert_false(tdi_stamp_from(1, 1, 0, second + 1, second + 4000000).is_settled);
    assert_true(tdi_stamp_from(1, 1, 0, second + 1, 2 * second).is_settled);
    assert_false(tdi_stamp_from(1, 1, 0, 2 * second, 4 * second - 1).is_settled); // as on FAT
    game_destroy(game);
}

TEST(small_edits_give_small_packs_and_the_cache_stays_small) {
    const size_t big = 3000000, small = 300000;
    TestGame *game = toy_game();
    toy_write_noise(game, "big.raw", big, 0);
    for (int round = 0; round < (IS_SLOW ? 4 : 12); round++) {
        toy_write_noise(game, "small.raw", small, (uint64_t)round + 1);
        game_write(game, "other", "");
        assert_cooks(game, round % 3 == 2 ? "big.raw\nsmall.raw" : "big.raw\nsmall.raw\nother");
        tdi_FileInfo info;
        assert_int_equal(game->result->pack_count, round ? 2 : 1);
        assert_ok(tdi_file_info(game->result->packs[game->result->pack_count - 1], &info));
        assert_true(round == 0 || info.size < small + 1000);
        assert_int_equal(tdi_assets_known(game->assets, "other") != 0, round % 3 != 2);
        const uint64_t *words = game_asset(game, "small.raw", TD_ASSET_BYTES)->bytes;
        assert_int_equal(words[1], tdi_mix64((((uint64_t)round + 1) << 32) + 1));
        assert_true(folder_size(game->cache) < 2 * big + 7 * small);
    }
    int file = open(game->result->packs[0], O_WRONLY);
    assert_true(pwrite(file, "damage", 6, (off_t)big / 2) == 6 && close(file) == 0);
    assert_cooks(game, "big.raw\nsmall.raw\nother");
    assert_int_equal(game_asset(game, "big.raw", TD_ASSET_BYTES)->size, big);
    game_destroy(game);
}

TEST(what_is_no_longer_reached_is_forgotten_in_time) {
    if (IS_SLOW)
        skip();
    TestGame *game = toy_game();
    char name[] = "0.raw", path[TDI_MAX_PATH];
    for (; name[0] < '6'; name[0]++) {
        toy_write_noise(game, name, 5000000, (uint64_t)name[0]);
        assert_cooks(game, name);
    }
    tdi_FileInfo info;
    assert_ok(tdi_path_format(path, "%s/cook.db", game->cache) && tdi_file_info(path, &info));
    assert_true(info.size < 22000000);
    assert_cooks(game, "3.raw");
    assert_int_equal(game->result->compiled_count, 0);
    game_destroy(game);
}

TEST(the_caches_of_games_that_are_gone_are_removed) {
    TestGame *game = game_create();
    char caches[4][TDI_MAX_PATH];
    const struct timespec long_ago[] = {{1000000000}, {1000000000}};
    for (int i = 0; i < TD_COUNT(caches); i++)
        assert_ok(tdi_path_format(caches[i], "%s/%d", game->cache, i) &&
                  tdi_cook_cache_make(caches[i], i == 1 ? game->folder : game->top));
    assert_ok(tdi_folder_remove(game->folder) && tdi_folder_remove(caches[3]));
    assert_int_equal(utimensat(AT_FDCWD, caches[2], long_ago, 0), 0);
    assert_ok(tdi_cook_cache_make(caches[3], game->top));
    for (int i = 0; i < TD_COUNT(caches); i++)
        assert_int_equal(tdi_file_is_absent(caches[i]), i == 1 || i == 2);
    game_destroy(game);
}

// The seal is made good, so that the reader itself is tried.
TEST(any_outcome_is_read_or_refused) {
    tdi_Arena arena = tdi_arena(UINT64_MAX);
    tdi_Outcome outcome = tdi_outcome(&arena);
    const td_Asset needs[] = {2, 3};
    tdi_TextBuilder bytes = {td_system_allocator()}, again = bytes;
    assert_ok(td_array_push(&outcome.questions, &(tdi_Question){TDI_ASK_READ, {{"a", 3}, "b", true}, 7}) &&
              td_array_push(&outcome.remarks, &(tdi_Remark){"\xff\n", true}) &&
              td_array_push(&outcome.products, &(tdi_Made){{1, TD_ASSET_MAP, "a", .needs = needs, 2}, 4, 5}));
    for (int round = 0; round < 100 * fuzz_rounds(30); round++) {
        tdi_text_clear(&bytes);
        tdi_outcome_write(&outcome, &bytes);
        size_t size = bytes.length - sizeof(uint64_t);
        for (unsigned count = round ? 1 + draw(3) : 0; count > 0; count--) {
            unsigned place = draw(size);
            bytes.data[place] = (char)draw(256);
        }
        memcpy(bytes.data + size, &(uint64_t){tdi_cook_hash(0, bytes.data, size)}, sizeof(uint64_t));
        tdi_Arena scratch = tdi_arena(1 << 20);
        const tdi_Outcome *read = tdi_outcome_read(&scratch, bytes.data, bytes.length);
        tdi_text_clear(&again);
        if (read)
            tdi_outcome_write(read, &again);
        assert_true(round || (again.length == bytes.length && memcmp(again.data, bytes.data, size) == 0));
        bytes.data[draw(bytes.length)] ^= 1;
        assert_null(tdi_outcome_read(&scratch, bytes.data, bytes.length));
        tdi_arena_free(&scratch);
    }
    tdi_text_free(&bytes);
    tdi_text_free(&again);
    tdi_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_changed_byte_of_a_stored_product_is_noticed),
        cmocka_unit_test(a_killed_cook_mends_itself),
        cmocka_unit_test(processes_take_turns),
        cmocka_unit_test(no_order_of_edits_or_count_of_threads_shows),
        cmocka_unit_test(a_damaged_cache_mends_itself),
        cmocka_unit_test(an_edit_that_keeps_size_and_date_is_seen),
        cmocka_unit_test(small_edits_give_small_packs_and_the_cache_stays_small),
        cmocka_unit_test(what_is_no_longer_reached_is_forgotten_in_time),
        cmocka_unit_test(the_caches_of_games_that_are_gone_are_removed),
        cmocka_unit_test(any_outcome_is_read_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
