// What is left when a run fails, crashes, is killed or cannot write.
#include "studio.h"

#include "base/platform/clock.h"
#include "host/record/trail.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define TRAILS "data/tandem/failed.runs"

static char logged[4096];

static void keep_log(td_LogLevel level, const char *line, void *user) {
    (void)level, (void)user;
    snprintf(logged + strlen(logged), sizeof logged - strlen(logged), "%s\n", line);
}

static tdi_Recording *open_latest_trail(int expected_count, const char *said) {
    tdi_FolderList list;
    assert_ok(tdi_folder_list(IN_SCRATCH(TRAILS), &list));
    assert_int_equal(list.count, expected_count);
    char path[TDI_MAX_PATH], line[TDI_MAX_PATH];
    assert_ok(tdi_path_format(path, "%s/%s", IN_SCRATCH(TRAILS), list.entries[list.count - 1].name) &&
              tdi_path_format(line, "tandem replay '%s' --headless\n", path));
    assert_contains(said, line);
    tdi_folder_list_free(&list);
    tdi_Recording *recording = tdi_recording_open(path);
    assert_ok(recording);
    return recording;
}

TEST(only_a_failure_leaves_a_trail_and_old_ones_go) {
    tdi_Run *run = begin_studio(NULL);
    assert_ok(td_engine_advance(run->engine, 20));
    end_studio(run);
    assert_false(tdi_file_info(IN_SCRATCH("data"), NULL));

    put_text(TRAILS "/0 notes.tdr", "");
    char name[TDI_MAX_PATH];
    for (int i = 0; i < 12 && tdi_path_format(name, TRAILS "/20000101-0000%02d-old-1.tdr", i); i++)
        put_text(name, "");
    logged[0] = '\0';
    run = begin_studio(NULL);
    assert_ok(td_engine_advance(run->engine, 20));
    trip(run);
    end_studio(run);
    tdi_Recording *recording = open_latest_trail(TDI_KEPT_TRAILS + 1, logged);
    assert_false(tdi_file_info(IN_SCRATCH(TRAILS "/20000101-000002-old-1.tdr"), NULL));
    tdi_RecordItem last = play_back(recording, &(uint64_t){0});
    assert_true(last.position == 20 && last.failure);
    tdi_recording_close(recording);
}

TEST(a_trail_is_bounded_and_still_meets_the_failure) {
    logged[0] = '\0';
    tdi_Run *run = begin_studio(NULL);
    td_World *world = tdi_run_world(run);
    static char text[TDI_TRAIL_BYTES / 8];
    memset(text, 'x', sizeof text - 1);
    for (int tick = 0; tick < 30; tick++) {
        assert_ok(tdi_engine_jumped(run->engine, (tdi_Jump){TDI_JUMP_EDIT, text}));
        assert_ok(td_engine_advance(run->engine, 1));
        assert_true(run->recorder->tape.bytes.length + run->recorder->earlier.bytes.length <
                    5 * TDI_TRAIL_BYTES / 2);
    }
    trip(run);
    uint64_t expected = td_world_hash(world), hash;
    end_studio(run);
    tdi_Recording *recording = open_latest_trail(1, logged);
    assert_in_range(tdi_recording_info(recording)->first, 10, 22);
    assert_non_null(play_back(recording, &hash).failure);
    assert_int_equal(hash, expected);
    tdi_recording_close(recording);
}

static bool fail_to_draw(const td_Frame *frame, void *user) {
    (void)user;
    return td_tick(frame->world) < 3 || td_error_set("the view broke");
}

