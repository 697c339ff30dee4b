#include "base/jobs_kit.h"

#include <fenv.h>
#include <float.h>

static void increment(void *user) {
    ++*(int *)user;
}

static void increment_atomic(void *user) {
    atomic_fetch_add((atomic_int *)user, 1);
}

static void on_another_thread(tdi_ThreadFunction *run, void *user) {
    tdi_Thread thread;
    assert_ok(tdi_thread_start(&thread, "outsider", run, user));
    tdi_thread_join(&thread);
}

POOL_TEST(every_job_runs_once_also_when_the_queues_grow) {
    enum {
        COUNT = 20000
    };
    static int runs[COUNT];
    memset(runs, 0, sizeof runs);
    td_JobCounter counter = {0};
    for (int round = 1; round <= 3; round++) {
        for (int i = 0; i < COUNT; i++)
            assert_ok(td_jobs_submit(jobs, increment, &runs[i], &counter));
        assert_ok(td_jobs_wait(jobs, &counter));
        assert_true(td_jobs_done(&counter));
        for (int i = 0; i < COUNT; i++)
            assert_int_equal(runs[i], round);
    }
}

POOL_TEST(owner_and_thief_never_both_get_the_last_job) {
    int runs[3] = {0};
    for (int round = 1; round <= 20000; round++) {
        td_JobCounter counter = {0};
        for (int i = 0; i < TD_COUNT(runs); i++)
            td_jobs_submit(jobs, increment, &runs[i], &counter);
        td_jobs_wait(jobs, &counter);
        assert_int_equal(runs[0] + runs[1] + runs[2], 3 * round);
    }
}

typedef struct Fibonacci {
    td_Jobs *jobs;
    int n, result;
} Fibonacci;

static void fibonacci(void *user) {
    Fibonacci *call = user;
    call->result = call->n;
    if (call->n < 2)
        return;
    Fibonacci a = {call->jobs, call->n - 1}, b = {call->jobs, call->n - 2};
    td_JobCounter counter = {0};
    td_jobs_submit(call->jobs, fibonacci, &a, &counter);
    td_jobs_submit(call->jobs, fibonacci, &b, &counter);
    td_jobs_wait(call->jobs, &counter);
    call->result = a.result + b.result;
}

POOL_TEST(jobs_wait_for_jobs) {
    Fibonacci call = {jobs, 20};
    fibonacci(&call);
    assert_int_equal(call.result, 6765);
}

typedef struct Relay {
    td_Jobs *jobs;
    td_JobCounter counter;
    int legs, wrong_workers;
} Relay;

enum {
    RELAY_LEGS = 300
};

static void run_leg(void *user) {
    Relay *relay = user;
    if (++relay->legs < RELAY_LEGS)
        td_jobs_submit(relay->jobs, run_leg, relay, &relay->counter);
}

POOL_TEST(a_wait_covers_jobs_that_jobs_add_to_the_counter) {
    Relay relay = {jobs};
    td_jobs_submit(jobs, run_leg, &relay, &relay.counter);
    td_jobs_wait(jobs, &relay.counter);
    assert_int_equal(relay.legs, RELAY_LEGS);
}

static void run_bound_leg(void *user) {
    Relay *relay = user;
    int workers = td_jobs_thread_count(relay->jobs);
    relay->wrong_workers += td_jobs_worker(relay->jobs) != relay->legs % workers;
    if (++relay->legs < RELAY_LEGS)
        td_jobs_submit_to(relay->jobs, relay->legs % workers, run_bound_leg, relay, &relay->counter);
}

POOL_TEST(bound_jobs_run_on_their_worker) {
    Relay relay = {jobs};
    assert_ok(td_jobs_submit_to(jobs, 0, run_bound_leg, &relay, &relay.counter));
    td_jobs_wait(jobs, &relay.counter);
    assert_int_equal(relay.legs, RELAY_LEGS);
    assert_int_equal(relay.wrong_workers, 0);
}

typedef struct Ticket {
    int *next, drawn;
} Ticket;

static void draw_ticket(void *user) {
    Ticket *ticket = user;
    ticket->drawn = (*ticket->next)++;
}

POOL_TEST(bound_jobs_start_in_order) {
    static Ticket tickets[3000];
    static int next;
    next = 0;
    td_JobCounter counter = {0};
    for (int i = 0; i < TD_COUNT(tickets); i++) {
        tickets[i] = (Ticket){&next, -1};
        td_jobs_submit_to(jobs, td_jobs_thread_count(jobs) - 1, draw_ticket, &tickets[i], &counter);
    }
    td_jobs_wait(jobs, &counter);
    for (int i = 0; i < TD_COUNT(tickets); i++)
        assert_int_equal(tickets[i].drawn, i);
}

