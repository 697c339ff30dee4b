#include "base/scratch_folder.h"

#include "base/platform/clock.h"
#include "base/platform/thread.h"

#include <time.h>

static void assert_holds(const char *path, const void *expected, size_t expected_size) {
    size_t size = 1;
    char *data = tdi_file_read(path, &size);
    assert_ok(data);
    assert_int_equal(size, expected_size);
    assert_memory_equal(data, expected, size);
    assert_int_equal(data[size], 0);
    free(data);
}

static void assert_lists(const char *path, const char *const *names, int count) {
    tdi_FolderList list;
    assert_ok(tdi_folder_list(path, &list));
    assert_int_equal(list.count, count);
    for (int i = 0; i < count; i++) {
        assert_string_equal(list.entries[i].name, names[i]);
        assert_int_equal(list.entries[i].is_folder, !strchr(names[i], '.'));
    }
    tdi_folder_list_free(&list);
}

TEST(every_byte_reads_back_at_any_size) {
    static unsigned char bytes[100000];
    for (int i = 0; i < TD_COUNT(bytes); i++)
        bytes[i] = (unsigned char)(i * 7 + i / 256);
    const size_t sizes[] = {sizeof bytes, 16385, 16384, 16383, 1, 0};
    const char *path = IN_SCRATCH("δεδομένα 1.bin");
    for (int i = 0; i < TD_COUNT(sizes); i++) {
        assert_ok(tdi_file_write(path, bytes, sizes[i]));
        assert_holds(path, bytes, sizes[i]);
    }
    assert_lists(scratch, (const char *[]){"δεδομένα 1.bin"}, 1);
}

enum {
    VERSIONS = 20,
    VERSION_SIZE = 200000
};

static void write_versions(void *done) {
    static char contents[VERSION_SIZE];
    char path[TDI_MAX_PATH];
    tdi_path_format(path, "%s/save.bin", scratch);
    for (int version = 1; version <= VERSIONS; version++)
        tdi_file_write(path, memset(contents, version, sizeof contents), sizeof contents);
    atomic_store((atomic_bool *)done, true);
}

TEST(a_reader_never_sees_half_a_write) {
    atomic_bool done = false;
    tdi_Thread writer;
    assert_ok(tdi_thread_start(&writer, "writer", write_versions, &done));
    int torn = 0, last = 0;
    for (bool final = false; !final; tdi_sleep_ns(200000)) {
        final = atomic_load(&done);
        size_t size;
        char *data = tdi_file_read(IN_SCRATCH("save.bin"), &size);
        torn += data && (size != VERSION_SIZE || data[0] != data[size - 1]);
        last = data ? (unsigned char)data[0] : 0;
        free(data);
    }
    tdi_thread_join(&writer);
    assert_int_equal(torn, 0);
    assert_int_equal(last, VERSIONS);
}

TEST(info_gives_kind_size_and_time) {
    put_text("a.txt", "12345");
    tdi_FileInfo info;
    assert_ok(tdi_file_info(IN_SCRATCH("a.txt"), &info));
    assert_false(info.is_folder);
    assert_int_equal(info.size, 5);
    assert_in_range(info.modified_ns / 1000000000, time(NULL) - 3600, time(NULL) + 3600);
    assert_ok(tdi_file_info(scratch, &info));
    assert_true(info.is_folder);
}

TEST(folders_are_made_listed_in_byte_order_and_removed) {
    const char *names[] = {"B.txt", "a b", "c.txt", "é.txt", "地図"};
    put_text("top/地図/deep/er/x.txt", "x");
    put_text("top/é.txt", "");
    put_text("top/c.txt", "");
    put_text("top/B.txt", "");
    assert_ok(tdi_folder_make(IN_SCRATCH("top/a b/")));
    assert_ok(tdi_folder_make(IN_SCRATCH("top/a b")));
    assert_lists(IN_SCRATCH("top"), names, TD_COUNT(names));
    assert_refused(tdi_file_remove(IN_SCRATCH("top")), "cannot remove");
    assert_ok(tdi_file_remove(IN_SCRATCH("top/B.txt")));
    assert_ok(tdi_file_remove(IN_SCRATCH("top/a b")));
    assert_lists(IN_SCRATCH("top/"), names + 2, TD_COUNT(names) - 2);
    assert_ok(tdi_folder_remove(IN_SCRATCH("top")));
    assert_lists(scratch, NULL, 0);
}

