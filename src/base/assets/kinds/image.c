#include "base/assets/kinds/image.h"

#include "base/assets/kinds/image_format.h"
#include "base/core/assert.h"

#include <float.h>
#include <string.h>

#define BLOCK 16 // pixels that are copied at a time, perhaps beyond the last that is wanted

typedef uint32_t Four __attribute__((vector_size(16), aligned(4), may_alias));
typedef uint8_t Channels __attribute__((vector_size(4)));

typedef struct Streams {
    tdi_ImageHeader header;
    const uint8_t *palette, *literals, *codes, *lengths, *distances, *overflow, *end;
} Streams;

static bool is_size(int width, int height) {
    return width >= 1 && height >= 1 && width <= TDI_MAX_IMAGE_SIDE && height <= TDI_MAX_IMAGE_SIDE &&
           width * height <= TDI_MAX_IMAGE_PIXELS;
}

bool tdi_image_note_is_sound(const tdi_ImageNote *note) {
    bool fits = note->page_width <= TDI_ATLAS_SIDE && note->x + note->stored_width <= note->page_width &&
                note->page_height <= TDI_ATLAS_SIDE && note->y + note->stored_height <= note->page_height;
    return is_size(note->width, note->height) && is_size(note->stored_width, note->stored_height) &&
           note->pixels_per_metre > 0 && note->pixels_per_metre <= FLT_MAX && (!note->page || fits);
}

static size_t expanded_size(const tdi_AssetEntry *entry) {
    const tdi_ImageNote *note = tdi_image_note(entry);
    return tdi_image_note_is_sound(note) ? (size_t)note->stored_width * note->stored_height * 4 : 0;
}

static bool damaged(void) {
    return td_error_set("its pixels are damaged");
}

static bool find_streams(const tdi_AssetEntry *entry, const uint8_t *bytes, size_t size, Streams *streams) {
    tdi_ImageHeader header;
    if (size < sizeof header || !expanded_size(entry))
        return damaged();
    memcpy(&header, bytes, sizeof header);
    if (header.version != TDI_IMAGE_VERSION)
        return td_error_set("its format is version %d; expected %d", header.version, TDI_IMAGE_VERSION);
    uint64_t literals = sizeof header + 4 * (uint64_t)header.colours;
    uint64_t codes = literals + (uint64_t)header.literals * (uint64_t)tdi_image_planes(header.colours);
    uint64_t lengths = codes + header.steps, distances = lengths + header.steps;
    uint64_t overflow = distances + 3 * (uint64_t)header.distances;
    if (overflow > size || header.colours > TDI_IMAGE_MAX_COLOURS ||
        header.literals > expanded_size(entry) / 4)
        return damaged();
    *streams = (Streams){header,          bytes + sizeof header, bytes + literals, bytes + codes,
                         bytes + lengths, bytes + distances,     bytes + overflow, bytes + size};
    return true;
}

// The steps are checked as they are taken.
static bool check(const tdi_AssetEntry *entry, const void *bytes, size_t size) {
    return find_streams(entry, bytes, size, &(Streams){0});
}

static void read_direct(const uint8_t *restrict planes, size_t count, uint32_t *restrict out) {
    const uint8_t *red = planes, *green = red + count, *blue = green + count, *alpha = blue + count;
    for (size_t i = 0; i < count; i++)
        out[i] = (uint32_t)(uint8_t)(red[i] + green[i]) | (uint32_t)green[i] << 8 |
                 (uint32_t)(uint8_t)(blue[i] + green[i]) << 16 | (uint32_t)alpha[i] << 24;
    Channels sum = {0};
    for (size_t i = 0; i < count; i++) {
        sum += (Channels)out[i];
        out[i] = (uint32_t)sum;
    }
}

static void read_literals(const Streams *streams, uint32_t *restrict out) {
    size_t count = streams->header.literals, colours = streams->header.colours;
    const uint8_t *low = streams->literals;
    if (!colours) {
        read_direct(low, count, out);
        return;
    }
    uint32_t palette[TDI_IMAGE_MAX_COLOURS];
    read_direct(streams->palette, colours, palette);
    if (colours <= 256) {
        memset(palette + colours, 0, 4 * (256 - colours));
        for (size_t i = 0; i < count; i++)
            out[i] = palette[low[i]];
        return;
    }
    for (size_t i = 0; i < count; i++) {
        size_t index = low[i] | (size_t)low[count + i] << 8;
        out[i] = palette[index < colours ? index : 0];
    }
}

