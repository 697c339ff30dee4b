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

/// A general allocator within a budget. Any thread may use it. Once warm it never calls the system.
typedef struct td_Memory td_Memory;

/// Reserves address space for `limit` bytes; pages cost nothing until they are used.
TD_API td_Memory *td_memory_create(size_t limit);

/// Frees everything that was allocated from it.
TD_API void td_memory_destroy(td_Memory *memory);

/// The allocator that counts its blocks under `tag`, which is copied. It lives as long as `memory`.
TD_API td_Allocator *td_memory_allocator(td_Memory *memory, const char *tag);

typedef struct td_MemoryUse {
    const char *tag;
    size_t used; ///< bytes now
    size_t peak; ///< the most bytes at any time
} td_MemoryUse;

/// Fills up to `capacity` entries, one a tag, and returns the number of tags.
TD_API int td_memory_use(const td_Memory *memory, td_MemoryUse *uses, int capacity);

/// One bump allocator for each worker, all emptied together. Releasing a block does nothing.
typedef struct td_FrameMemory td_FrameMemory;

/// Each worker may take up to `bytes_each` between resets. What they take counts under `tag`.
TD_API td_FrameMemory *td_frame_memory_create(td_Memory *memory, const char *tag, int workers,
                                              size_t bytes_each);
TD_API void td_frame_memory_destroy(td_FrameMemory *frame);

/// Only that worker may use the result.
TD_API td_Allocator *td_frame_memory_allocator(td_FrameMemory *frame, int worker);

/// Ends the life of every block. No worker may be allocating.
TD_API void td_frame_memory_reset(td_FrameMemory *frame);
