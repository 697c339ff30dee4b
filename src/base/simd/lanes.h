// Vectors of TDI_LANES numbers, for *_kernel.c files: see kernel.h.
//
// Arithmetic and comparisons are C's own operators, and a comparison gives -1 or 0 in each lane. Everything
// here gives each lane the same bits on every instruction set. A kernel keeps that promise if no result
// depends on which elements share a vector, it stores no NaN, and it converts only floats that fit an int.
#pragma once

#include "base/simd/kernel.h"

#include <string.h>

#ifndef TDI_LANES
#define TDI_LANES 1
#endif

#ifdef __SANITIZE_ADDRESS__
// With every call inlined and checked, a kernel takes half a minute to compile.
#define TDI_LANE_FUNCTION static __attribute__((unused))
#else
#define TDI_LANE_FUNCTION static inline __attribute__((always_inline, unused))
#endif

typedef float tdi_Floats __attribute__((vector_size(4 * TDI_LANES)));
typedef int32_t tdi_Ints __attribute__((vector_size(4 * TDI_LANES)));

TDI_LANE_FUNCTION tdi_Floats tdi_floats(float value) {
    return value - (tdi_Floats){0}; // adding would turn -0 into 0
}

TDI_LANE_FUNCTION tdi_Floats tdi_floats_load(const float *from) {
    tdi_Floats value;
    memcpy(&value, from, sizeof value);
    return value;
}

TDI_LANE_FUNCTION tdi_Ints tdi_ints_load(const uint32_t *from) {
    tdi_Ints value;
    memcpy(&value, from, sizeof value);
    return value;
}

TDI_LANE_FUNCTION void tdi_floats_store(float *to, tdi_Floats value) {
    memcpy(to, &value, sizeof value);
}

TDI_LANE_FUNCTION void tdi_ints_store(uint32_t *to, tdi_Ints value) {
    memcpy(to, &value, sizeof value);
}

TDI_LANE_FUNCTION tdi_Floats tdi_select(tdi_Ints mask, tdi_Floats yes, tdi_Floats no) {
    return (tdi_Floats)((mask & (tdi_Ints)yes) | (~mask & (tdi_Ints)no));
}

// As td_minf(): `b` if they are equal or either is NaN, which NEON's own instruction would not give.
TDI_LANE_FUNCTION tdi_Floats tdi_floats_min(tdi_Floats a, tdi_Floats b) {
#if TDI_LANES == 4 && defined(__SSE2__)
    return __builtin_ia32_minps(a, b);
#elif TDI_LANES == 8 && defined(__AVX2__)
    return __builtin_ia32_minps256(a, b);
#else
    return tdi_select(a < b, a, b);
#endif
}

TDI_LANE_FUNCTION tdi_Floats tdi_floats_max(tdi_Floats a, tdi_Floats b) {
#if TDI_LANES == 4 && defined(__SSE2__)
    return __builtin_ia32_maxps(a, b);
#elif TDI_LANES == 8 && defined(__AVX2__)
    return __builtin_ia32_maxps256(a, b);
#else
    return tdi_select(a > b, a, b);
#endif
}

// Keeps `value` from -limit to limit.
TDI_LANE_FUNCTION tdi_Floats tdi_floats_limit(tdi_Floats value, tdi_Floats limit) {
    return tdi_floats_min(tdi_floats_max(value, -limit), limit);
}

TDI_LANE_FUNCTION tdi_Floats tdi_floats_abs(tdi_Floats value) {
    return (tdi_Floats)((tdi_Ints)value & INT32_MAX);
}

TDI_LANE_FUNCTION tdi_Floats tdi_floats_sqrt(tdi_Floats value) {
    tdi_Floats root = value;
    for (int lane = 0; lane < TDI_LANES; lane++)
        root[lane] = __builtin_sqrtf(value[lane]);
    return root;
}

// A bit for each lane of a comparison, with lane 0 lowest.
TDI_LANE_FUNCTION uint32_t tdi_mask_bits(tdi_Ints mask) {
#if TDI_LANES == 4 && defined(__SSE2__)
    return (uint32_t)__builtin_ia32_movmskps((tdi_Floats)mask);
#elif TDI_LANES == 8 && defined(__AVX2__)
    return (uint32_t)__builtin_ia32_movmskps256((tdi_Floats)mask);
#elif TDI_LANES == 16 && defined(__AVX512DQ__)
    return __builtin_ia32_cvtd2mask512(mask);
#else
    uint32_t bits = 0;
    for (int lane = 0; lane < TDI_LANES; lane++)
        bits |= (uint32_t)mask[lane] & 1u << lane;
    return bits;
#endif
}

#if TDI_LANES > 1
// Repeats a shuffle of two vectors in each group of four lanes; 4 to 7 name the lanes of the second.
#define TDI_QUAD_LANE(quad, lane) (4 * (quad) + (lane) % 4 + (lane) / 4 * TDI_LANES)
#define TDI_QUAD(q, a, b, c, d) \
    TDI_QUAD_LANE(q, a), TDI_QUAD_LANE(q, b), TDI_QUAD_LANE(q, c), TDI_QUAD_LANE(q, d)
