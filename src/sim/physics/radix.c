#include "sim/physics/radix.h"

#include <string.h>

uint64_t *tdi_radix_sort(uint64_t *items, uint64_t *spare, int count, int digit_bits, int digits) {
    uint32_t places[1 << TDI_MAX_DIGIT_BITS];
    const uint32_t mask = (1u << digit_bits) - 1;
    for (int shift = 32; digits > 0; digits--, shift += digit_bits) {
        memset(places, 0, (mask + 1) * sizeof *places);
        for (int i = 0; i < count; i++)
            places[items[i] >> shift & mask]++;
        uint32_t before = 0;
        for (uint32_t digit = 0; digit <= mask; digit++) {
            uint32_t here = places[digit];
            places[digit] = before;
            before += here;
        }
        for (int i = 0; i < count; i++)
            spare[places[items[i] >> shift & mask]++] = items[i];
        uint64_t *sorted = spare;
        spare = items;
        items = sorted;
    }
    return items;
}
