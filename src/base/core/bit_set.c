#include "base/core/items.h"

static uint64_t *words_of(const td_BitSet *set) {
    return set->words.items;
}

static uint64_t word_at(const td_BitSet *set, int index) {
    return index < set->words.count ? words_of(set)[index] : 0;
}

static bool check_bit(const char *caller, int bit, int least) {
    return bit >= least || td_error_set("%s: bit is %d; expected %d or more", caller, bit, least);
}

static bool cover(td_BitSet *set, int word_count) {
    return word_count <= set->words.count || td_array_resize(&set->words, word_count);
}

td_BitSet td_bit_set(td_Allocator *allocator) {
    return (td_BitSet){td_array(allocator, sizeof(uint64_t))};
}

void td_bit_set_free(td_BitSet *set) {
    if (set)
        td_array_free(&set->words);
}

void td_bit_set_clear(td_BitSet *set) {
    if (TDI_GIVEN(set))
        set->words.count = 0;
}

bool td_bit_set_add(td_BitSet *set, int bit) {
    if (!TDI_GIVEN(set) || !check_bit(__func__, bit, 0) || !cover(set, bit / 64 + 1))
        return false;
    words_of(set)[bit / 64] |= UINT64_C(1) << bit % 64;
    return true;
}

bool td_bit_set_has(const td_BitSet *set, int bit) {
    return TDI_GIVEN(set) && check_bit(__func__, bit, 0) && (word_at(set, bit / 64) >> bit % 64 & 1);
}

bool td_bit_set_remove(td_BitSet *set, int bit) {
    if (!TDI_GIVEN(set) || !check_bit(__func__, bit, 0) || !td_bit_set_has(set, bit))
        return false;
    words_of(set)[bit / 64] &= ~(UINT64_C(1) << bit % 64);
    return true;
}

int64_t td_bit_set_count(const td_BitSet *set) {
    if (!TDI_GIVEN(set))
        return 0;
    int64_t count = 0;
    for (int i = 0; i < set->words.count; i++)
        count += __builtin_popcountll(words_of(set)[i]);
    return count;
}

int td_bit_set_after(const td_BitSet *set, int bit) {
    if (!TDI_GIVEN(set) || !check_bit(__func__, bit, -1))
        return -1;
    for (int64_t from = (int64_t)bit + 1; from / 64 < set->words.count; from = (from | 63) + 1) {
        uint64_t word = words_of(set)[from / 64] >> from % 64;
        if (word)
            return (int)from + __builtin_ctzll(word);
    }
    return -1;
}

bool td_bit_set_unite(td_BitSet *set, const td_BitSet *other) {
    if (!TDI_GIVEN(set) || !TDI_GIVEN(other) || !cover(set, other->words.count))
        return false;
    for (int i = 0; i < other->words.count; i++)
        words_of(set)[i] |= words_of(other)[i];
    return true;
}

bool td_bit_set_intersect(td_BitSet *set, const td_BitSet *other) {
    if (!TDI_GIVEN(set) || !TDI_GIVEN(other))
        return false;
    for (int i = 0; i < set->words.count; i++)
        words_of(set)[i] &= word_at(other, i);
    return true;
}

bool td_bit_set_subtract(td_BitSet *set, const td_BitSet *other) {
    if (!TDI_GIVEN(set) || !TDI_GIVEN(other))
        return false;
    for (int i = 0; i < set->words.count; i++)
        words_of(set)[i] &= ~word_at(other, i);
    return true;
}
