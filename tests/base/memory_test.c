#include "support/test.h"

#include "base/core/allocator.h"
#include "base/platform/thread.h"
#include "base/platform/virtual_memory.h"
#include "tandem/random.h"

#define MB ((size_t)1 << 20)

typedef struct Block {
    unsigned char *bytes;
    size_t size, alignment;
    unsigned char fill;
} Block;

static td_MemoryUse first_use(const td_Memory *memory) {
    td_MemoryUse use = {0};
    assert_true(td_memory_use(memory, &use, 1) >= 1);
    return use;
}

static Block random_block(td_Allocator *allocator, td_Random *random, int most_bits) {
    int bits = td_random_int(random, 0, td_random_chance(random, 0.9f) ? 9 : most_bits);
    Block block = {.size = (size_t)td_random_int(random, 1, 1 << bits)};
    block.alignment = (size_t)1 << td_random_int(random, 0, td_random_chance(random, 0.9f) ? 4 : 12);
    block.fill = (unsigned char)td_random_u32(random);
    block.bytes = td_allocate(allocator, block.size, block.alignment);
    if (block.bytes)
        memset(block.bytes, block.fill, block.size);
    return block;
}

// Releases a block, and says whether it was aligned and nothing else had written to it.
static bool release_intact(td_Allocator *allocator, Block block) {
    bool intact =
        !block.bytes || ((uintptr_t)block.bytes % block.alignment == 0 && block.bytes[0] == block.fill &&
                         memcmp(block.bytes, block.bytes + 1, block.size - 1) == 0);
    td_release(allocator, block.bytes, block.size, block.alignment);
    return intact;
}

// Only a heap that has got everything back and joined it up can serve nearly its whole limit at once.
static void assert_all_free(td_Memory *memory, size_t limit) {
    td_Allocator *allocator = td_memory_allocator(memory, "whole");
    void *whole = td_allocate(allocator, limit - 8192, 16);
    assert_ok(whole);
    td_release(allocator, whole, limit - 8192, 16);
}

TEST(random_blocks_never_overlap_and_are_counted_exactly) {
    td_Memory *memory = td_memory_create(16 * MB);
    td_Allocator *allocator = td_memory_allocator(memory, "random");
    td_Random random = td_random_stream(1);
    static Block blocks[1500];
    size_t used = 0, peak = 0;
    int refused = 0;
    for (int step = 0; step < 20000; step++) {
        Block *block = &blocks[td_random_int(&random, 0, TD_COUNT(blocks) - 1)];
        used -= block->bytes ? block->size : 0;
        assert_true(release_intact(allocator, *block));
        *block = random_block(allocator, &random, 22);
        used += block->bytes ? block->size : 0;
        refused += !block->bytes;
        peak = used > peak ? used : peak;
        if (step % 50 == 0)
            assert_true(first_use(memory).used == used && first_use(memory).peak == peak);
        if (step % 5000 == 0)
            td_memory_trim(memory);
    }
    assert_true(refused > 0 && peak > 12 * MB && peak <= 16 * MB);
    for (int i = 0; i < TD_COUNT(blocks); i++)
        assert_true(release_intact(allocator, blocks[i]));
    assert_int_equal(first_use(memory).used, 0);
    assert_all_free(memory, 16 * MB);
    td_memory_destroy(memory);
}

typedef struct Market {
    td_Allocator *allocator;
    tdi_Mutex locks[512];
    Block blocks[512];
    atomic_int seeds, faults;
} Market;

// Most blocks are released by another thread than the one that allocated them.
static void trade(void *user) {
    Market *market = user;
    td_Random random = td_random_stream((uint64_t)market->seeds++);
    for (int step = 0; step < 10000; step++) {
        Block fresh = random_block(market->allocator, &random, step % 20 ? 17 : 22);
        int stall = td_random_int(&random, 0, TD_COUNT(market->blocks) - 1);
        tdi_mutex_lock(&market->locks[stall]);
        Block old = market->blocks[stall];
        market->blocks[stall] = fresh;
        tdi_mutex_unlock(&market->locks[stall]);
        if (!release_intact(market->allocator, old) || !fresh.bytes)
            market->faults++;
    }
}

TEST(threads_release_each_others_blocks) {
    td_Memory *memory = td_memory_create(256 * MB);
    Market market = {.allocator = td_memory_allocator(memory, "market")};
    tdi_Thread threads[4];
    for (int i = 0; i < TD_COUNT(threads); i++)
        assert_ok(tdi_thread_start(&threads[i], "trader", trade, &market));
    for (int i = 0; i < TD_COUNT(threads); i++) {
        td_memory_trim(memory);
        assert_true(first_use(memory).used < 256 * MB);
        tdi_thread_join(&threads[i]);
    }
    assert_int_equal(market.faults, 0);
    for (int i = 0; i < TD_COUNT(market.blocks); i++)
        assert_true(release_intact(market.allocator, market.blocks[i]));
    assert_int_equal(first_use(memory).used, 0);
    assert_all_free(memory, 256 * MB);
    td_memory_destroy(memory);
}

