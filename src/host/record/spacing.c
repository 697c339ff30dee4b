#include "host/record/spacing.h"

#include "host/record/states.h"

#define HASHED_BYTES_A_TICK TDI_SMALL_STATE
#define MOST_TICKS_A_HASH 600
#define LARGE_STATE (1 << 20)

#define FEWEST_TICKS_A_KEYFRAME 600
#define MOST_TICKS_A_SMALL_KEYFRAME 3600
#define SEEK_NS UINT64_C(20000000)

// Ticks must have taken this long for each byte of the state, which is a hundred times or more what a hash
// or a keyframe costs.
#define NS_A_HASHED_BYTE 50
#define NS_A_KEPT_BYTE 800
#define SMALLEST_COST 4096 // in bytes, of even an empty state

#define TRAIL_NS UINT64_C(20000000000)

void tdi_spacing_add_tick(tdi_Spacing *spacing, uint64_t ns) {
    spacing->hash.ticks++;
    spacing->hash.ns += ns;
    spacing->keyframe.ticks++;
    spacing->keyframe.ns += ns;
}

bool tdi_spacing_wants_hash(const tdi_Spacing *spacing) {
    const tdi_Since *since = &spacing->hash;
    size_t size = spacing->state_size;
    bool is_paid_for = since->ns >= (size + SMALLEST_COST) * NS_A_HASHED_BYTE;
    if (spacing->purpose == TDI_PURPOSE_TRAIL)
        return is_paid_for;
    // Whoever asks for a file wants the very tick of a divergence, so there it is worth more.
    if (spacing->purpose == TDI_PURPOSE_FILE && size < LARGE_STATE)
        return true;
    return (since->ticks * HASHED_BYTES_A_TICK >= size && (size < LARGE_STATE || is_paid_for)) ||
           since->ticks >= MOST_TICKS_A_HASH;
}

bool tdi_spacing_wants_keyframe(const tdi_Spacing *spacing) {
    const tdi_Since *since = &spacing->keyframe;
    if (since->ticks < FEWEST_TICKS_A_KEYFRAME)
        return false;
    bool is_paid_for = since->ns >= spacing->state_size * NS_A_KEPT_BYTE;
    if (spacing->purpose != TDI_PURPOSE_FILE)
        return is_paid_for && since->ns >= TRAIL_NS;
    return (is_paid_for && since->ns >= SEEK_NS) ||
           (spacing->state_size <= TDI_SMALL_STATE && since->ticks >= MOST_TICKS_A_SMALL_KEYFRAME);
}