typedef struct Meeting {
    td_Jobs *jobs;
    atomic_int arrived;
    _Atomic uint64_t workers;
} Meeting;

static void meet_all_workers(void *user) {
    Meeting *meeting = user;
    atomic_fetch_or(&meeting->workers, UINT64_C(1) << td_jobs_worker(meeting->jobs));
    atomic_fetch_add(&meeting->arrived, 1);
    await_value(&meeting->arrived, td_jobs_thread_count(meeting->jobs));
}

// A lost wake-up leaves the meeting one short for ever.
TEST(enough_jobs_wake_every_worker) {
    const int sizes[] = {2, 3, 8, TD_MAX_THREADS};
    for (int i = 0; i < TD_COUNT(sizes); i++) {
        td_Jobs *jobs = td_jobs_create(sizes[i]);
        for (int round = 0; round < 128 / sizes[i]; round++) {
            tdi_sleep_ns(round % 8 * 50000);
            Meeting meeting = {jobs};
            td_JobCounter counter = {0};
            for (int job = 0; job < sizes[i]; job++)
                td_jobs_submit(jobs, meet_all_workers, &meeting, &counter);
            td_jobs_wait(jobs, &counter);
            assert_int_equal(meeting.workers, UINT64_MAX >> (64 - sizes[i]));
        }
        td_jobs_destroy(jobs);
    }
}

TEST(a_job_starts_while_its_submitter_does_something_else) {
    td_Jobs *jobs = td_jobs_create(2);
    atomic_int runs = 0;
    for (int round = 1; round <= 100; round++) {
        tdi_sleep_ns(round * 4000);
        td_jobs_submit(jobs, increment_atomic, &runs, NULL);
        await_value(&runs, round);
    }
    td_jobs_destroy(jobs);
    assert_int_equal(runs, 100);
}

// Processor time, unlike elapsed time, does not depend on the machine's load. Spinning would use 200 ms.
TEST(idle_workers_sleep) {
    td_Jobs *jobs = td_jobs_create(4);
    Fibonacci call = {jobs, 12};
    fibonacci(&call);
    tdi_sleep_ns(20000000);
    uint64_t before = tdi_process_cpu_ns();
    tdi_sleep_ns(200000000);
    assert_in_range(tdi_process_cpu_ns() - before, 0, 40000000);
    td_jobs_destroy(jobs);
}

typedef struct Gate {
    td_Jobs *jobs;
    atomic_int entered, open, on_workers;
} Gate;

static void stand_at_gate(void *user) {
    Gate *gate = user;
    atomic_fetch_add(&gate->on_workers, td_jobs_worker(gate->jobs) >= 0);
    atomic_fetch_add(&gate->entered, 1);
    await_value(&gate->open, 1);
}

POOL_TEST(background_jobs_hold_up_nothing) {
    if (!jobs)
        return;
    Gate gate = {jobs};
    td_JobCounter blocked = {0}, urgent = {0};
    int threads = td_jobs_thread_count(jobs), runs = 0;
    for (int i = 0; i < 2 * threads; i++)
        assert_ok(td_jobs_submit_background(jobs, stand_at_gate, &gate, &blocked));
    await_value(&gate.entered, threads);

    Fibonacci frame = {jobs, 12};
    fibonacci(&frame);
    assert_int_equal(frame.result, 144);

    // Every background thread is stuck, so the waiter must pick this one out of the queue.
    td_jobs_submit_background(jobs, increment, &runs, &urgent);
    td_jobs_wait(jobs, &urgent);
    assert_int_equal(runs, 1);
    assert_int_equal(gate.entered, threads);
    assert_false(td_jobs_done(&blocked));

    atomic_store(&gate.open, 1);
    await_value(&gate.entered, 2 * threads);
    td_jobs_wait(jobs, &blocked);
    assert_int_equal(gate.on_workers, 0);
}

static void nest_in_background(void *user) {
    Fibonacci *call = user;
    td_JobCounter counter = {0};
    td_jobs_submit_background(call->jobs, fibonacci, call, &counter);
    td_jobs_wait(call->jobs, &counter);
}

POOL_TEST(background_jobs_may_submit_and_wait) {
    Fibonacci call = {jobs, 10};
    td_JobCounter counter = {0};
    td_jobs_submit_background(jobs, nest_in_background, &call, &counter);
    while (!td_jobs_done(&counter))
        tdi_sleep_ns(50000);
    assert_int_equal(call.result, 55);
}