TEST(tags_are_copied_and_counted_apart) {
    td_Memory *memory = td_memory_create(MB);
    char name[] = "meshes";
    td_Allocator *meshes = td_memory_allocator(memory, name);
    name[0] = 'l';
    assert_ptr_equal(td_memory_allocator(memory, "meshes"), meshes);
    td_release(meshes, td_allocate(meshes, 100, 4), 100, 4);
    assert_ok(td_allocate(td_memory_allocator(memory, "sounds"), 50000, 4));
    td_MemoryUse uses[3];
    assert_int_equal(td_memory_use(memory, NULL, 0), 2);
    assert_int_equal(td_memory_use(memory, uses, 3), 2);
    assert_string_equal(uses[0].tag, "meshes");
    assert_true(uses[0].used == 0 && uses[0].peak == 100 && uses[1].used == 50000 && uses[1].peak == 50000);
    td_memory_destroy(memory);
}

TEST(passing_the_limit_names_the_tag_the_size_and_the_limit) {
    td_Memory *memory = td_memory_create(MB);
    td_Allocator *allocator = td_memory_allocator(memory, "columns");
    assert_refused(td_allocate(allocator, 2000000, 8), "'columns' asked for 2000000 bytes");
    assert_contains(td_error(), "limit of 1048576");
    size_t count = 0;
    while (td_allocate(allocator, 64, 8))
        count++;
    assert_int_equal(count, MB / 64);
    td_memory_destroy(memory);
}

// A sanitizer's own records would hide what these tests look for.
static void need_true_resident_size(void) {
#if defined(TDI_ADDRESS_SANITIZER) || defined(__SANITIZE_THREAD__)
    skip();
#elif defined(__has_feature)
#if __has_feature(thread_sanitizer)
    skip();
#endif
#endif
    if (tdi_resident_bytes() == 0)
        skip();
}

TEST(only_what_is_touched_and_alive_is_resident) {
    need_true_resident_size();
    td_Memory *memory = td_memory_create(512 * MB);
    td_Allocator *allocator = td_memory_allocator(memory, "columns");
    size_t before = tdi_resident_bytes(), size = 0;
    assert_ok(td_allocate(allocator, 200 * MB, 64));
    void *columns[2] = {NULL};
    for (size_t larger = 64; larger <= 32 * MB; size = larger, larger *= 2) {
        for (int i = 0; i < 2; i++) {
            void *grown = td_allocate(allocator, larger, 64);
            assert_ok(grown);
            memset(grown, 1, larger);
            td_release(allocator, columns[i], size, 64);
            columns[i] = grown;
        }
    }
    assert_in_range(tdi_resident_bytes(), before + 60 * MB, before + 70 * MB);
    td_release(allocator, columns[0], size, 64);
    td_release(allocator, columns[1], size, 64);
    for (int i = 0; i < 200; i++) {
        void **link = td_allocate(allocator, 100000, 8);
        assert_ok(link);
        memset(link, 1, 100000);
        *link = i > 0 ? columns[0] : NULL;
        columns[0] = link;
    }
    for (void **link = columns[0], **next; link; link = next) {
        next = *link;
        td_release(allocator, link, 100000, 8);
    }
    td_memory_trim(memory);
    assert_in_range(tdi_resident_bytes(), 0, before + 3 * MB);
    td_memory_destroy(memory);
}

TEST(a_big_block_that_keeps_coming_back_keeps_its_pages) {
    td_Memory *memory = td_memory_create(16 * MB);
    td_Allocator *allocator = td_memory_allocator(memory, "scratch");
    for (int round = 0; round < 8; round++) {
        char *block = td_allocate(allocator, 4 * MB, 4096);
        assert_ok(block);
        assert_int_equal(block[MB], round < 3 ? 0 : 1); // pages that the system took back read as 0
        block[MB] = 1;
        td_release(allocator, block, 4 * MB, 4096);
    }
    assert_all_free(memory, 16 * MB);
    td_memory_destroy(memory);
}

TEST(columns_start_near_huge_pages_but_in_different_cache_sets) {
    td_Memory *memory = td_memory_create(64 * MB);
    uint64_t lines = 0;
    for (int i = 0; i < 16; i++) {
        uintptr_t offset =
            (uintptr_t)td_allocate(td_memory_allocator(memory, "columns"), 2 * MB, 64) % (2 * MB);
        assert_in_range(offset, 0, 4095);
        lines |= UINT64_C(1) << offset / 64;
    }
    assert_int_equal(__builtin_popcountll(lines), 16);
    td_memory_destroy(memory);
}

