#include "sim/physics/broad/radix.h"

#include "base/core/bits.h"

enum {
    MAX_DIGIT_BITS = 12,
    FEW_ITEMS = 24,
};

static void insert_each(uint64_t *items, size_t count, uint64_t mask) {
    for (size_t i = 1; i < count; i++) {
        const uint64_t item = items[i];
        size_t place = i;
        for (; place && (items[place - 1] & mask) > (item & mask); place--)
            items[place] = items[place - 1];
        items[place] = item;
    }
}

// Stores whose address comes from memory are made four at a time. Where speculative store bypass is off, as
// in many virtual machines, every later load waits for such an address.
void tdi_radix_deal(const uint64_t *from, uint64_t *to, size_t count, int low, int bits, uint32_t *places) {
    const uint32_t mask = (1u << bits) - 1;
    memset(places, 0, sizeof *places << bits);
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        uint32_t *a = places + (from[i] >> low & mask), *b = places + (from[i + 1] >> low & mask);
        uint32_t *c = places + (from[i + 2] >> low & mask), *d = places + (from[i + 3] >> low & mask);
        ++*a, ++*b, ++*c, ++*d;
    }
    for (; i < count; i++)
        places[from[i] >> low & mask]++;
    for (uint32_t digit = 0, before = 0; digit <= mask; digit++) {
        const uint32_t here = places[digit];
        places[digit] = before;
        before += here;
    }
    for (i = 0; i + 4 <= count; i += 4) {
        const uint64_t a = from[i], b = from[i + 1], c = from[i + 2], d = from[i + 3];
        const uint32_t at_a = places[a >> low & mask]++, at_b = places[b >> low & mask]++;
        const uint32_t at_c = places[c >> low & mask]++, at_d = places[d >> low & mask]++;
        to[at_a] = a, to[at_b] = b, to[at_c] = c, to[at_d] = d;
    }
    for (; i < count; i++)
        to[places[from[i] >> low & mask]++] = from[i];
}

uint64_t *tdi_radix_sort(uint64_t *items, uint64_t *spare, size_t count, int low, int bits) {
    if (bits == 0)
        return items;
    if (count <= FEW_ITEMS) {
        insert_each(items, count, UINT64_MAX >> (64 - bits) << low);
        return items;
    }
    uint32_t places[1 << MAX_DIGIT_BITS];
    const int fitting = tdi_log2(count) + 2, widest = fitting < MAX_DIGIT_BITS ? fitting : MAX_DIGIT_BITS;
    for (int digits = (bits + widest - 1) / widest; digits > 0; digits--) {
        const int width = bits / digits;
        tdi_radix_deal(items, spare, count, low, width, places);
        uint64_t *spent = items;
        items = spare;
        spare = spent;
        low += width;
        bits -= width;
    }
    return items;
}
