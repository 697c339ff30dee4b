// What the allocators share.
#pragma once

#include "tandem/memory.h"

#define TDI_MAX_ALIGNMENT 4096
#define TDI_MAX_BLOCK ((size_t)1 << 40)

// False with a message unless the size and the alignment are ones that td_allocate() takes.
bool tdi_check_request(const char *caller, size_t size, size_t alignment);

// A release returns nothing, so a wrong one is logged as well as left in td_error().
void tdi_report_wrong_release(const char *tag, const void *block, size_t size);

// Under AddressSanitizer, touching poisoned bytes is an error. Otherwise these do nothing.
#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define TDI_ADDRESS_SANITIZER
#endif
#elif defined(__SANITIZE_ADDRESS__)
#define TDI_ADDRESS_SANITIZER
#endif

#ifdef TDI_ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
#define TDI_POISON(address, size) __asan_poison_memory_region(address, size)
#define TDI_UNPOISON(address, size) __asan_unpoison_memory_region(address, size)
#else
#define TDI_POISON(address, size) ((void)(address), (void)(size))
#define TDI_UNPOISON(address, size) ((void)(address), (void)(size))
#endif

// A free block of at least pointer size and alignment holds the address of the next, and stays poisoned.
static inline void tdi_free_list_push(void **list, void *block, size_t size) {
    TDI_UNPOISON(block, sizeof(void *));
    *(void **)block = *list;
    *list = block;
    TDI_POISON(block, size);
}

static inline void *tdi_free_list_pop(void **list) {
    void *block = *list;
    TDI_UNPOISON(block, sizeof(void *));
    *list = *(void **)block;
    TDI_POISON(block, sizeof(void *));
    return block;
}
