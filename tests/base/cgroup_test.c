// The files are laid out as the kernel's documentation of control groups and of /proc describes them.
#include "base/scratch_folder.h"

#include "base/platform/cgroup.h"

#define OTHER_MOUNT "22 1 8:1 / / rw,relatime shared:1 - ext4 /dev/sda1 rw\n"
#define VERSION2_MOUNT "30 22 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"

TEST(no_files_mean_no_quota) {
    assert_int_equal(tdi_cgroup_quota(scratch), 0);
}

TEST(version_2_rounds_up_and_ignores_nonsense) {
    const struct {
        const char *text;
        int cores;
    } cases[] = {
        {"max 100000\n", 0},  {"200000 100000\n", 2}, {"200001 100000\n", 3},
        {"1000 100000\n", 1}, {"150000 50000\n", 3},  {"", 0},
        {"100000\n", 0},      {"100000 0\n", 0},      {"99999999999999999999 1\n", INT32_MAX},
    };
    put_text("proc/self/cgroup", "0::/\n");
    put_text("proc/self/mountinfo", OTHER_MOUNT VERSION2_MOUNT);
    for (int i = 0; i < TD_COUNT(cases); i++) {
        put_text("sys/fs/cgroup/cpu.max", cases[i].text);
        assert_int_equal(tdi_cgroup_quota(scratch), cases[i].cores);
    }
}

TEST(the_tightest_ancestor_wins) {
    put_text("proc/self/cgroup", "0::/games/mine/leaf\n");
    put_text("proc/self/mountinfo", VERSION2_MOUNT);
    put_text("sys/fs/cgroup/games/mine/leaf/cpu.max", "max 100000\n");
    put_text("sys/fs/cgroup/games/mine/cpu.max", "800000 100000\n");
    put_text("sys/fs/cgroup/games/other/cpu.max", "100000 100000\n");
    assert_int_equal(tdi_cgroup_quota(scratch), 8);
    put_text("sys/fs/cgroup/games/cpu.max", "300000 100000\n");
    assert_int_equal(tdi_cgroup_quota(scratch), 3);
}

TEST(version_1_follows_the_cpu_controller_through_its_mount) {
    put_text("proc/self/cgroup", "5:cpu,cpuacct:/docker/abc/job\n4:cpuset:/elsewhere\n0::/\n");
    put_text(
        "proc/self/mountinfo",
        "31 22 0:27 /docker/abc /cpuset rw - cgroup cgroup rw,cpuset\n"
        "32 22 0:28 /docker/abc /my\\040groups rw master:9 - cgroup cgroup rw,cpu,cpuacct\n" VERSION2_MOUNT);
    put_text("cpuset/cpu.cfs_quota_us", "100000\n");
    put_text("cpuset/cpu.cfs_period_us", "100000\n");
    put_text("my groups/cpu.cfs_quota_us", "-1\n");
    put_text("my groups/cpu.cfs_period_us", "100000\n");
    assert_int_equal(tdi_cgroup_quota(scratch), 0);
    put_text("my groups/cpu.cfs_quota_us", "600000\n");
    assert_int_equal(tdi_cgroup_quota(scratch), 6);
    put_text("my groups/job/cpu.cfs_quota_us", "350000\n");
    put_text("my groups/job/cpu.cfs_period_us", "100000\n");
    assert_int_equal(tdi_cgroup_quota(scratch), 4);
}

TEST(broken_tables_mean_no_quota) {
    put_text("proc/self/cgroup", "\n:\nnonsense");
    put_text("proc/self/mountinfo", " - \n1 2 - cgroup2\n\\04\n");
    assert_int_equal(tdi_cgroup_quota(scratch), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(no_files_mean_no_quota),
        SCRATCH_TEST(version_2_rounds_up_and_ignores_nonsense),
        SCRATCH_TEST(the_tightest_ancestor_wins),
        SCRATCH_TEST(version_1_follows_the_cpu_controller_through_its_mount),
        SCRATCH_TEST(broken_tables_mean_no_quota),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