TEST(a_failure_of_the_view_leaves_a_trail_if_it_can) {
    for (int is_blocked = 0; is_blocked < 2; is_blocked++) {
        logged[0] = '\0';
        tdi_RunOptions options = studio_options(NULL);
        tdi_Run *run = open_studio(&options);
        assert_ok(tdi_run_begin(run, fail_to_draw) && td_engine_advance(run->engine, 3));
        assert_refused(td_engine_advance(run->engine, 0), "the view broke");
        end_studio(run);
        if (is_blocked)
            break;
        tdi_Recording *recording = open_latest_trail(1, logged);
        assert_string_equal(tdi_recording_info(recording)->ending_text, "the view broke");
        tdi_recording_close(recording);
        assert_ok(tdi_folder_remove(IN_SCRATCH("data")));
        put_text("data", "in the way");
    }
    assert_contains(logged, "no recording of this was kept: cannot write");
}

static void expect_no_start(const char *path, const char *part) {
    tdi_RunOptions options = studio_options(path);
    tdi_Run *run = open_studio(&options);
    assert_refused(tdi_run_play(run), part);
    assert_int_equal(td_tick(tdi_run_world(run)), 0);
    tdi_run_close(run);
}

static void expect_text(const char *name, const char *expected) {
    char *text = tdi_file_read(IN_SCRATCH(name), NULL);
    assert_ok(text);
    assert_string_equal(text, expected);
    free(text);
}

TEST(no_file_is_lost_to_a_recording_that_never_began) {
    expect_no_start(IN_SCRATCH("no/folder.tdr"), "cannot write");
    expect_no_start(SCRATCH_FILE("notes", "mine"), "is not a recording");
    expect_text("notes", "mine");
    const char *paths[] = {SCRATCH_FILE("old.tdr", "TDRC old"), IN_SCRATCH("new.tdr")};
    for (int i = 0; i < 2; i++) {
        tdi_Run *run = begin_studio(paths[i]);
        expect_no_start(paths[i], "another run is writing it");
        tdi_spool_drain(run->recorder->spool);
        assert_false(tdi_run_end(run, td_error_set("the view does not load")));
        tdi_run_close(run);
    }
    expect_text("old.tdr", "TDRC old");
    assert_false(tdi_file_info(paths[1], NULL));
}

TEST(a_full_disk_stops_the_recording_and_not_the_game) {
    tdi_Run *run = begin_studio("/dev/full");
    logged[0] = '\0';
    for (int frame = 0; frame < 4; frame++) {
        assert_ok(td_engine_advance(run->engine, 5));
        tdi_spool_drain(run->recorder->spool);
    }
    assert_contains(logged, "the recording has stopped: cannot write /dev/full: No space");
    assert_string_equal(strchr(logged, '\n'), "\n");
    assert_refused(tdi_run_end(run, true), "/dev/full is incomplete");
    tdi_run_close(run);
}

// Beside the numbers of signals.
enum {
    OVERFLOW = 100,
    CHAINED,
};

static volatile int depth;

static void descend(void *user) {
    volatile char frame[1024] = {0};
    if (++depth > 0)
        descend((void *)frame);
    frame[1] = (char)(user != NULL);
}

static void exit_as_handler(int number) {
    _exit(number);
}

static void strike(td_World *world, const td_Batch *batch) {
    (void)batch;
    int how = td_input_releases(world, 0, TD_ID("trip"));
    tdi_Thread thread;
    if (how == OVERFLOW && tdi_thread_start(&thread, "deep", descend, NULL))
        tdi_thread_join(&thread);
    else if (how == CHAINED)
        descend(NULL);
    else if (how)
        raise(how);
}

static uint64_t ticks_in(const char *path) {
    tdi_Recording *recording = tdi_recording_open(path);
    uint64_t ticks = recording ? tdi_recording_info(recording)->last : 0;
    tdi_recording_close(recording);
    return ticks;
}

