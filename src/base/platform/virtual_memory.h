// Address space that is reserved first and backed by memory later. Sizes and addresses are whole pages.
#pragma once

#include "tandem/core.h"

size_t tdi_page_size(void);

// Reserves addresses that cost no memory and may not be touched yet.
void *tdi_virtual_reserve(size_t size);

// Makes part of a reservation usable. Pages that were not committed before read as zero.
bool tdi_virtual_commit(void *address, size_t size);

// Gives the memory back and keeps the addresses. It ends any wish for huge pages there.
void tdi_virtual_decommit(void *address, size_t size);

// Ends a whole reservation.
void tdi_virtual_release(void *address, size_t size);

// Asks that the range be backed by 2 MB pages, where the system can. Only Linux listens.
void tdi_virtual_prefer_huge_pages(void *address, size_t size);

// As malloc(), for a block of any size that is about to be written from end to end. Linux then backs it in
// one go, which costs a fraction of a fault for each page.
void *tdi_malloc_to_fill(size_t size);

// The physical memory that the process holds, or 0 if the system does not say.
size_t tdi_resident_bytes(void);
