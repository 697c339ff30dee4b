// The frame, stack and pool allocators.
#include "support/test.h"

#include "tandem/jobs.h"
#include "tandem/memory.h"
#include "tandem/random.h"

static td_Memory *memory;

static int create_memory(void **state) {
    (void)state;
    memory = td_memory_create(4 << 20);
    return !memory;
}

static int destroy_memory(void **state) {
    (void)state;
    td_memory_destroy(memory);
    return 0;
}

static size_t used_under(const char *tag) {
    td_MemoryUse uses[32];
    for (int i = td_memory_use(memory, uses, TD_COUNT(uses)); i-- > 0;)
        if (strcmp(uses[i].tag, tag) == 0)
            return uses[i].used;
    return SIZE_MAX;
}

static char *filled(td_Allocator *allocator, size_t size, size_t alignment) {
    char *block = td_allocate(allocator, size, alignment);
    assert_ok(block);
    assert_int_equal((uintptr_t)block % alignment, 0);
    return memset(block, 0xff, size);
}

TEST(a_frame_is_charged_for_what_it_takes_and_starts_again_at_a_reset) {
    td_FrameMemory *frame = td_frame_memory_create(memory, "frame", 64, 256 << 20);
    assert_int_equal(used_under("frame"), 0);
    td_Allocator *allocator = td_frame_memory_allocator(frame, 5);
    char *first = filled(allocator, 3, 1);
    assert_ptr_equal(filled(allocator, 100000, 64), first + 64);
    assert_int_equal(used_under("frame"), 128 << 10);
    assert_refused(td_allocate(allocator, 5000000, 1), "'frame' asked for 5000000 bytes");
    assert_contains(td_error(), "limit of 4194304");
    td_frame_memory_reset(frame);
    assert_ptr_equal(filled(allocator, 100000, 1), first);
    assert_int_equal(used_under("frame"), 128 << 10);
    td_frame_memory_destroy(frame);
    assert_int_equal(used_under("frame"), 0);
}

TEST(each_worker_has_a_limit_of_its_own) {
    td_FrameMemory *frame = td_frame_memory_create(memory, "small", 2, 1000);
    filled(td_frame_memory_allocator(frame, 0), 1000, 1);
    assert_refused(td_allocate(td_frame_memory_allocator(frame, 0), 1, 1), "a worker's limit of 1000");
    filled(td_frame_memory_allocator(frame, 1), 1000, 1);
    assert_refused(td_frame_memory_allocator(frame, 2), "worker is 2; expected 0 to 1");
    assert_refused(td_frame_memory_create(memory, "small", 0, 1000), "workers is 0");
    assert_refused(td_frame_memory_create(NULL, "small", 1, 1000), "td_frame_memory_create: memory is null");
    td_frame_memory_destroy(frame);
}

typedef struct Work {
    td_Jobs *jobs;
    td_FrameMemory *frame;
    int *numbers[20000];
} Work;

static void store_numbers(int begin, int end, void *user) {
    Work *work = user;
    td_Allocator *allocator = td_frame_memory_allocator(work->frame, td_jobs_worker(work->jobs));
    for (int i = begin; i < end; i++) {
        work->numbers[i] = td_allocate(allocator, 24, sizeof(int));
        *work->numbers[i] = i;
    }
}

TEST(workers_allocate_at_once) {
    static Work work;
    work.jobs = td_jobs_create(4);
    work.frame = td_frame_memory_create(memory, "workers", 4, 1 << 20);
    for (int round = 0; round < 20; round++) {
        td_parallel_for(work.jobs, TD_COUNT(work.numbers), 16, store_numbers, &work);
        for (int i = 0; i < TD_COUNT(work.numbers); i++)
            assert_int_equal(*work.numbers[i], i);
        td_frame_memory_reset(work.frame);
    }
    td_frame_memory_destroy(work.frame);
    td_jobs_destroy(work.jobs);
}

TEST(a_stack_frees_its_top_and_rewinds_to_marks) {
    td_Stack *stack = td_stack_create(memory, "stack", 1024);
    td_Allocator *allocator = td_stack_allocator(stack);
    char *first = filled(allocator, 10, 8);
    size_t mark = td_stack_mark(stack);
    char *second = filled(allocator, 20, 4), *third = filled(allocator, 1, 1);
    td_release(allocator, first, 10, 8);
    assert_int_equal(td_stack_use(stack).used, 64);
    td_release(allocator, third, 1, 1);
    td_release(allocator, second, 20, 4);
    assert_int_equal(td_stack_mark(stack), mark);
    assert_int_equal(td_stack_use(stack).peak, 64);
    filled(allocator, 100, 256);
    assert_ok(td_stack_rewind(stack, mark));
    assert_ptr_equal(filled(allocator, 1008, 16), second);
    assert_refused(td_allocate(allocator, 1, 1),
                   "'stack' was asked for 1 bytes with 1024 of its 1024 in use");
    assert_refused(td_stack_rewind(stack, 2048), "mark is 2048");
    assert_refused(td_stack_rewind(stack, 3), "mark is 3");
    assert_refused(td_stack_rewind(NULL, 0), "stack is null");
    assert_refused(td_stack_create(memory, "stack", 8 << 20), "out of memory: 'stack'");
    td_stack_destroy(stack);
    assert_int_equal(used_under("stack"), 0);
}

