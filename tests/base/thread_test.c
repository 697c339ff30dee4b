#include "support/test.h"

#include "base/platform/clock.h"
#include "base/platform/thread.h"

#include <fenv.h>
#include <float.h>

enum {
    THREADS = 4,
    INCREMENTS = 20000
};

typedef struct Shared {
    atomic_uint go;
    tdi_Mutex mutex;
    int total;
} Shared;

static void add_under_lock(void *user) {
    Shared *shared = user;
    while (!atomic_load(&shared->go))
        tdi_futex_wait(&shared->go, 0);
    for (int i = 0; i < INCREMENTS; i++) {
        tdi_mutex_lock(&shared->mutex);
        int seen = shared->total;
        if (i % 2000 == 0)
            tdi_sleep_ns(100000);
        shared->total = seen + 1;
        tdi_mutex_unlock(&shared->mutex);
    }
}

TEST(woken_threads_take_the_mutex_in_turn) {
    Shared shared = {0};
    tdi_Thread threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        assert_ok(tdi_thread_start(&threads[i], "a name of more than 15 bytes", add_under_lock, &shared));
    tdi_sleep_ns(2000000);
    atomic_store(&shared.go, 1);
    tdi_futex_wake_all(&shared.go);
    for (int i = 0; i < THREADS; i++)
        tdi_thread_join(&threads[i]);
    assert_int_equal(shared.total, THREADS * INCREMENTS);
    assert_true(tdi_mutex_try_lock(&shared.mutex));
    assert_false(tdi_mutex_try_lock(&shared.mutex));
}

TEST(a_pinned_thread_still_sees_all_cores) {
    int allowed = tdi_cores_allowed();
    assert_in_range(tdi_core_count(), 1, allowed);
    tdi_Thread self = tdi_thread_current();
    for (int core = allowed - 1; core >= -1; core--) {
        assert_ok(tdi_thread_pin(&self, core));
        assert_int_equal(tdi_cores_allowed(), allowed);
    }
    assert_refused(tdi_thread_pin(&self, allowed), "or -1 for any");
}

static bool keeps_denormals(void) {
    volatile float least_normal = FLT_MIN, half = least_normal / 2;
    return half * 2 == least_normal;
}

static bool rounds_up(void) {
    volatile float one = 1, tiny = FLT_MIN;
    return one + tiny > 1;
}

TEST(the_float_mode_is_set_and_restored) {
    fesetround(FE_UPWARD);
    tdi_FloatMode upward = tdi_float_mode_standard();
    assert_false(rounds_up());
    tdi_float_mode_restore(upward);
    assert_true(rounds_up());
    fesetround(FE_TONEAREST);

    // The flush-to-zero bits of MXCSR and of FPCR, which libraries built with fast maths set.
#if defined(__x86_64__)
    tdi_float_mode_restore(tdi_float_mode_standard() | 0x8040);
#else
    tdi_float_mode_restore(tdi_float_mode_standard() | 1 << 24);
#endif
    assert_false(keeps_denormals());
    tdi_float_mode_standard();
    assert_true(keeps_denormals());
}

TEST(a_sleep_is_never_short) {
    for (uint64_t ns = 1; ns < 20000000; ns *= 8) {
        uint64_t start = tdi_clock_ns();
        tdi_sleep_ns(ns);
        assert_true(tdi_clock_ns() - start >= ns);
    }
}

TEST(processor_time_passes_while_spinning) {
    uint64_t start = tdi_process_cpu_ns(), give_up = tdi_clock_ns() + UINT64_C(60000000000);
    while (tdi_process_cpu_ns() - start < 20000000)
        assert_true(tdi_clock_ns() < give_up);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(woken_threads_take_the_mutex_in_turn),
        cmocka_unit_test(a_pinned_thread_still_sees_all_cores),
        cmocka_unit_test(the_float_mode_is_set_and_restored),
        cmocka_unit_test(a_sleep_is_never_short),
        cmocka_unit_test(processor_time_passes_while_spinning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
