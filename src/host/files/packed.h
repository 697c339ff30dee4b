// Bytes compressed as one zstd frame. Any thread may call these.
#pragma once

#include "tandem/core.h"

// Levels of effort. The first keeps up with a running game.
#define TDI_PACK_FAST 1
#define TDI_PACK_SMALL 9

// Returns the frame, after `room` bytes that are left for the caller's own header; free() it. `packed_size`
// does not count the room.
void *tdi_pack(const void *bytes, size_t size, int level, size_t room, size_t *packed_size);

// Returns what exactly one whole frame holds; free() it. A frame that claims more than `max_size` bytes, or
// more than one of its length can hold, is refused before any memory is taken. The frame has no checksum.
void *tdi_unpack(const void *packed, size_t packed_size, size_t max_size, size_t *size);