// In a child, a run meets its end in tick 11. Returns the status as a shell would give it.
static int doom(int how, const char *record) {
    tdi_RunOptions options = studio_options(record);
    pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        setrlimit(RLIMIT_STACK, &(struct rlimit){8 << 20, 8 << 20});
        dup2(open(IN_SCRATCH("said"), O_WRONLY | O_CREAT | O_TRUNC, 0600), 2);
        for (int number = 1; number <= SIGTERM; number++)
            signal(number, how == CHAINED ? exit_as_handler : SIG_DFL);
        if (how == CHAINED)
            sigaction(SIGSEGV, &(struct sigaction){.sa_handler = exit_as_handler, .sa_flags = SA_ONSTACK},
                      NULL);
        tdi_Run *run = open_studio(&options);
        bool ok =
            td_system(tdi_run_world(run), &(td_SystemDef){.name = "strike", .run = strike}) &&
            tdi_run_begin(run, NULL) && td_engine_advance(run->engine, 10) &&
            td_world_input(tdi_run_world(run), 0, &(td_PlayerInput){.actions[1].releases = (uint8_t)how});
        while (ok && how == SIGKILL && ticks_in(record) < 10)
            tdi_sleep_ns(20000000);
        while (ok && !td_engine_quitting(run->engine))
            ok = td_engine_advance(run->engine, 1000);
        _exit(!tdi_run_end(run, ok));
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

TEST(a_crash_leaves_the_fatal_tick_and_the_process_still_dies) {
    static const int ways[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, OVERFLOW, CHAINED};
    for (int i = 0; i < TD_COUNT(ways); i++) {
        int how = ways[i];
        const char *record = i % 2 ? IN_SCRATCH("a.tdr") : NULL;
        assert_int_equal(doom(how, record),
                         how == CHAINED ? SIGSEGV : 128 + (how == OVERFLOW ? SIGSEGV : how));
        char *said = tdi_file_read(IN_SCRATCH("said"), NULL);
        assert_ok(said);
        assert_contains(said, ") in tick 11\n");
        assert_contains(said, record ? record : TRAILS);
        tdi_Recording *recording = record ? tdi_recording_open(record) : open_latest_trail(1, said);
        assert_ok(recording);
        assert_int_equal(tdi_recording_info(recording)->ending, TDI_ENDING_CRASHED);
        tdi_RecordItem item;
        while (tdi_recording_next(recording, &item) && item.position < 10)
            assert_false(item.is_fatal);
        assert_true(item.is_fatal && item.input[0].actions[1].releases == how);
        assert_int_equal(tdi_folder_remove(IN_SCRATCH("data")), !record);
        tdi_recording_close(recording);
        free(said);
    }
}

TEST(an_interrupt_closes_the_file_and_a_kill_leaves_it_cut) {
    static const int ways[] = {SIGINT, SIGTERM, SIGKILL};
    for (int i = 0; i < TD_COUNT(ways); i++) {
        bool is_killed = ways[i] == SIGKILL;
        assert_int_equal(doom(ways[i], IN_SCRATCH("a.tdr")), is_killed ? 128 + SIGKILL : 0);
        tdi_Recording *recording = tdi_recording_open(IN_SCRATCH("a.tdr"));
        assert_ok(recording && tdi_file_remove(IN_SCRATCH("a.tdr")));
        assert_int_equal(tdi_recording_info(recording)->ending,
                         is_killed ? TDI_ENDING_CUT : TDI_ENDING_WHOLE);
        assert_in_range(tdi_recording_info(recording)->last, is_killed ? 10 : 11, is_killed ? 10 : 12);
        tdi_recording_close(recording);
    }
}

int main(void) {
    td_log_redirect(TD_LOG_INFO, keep_log, NULL);
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_crash_leaves_the_fatal_tick_and_the_process_still_dies),
        SCRATCH_TEST(an_interrupt_closes_the_file_and_a_kill_leaves_it_cut),
        SCRATCH_TEST(only_a_failure_leaves_a_trail_and_old_ones_go),
        SCRATCH_TEST(a_trail_is_bounded_and_still_meets_the_failure),
        SCRATCH_TEST(a_failure_of_the_view_leaves_a_trail_if_it_can),
        SCRATCH_TEST(no_file_is_lost_to_a_recording_that_never_began),
        SCRATCH_TEST(a_full_disk_stops_the_recording_and_not_the_game),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
