// What the resource manager loads, keeps and frees.
#include "support/assets.h"

#include "base/assets/state.h"
#include "tandem/random.h"

#include <stdio.h>

enum {
    SIZE = 1000,
    COUNT = 26,
};

// "a" to "z", each filled with its letter.
static char names[COUNT][2], contents[COUNT][SIZE];
static TestAsset list[COUNT];

static int warnings;
static char warning[TD_MAX_ERROR], dropped[COUNT + 1];

static void note_warning(td_LogLevel level, const char *line, void *user) {
    (void)level, (void)user;
    warnings++;
    snprintf(warning, sizeof warning, "%s", line);
}

static void note_drop(void *user, void *copy) {
    (void)user;
    dropped[strlen(dropped)] = *(char *)copy;
}

static int set_up(void **state) {
    (void)state;
    for (int i = 0; i < COUNT; i++) {
        names[i][0] = (char)('a' + i);
        list[i] = (TestAsset){names[i], TD_ASSET_BYTES, memset(contents[i], 'a' + i, SIZE), SIZE};
    }
    warnings = 0;
    memset(dropped, 0, sizeof dropped);
    td_log_redirect(TD_LOG_WARNING, note_warning, NULL);
    return 0;
}

static td_Asset id(int letter) {
    return test_asset_id(names[letter - 'a']);
}

static td_Assets *with_room_for(int count) {
    return test_assets(&(tdi_AssetOptions){.budget = (size_t)count * SIZE}, list, COUNT);
}

static void use(td_Assets *assets, const char *letters) {
    for (; *letters; letters++) {
        const char *bytes = td_asset_bytes(assets, id(*letters), NULL);
        assert_ok(bytes);
        assert_int_equal(bytes[SIZE - 1], *letters);
    }
}

static void tidy(td_Assets *assets, int frames) {
    for (; frames > 0; frames--)
        tdi_assets_tidy(assets);
}

// As a loader in the background would.
static bool load_next(td_Assets *assets) {
    tdi_mutex_lock(&assets->lock);
    bool has_loaded = tdi_assets_load_next(assets);
    tdi_assets_unlock(assets);
    return has_loaded;
}

static void load_queued(td_Assets *assets) {
    while (load_next(assets))
        ;
}

static const char *loaded(td_Assets *assets) {
    static char letters[COUNT + 1];
    memset(letters, 0, sizeof letters);
    for (int letter = 'a'; letter <= 'z'; letter++) {
        const tdi_Slot *slot = tdi_catalogue_slot(assets->catalogue, id(letter));
        if (slot && slot->loaded)
            letters[strlen(letters)] = (char)letter;
    }
    return letters;
}

TEST(the_least_recently_used_goes_first) {
    td_Assets *assets = with_room_for(3);
    for (const char *const *frame = (const char *[]){"a", "b", "c", "a", "d", NULL}; *frame; frame++) {
        use(assets, *frame);
        tidy(assets, 1);
    }
    assert_string_equal(loaded(assets), "acd");
    use(assets, "ef");
    assert_string_equal(loaded(assets), "def");
    assert_int_equal(tdi_assets_loading(assets).peak, 3 * SIZE);
    tidy(assets, TDI_IDLE_FRAMES - 5);
    use(assets, "e");
    tidy(assets, 10);
    assert_string_equal(loaded(assets), "e");
    assert_int_equal(warnings, 0);
    tdi_assets_destroy(assets);
}

TEST(what_is_in_use_may_pass_the_budget_with_one_warning) {
    td_Assets *assets = with_room_for(2);
    const tdi_Asset *held = tdi_assets_hold(assets, id('z'), TD_ASSET_BYTES);
    for (int frame = 0; frame < 3; frame++) {
        use(assets, "abc");
        tidy(assets, 1);
    }
    assert_int_equal(warnings, 1);
    assert_contains(warning, "take 4 KB, which is more than the budget of 1 KB");
    use(assets, "b");
    tidy(assets, 1);
    assert_string_equal(loaded(assets), "bz");
    tdi_assets_let_go(assets, held);
    use(assets, "c");
    assert_string_equal(loaded(assets), "bc");
    tdi_assets_destroy(assets);
}