#if TDI_LANES == 4
#define TDI_QUADS(...) TDI_QUAD(0, __VA_ARGS__)
#elif TDI_LANES == 8
#define TDI_QUADS(...) TDI_QUAD(0, __VA_ARGS__), TDI_QUAD(1, __VA_ARGS__)
#else
#define TDI_QUADS(...) \
    TDI_QUAD(0, __VA_ARGS__), TDI_QUAD(1, __VA_ARGS__), TDI_QUAD(2, __VA_ARGS__), TDI_QUAD(3, __VA_ARGS__)
#endif

typedef float tdi_Quad __attribute__((vector_size(16), aligned(4), may_alias));

// Fills each group of four lanes from every fourth address.
TDI_LANE_FUNCTION tdi_Floats tdi_load_quads(const void *const *from) {
#define TDI_JOIN_QUADS(a, b) \
    __builtin_shufflevector(*(const tdi_Quad *)(a), *(const tdi_Quad *)(b), 0, 1, 2, 3, 4, 5, 6, 7)
#if TDI_LANES == 4
    return *(const tdi_Quad *)from[0];
#elif TDI_LANES == 8
    return TDI_JOIN_QUADS(from[0], from[4]);
#else
    return __builtin_shufflevector(TDI_JOIN_QUADS(from[0], from[4]), TDI_JOIN_QUADS(from[8], from[12]), 0, 1,
                                   2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
#endif
}
#endif

// Reads four 4-byte members from an address for each lane, as one vector a member.
TDI_LANE_FUNCTION void tdi_gather_members(const void *const rows[TDI_LANES], tdi_Floats members[4]) {
#if TDI_LANES == 1
    memcpy(members, rows[0], 4 * sizeof *members);
#else
    tdi_Floats a = tdi_load_quads(rows), b = tdi_load_quads(rows + 1);
    tdi_Floats c = tdi_load_quads(rows + 2), d = tdi_load_quads(rows + 3);
    tdi_Floats ab_low = __builtin_shufflevector(a, b, TDI_QUADS(0, 4, 1, 5));
    tdi_Floats cd_low = __builtin_shufflevector(c, d, TDI_QUADS(0, 4, 1, 5));
    tdi_Floats ab_high = __builtin_shufflevector(a, b, TDI_QUADS(2, 6, 3, 7));
    tdi_Floats cd_high = __builtin_shufflevector(c, d, TDI_QUADS(2, 6, 3, 7));
    members[0] = __builtin_shufflevector(ab_low, cd_low, TDI_QUADS(0, 1, 4, 5));
    members[1] = __builtin_shufflevector(ab_low, cd_low, TDI_QUADS(2, 3, 6, 7));
    members[2] = __builtin_shufflevector(ab_high, cd_high, TDI_QUADS(0, 1, 4, 5));
    members[3] = __builtin_shufflevector(ab_high, cd_high, TDI_QUADS(2, 3, 6, 7));
#endif
}

// The same from consecutive structs of `size` bytes.
TDI_LANE_FUNCTION void tdi_load_members(const void *first, size_t size, tdi_Floats members[4]) {
    const void *rows[TDI_LANES];
    for (int lane = 0; lane < TDI_LANES; lane++)
        rows[lane] = (const char *)first + lane * size;
    tdi_gather_members(rows, members);
}

#if TDI_LANES > 1
// The reverse of tdi_load_quads().
TDI_LANE_FUNCTION void tdi_store_quads(void *const *to, tdi_Floats value) {
    *(tdi_Quad *)to[0] = __builtin_shufflevector(value, value, 0, 1, 2, 3);
#if TDI_LANES >= 8
    *(tdi_Quad *)to[4] = __builtin_shufflevector(value, value, 4, 5, 6, 7);
#endif
#if TDI_LANES == 16
    *(tdi_Quad *)to[8] = __builtin_shufflevector(value, value, 8, 9, 10, 11);
    *(tdi_Quad *)to[12] = __builtin_shufflevector(value, value, 12, 13, 14, 15);
#endif
}
#endif

// The reverse of tdi_gather_members().
TDI_LANE_FUNCTION void tdi_scatter_members(void *const rows[TDI_LANES], const tdi_Floats members[4]) {
#if TDI_LANES == 1
    memcpy(rows[0], members, 4 * sizeof *members);
#else
    tdi_Floats ab_low = __builtin_shufflevector(members[0], members[1], TDI_QUADS(0, 4, 1, 5));
    tdi_Floats cd_low = __builtin_shufflevector(members[2], members[3], TDI_QUADS(0, 4, 1, 5));
    tdi_Floats ab_high = __builtin_shufflevector(members[0], members[1], TDI_QUADS(2, 6, 3, 7));
    tdi_Floats cd_high = __builtin_shufflevector(members[2], members[3], TDI_QUADS(2, 6, 3, 7));
    tdi_store_quads(rows, __builtin_shufflevector(ab_low, cd_low, TDI_QUADS(0, 1, 4, 5)));
    tdi_store_quads(rows + 1, __builtin_shufflevector(ab_low, cd_low, TDI_QUADS(2, 3, 6, 7)));
    tdi_store_quads(rows + 2, __builtin_shufflevector(ab_high, cd_high, TDI_QUADS(0, 1, 4, 5)));
    tdi_store_quads(rows + 3, __builtin_shufflevector(ab_high, cd_high, TDI_QUADS(2, 3, 6, 7)));
#endif
}
