#include "base/core/allocator.h"
#include "base/core/bits.h"
#include "base/core/check.h"
#include "base/core/memory.h"

struct td_Pool {
    td_Allocator allocator;
    tdi_Tag *tag;
    char *blocks;
    void *free_blocks;
    size_t stride, alignment;
    size_t capacity, used; // in bytes
    size_t carved;         // the blocks beyond this have never been touched, so it is also the peak
};

static void *pool_allocate(td_Allocator *self, size_t size, size_t alignment) {
    td_Pool *pool = (td_Pool *)self;
    if (size > pool->stride || alignment > pool->alignment) {
        td_error_set(
            "the pool '%s' was asked for %zu bytes aligned to %zu; its blocks are %zu aligned to %zu",
            pool->tag->name, size, alignment, pool->stride, pool->alignment);
        return NULL;
    }
    if (pool->used == pool->capacity) {
        td_error_set("out of memory: all %zu blocks of the pool '%s' are in use",
                     pool->capacity / pool->stride, pool->tag->name);
        return NULL;
    }
    void *block = pool->blocks + pool->carved;
    if (pool->free_blocks)
        block = tdi_free_list_pop(&pool->free_blocks);
    else
        pool->carved += pool->stride;
    pool->used += pool->stride;
    TDI_UNPOISON(block, size);
    return block;
}

static void pool_release(td_Allocator *self, void *block, size_t size, size_t alignment) {
    (void)alignment;
    td_Pool *pool = (td_Pool *)self;
    size_t offset = (uintptr_t)block - (uintptr_t)pool->blocks;
    if (offset >= pool->carved || offset % pool->stride != 0 || pool->used == 0 ||
        block == pool->free_blocks) {
        tdi_report_wrong_release(pool->tag->name, block, size);
        return;
    }
    tdi_free_list_push(&pool->free_blocks, block, pool->stride);
    pool->used -= pool->stride;
}

td_Pool *td_pool_create(td_Memory *memory, const char *tag, size_t block_size, size_t alignment, int count) {
    if (!tdi_check_request(__func__, block_size, alignment))
        return NULL;
    alignment = alignment > sizeof(void *) ? alignment : sizeof(void *);
    size_t stride = tdi_round_up(block_size ? block_size : 1, alignment);
    if (count < 1 || (size_t)count > TDI_MAX_BLOCK / stride) {
        td_error_set("%s: count is %d; expected 1 or more, within %zu bytes", __func__, count, TDI_MAX_BLOCK);
        return NULL;
    }
    tdi_Tag *owner = tdi_memory_tag(__func__, memory, tag);
    td_Pool *pool = owner ? td_allocate(&owner->allocator, sizeof *pool, _Alignof(td_Pool)) : NULL;
    if (!pool)
        return NULL;
    *pool = (td_Pool){.allocator = {pool_allocate, pool_release},
                      .tag = owner,
                      .stride = stride,
                      .alignment = alignment,
                      .capacity = stride * (size_t)count};
    pool->blocks = td_allocate(&owner->allocator, pool->capacity, alignment);
    if (!pool->blocks) {
        td_pool_destroy(pool);
        return NULL;
    }
    TDI_POISON(pool->blocks, pool->capacity);
    return pool;
}

void td_pool_destroy(td_Pool *pool) {
    if (!pool)
        return;
    td_release(&pool->tag->allocator, pool->blocks, pool->capacity, pool->alignment);
    td_release(&pool->tag->allocator, pool, sizeof *pool, _Alignof(td_Pool));
}

td_Allocator *td_pool_allocator(td_Pool *pool) {
    return TDI_GIVEN(pool) ? &pool->allocator : NULL;
}

td_MemoryUse td_pool_use(const td_Pool *pool) {
    if (!TDI_GIVEN(pool))
        return (td_MemoryUse){.tag = ""};
    return (td_MemoryUse){pool->tag->name, pool->used, pool->carved};
}