TEST(priorities_order_the_loads) {
    td_Assets *assets = with_room_for(COUNT);
    tdi_assets_expect(assets, id('a'), TD_PRIORITY_LOW);
    tdi_assets_expect(assets, id('b'), TD_PRIORITY_LOW);
    tdi_assets_expect(assets, id('c'), TD_PRIORITY_NORMAL);
    const tdi_Asset *asset;
    assert_int_equal(tdi_assets_peek(assets, id('d'), TD_ASSET_BYTES, &asset), TDI_ASSET_LOADING);
    tdi_assets_expect(assets, id('b'), TD_PRIORITY_HIGH);
    tdi_assets_expect(assets, id('d'), TD_PRIORITY_LOW);
    const char *const steps[] = {"d", "bd", "bcd", "abcd"};
    for (int step = 0; step < 4; step++) {
        td_Loading loading = tdi_assets_loading(assets);
        assert_int_equal(loading.waiting, 4 - step);
        assert_float_equal(loading.progress, step / 4.0f, 0.001f);
        assert_true(load_next(assets));
        assert_string_equal(loaded(assets), steps[step]);
    }
    assert_false(load_next(assets));
    assert_true(tdi_assets_loading(assets).progress == 1);
    assert_int_equal(tdi_assets_peek(assets, id('d'), TD_ASSET_BYTES, &asset), TDI_ASSET_READY);
    assert_ptr_equal(asset, tdi_assets_need(assets, id('d'), TD_ASSET_BYTES));
    tdi_assets_destroy(assets);
}

TEST(hints_stay_within_the_budget_and_spare_what_is_in_use) {
    td_Assets *assets = with_room_for(3);
    use(assets, "y");
    tidy(assets, 1);
    use(assets, "z");
    tidy(assets, 1);
    for (int letter = 'a'; letter < 'k'; letter++)
        tdi_assets_expect(assets, id(letter), letter == 'j' ? TD_PRIORITY_HIGH : TD_PRIORITY_LOW);
    while (tdi_assets_loading(assets).waiting)
        tidy(assets, 1); // which loads, as there are no jobs
    assert_string_equal(loaded(assets), "ajz");
    assert_int_equal(tdi_assets_loading(assets).peak, 3 * SIZE);
    tdi_assets_destroy(assets);
}

TEST(needs_come_and_go_with_what_is_kept) {
    memcpy(list[0].needs, (const char *[]){"b", "c", "absent"}, 3 * sizeof(char *));
    list[1].needs[0] = "a";
    list[3].needs[0] = "c";
    td_Assets *assets = with_room_for(COUNT);
    tdi_assets_expect(assets, id('d'), TD_PRIORITY_LOW);
    load_queued(assets);
    assert_string_equal(loaded(assets), "d"); // with no view
    tdi_assets_set_view(assets, note_drop, NULL);
    assert_int_equal(tdi_assets_state(assets, id('d')), TD_ASSET_UNLOADED);
    for (const char *letter = "aade"; *letter; letter++)
        assert_ok(tdi_assets_keep(assets, id(*letter), TD_PRIORITY_NORMAL));
    tdi_assets_release(assets, id('e'));
    assert_int_equal(tdi_assets_state(assets, id('d')), TD_ASSET_LOADING);
    load_queued(assets);
    assert_int_equal(tdi_assets_state(assets, id('a')), TD_ASSET_READY);
    tdi_assets_set_budget(assets, 1);
    tidy(assets, 3);
    assert_string_equal(loaded(assets), "abcd");

    tdi_assets_set_budget(assets, (size_t)COUNT * SIZE);
    list[3].needs[1] = "f";
    test_assets_mount(assets, list, COUNT, NULL);
    load_queued(assets);
    tdi_assets_release(assets, id('a'));
    tidy(assets, 1);
    assert_string_equal(loaded(assets), "cdf");
    use(assets, "f");
    tdi_assets_release(assets, 0);
    tidy(assets, 1);
    assert_string_equal(loaded(assets), "f");
    tidy(assets, 1);
    assert_string_equal(loaded(assets), "");
    tdi_assets_destroy(assets);
}