TEST(a_rename_replaces_its_target) {
    put_text("old.txt", "old");
    put_text("new.txt", "new");
    assert_ok(tdi_file_rename(IN_SCRATCH("new.txt"), IN_SCRATCH("old.txt")));
    assert_holds(IN_SCRATCH("old.txt"), "new", 3);
    assert_false(tdi_file_info(IN_SCRATCH("new.txt"), NULL));
}

TEST(paths_may_pass_the_260_characters_of_old_windows) {
    char name[600], absolute[TDI_MAX_PATH];
    for (int i = 0; i < TD_COUNT(name); i++)
        name[i] = i % 100 == 50 ? '/' : 'n';
    name[TD_COUNT(name) - 1] = 0;
    put_text(name, "far");
    assert_holds(IN_SCRATCH(name), "far", 3);
    assert_ok(tdi_path_absolute(IN_SCRATCH(name), absolute));
    assert_string_equal(absolute, IN_SCRATCH(name));
}

TEST(known_places_are_found) {
    char path[TDI_MAX_PATH];
    put_text("sub/ü.txt", "");
    assert_ok(tdi_path_absolute(IN_SCRATCH("sub/../sub/./ü.txt"), path));
    assert_string_equal(path, IN_SCRATCH("sub/ü.txt"));
    assert_ok(tdi_path_temporary(path));
    assert_memory_equal(path, scratch, strlen(path));
    assert_ok(tdi_path_executable(path));
    assert_contains(path, "/tests/base_file_test");
    assert_ok(tdi_file_info(path, NULL));
}

TEST(failures_name_the_path_and_leave_nothing_behind) {
    const char *missing = IN_SCRATCH("нет/such.txt");
    char path[TDI_MAX_PATH];
    tdi_FolderList list;
    assert_refused(tdi_file_read(missing, NULL), missing);
    assert_refused(tdi_file_write(missing, "x", 1), missing);
    assert_refused(tdi_file_info(missing, NULL), missing);
    assert_refused(tdi_file_remove(missing), missing);
    assert_refused(tdi_folder_list(missing, &list), missing);
    assert_refused(tdi_folder_remove(missing), missing);
    assert_refused(tdi_path_absolute(missing, path), missing);
    assert_refused(tdi_path_format(path, "%5000d", 1), "is 5000 bytes long; expected at most 4095");

    put_text("folder/file.txt", "");
    assert_refused(tdi_file_read(IN_SCRATCH("folder"), NULL), "cannot read");
    assert_refused(tdi_file_write(IN_SCRATCH("folder"), "x", 1), "folder");
    assert_refused(tdi_folder_make(IN_SCRATCH("folder/file.txt")), "cannot make the folder");
    assert_refused(tdi_folder_make(IN_SCRATCH("folder/file.txt/below")), "cannot make the folder");
    assert_lists(scratch, (const char *[]){"folder"}, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(every_byte_reads_back_at_any_size),
        SCRATCH_TEST(a_reader_never_sees_half_a_write),
        SCRATCH_TEST(info_gives_kind_size_and_time),
        SCRATCH_TEST(folders_are_made_listed_in_byte_order_and_removed),
        SCRATCH_TEST(a_rename_replaces_its_target),
        SCRATCH_TEST(paths_may_pass_the_260_characters_of_old_windows),
        SCRATCH_TEST(known_places_are_found),
        SCRATCH_TEST(failures_name_the_path_and_leave_nothing_behind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