TEST(the_ends_of_a_double_stack_meet_and_never_cross) {
    td_DoubleStack *stacks = td_double_stack_create(memory, "pair", 4096);
    td_Stack *ends[] = {td_double_stack_low(stacks), td_double_stack_high(stacks)};
    td_Random random = td_random_stream(1);
    for (int round = 0; round < 200; round++) {
        uintptr_t low_edge = 0, high_edge = UINTPTR_MAX;
        for (;;) {
            int end = td_random_int(&random, 0, 1);
            size_t size = (size_t)td_random_int(&random, 1, 200),
                   alignment = (size_t)1 << td_random_int(&random, 0, 7);
            char *block = td_allocate(td_stack_allocator(ends[end]), size, alignment);
            if (!block)
                break;
            uintptr_t start = (uintptr_t)memset(block, 0xff, size);
            assert_true(start % alignment == 0 && start >= low_edge && start + size <= high_edge);
            *(end ? &high_edge : &low_edge) = end ? start : start + size;
        }
        assert_in_range(td_stack_mark(ends[0]) + td_stack_mark(ends[1]), 4096 - 208 - 128, 4096);
        assert_true(td_stack_rewind(ends[0], 0) && td_stack_rewind(ends[1], 0));
    }
    td_release(td_stack_allocator(ends[1]), filled(td_stack_allocator(ends[1]), 4096, 16), 4096, 16);
    assert_int_equal(td_stack_mark(ends[1]), 0);
    td_stack_destroy(ends[0]);
    assert_contains(td_error(), "one end of a pair");
    td_double_stack_destroy(stacks);
    assert_int_equal(used_under("pair"), 0);
}

TEST(a_pool_deals_each_block_to_one_holder) {
    td_Pool *pool = td_pool_create(memory, "pool", 20, 32, 50);
    td_Allocator *allocator = td_pool_allocator(pool);
    td_Random random = td_random_stream(2);
    int *held[50] = {NULL};
    size_t count = 0, most = 0;
    for (int step = 0; step < 5000; step++) {
        int i = td_random_int(&random, 0, 49);
        if (held[i]) {
            assert_int_equal(*held[i], i);
            td_release(allocator, held[i], 20, 32);
            held[i] = NULL;
            count--;
        } else {
            held[i] = (int *)filled(allocator, 20, 32);
            *held[i] = i;
            most = ++count > most ? count : most;
        }
        assert_true(td_pool_use(pool).used == 32 * count && td_pool_use(pool).peak == 32 * most);
    }
    for (; count < 50; count++)
        filled(allocator, 1, 1);
    assert_refused(td_allocate(allocator, 1, 1), "all 50 blocks of the pool 'pool' are in use");
    td_pool_destroy(pool);
    assert_int_equal(used_under("pool"), 0);
}

TEST(a_pool_refuses_misuse) {
    td_Pool *pool = td_pool_create(memory, "pool", 16, 8, 4);
    td_Allocator *allocator = td_pool_allocator(pool);
    assert_refused(td_allocate(allocator, 17, 8), "asked for 17 bytes aligned to 8; its blocks are 16");
    assert_refused(td_allocate(allocator, 16, 16), "aligned to 16");
    td_release(allocator, filled(allocator, 16, 8) + 8, 8, 8);
    assert_contains(td_error(), "'pool' has no block of 8 bytes");
    assert_int_equal(td_pool_use(pool).used, 16);
    td_pool_destroy(pool);
    assert_refused(td_pool_create(memory, "pool", 16, 8, 0), "count is 0");
    assert_refused(td_pool_create(memory, "pool", 16, 3, 1), "td_pool_create: alignment is 3");
    assert_refused(td_pool_create(memory, "pool", 16, 8, 1 << 20), "out of memory");
    assert_int_equal(used_under("pool"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_frame_is_charged_for_what_it_takes_and_starts_again_at_a_reset),
        cmocka_unit_test(each_worker_has_a_limit_of_its_own),
        cmocka_unit_test(workers_allocate_at_once),
        cmocka_unit_test(a_stack_frees_its_top_and_rewinds_to_marks),
        cmocka_unit_test(the_ends_of_a_double_stack_meet_and_never_cross),
        cmocka_unit_test(a_pool_deals_each_block_to_one_holder),
        cmocka_unit_test(a_pool_refuses_misuse),
    };
    return cmocka_run_group_tests(tests, create_memory, destroy_memory);
}
