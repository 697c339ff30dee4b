// Writes what base/assets/kinds/image_format.h describes.
#include "base/assets/kinds/image_format.h"
#include "base/core/bits.h"
#include "host/import/image/parts.h"
#include "tandem/sort.h"

#define SHORTEST 5      // a shorter repeat would cost more time to load than it saves bytes
#define DISTANCE_COST 4 // in pixels
#define HASHED 6        // pixels
#define USES_EACH 4     // of its colours, for a palette to pay
#define MOST_HASH_BITS 17

_Static_assert(TDI_COLOUR_SLOTS / 2 >= TDI_IMAGE_MAX_COLOURS, "");

typedef struct Stream {
    uint8_t *bytes;
    size_t size;
} Stream;

typedef struct Encoder {
    const uint8_t *rgba;
    size_t width, total;
    uint32_t *seen; // by the hash of some pixels: where they last were
    int hash_bits;
    size_t last_distance;
    Stream literals, codes, lengths, distances, overflow;
    tdi_ColourSet colours;
    uint32_t uses[TDI_IMAGE_MAX_COLOURS];
    uint16_t order[TDI_IMAGE_MAX_COLOURS], rank[TDI_IMAGE_MAX_COLOURS];
} Encoder;

typedef struct Match {
    tdi_ImageSource source;
    size_t distance, length;
    size_t worth; // the length, less the cost
} Match;

static size_t common_length(const Encoder *encoder, size_t at, size_t distance) {
    const uint8_t *here = encoder->rgba + 4 * at, *there = here - 4 * distance;
    size_t length = 0, most = encoder->total - at;
    while (length + 4 <= most && memcmp(here + 4 * length, there + 4 * length, 16) == 0)
        length += 4;
    while (length < most && tdi_pixel_at(here, length) == tdi_pixel_at(there, length))
        length++;
    return length;
}

static inline void consider(const Encoder *encoder, size_t at, tdi_ImageSource source, size_t distance,
                            Match *best) {
    size_t cost = source == TDI_FROM_DISTANCE ? DISTANCE_COST : 0;
    size_t last = at + best->worth + cost; // the pixel that it must reach to be better
    if (distance - 1 >= at || last >= encoder->total ||
        tdi_pixel_at(encoder->rgba, last) != tdi_pixel_at(encoder->rgba, last - distance))
        return;
    size_t length = common_length(encoder, at, distance);
    if (length > best->worth + cost)
        *best = (Match){source, distance, length, length - cost};
}

// Notes this place, and gives the distance to the last one that may have had the same pixels, or 0.
static size_t recall(Encoder *encoder, size_t at) {
    if (at + HASHED > encoder->total)
        return 0;
    uint64_t hash = 0;
    for (size_t i = 0; i < HASHED; i += 2) {
        uint64_t pair;
        memcpy(&pair, encoder->rgba + 4 * (at + i), sizeof pair);
        hash = ((hash << 23 | hash >> 41) ^ pair) * TDI_GOLDEN;
    }
    uint32_t *slot = &encoder->seen[hash >> (64 - encoder->hash_bits)];
    size_t distance = at - *slot;
    *slot = (uint32_t)at;
    return distance <= TDI_IMAGE_MAX_DISTANCE ? distance : 0;
}

static Match find_match(Encoder *encoder, size_t at) {
    Match best = {.worth = SHORTEST - 1};
    consider(encoder, at, TDI_FROM_LEFT, 1, &best);
    consider(encoder, at, TDI_FROM_ABOVE, encoder->width, &best);
    consider(encoder, at, TDI_FROM_ABOVE_LEFT, encoder->width + 1, &best);
    consider(encoder, at, TDI_FROM_ABOVE_RIGHT, encoder->width - 1, &best);
    consider(encoder, at, TDI_FROM_SAME_DISTANCE, encoder->last_distance, &best);
    consider(encoder, at, TDI_FROM_DISTANCE, recall(encoder, at), &best);
    return best;
}

static void put(Stream *stream, size_t byte) {
    stream->bytes[stream->size++] = (uint8_t)byte;
}

static size_t spill(Encoder *encoder, size_t value, size_t most) {
    if (value < most)
        return value;
    for (value -= most; value >= 128; value >>= 7)
        put(&encoder->overflow, value | 128);
    put(&encoder->overflow, value);
    return most;
}

static void put_literals(Encoder *encoder, size_t from, size_t to) {
    memcpy(encoder->literals.bytes + encoder->literals.size, encoder->rgba + 4 * from, 4 * (to - from));
    encoder->literals.size += 4 * (to - from);
}

static void put_step(Encoder *encoder, size_t count, Match match) {
    put(&encoder->codes, spill(encoder, count, TDI_IMAGE_MAX_COUNT) << 3 | match.source);
    put(&encoder->lengths, spill(encoder, match.length, TDI_IMAGE_MAX_LENGTH));
    if (match.source != TDI_FROM_DISTANCE)
        return;
    for (int shift = 0; shift < 24; shift += 8)
        put(&encoder->distances, match.distance >> shift);
    encoder->last_distance = match.distance;
}

static void find_steps(Encoder *encoder) {
    size_t done = 0;
    for (size_t at = 1; at < encoder->total;) {
        Match match = find_match(encoder, at);
        if (!match.length) {
            at += at - done < 256 ? 1 : 5; // hurry through noise: a match is extended backwards
            continue;
        }
        for (; at > done && at > match.distance &&
               tdi_pixel_at(encoder->rgba, at - 1) == tdi_pixel_at(encoder->rgba, at - 1 - match.distance);
             at--)
            match.length++;
        put_literals(encoder, done, at);
        put_step(encoder, at - done, match);
        done = at += match.length;
    }
    put_literals(encoder, done, encoder->total);
}

