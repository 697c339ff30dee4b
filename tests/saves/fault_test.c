// A disk that fails, fills up or stalls, and a process that is killed, at each system call of a write. The
// linker sends the engine's calls through the functions here.
#include "kit.h"

#include "base/platform/clock.h"
#include "host/saves/state.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#define CALLS_OF_A_WRITE "open flock open write write write fsync close rename fsync close "
#define CALL_COUNT 11
#define RENAME 9

typedef enum Fault {
    NONE,
    FAIL_ONCE,
    FAIL_FROM_THEN_ON,
    INTERRUPT,
    KILL,
    STALL,
} Fault;

static struct {
    Fault fault;
    int at, calls, writes;
    bool swaps_before_reading;
    atomic_bool has_stalled, may_go_on;
    char names[8192];
} disk;

static void plan(Fault fault, int at) {
    memset(&disk, 0, sizeof disk);
    disk.fault = fault;
    disk.at = at;
}

static bool fails(const char *name) {
    add_text(disk.names, name, " ", "");
    bool is_due = ++disk.calls == disk.at;
    if (is_due && disk.fault == KILL)
        raise(SIGKILL);
    if (is_due && disk.fault == STALL)
        for (disk.has_stalled = true; !disk.may_go_on;)
            tdi_sleep_ns(100000);
    errno = disk.fault == FAIL_ONCE ? EIO : disk.fault == INTERRUPT ? EINTR : ENOSPC;
    return disk.fault == FAIL_FROM_THEN_ON ? disk.calls >= disk.at
                                           : is_due && (disk.fault == FAIL_ONCE || disk.fault == INTERRUPT);
}

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names
int __real_open(const char *path, int flags, ...), __wrap_open(const char *path, int flags, int mode);
int __real_flock(int file, int how), __wrap_flock(int file, int how);
ssize_t __real_write(int file, const void *data, size_t size),
    __wrap_write(int file, const void *data, size_t size);
int __wrap_fsync(int file), __real_close(int file), __wrap_close(int file);
int __real_rename(const char *from, const char *to), __wrap_rename(const char *from, const char *to);
int __real_mkdir(const char *path, mode_t mode), __wrap_mkdir(const char *path, mode_t mode);
FILE *__real_fopen(const char *path, const char *mode), *__wrap_fopen(const char *path, const char *mode);

int __wrap_open(const char *path, int flags, int mode) {
    return fails("open") ? -1 : __real_open(path, flags, flags & O_CREAT ? mode : 0);
}

int __wrap_flock(int file, int how) {
    return fails("flock") ? -1 : __real_flock(file, how);
}

// Two of every three writes are short.
ssize_t __wrap_write(int file, const void *data, size_t size) {
    return fails("write") ? -1 : __real_write(file, data, ++disk.writes % 3 ? (size + 1) / 2 : size);
}

int __wrap_fsync(int file) {
    (void)file;
    return fails("fsync") ? -1 : 0;
}

int __wrap_close(int file) {
    int result = __real_close(file);
    return fails("close") ? -1 : result;
}

int __wrap_rename(const char *from, const char *to) {
    return fails("rename") ? -1 : __real_rename(from, to);
}

int __wrap_mkdir(const char *path, mode_t mode) {
    return fails("mkdir") ? -1 : __real_mkdir(path, mode);
}