TEST(dozens_of_large_memories_live_together) {
    td_Memory *memories[36];
    for (int i = 0; i < TD_COUNT(memories); i++) {
        memories[i] = td_memory_create(4096 * MB);
        td_FrameMemory *frame = td_frame_memory_create(memories[i], "frame", 64, 256 * MB);
        assert_ok(td_allocate(td_frame_memory_allocator(frame, 63), 100, 8));
    }
    for (int i = 0; i < TD_COUNT(memories); i++)
        td_memory_destroy(memories[i]);
}

TEST(the_system_allocator_aligns_too) {
    td_Random random = td_random_stream(2);
    for (int i = 0; i < 1000; i++) {
        Block block = random_block(td_system_allocator(), &random, 16);
        assert_true(release_intact(td_system_allocator(), block) && block.bytes);
    }
}

#ifdef TDI_ADDRESS_SANITIZER
TEST(what_is_not_allocated_is_poisoned) {
    td_Memory *memory = td_memory_create(16 * MB);
    td_Allocator *allocator = td_memory_allocator(memory, "poison");
    for (size_t size = 5; size < 8 * MB; size *= 10) {
        char *block = td_allocate(allocator, size, 8);
        assert_null(__asan_region_is_poisoned(block, size));
        assert_true(__asan_address_is_poisoned(block + size));
        td_release(allocator, block, size, 8);
        assert_true(__asan_address_is_poisoned(block) && __asan_address_is_poisoned(block + size - 1));
    }
    td_FrameMemory *frame = td_frame_memory_create(memory, "frame", 1, MB);
    char *block = td_allocate(td_frame_memory_allocator(frame, 0), 5, 8);
    td_frame_memory_reset(frame);
    assert_true(__asan_address_is_poisoned(block));
    td_memory_destroy(memory);
}
#endif

static bool released(td_Allocator *allocator, void *block, size_t size) {
    td_log_redirect(TD_LOG_ERROR + 1, NULL, NULL);
    td_release(allocator, block, size, 8);
    td_log_redirect(TD_LOG_INFO, NULL, NULL);
    return !*td_error();
}

TEST(misuse_is_refused) {
    assert_refused(td_memory_create(0), "limit is 0; expected 1 to");
    assert_refused(td_memory_create(SIZE_MAX), "td_memory_create: limit is");
    td_Memory *memory = td_memory_create(MB);
    td_Allocator *allocator = td_memory_allocator(memory, "misuse");
    assert_refused(td_memory_allocator(NULL, "tag"), "memory is null");
    assert_refused(td_memory_allocator(memory, NULL), "tag is null");
    assert_refused(td_memory_use(memory, NULL, 1), "uses is null");
    assert_refused(td_allocate(NULL, 1, 1), "td_allocate: allocator is null");
    assert_refused(td_allocate(allocator, 8, 24), "alignment is 24; expected a power of two up to 4096");
    assert_refused(td_allocate(allocator, 8, 8192), "alignment is 8192");
    assert_refused(td_allocate(allocator, SIZE_MAX, 8), "expected at most");

    void *small = td_allocate(allocator, 40, 8), *large = td_allocate(allocator, 100000, 8);
    assert_refused(released(allocator, &memory, 8), "'misuse' has no block of 8 bytes");
    assert_refused(released(allocator, small, 400), "no block of 400 bytes");
    assert_refused(released(allocator, large, 40), "no block of 40 bytes");
    assert_refused(released(allocator, large, 200000), "no block of 200000 bytes");
    td_error_clear();
    assert_true(released(allocator, small, 40) && released(allocator, large, 100000));
    assert_refused(released(allocator, small, 40), "no block");
    assert_refused(released(allocator, large, 100000), "no block");
    assert_int_equal(first_use(memory).used, 0);
    td_memory_destroy(memory);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_blocks_never_overlap_and_are_counted_exactly),
        cmocka_unit_test(threads_release_each_others_blocks),
        cmocka_unit_test(tags_are_copied_and_counted_apart),
        cmocka_unit_test(passing_the_limit_names_the_tag_the_size_and_the_limit),
        cmocka_unit_test(only_what_is_touched_and_alive_is_resident),
        cmocka_unit_test(a_big_block_that_keeps_coming_back_keeps_its_pages),
        cmocka_unit_test(columns_start_near_huge_pages_but_in_different_cache_sets),
        cmocka_unit_test(dozens_of_large_memories_live_together),
        cmocka_unit_test(the_system_allocator_aligns_too),
#ifdef TDI_ADDRESS_SANITIZER
        cmocka_unit_test(what_is_not_allocated_is_poisoned),
#endif
        cmocka_unit_test(misuse_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
