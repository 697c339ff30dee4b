// Allocators over memory that is reserved up front, with use and peak by tag.
#pragma once

#include "tandem/core.h"

/// What containers allocate from. Embed it as the first member to write your own.
typedef struct td_Allocator td_Allocator;
struct td_Allocator {
    void *(*allocate)(td_Allocator *self, size_t size, size_t alignment);
    void (*release)(td_Allocator *self, void *block, size_t size, size_t alignment);
};

/// Uninitialised memory, or null with a message. `alignment` is a power of two up to 4096.
TD_API void *td_allocate(td_Allocator *allocator, size_t size, size_t alignment);

/// Gives back a block with the size and alignment that it was asked for with. Null is ignored.
TD_API void td_release(td_Allocator *allocator, void *block, size_t size, size_t alignment);

/// The C library's heap, with no budget and no tags: for tools. Any thread may use it.
TD_API td_Allocator *td_system_allocator(void);

/// A general allocator within a budget. Any thread may use it. Once warm it never calls the system.
typedef struct td_Memory td_Memory;

/// Reserves address space for `limit` bytes, 1 to 2^40; pages cost nothing until they are used. The limit is
/// charged in steps of 16 KB or more, and each thread keeps a part-filled step for each size that it uses.
TD_API td_Memory *td_memory_create(size_t limit);

/// Frees everything that was allocated from it, with its frame memories, stacks and pools. Null is ignored.
TD_API void td_memory_destroy(td_Memory *memory);

/// Gives all unused pages back to the system, as after a level ends. Any thread.
TD_API void td_memory_trim(td_Memory *memory);

/// The allocator that counts its blocks under `tag`, which is copied. It lives as long as `memory`.
TD_API td_Allocator *td_memory_allocator(td_Memory *memory, const char *tag);

typedef struct td_MemoryUse {
    const char *tag;
    size_t used; ///< bytes now
    size_t peak; ///< the most bytes at any time; with several threads, to within 32 KB for each
} td_MemoryUse;

/// Fills up to `capacity` entries, one a tag, and returns the number of tags.
TD_API int td_memory_use(const td_Memory *memory, td_MemoryUse *uses, int capacity);

/// One bump allocator for each worker, all emptied together. Releasing a block does nothing.
typedef struct td_FrameMemory td_FrameMemory;

/// Each of 1 to 1024 workers may take up to `bytes_each` between resets. The most that each has ever taken
/// counts under `tag` and against the limit of `memory`.
TD_API td_FrameMemory *td_frame_memory_create(td_Memory *memory, const char *tag, int workers,
                                              size_t bytes_each);
TD_API void td_frame_memory_destroy(td_FrameMemory *frame);

/// Only that worker may use the result.
TD_API td_Allocator *td_frame_memory_allocator(td_FrameMemory *frame, int worker);

/// Ends the life of every block. No worker may be allocating.
TD_API void td_frame_memory_reset(td_FrameMemory *frame);

/// Blocks that end in the opposite order to their start. One thread at a time. Releasing the newest block
/// frees it; any other waits for td_stack_rewind(). Sizes are rounded up to 16 bytes.
typedef struct td_Stack td_Stack;

/// Takes `capacity` bytes from `memory`, under `tag`.
TD_API td_Stack *td_stack_create(td_Memory *memory, const char *tag, size_t capacity);
TD_API void td_stack_destroy(td_Stack *stack);
TD_API td_Allocator *td_stack_allocator(td_Stack *stack);

/// The bytes in use, which td_stack_rewind() can return to.
TD_API size_t td_stack_mark(const td_Stack *stack);

/// Ends the life of every block that is newer than the mark; 0 empties the stack.
TD_API bool td_stack_rewind(td_Stack *stack, size_t mark);

/// How much of the capacity is, and has been, in use.
TD_API td_MemoryUse td_stack_use(const td_Stack *stack);

/// Two stacks that grow towards each other in one block: say, a level from one end and scratch from the
/// other. One thread at a time may use the pair.
typedef struct td_DoubleStack td_DoubleStack;

TD_API td_DoubleStack *td_double_stack_create(td_Memory *memory, const char *tag, size_t capacity);
TD_API void td_double_stack_destroy(td_DoubleStack *stacks);

/// The two ends. They live as long as the pair, and are not destroyed by themselves.
TD_API td_Stack *td_double_stack_low(td_DoubleStack *stacks);
TD_API td_Stack *td_double_stack_high(td_DoubleStack *stacks);

/// Blocks of one size, released in any order. One thread at a time.
typedef struct td_Pool td_Pool;

/// Takes room for `count` blocks from `memory`, under `tag`.
TD_API td_Pool *td_pool_create(td_Memory *memory, const char *tag, size_t block_size, size_t alignment,
                               int count);
TD_API void td_pool_destroy(td_Pool *pool);

/// Serves any request up to the pool's block size and alignment.
TD_API td_Allocator *td_pool_allocator(td_Pool *pool);

/// How many bytes of blocks are, and have been, in use.
TD_API td_MemoryUse td_pool_use(const td_Pool *pool);
