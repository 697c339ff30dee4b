// The process's own malloc() and mmap(), which count and pass on. Libraries and games find these first.
#include "steady.h"

#include <errno.h>
#include <stdatomic.h>
#include <sys/syscall.h>

// NOLINTBEGIN(bugprone-reserved-identifier): glibc's names for its allocator
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void *__libc_memalign(size_t alignment, size_t size);
// NOLINTEND(bugprone-reserved-identifier)
long syscall(long number, ...);

TD_API void *malloc(size_t size);
TD_API void *calloc(size_t count, size_t size);
TD_API void *realloc(void *block, size_t size);
TD_API void *aligned_alloc(size_t alignment, size_t size);
TD_API int posix_memalign(void **block, size_t alignment, size_t size);
TD_API void *mmap(void *address, size_t size, int protection, int flags, int file, long offset);
TD_API int mprotect(void *address, size_t size, int protection);

static atomic_long allocations, mappings, commits;

HeapCalls heap_calls(void) {
    return (HeapCalls){allocations, mappings, commits};
}

void *malloc(size_t size) {
    allocations++;
    return __libc_malloc(size);
}

void *calloc(size_t count, size_t size) {
    allocations++;
    return __libc_calloc(count, size);
}

void *realloc(void *block, size_t size) {
    allocations++;
    return __libc_realloc(block, size);
}

void *aligned_alloc(size_t alignment, size_t size) {
    allocations++;
    return __libc_memalign(alignment, size);
}

int posix_memalign(void **block, size_t alignment, size_t size) {
    *block = aligned_alloc(alignment, size);
    return *block ? 0 : ENOMEM;
}

void *mmap(void *address, size_t size, int protection, int flags, int file, long offset) {
    mappings++;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a system call returns every result as a number
    return (void *)syscall(SYS_mmap, address, size, protection, flags, file, offset);
}

int mprotect(void *address, size_t size, int protection) {
    commits++;
    return (int)syscall(SYS_mprotect, address, size, protection);
}
