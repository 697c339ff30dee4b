// Unsigned integers wide enough to convert any double to decimal and back exactly.
#pragma once

#include "base/core/assert.h"
#include "tandem/core.h"

#define TDI_BIG_LIMBS 128

// The least significant limb comes first, and the last is never 0.
typedef struct tdi_Big {
    int count;
    uint32_t limbs[TDI_BIG_LIMBS];
} tdi_Big;

static inline void tdi_big_set(tdi_Big *big, uint64_t value) {
    for (big->count = 0; value; value >>= 32)
        big->limbs[big->count++] = (uint32_t)value;
}

static inline void tdi_big_push_carry(tdi_Big *big, uint64_t carry) {
    if (carry) {
        TD_ASSERT(big->count < TDI_BIG_LIMBS);
        big->limbs[big->count++] = (uint32_t)carry;
    }
}

static inline void tdi_big_multiply_add(tdi_Big *big, uint32_t factor, uint32_t addend) {
    uint64_t carry = addend;
    for (int i = 0; i < big->count; i++, carry >>= 32) {
        carry += (uint64_t)big->limbs[i] * factor;
        big->limbs[i] = (uint32_t)carry;
    }
    tdi_big_push_carry(big, carry);
}

// Multiplies by 2 to a power. A negative power does nothing.
static inline void tdi_big_scale2(tdi_Big *big, int power) {
    for (; power > 0; power -= 31)
        tdi_big_multiply_add(big, UINT32_C(1) << (power < 31 ? power : 31), 0);
}

// Multiplies by 10 to a power. A negative power does nothing.
static inline void tdi_big_scale10(tdi_Big *big, int power) {
    static const uint32_t tens[] = {1,      10,      100,      1000,      10000,
                                    100000, 1000000, 10000000, 100000000, 1000000000};
    for (; power > 0; power -= 9)
        tdi_big_multiply_add(big, tens[power < 9 ? power : 9], 0);
}

static inline uint32_t tdi_big_limb(const tdi_Big *big, int index) {
    return index < big->count ? big->limbs[index] : 0;
}

static inline void tdi_big_add(tdi_Big *sum, const tdi_Big *a, const tdi_Big *b) {
    int count = a->count > b->count ? a->count : b->count;
    uint64_t carry = 0;
    for (int i = 0; i < count; i++, carry >>= 32) {
        carry += (uint64_t)tdi_big_limb(a, i) + tdi_big_limb(b, i);
        sum->limbs[i] = (uint32_t)carry;
    }
    sum->count = count;
    tdi_big_push_carry(sum, carry);
}

static inline int tdi_big_compare(const tdi_Big *a, const tdi_Big *b) {
    if (a->count != b->count)
        return a->count < b->count ? -1 : 1;
    for (int i = a->count; i-- > 0;)
        if (a->limbs[i] != b->limbs[i])
            return a->limbs[i] < b->limbs[i] ? -1 : 1;
    return 0;
}

// Subtracts `b` unless it is the greater, and says whether it did.
static inline bool tdi_big_take(tdi_Big *a, const tdi_Big *b) {
    if (tdi_big_compare(a, b) < 0)
        return false;
    uint64_t borrow = 0;
    for (int i = 0; i < a->count; i++) {
        uint64_t difference = (uint64_t)a->limbs[i] - tdi_big_limb(b, i) - borrow;
        a->limbs[i] = (uint32_t)difference;
        borrow = difference >> 63;
    }
    while (a->count > 0 && a->limbs[a->count - 1] == 0)
        a->count--;
    return true;
}

static inline int tdi_big_bits(const tdi_Big *big) {
    return big->count > 0 ? 32 * big->count - __builtin_clz(big->limbs[big->count - 1]) : 0;
}