TEST(a_mount_keeps_what_is_the_same) {
    td_Assets *assets = with_room_for(COUNT);
    const tdi_Asset *same = tdi_assets_need(assets, id('a'), TD_ASSET_BYTES);
    const tdi_Asset *held = tdi_assets_hold(assets, id('b'), TD_ASSET_BYTES);
    tdi_assets_expect(assets, id('d'), TD_PRIORITY_LOW);
    list[1].bytes = list[2].bytes = contents[0];
    list[25].path = "new";
    td_Array changed = td_array(td_system_allocator(), sizeof(td_Asset));
    test_assets_mount(assets, list, COUNT, &changed);
    assert_int_equal(changed.count, 4);
    assert_memory_equal(changed.items, ((td_Asset[]){id('b'), id('c'), test_asset_id("new"), id('z')}), 32);
    assert_ptr_equal(tdi_assets_need(assets, id('a'), TD_ASSET_BYTES), same);
    assert_ptr_equal(tdi_assets_former(assets, id('a'), TD_ASSET_BYTES), same);
    assert_memory_equal(td_asset_bytes(assets, id('b'), NULL), contents[0], SIZE);
    assert_memory_equal(tdi_assets_former(assets, id('c'), TD_ASSET_BYTES)->bytes, contents[2], SIZE);
    assert_null(tdi_assets_former(assets, test_asset_id("new"), TD_ASSET_BYTES));
    tidy(assets, 1);
    assert_null(tdi_assets_former(assets, id('c'), TD_ASSET_BYTES));
    assert_memory_equal(held->bytes, contents[1], SIZE);
    assert_string_equal(held->entry->path, "b");
    tdi_assets_let_go(assets, held);
    tidy(assets, 1);
    assert_string_equal(loaded(assets), "abd");
    assert_int_equal(tdi_assets_loading(assets).used, 3 * SIZE);
    td_array_free(&changed);
    tdi_assets_destroy(assets);
}

static void show(td_Assets *assets, int letter) {
    const tdi_Asset *asset;
    assert_int_equal(tdi_assets_peek(assets, id(letter), TD_ASSET_BYTES, &asset), TDI_ASSET_READY);
    if (!asset->copy)
        tdi_assets_attach(assets, asset, names[letter - 'a'], SIZE);
    tidy(assets, 2);
}

TEST(the_views_copies_count_and_are_given_back) {
    td_Assets *assets =
        test_assets(&(tdi_AssetOptions){.budget = 4 * SIZE, .is_synchronous = true}, list, COUNT);
    tdi_assets_set_view(assets, note_drop, NULL);
    for (const char *letter = "abac"; *letter; letter++)
        show(assets, *letter);
    assert_string_equal(dropped, "b");
    assert_int_equal(tdi_assets_loading(assets).on_gpu, 2 * SIZE);
    list[2].size--;
    test_assets_mount(assets, list, COUNT, NULL);
    tidy(assets, 1);
    assert_string_equal(dropped, "bc");
    tdi_assets_set_view(assets, NULL, NULL);
    assert_string_equal(dropped, "bca");
    assert_int_equal(tdi_assets_loading(assets).used, 0);

    const tdi_Asset *asset;
    for (int frame = 0; frame < 3; frame++)
        assert_int_equal(tdi_assets_peek(assets, 0x1f, TD_ASSET_IMAGE, &asset), TDI_ASSET_FAILED);
    assert_int_equal(warnings, 1);
    assert_contains(warning, "no pack has the asset @1f");
    tdi_assets_destroy(assets);
}

static void draw(td_Assets *assets, const char *letters) {
    const tdi_Asset *asset;
    for (; *letters; letters++) {
        tdi_assets_peek(assets, id(*letters), TD_ASSET_BYTES, &asset);
        load_queued(assets);
    }
    tidy(assets, 1);
}

