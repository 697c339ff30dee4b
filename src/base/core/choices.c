// What to tell someone who gave a name that does not exist.
#include "base/core/text.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

enum {
    LONGEST_COMPARED = 63,
    LONGEST_LIST = 1000
};

static int folded(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static int least(int a, int b) {
    return a < b ? a : b;
}

// The insertions, deletions, replacements and swaps of neighbours that turn `a` into `b`, ignoring case.
static int edit_distance(const char *a, const char *b) {
    size_t a_length = strlen(a), b_length = strlen(b);
    if (a_length > LONGEST_COMPARED || b_length > LONGEST_COMPARED)
        return INT_MAX;
    uint8_t costs[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            int cost = (int)(i + j);
            if (i > 0 && j > 0)
                cost = least(costs[i - 1][j - 1] + (folded(a[i - 1]) != folded(b[j - 1])),
                             least(costs[i - 1][j], costs[i][j - 1]) + 1);
            if (i > 1 && j > 1 && folded(a[i - 1]) == folded(b[j - 2]) &&
                folded(a[i - 2]) == folded(b[j - 1]))
                cost = least(cost, costs[i - 2][j - 2] + 1);
            costs[i][j] = (uint8_t)cost;
        }
    }
    return costs[a_length][b_length];
}

const char *tdi_nearest_name(const char *wrong, tdi_NameAt *name_at, const void *user, int count) {
    const char *nearest = NULL;
    size_t length = strlen(wrong);
    int best =
        length < 2 ? 1 : 2 + (int)((length - 2) / 4); // one more than the most edits that count as near
    for (int i = 0; i < count; i++) {
        const char *name = name_at(user, i);
        int distance = name ? edit_distance(wrong, name) : INT_MAX;
        if (distance < best) {
            best = distance;
            nearest = name;
        }
    }
    return nearest;
}

bool tdi_error_add_choices_from(const char *wrong, tdi_NameAt *name_at, const void *user, int count) {
    char list[LONGEST_LIST + 32] = "none";
    size_t length = 0;
    int left_out = 0;
    for (int i = 0; i < count; i++) {
        const char *name = name_at(user, i);
        if (!name)
            continue;
        if (left_out > 0 || length + strlen(name) > LONGEST_LIST)
            left_out++;
        else
            length += (size_t)snprintf(list + length, sizeof list - length, "%s%s", length ? ", " : "", name);
    }
    if (left_out > 0)
        snprintf(list + length, sizeof list - length, " and %d more", left_out);
    const char *nearest = wrong ? tdi_nearest_name(wrong, name_at, user, count) : NULL;
    if (nearest)
        return td_error_set("%s; did you mean '%s'? Valid: %s", td_error(), nearest, list);
    return td_error_set("%s. Valid: %s", td_error(), list);
}

static const char *name_in_array(const void *user, int index) {
    return ((const char *const *)user)[index];
}

bool tdi_error_add_choices(const char *wrong, const char *const *names, int count) {
    return tdi_error_add_choices_from(wrong, name_in_array, names, count);
}