FILE *__wrap_fopen(const char *path, const char *mode) {
    if (disk.swaps_before_reading)
        __real_rename(IN_SCRATCH("slot-b.tdsave"), IN_SCRATCH("slot-a.tdsave"));
    return __real_fopen(path, mode);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

static const char *save_number(int number) {
    run_state()->roll = number;
    return save("a");
}

static int saved_number(void) {
    plan(NONE, 0);
    assert_string_equal(load("a"), "");
    return run_state()->roll;
}

TEST(a_save_reaches_the_disk_before_and_after_it_is_moved) {
    open_game();
    plan(NONE, 0);
    assert_string_equal(save_number(1), "");
    assert_string_equal(disk.names, CALLS_OF_A_WRITE);
}

// The lock only guards against tidying, and nothing is written through the folder that is closed last.
static bool matters(int call) {
    return call != 2 && call != CALL_COUNT;
}

TEST(a_failure_at_any_call_leaves_a_whole_save_and_is_told) {
    open_game();
    for (Fault fault = FAIL_ONCE; fault <= FAIL_FROM_THEN_ON; fault++)
        for (int call = 1; call <= CALL_COUNT; call++) {
            plan(NONE, 0);
            assert_string_equal(save_number(1), "");
            step(NULL);
            plan(fault, call);
            save_number(2);
            bool is_told = matters(call) || (fault == FAIL_FROM_THEN_ON && call == 2);
            assert_contains(step(NULL), !is_told             ? "saved a;"
                                        : fault == FAIL_ONCE ? "slot-a.tdsave: Input/output error;"
                                                             : "slot-a.tdsave: No space left on device;");
            assert_int_equal(saved_number(), is_told && call <= RENAME ? 1 : 2);
            assert_string_equal(files(), "slot-a.tdsave ");
        }
    assert_contains(game.log, "cannot save 'a': cannot write ");
}

TEST(a_signal_is_no_failure) {
    open_game();
    static const int calls[] = {2, 4, 5, 6, 7, 10};
    for (int i = 0; i < TD_COUNT(calls); i++) {
        plan(INTERRUPT, calls[i]);
        assert_string_equal(save_number(i), "");
        assert_int_equal(saved_number(), i);
    }
}

TEST(a_folder_that_cannot_be_made_is_told_and_tried_again) {
    td_SavesOptions options = usual_options();
    options.folder = IN_SCRATCH("not/yet");
    open_game_with(options);
    plan(FAIL_FROM_THEN_ON, 1);
    assert_contains(save_number(1), "cannot make the folder");
    plan(NONE, 0);
    assert_string_equal(save_number(2), "");
}

static void die_while_writing(int call, bool is_progress) {
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        open_game();
        plan(KILL, call);
        unlocks()->level = 1 + is_progress;
        if (!is_progress)
            save_number(2);
        close_game();
        _exit(0);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
}

TEST(being_killed_at_any_call_leaves_whole_files_and_in_the_end_no_draft) {
    for (int round = 0; round < 2 * CALL_COUNT; round++) {
        int call = round / 2 + 1, is_progress = round % 2, expected = call <= RENAME ? 1 : 2;
        open_game();
        unlocks()->level = 1;
        assert_string_equal(save_number(1), "");
        assert_ok(close_game());
        die_while_writing(call, is_progress);
        assert_int_equal(strstr(files(), "draft") != NULL, call > 3 && call <= RENAME);
        open_game();
        assert_string_equal(files(), "progress.tdsave slot-a.tdsave ");
        assert_int_equal(is_progress ? unlocks()->level : saved_number(), expected);
        assert_ok(close_game());
    }
}

static void open_stalled(void) {
    td_SavesOptions options = usual_options();
    options.repeatable = false;
    open_game_with(options);
    plan(STALL, 5);
    assert_ok(td_saves_save(game.saves, "a", NULL) && td_saves_serve(game.saves, game.world));
    while (!disk.has_stalled)
        tdi_sleep_ns(100000);
}

static void save_twice(td_World *world) {
    td_save(world, "a", NULL);
    td_save(world, "b", NULL);
}

TEST(ticks_go_on_while_the_disk_stalls_and_a_flood_waits_as_one_save_a_slot) {
    open_stalled();
    for (int tick = 0; tick < 200; tick++)
        assert_string_equal(step(save_twice), "");
    assert_int_equal(game.saves->writer.unfinished, 3);
    run_state()->ticks = -1;
    disk.may_go_on = true;
    assert_ok(td_saves_load(game.saves, "a") && td_saves_serve(game.saves, game.world));
    assert_int_equal(run_state()->ticks, 200);
    assert_int_equal(disk.calls, 3 * CALL_COUNT);
    assert_int_equal(strlen(step(NULL)), 401 * strlen("saved a;") + strlen("loaded a;"));
}

TEST(another_copy_leaves_a_draft_in_use_alone_and_the_later_save_wins) {
    open_stalled();
    td_SavesOptions options = usual_options();
    td_Saves *other = td_saves_open(&options);
    assert_contains(files(), "draft");
    int first_roll = run_state()->roll++;
    assert_ok(td_saves_save(other, "a", NULL) && td_saves_serve(other, game.world) &&
              td_saves_close(other, NULL));
    disk.may_go_on = true;
    assert_ok(close_game());
    open_game();
    assert_int_equal(saved_number(), first_roll);
    assert_string_equal(files(), "slot-a.tdsave ");
}

TEST(a_save_that_another_copy_replaces_as_it_is_opened_is_not_called_damaged) {
    open_game();
    assert_string_equal(save_number(1), "");
    assert_ok(td_spawn_many(game.world, 0, 50, (td_Entity[50]){0}));
    assert_string_equal(save("b"), "");
    disk.swaps_before_reading = true;
    assert_string_equal(load("a"), "");
    assert_int_equal(td_entity_count(game.world), 50);
}

TEST(closing_waits_and_reports_what_the_game_can_no_longer_hear) {
    td_SavesOptions options = usual_options();
    options.repeatable = false;
    open_game_with(options);
    unlocks()->level = 3;
    plan(FAIL_FROM_THEN_ON, 1);
    step(NULL);
    assert_refused(close_game(), "progress.tdsave: No space left on device");

    plan(NONE, 0);
    open_game_with(options);
    unlocks()->level = 3;
    plan(FAIL_ONCE, 4);
    step(NULL);
    assert_ok(close_game());
    open_game();
    assert_int_equal(unlocks()->level, 3);
}

TEST(a_counter_that_always_changes_is_not_written_each_tick) {
    open_game();
    plan(NONE, 0);
    uint64_t began = tdi_clock_ns();
    for (int tick = 1; tick <= 300; tick++) {
        unlocks()->level = tick;
        step(NULL);
    }
    tdi_writer_wait(&game.saves->writer);
    assert_in_range(disk.calls / CALL_COUNT, 1, 1 + (tdi_clock_ns() - began) / 2000000000);
    assert_ok(close_game());
    open_game();
    assert_int_equal(unlocks()->level, 300);
}

static int end(void **state) {
    disk.may_go_on = true;
    int result = end_game(state);
    plan(NONE, 0);
    return result;
}

#define FAULT_TEST(name) cmocka_unit_test_setup_teardown(name, make_scratch, end)

int main(void) {
    const struct CMUnitTest tests[] = {
        FAULT_TEST(a_save_reaches_the_disk_before_and_after_it_is_moved),
        FAULT_TEST(a_failure_at_any_call_leaves_a_whole_save_and_is_told),
        FAULT_TEST(a_signal_is_no_failure),
        FAULT_TEST(a_folder_that_cannot_be_made_is_told_and_tried_again),
        FAULT_TEST(being_killed_at_any_call_leaves_whole_files_and_in_the_end_no_draft),
        FAULT_TEST(ticks_go_on_while_the_disk_stalls_and_a_flood_waits_as_one_save_a_slot),
        FAULT_TEST(another_copy_leaves_a_draft_in_use_alone_and_the_later_save_wins),
        FAULT_TEST(a_save_that_another_copy_replaces_as_it_is_opened_is_not_called_damaged),
        FAULT_TEST(closing_waits_and_reports_what_the_game_can_no_longer_hear),
        FAULT_TEST(a_counter_that_always_changes_is_not_written_each_tick),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
