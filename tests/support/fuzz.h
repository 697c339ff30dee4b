// For tests that damage good input at random.
#pragma once

#include "tandem/random.h"

#include <stdlib.h>
#include <string.h>

// TANDEM_FUZZ_ROUNDS, or else `usual`.
static inline int fuzz_rounds(int usual) {
    const char *asked = getenv("TANDEM_FUZZ_ROUNDS");
    return asked ? (int)strtol(asked, NULL, 10) : usual;
}

// Makes a few changes to `size` bytes, for which there is room up to `capacity`, and returns the new size.
// `words`, which may be null and else ends with null, are worth inserting.
static inline size_t fuzz_damage(td_Random *random, void *bytes, size_t size, size_t capacity,
                                 const char *const *words) {
    uint8_t *data = bytes;
    int word_count = 0;
    while (words && words[word_count])
        word_count++;
    for (int changes = td_random_int(random, 1, 4); changes > 0 && size > 0; changes--) {
        size_t at = td_random_u32(random) % size, length = 1 + td_random_u32(random) % 8;
        int way = td_random_int(random, 0, word_count ? 15 : 9);
        const char *word = way > 9 ? words[td_random_int(random, 0, word_count - 1)] : "";
        if (way < 4) {
            data[at] = (uint8_t)td_random_u32(random);
        } else if (way < 6) {
            data[at] = way == 4 ? 0xff : 0;
        } else if (way < 8) {
            data[at] = data[td_random_u32(random) % size];
        } else if (way < 10) {
            length = length > size - at || td_random_chance(random, 0.1f) ? size - at : length;
            memmove(data + at, data + at + length, size - at - length);
            size -= length;
        } else if (capacity > size && strlen(word) <= capacity - size) {
            memmove(data + at + strlen(word), data + at, size - at);
            for (; *word; size++)
                data[at++] = (uint8_t)*word++;
        }
    }
    return size;
}