TEST(a_new_screen_waits_a_frame_for_room_and_a_crowded_one_is_whole) {
    td_Assets *assets = with_room_for(2);
    tdi_assets_set_view(assets, note_drop, NULL);
    for (const char *const *frame = (const char *[]){"ab", "cd", "cd", NULL}; *frame; frame++)
        draw(assets, *frame);
    assert_string_equal(loaded(assets), "cd");
    assert_int_equal(tdi_assets_loading(assets).peak, 2 * SIZE);
    draw(assets, "ecd");
    assert_string_equal(loaded(assets), "cd");
    draw(assets, "ecd");
    assert_string_equal(loaded(assets), "cde");
    assert_int_equal(warnings, 1);
    tdi_assets_destroy(assets);
}

typedef struct Crowd {
    td_Assets *assets;
    atomic_int wrong;
    atomic_bool is_done;
    uint32_t frame;
} Crowd;

static void check_letter(Crowd *crowd, const char *bytes, int letter) {
    crowd->wrong += !bytes || bytes[0] != letter || bytes[SIZE / 2] != letter;
}

static void read_as_rules(int begin, int end, void *user) {
    Crowd *crowd = user;
    for (int i = begin; i < end; i++) {
        int letter = 'a' + (int)((crowd->frame * 3 + (uint32_t)i % 4) % COUNT);
        tdi_assets_expect(crowd->assets, id('a' + (letter + 5) % COUNT), (td_Priority)(i % 3));
        check_letter(crowd, td_asset_bytes(crowd->assets, id(letter), NULL), letter);
    }
}

static void read_as_a_task(void *user) {
    Crowd *crowd = user;
    td_Random random = td_random_stream(2);
    while (!crowd->is_done) {
        tdi_AssetVisit visit;
        tdi_assets_begin_visit(crowd->assets, &visit);
        int letter = td_random_int(&random, 'a', 'z');
        const char *bytes =
            td_asset_bytes(crowd->assets, td_asset_find(crowd->assets, names[letter - 'a']), NULL);
        tdi_thread_yield();
        check_letter(crowd, bytes, letter);
        tdi_assets_end_visit(&visit);
    }
}

TEST(threads_agree_while_assets_come_and_go) {
    td_Jobs *jobs = td_jobs_create(4);
    Crowd crowd = {with_room_for(8)};
    tdi_assets_set_jobs(crowd.assets, jobs);
    tdi_Thread task;
    assert_ok(tdi_thread_start(&task, "task", read_as_a_task, &crowd));
    for (; crowd.frame < 400; crowd.frame++) {
        assert_ok(td_parallel_for(jobs, 16, 1, read_as_rules, &crowd));
        if (crowd.frame % 20 == 0) {
            list[crowd.frame / 20].size--;
            test_assets_mount(crowd.assets, list, COUNT, NULL);
        }
        tidy(crowd.assets, 1);
    }
    crowd.is_done = true;
    tdi_thread_join(&task);
    assert_int_equal(crowd.wrong, 0);
    tdi_assets_set_jobs(crowd.assets, NULL);
    load_queued(crowd.assets);
    tidy(crowd.assets, TDI_IDLE_FRAMES + 3);
    assert_int_equal(tdi_assets_loading(crowd.assets).used, 0);
    tdi_assets_destroy(crowd.assets);
    assert_ok(td_jobs_destroy(jobs));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(the_least_recently_used_goes_first, set_up),
        cmocka_unit_test_setup(what_is_in_use_may_pass_the_budget_with_one_warning, set_up),
        cmocka_unit_test_setup(priorities_order_the_loads, set_up),
        cmocka_unit_test_setup(hints_stay_within_the_budget_and_spare_what_is_in_use, set_up),
        cmocka_unit_test_setup(needs_come_and_go_with_what_is_kept, set_up),
        cmocka_unit_test_setup(a_mount_keeps_what_is_the_same, set_up),
        cmocka_unit_test_setup(the_views_copies_count_and_are_given_back, set_up),
        cmocka_unit_test_setup(a_new_screen_waits_a_frame_for_room_and_a_crowded_one_is_whole, set_up),
        cmocka_unit_test_setup(threads_agree_while_assets_come_and_go, set_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