static void hop_between_queues(void *user) {
    Relay *relay = user;
    int leg = ++relay->legs;
    if (leg == 30)
        return;
    if (leg % 3 == 0)
        td_jobs_submit_background(relay->jobs, hop_between_queues, relay, NULL);
    else if (leg % 3 == 1)
        td_jobs_submit_to(relay->jobs, leg % td_jobs_thread_count(relay->jobs), hop_between_queues, relay,
                          NULL);
    else
        td_jobs_submit(relay->jobs, hop_between_queues, relay, NULL);
}

TEST(destroying_a_pool_finishes_its_jobs) {
    for (int round = 0; round < 24; round++) {
        Relay relay = {td_jobs_create(1 + round % 4)};
        td_jobs_submit(relay.jobs, hop_between_queues, &relay, NULL);
        assert_ok(td_jobs_destroy(relay.jobs));
        assert_int_equal(relay.legs, 30);
    }
}

typedef struct Visit {
    Fibonacci call;
    int worker, bound_runs;
    bool adopts;
} Visit;

static void visit(void *user) {
    Visit *visit = user;
    td_Jobs *jobs = visit->call.jobs;
    if (visit->adopts)
        td_jobs_adopt(jobs);
    visit->worker = td_jobs_worker(jobs);
    fibonacci(&visit->call);
    td_JobCounter counter = {0};
    td_jobs_submit_to(jobs, 1, increment, &visit->bound_runs, &counter);
    td_jobs_wait(jobs, &counter);
}

TEST(an_outsider_runs_its_own_work_until_it_adopts_the_pool) {
    td_Jobs *jobs = td_jobs_create(2);
    for (int adopts = 0; adopts <= 1; adopts++) {
        Visit outsider = {.call = {jobs, 10}, .adopts = adopts};
        on_another_thread(visit, &outsider);
        assert_int_equal(outsider.worker, adopts ? 0 : -1);
        assert_int_equal(td_jobs_worker(jobs), adopts ? -1 : 0);
        assert_int_equal(outsider.call.result, 55);
        assert_int_equal(outsider.bound_runs, 1);
    }
    assert_ok(td_jobs_destroy(jobs));
}

static void visit_own_pool(void *user) {
    Visit *own = user;
    own->call.jobs = td_jobs_create(2);
    visit(own);
    td_jobs_destroy(own->call.jobs);
}

TEST(a_job_may_use_another_pool) {
    td_Jobs *first = td_jobs_create(3), *second = td_jobs_create(2);
    Visit visits[] = {{{second, 10}}, {{second, 10}}, {{NULL, 10}}};
    td_JobCounter counter = {0};
    for (int i = 0; i < 3; i++)
        td_jobs_submit_to(first, i, i < 2 ? visit : visit_own_pool, &visits[i], &counter);
    td_jobs_wait(first, &counter);
    for (int i = 0; i < 3; i++) {
        assert_int_equal(visits[i].worker, i == 1 ? -1 : 0);
        assert_int_equal(visits[i].call.result, 55);
    }
    td_jobs_destroy(first);
    td_jobs_destroy(second);
}

static bool rounds_to_nearest(void) {
    volatile float one = 1, tiny = FLT_EPSILON / 8;
    return one + tiny == 1 && one - tiny == 1;
}

static void count_wrong_modes(void *user) {
    atomic_fetch_add((atomic_int *)user, !rounds_to_nearest());
}

static void count_wrong_modes_in_range(int begin, int end, void *user) {
    for (int i = begin; i < end; i++)
        count_wrong_modes(user);
}

static void check_float_modes(td_Jobs *jobs) {
    atomic_int wrong = 0;
    td_JobCounter counter = {0};
    td_jobs_submit_background(jobs, count_wrong_modes, &wrong, &counter);
    while (!td_jobs_done(&counter))
        tdi_sleep_ns(50000);
    for (int worker = 0; worker < td_jobs_thread_count(jobs); worker++)
        td_jobs_submit_to(jobs, worker, count_wrong_modes, &wrong, &counter);
    td_jobs_wait(jobs, &counter);
    td_parallel_for(jobs, 100, 1, count_wrong_modes_in_range, &wrong);
    td_Graph *graph = td_graph_create();
    td_graph_add(graph, NULL, count_wrong_modes, &wrong);
    td_graph_run(graph, jobs);
    td_graph_destroy(graph);
    assert_int_equal(wrong, 0);
    assert_false(rounds_to_nearest());
}

TEST(work_rounds_to_nearest_and_the_caller_keeps_its_mode) {
    fesetround(FE_UPWARD);
    with_each_pool(check_float_modes);
    fesetround(FE_TONEAREST);
}

