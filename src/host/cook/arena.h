// Memory that grows as it is needed and is freed all at once. One thread at a time.
#pragma once

#include "tandem/memory.h"

typedef struct tdi_ArenaBlock tdi_ArenaBlock;

typedef struct tdi_Arena {
    td_Allocator allocator;
    tdi_ArenaBlock *blocks;
    char *at, *end;
    uint64_t taken, limit;
} tdi_Arena;

tdi_Arena tdi_arena(uint64_t limit);

// Leaves it empty and usable.
void tdi_arena_free(tdi_Arena *arena);

// Null with a message. A copy is aligned to 16 and followed by a zero byte.
void *tdi_arena_copy(tdi_Arena *arena, const void *bytes, size_t size);
char *tdi_arena_text(tdi_Arena *arena, const char *text);
void *tdi_arena_zeroed(tdi_Arena *arena, size_t count, size_t size);