static int by_use(const void *a, const void *b, void *uses) {
    uint32_t first = ((uint32_t *)uses)[*(const uint16_t *)a],
             second = ((uint32_t *)uses)[*(const uint16_t *)b];
    return (first < second) - (first > second);
}

// The number of colours, or 0 where a palette would not pay. The commonest come first.
static int choose_palette(Encoder *encoder) {
    size_t literals = encoder->literals.size / 4;
    for (size_t i = 0; i < literals; i++) {
        uint32_t colour = tdi_pixel_at(encoder->literals.bytes, i);
        int number = tdi_colour_number(&encoder->colours, colour, TDI_IMAGE_MAX_COLOURS);
        if (number < 0)
            return 0;
        encoder->uses[number]++;
    }
    int count = encoder->colours.count;
    if ((size_t)count * USES_EACH > literals)
        return 0;
    for (int i = 0; i < count; i++)
        encoder->order[i] = (uint16_t)i;
    if (count > 256)
        td_sort(encoder->order, count, sizeof *encoder->order, by_use, encoder->uses);
    for (int i = 0; i < count; i++)
        encoder->rank[encoder->order[i]] = (uint16_t)i;
    return count;
}

static void write_direct(const uint8_t *rgba, size_t count, uint8_t *planes) {
    const uint8_t *before = (const uint8_t[4]){0};
    for (size_t i = 0; i < count; i++, before = rgba, rgba += 4) {
        int green = rgba[1] - before[1];
        planes[i] = (uint8_t)(rgba[0] - before[0] - green);
        planes[count + i] = (uint8_t)green;
        planes[2 * count + i] = (uint8_t)(rgba[2] - before[2] - green);
        planes[3 * count + i] = (uint8_t)(rgba[3] - before[3]);
    }
}

static void write_indexed(Encoder *encoder, const tdi_ImageHeader *header, uint8_t *out) {
    uint32_t palette[TDI_IMAGE_MAX_COLOURS] = {0};
    for (int i = 0; i < header->colours; i++)
        palette[i] = encoder->colours.colours[encoder->order[i]];
    write_direct((const uint8_t *)palette, header->colours, out);
    out += 4 * (size_t)header->colours;
    for (size_t i = 0; i < header->literals; i++) {
        uint32_t colour = tdi_pixel_at(encoder->literals.bytes, i);
        int index = encoder->rank[tdi_colour_number(&encoder->colours, colour, TDI_IMAGE_MAX_COLOURS)];
        out[i] = (uint8_t)index;
        if (header->colours > 256)
            out[header->literals + i] = (uint8_t)(index >> 8);
    }
}

static const uint8_t *join_streams(td_Allocator *arena, Encoder *encoder, size_t *size) {
    tdi_ImageHeader header = {TDI_IMAGE_VERSION, (uint16_t)choose_palette(encoder),
                              (uint32_t)(encoder->literals.size / 4), (uint32_t)encoder->codes.size,
                              (uint32_t)(encoder->distances.size / 3)};
    const Stream rest[] = {encoder->codes, encoder->lengths, encoder->distances, encoder->overflow};
    size_t at = sizeof header + 4 * (size_t)header.colours +
                (size_t)header.literals * (size_t)tdi_image_planes(header.colours);
    *size = at + rest[0].size + rest[1].size + rest[2].size + rest[3].size;
    uint8_t *out = td_allocate(arena, *size, 16);
    if (!out)
        return NULL;
    memcpy(out, &header, sizeof header);
    if (header.colours)
        write_indexed(encoder, &header, out + sizeof header);
    else
        write_direct(encoder->literals.bytes, header.literals, out + sizeof header);
    for (int i = 0; i < TD_COUNT(rest); at += rest[i++].size)
        memcpy(out + at, rest[i].bytes, rest[i].size);
    return out;
}

static bool equip(Encoder *encoder, td_Allocator *arena) {
    size_t total = encoder->total, steps = total / SHORTEST + 1;
    encoder->hash_bits = 6;
    while (encoder->hash_bits < MOST_HASH_BITS && (size_t)2 << encoder->hash_bits < total)
        encoder->hash_bits++;
    size_t seen_size = sizeof *encoder->seen << encoder->hash_bits;
    encoder->seen = td_allocate(arena, seen_size, 16);
    encoder->literals.bytes = td_allocate(arena, 4 * total, 16);
    uint8_t *streams = td_allocate(arena, 6 * steps, 16);
    if (!encoder->seen || !encoder->literals.bytes || !streams)
        return false;
    memset(encoder->seen, 0, seen_size);
    encoder->codes.bytes = streams;
    encoder->lengths.bytes = streams + steps;
    encoder->distances.bytes = streams + 2 * steps;
    encoder->overflow.bytes =
        streams + 5 * steps; // a byte of it stands for TDI_IMAGE_MAX_COUNT pixels or more
    return true;
}

const uint8_t *tdi_pixels_encode(td_Allocator *arena, const tdi_Pixels *pixels, size_t *size) {
    Encoder *encoder = td_allocate(arena, sizeof *encoder, _Alignof(Encoder));
    if (!encoder)
        return NULL;
    memset(encoder, 0, sizeof *encoder);
    encoder->rgba = pixels->rgba;
    encoder->width = (size_t)pixels->width;
    encoder->total = encoder->width * (size_t)pixels->height;
    encoder->last_distance = 1;
    if (!equip(encoder, arena))
        return NULL;
    find_steps(encoder);
    return join_streams(arena, encoder, size);
}