// More than any picture holds, if the stream has ended.
static size_t read_overflow(const uint8_t **cursor, const uint8_t *end) {
    size_t value = 0;
    for (int shift = 0; shift < 28 && *cursor < end; shift += 7) {
        uint8_t byte = *(*cursor)++;
        value |= (size_t)(byte & 127) << shift;
        if (byte < 128)
            return value;
    }
    return TDI_MAX_IMAGE_PIXELS + 1;
}

// In order, so `from` may be as near as four pixels behind.
static inline void copy_blocks(uint32_t *to, const uint32_t *from, size_t count) {
    size_t done = 0;
    do {
        for (size_t i = 0; i < BLOCK; i += 4)
            *(Four *)(to + done + i) = *(const Four *)(from + done + i);
    } while ((done += BLOCK) < count);
}

static inline void fill_blocks(uint32_t *to, uint32_t pixel, size_t count) {
    Four four = {pixel, pixel, pixel, pixel};
    size_t done = 0;
    do {
        for (size_t i = 0; i < BLOCK; i += 4)
            *(Four *)(to + done + i) = four;
    } while ((done += BLOCK) < count);
}

static inline void repeat(uint32_t *to, size_t distance, size_t length, bool has_room) {
    const uint32_t *from = to - distance;
    if (has_room && distance == 1)
        fill_blocks(to, *from, length);
    else if (has_room && distance >= 4)
        copy_blocks(to, from, length);
    else
        for (size_t i = 0; i < length; i++)
            to[i] = from[i];
}

// The literals wait at the end of the picture, and the steps close the gap before them.
static bool take_steps(const Streams *streams, size_t width, uint32_t *pixels, size_t total) {
    size_t at = 0, literal = total - streams->header.literals;
    size_t distances[8] = {1, width, width + 1, width - 1, 1};
    const uint8_t *codes = streams->codes, *lengths = streams->lengths, *given = streams->distances;
    const uint8_t *overflow = streams->overflow, *given_end = overflow, *end = streams->end;
    for (size_t step = 0, steps = streams->header.steps; step < steps; step++) {
        size_t count = codes[step] >> 3, source = codes[step] & 7, length = lengths[step];
        if (TD_UNLIKELY(count == TDI_IMAGE_MAX_COUNT))
            count += read_overflow(&overflow, end);
        if (TD_UNLIKELY(length == TDI_IMAGE_MAX_LENGTH))
            length += read_overflow(&overflow, end);
        if (source == TDI_FROM_DISTANCE) {
            if (given == given_end)
                return false;
            source = TDI_FROM_SAME_DISTANCE;
            distances[source] = given[0] | (size_t)given[1] << 8 | (size_t)given[2] << 16;
            given += 3;
        }
        size_t distance = distances[source], gap = literal - at;
        if (TD_UNLIKELY(count > total - literal || length > gap || distance - 1 >= at + count))
            return false;
        bool has_room = length + BLOCK <= gap;
        if (has_room && literal + count + BLOCK <= total)
            copy_blocks(pixels + at, pixels + literal, count);
        else
            memmove(pixels + at, pixels + literal, 4 * count);
        repeat(pixels + at + count, distance, length, has_room);
        literal += count;
        at += count + length;
    }
    return at == literal;
}

static bool expand(const tdi_AssetEntry *entry, const void *bytes, size_t size, void *out) {
    Streams streams = {0};
    if (!find_streams(entry, bytes, size, &streams))
        return false;
    size_t total = expanded_size(entry) / 4;
    read_literals(&streams, (uint32_t *)out + total - streams.header.literals);
    return take_steps(&streams, tdi_image_note(entry)->stored_width, out, total) || damaged();
}

const tdi_AssetLoader tdi_image_loader = {"picture", check, expanded_size, expand};
