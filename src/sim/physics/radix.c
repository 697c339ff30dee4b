#include "sim/physics/radix.h"

#include <string.h>

// Stores whose address comes from memory are made four at a time. Where speculative store bypass is off, as
// in many virtual machines, every later load waits for such an address.
void tdi_sort_digits(const uint16_t *digits, int count, int digit_count, uint32_t *starts, uint32_t *work,
                     uint32_t *order) {
    memset(starts, 0, (digit_count + 1) * sizeof *starts);
    uint32_t *ranks = work;
    int i = 0;
    for (; i + 4 <= count; i += 4) {
        uint32_t *a = starts + digits[i], *b = starts + digits[i + 1];
        uint32_t *c = starts + digits[i + 2], *d = starts + digits[i + 3];
        uint32_t rank_a = (*a)++, rank_b = (*b)++, rank_c = (*c)++, rank_d = (*d)++;
        ranks[i] = rank_a;
        ranks[i + 1] = rank_b;
        ranks[i + 2] = rank_c;
        ranks[i + 3] = rank_d;
    }
    for (; i < count; i++)
        ranks[i] = starts[digits[i]]++;

    for (uint32_t digit = 0, before = 0; digit <= (uint32_t)digit_count; digit++) {
        uint32_t here = starts[digit];
        starts[digit] = before;
        before += here;
    }

    for (i = 0; i + 4 <= count; i += 4) {
        uint32_t a = starts[digits[i]] + ranks[i], b = starts[digits[i + 1]] + ranks[i + 1];
        uint32_t c = starts[digits[i + 2]] + ranks[i + 2], d = starts[digits[i + 3]] + ranks[i + 3];
        order[a] = i;
        order[b] = i + 1;
        order[c] = i + 2;
        order[d] = i + 3;
    }
    for (; i < count; i++)
        order[starts[digits[i]] + ranks[i]] = i;
}

uint32_t *tdi_sort_keys(const uint32_t *keys, int count, int digit_bits, int digits, uint32_t *work) {
    uint32_t starts[(1 << TDI_MAX_DIGIT_BITS) + 1], mask = (1u << digit_bits) - 1;
    uint32_t *order = work, *next = work + count, *ranks = next + count;
    uint16_t *digit = (uint16_t *)(ranks + count);
    for (int i = 0; i < count; i++)
        digit[i] = (uint16_t)(keys[i] & mask);
    tdi_sort_digits(digit, count, 1 << digit_bits, starts, ranks, order);

    for (int shift = digit_bits; shift < digit_bits * digits; shift += digit_bits) {
        for (int i = 0; i < count; i++)
            digit[i] = (uint16_t)(keys[order[i]] >> shift & mask);
        tdi_sort_digits(digit, count, 1 << digit_bits, starts, ranks, next);
        for (int i = 0; i < count; i++)
            next[i] = order[next[i]];
        uint32_t *spent = order;
        order = next;
        next = spent;
    }
    return order;
}
