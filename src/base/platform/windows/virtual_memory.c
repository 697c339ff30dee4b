#include "base/platform/virtual_memory.h"

#include "base/platform/windows/wide.h"

#include <psapi.h>
#include <stdlib.h>

size_t tdi_page_size(void) {
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return system.dwPageSize;
}

static void *allocate(void *address, size_t size, bool commit) {
    void *block = VirtualAlloc(address, size, commit ? MEM_COMMIT : MEM_RESERVE,
                               commit ? PAGE_READWRITE : PAGE_NOACCESS);
    if (!block) {
        char subject[64];
        snprintf(subject, sizeof subject, "%zu bytes of %s", size, commit ? "memory" : "address space");
        tdi_windows_failure(commit ? "commit" : "reserve", subject);
    }
    return block;
}

void *tdi_virtual_reserve(size_t size) {
    return allocate(NULL, size, false);
}

// Windows refuses a size of 0 here, and below takes it for the whole reservation.
bool tdi_virtual_commit(void *address, size_t size) {
    return size == 0 || allocate(address, size, true);
}

void tdi_virtual_decommit(void *address, size_t size) {
    if (size > 0)
        VirtualFree(address, size, MEM_DECOMMIT);
}

void tdi_virtual_release(void *address, size_t size) {
    (void)size;
    VirtualFree(address, 0, MEM_RELEASE);
}

void *tdi_malloc_to_fill(size_t size) {
    return malloc(size);
}

// Large pages need a privilege that players do not have.
void tdi_virtual_prefer_huge_pages(void *address, size_t size) {
    (void)address;
    (void)size;
}

size_t tdi_resident_bytes(void) {
    PROCESS_MEMORY_COUNTERS counters;
    return K32GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters) ? counters.WorkingSetSize
                                                                                    : 0;
}