TEST(pinning_changes_no_core_count) {
    int cores = td_core_count();
    td_Jobs *jobs = td_jobs_create(2);
    assert_ok(td_jobs_pin(jobs, 0, 0));
    assert_ok(td_jobs_pin(jobs, 1, cores - 1));
    td_Jobs *other = td_jobs_create(0);
    assert_int_equal(td_jobs_thread_count(other), cores < TD_MAX_THREADS ? cores : TD_MAX_THREADS);
    assert_ok(td_jobs_pin(jobs, 1, -1));
    td_jobs_destroy(other);
    td_jobs_destroy(jobs);
}

typedef struct Attempt {
    td_Jobs *jobs;
    bool (*call)(td_Jobs *jobs);
    bool succeeded;
    char message[TD_MAX_ERROR];
} Attempt;

static void attempt(void *user) {
    Attempt *attempt = user;
    attempt->succeeded = attempt->call(attempt->jobs);
    memcpy(attempt->message, td_error(), strlen(td_error()) + 1);
}

TEST(a_job_cannot_destroy_or_adopt_its_pool) {
    td_Jobs *jobs = td_jobs_create(2);
    Attempt attempts[] = {{jobs, td_jobs_destroy}, {jobs, td_jobs_destroy}, {jobs, td_jobs_adopt}};
    td_JobCounter counter = {0};
    for (int i = 0; i < TD_COUNT(attempts); i++)
        td_jobs_submit_to(jobs, i > 0, attempt, &attempts[i], &counter);
    td_jobs_wait(jobs, &counter);
    for (int i = 0; i < TD_COUNT(attempts); i++) {
        assert_false(attempts[i].succeeded);
        assert_contains(attempts[i].message, "expected a call from outside its jobs");
    }
    td_jobs_destroy(jobs);
}

TEST(misuse_is_refused) {
    assert_refused(td_jobs_create(-1), "threads is -1; expected 1 to 64");
    assert_refused(td_jobs_create(65), "threads is 65");
    td_Jobs *jobs = td_jobs_create(2);
    td_JobCounter counter = {0};
    assert_refused(td_jobs_submit(jobs, NULL, NULL, &counter), "td_jobs_submit: run is null");
    assert_refused(td_jobs_submit_to(jobs, 0, NULL, NULL, &counter), "td_jobs_submit_to: run is null");
    assert_refused(td_jobs_submit_background(jobs, NULL, NULL, &counter), "background: run is null");
    assert_refused(td_jobs_submit_to(jobs, 2, increment, NULL, &counter), "worker is 2; expected 0 to 1");
    assert_refused(td_jobs_submit_to(NULL, -1, increment, NULL, &counter), "worker is -1; expected 0 to 0");
    assert_refused(td_jobs_wait(jobs, NULL), "counter is null");
    assert_refused(td_jobs_pin(jobs, 2, 0), "td_jobs_pin: worker is 2");
    assert_refused(td_jobs_pin(jobs, 1, 100000), "td_jobs_pin: core is 100000; expected 0 to");
    assert_refused(td_jobs_pin(jobs, 1, -2), "core is -2");
    assert_true(td_jobs_done(&counter));

    int runs = 0;
    td_jobs_submit_to(jobs, 0, increment, &runs, &counter);
    assert_refused(td_jobs_wait(NULL, &counter), "expected the pool that runs its jobs");
    td_jobs_destroy(jobs);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_job_runs_once_also_when_the_queues_grow),
        cmocka_unit_test(owner_and_thief_never_both_get_the_last_job),
        cmocka_unit_test(jobs_wait_for_jobs),
        cmocka_unit_test(a_wait_covers_jobs_that_jobs_add_to_the_counter),
        cmocka_unit_test(bound_jobs_run_on_their_worker),
        cmocka_unit_test(bound_jobs_start_in_order),
        cmocka_unit_test(enough_jobs_wake_every_worker),
        cmocka_unit_test(a_job_starts_while_its_submitter_does_something_else),
        cmocka_unit_test(idle_workers_sleep),
        cmocka_unit_test(background_jobs_hold_up_nothing),
        cmocka_unit_test(background_jobs_may_submit_and_wait),
        cmocka_unit_test(destroying_a_pool_finishes_its_jobs),
        cmocka_unit_test(an_outsider_runs_its_own_work_until_it_adopts_the_pool),
        cmocka_unit_test(a_job_may_use_another_pool),
        cmocka_unit_test(work_rounds_to_nearest_and_the_caller_keeps_its_mode),
        cmocka_unit_test(pinning_changes_no_core_count),
        cmocka_unit_test(a_job_cannot_destroy_or_adopt_its_pool),
        cmocka_unit_test(misuse_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
