#include "base/platform/virtual_memory.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    RESERVATION = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE
};

size_t tdi_page_size(void) {
    return (size_t)sysconf(_SC_PAGESIZE);
}

void *tdi_virtual_reserve(size_t size) {
    void *address = mmap(NULL, size, PROT_NONE, RESERVATION, -1, 0);
    if (address != MAP_FAILED)
        return address;
    td_error_set("cannot reserve %zu bytes of address space: %s", size, strerror(errno));
    return NULL;
}

bool tdi_virtual_commit(void *address, size_t size) {
    return mprotect(address, size, PROT_READ | PROT_WRITE) == 0 ||
           td_error_set("cannot commit %zu bytes of memory: %s", size, strerror(errno));
}

void tdi_virtual_decommit(void *address, size_t size) {
    // A fresh mapping also forgets a wish for huge pages.
    if (mmap(address, size, PROT_NONE, RESERVATION | MAP_FIXED, -1, 0) == MAP_FAILED)
        madvise(address, size, MADV_DONTNEED);
}

void tdi_virtual_release(void *address, size_t size) {
    munmap(address, size);
}

void *tdi_malloc_to_fill(size_t size) {
    const size_t page = tdi_page_size(), huge_page = (size_t)2 << 20;
    void *block = NULL;
    if (size < huge_page)
        block = malloc(size);
    else if (posix_memalign(&block, huge_page, size) == 0)
        tdi_virtual_prefer_huge_pages(block, size / huge_page * huge_page);
#ifdef MADV_POPULATE_WRITE
    size_t skipped = -(uintptr_t)block % page;
    if (block && size >= 8 * page)
        madvise((char *)block + skipped, size - skipped, MADV_POPULATE_WRITE);
#endif
    return block;
}

void tdi_virtual_prefer_huge_pages(void *address, size_t size) {
    madvise(address, size, MADV_HUGEPAGE);
}

size_t tdi_resident_bytes(void) {
    FILE *file = fopen("/proc/self/statm", "re");
    if (!file)
        return 0;
    // The second number counts resident pages.
    char line[128];
    const char *second = fgets(line, sizeof line, file) ? strchr(line, ' ') : NULL;
    fclose(file);
    return second ? strtoull(second, NULL, 10) * tdi_page_size() : 0;
}
