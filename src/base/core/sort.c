// A merge sort with a small buffer on the stack. Runs too long for it are cut in two and rotated into
// place, which takes more moves but hardly more comparisons.
#include "base/core/items.h"

enum {
    BUFFER_SIZE = 16 << 10
};

typedef struct Sorter {
    td_Compare *compare;
    void *user;
    size_t size;
    char *buffer;
} Sorter;

static bool is_before(const Sorter *sorter, const char *a, const char *b) {
    return sorter->compare(a, b, sorter->user) < 0;
}

// Exchanges the `left` bytes at `start` with the `right` bytes that follow them.
static void rotate(const Sorter *sorter, char *start, size_t left, size_t right) {
    while (left > BUFFER_SIZE && right > BUFFER_SIZE) {
        if (left <= right) {
            tdi_bytes_swap(start, start + left, left);
            start += left;
            right -= left;
        } else {
            tdi_bytes_swap(start + left - right, start + left, right);
            left -= right;
        }
    }
    if (left <= right) {
        memcpy(sorter->buffer, start, left);
        memmove(start, start + left, right);
        memcpy(start + right, sorter->buffer, left);
    } else {
        memcpy(sorter->buffer, start + left, right);
        memmove(start + right, start, left);
        memcpy(start, sorter->buffer, right);
    }
}

// How many of a run's items go before `pivot`. Tied ones do if the run came first.
static size_t count_before(const Sorter *sorter, const char *run, size_t count, const char *pivot,
                           bool run_is_first) {
    size_t low = 0;
    while (low < count) {
        size_t middle = (low + count) / 2;
        const char *item = run + middle * sorter->size;
        if (run_is_first ? !is_before(sorter, pivot, item) : is_before(sorter, item, pivot))
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

static void merge_through_buffer(const Sorter *sorter, char *to, const char *right, const char *right_end) {
    size_t size = sorter->size, left_bytes = (size_t)(right - to);
    const char *left = memcpy(sorter->buffer, to, left_bytes), *left_end = left + left_bytes;
    for (; left < left_end && right < right_end; to += size) {
        size_t right_step = size & -(size_t)is_before(sorter, right, left); // no branch to mispredict
        tdi_item_copy(to, right_step ? right : left, size);
        right += right_step;
        left += size - right_step;
    }
    memcpy(to, left, (size_t)(left_end - left));
}

// Merges a run of `left` items with the run of `right` items that follows it.
static void merge(const Sorter *sorter, char *start, size_t left, size_t right) {
    size_t size = sorter->size;
    char *middle = start + left * size;
    if (left == 0 || right == 0 || !is_before(sorter, middle, middle - size))
        return;
    if (left == 1 && right == 1) {
        tdi_bytes_swap(start, middle, size);
    } else if (left * size <= BUFFER_SIZE) {
        merge_through_buffer(sorter, start, middle, middle + right * size);
    } else {
        size_t left_cut = left / 2, right_cut = right / 2;
        if (left >= right)
            right_cut = count_before(sorter, middle, right, start + left_cut * size, false);
        else
            left_cut = count_before(sorter, start, left, middle + right_cut * size, true);
        rotate(sorter, start + left_cut * size, (left - left_cut) * size, right_cut * size);
        merge(sorter, start, left_cut, right_cut);
        merge(sorter, start + (left_cut + right_cut) * size, left - left_cut, right - right_cut);
    }
}

static void sort_run(const Sorter *sorter, char *start, size_t count) {
    size_t left = count / 2, right = count - left;
    if (left > 1)
        sort_run(sorter, start, left);
    if (right > 1)
        sort_run(sorter, start + left * sorter->size, right);
    merge(sorter, start, left, right);
}

bool td_sort(void *items, int count, size_t item_size, td_Compare *compare, void *user) {
    if (!tdi_check_items(__func__, count, item_size) || !TDI_GIVEN(compare) ||
        (count > 0 && !TDI_GIVEN(items)))
        return false;
    // The comparison sees items in the buffer, so it is aligned as they are.
    char room[BUFFER_SIZE + TDI_MAX_ALIGNMENT];
    Sorter sorter = {compare, user, item_size,
                     room + (-(uintptr_t)room & (tdi_item_alignment(item_size) - 1))};
    if (count > 1)
        sort_run(&sorter, items, (size_t)count);
    return true;
}
