#include "host/import/tiled/decode.h"

#include "host/files/text_file.h"

#include <stdlib.h>
#include <zlib.h>
#include <zstd.h>

#define BUFFER_SIZE (3 * 8192)

typedef struct Text {
    const tdi_Node *node;
    const char *at;
} Text;

struct tdi_CellDecoder {
    Text text;
    tdi_CellFormat format;
    int64_t done, count;
    bool has_ended; // the compressed stream
    bool has_zlib;
    z_stream zlib;
    ZSTD_DCtx *zstd;
    size_t used, filled; // of `buffer`
    uint8_t buffer[BUFFER_SIZE];
};

static bool blame(const Text *text) {
    tdi_Origin origin = text->node->origin;
    origin.line += tdi_text_line(text->node->text, text->at) - 1;
    return tdi_origin_blame(origin);
}

static bool unexpected(const Text *text, const char *expected) {
    char shown[TDI_DESCRIPTION_SIZE];
    td_error_set("the data has %s; expected %s", tdi_describe_text(text->at, shown), expected);
    return blame(text);
}

static const char *skip_space(const char *at) {
    while (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t')
        at++;
    return at;
}

// One more than the value of each digit, so that any other character has 0.
#define RUN_2(first, value) [first] = (value) + 1, [(first) + 1] = (value) + 2
#define RUN_8(first, value)                                                                \
    RUN_2(first, value), RUN_2((first) + 2, (value) + 2), RUN_2((first) + 4, (value) + 4), \
        RUN_2((first) + 6, (value) + 6)
#define RUN_26(first, value)                                                                 \
    RUN_8(first, value), RUN_8((first) + 8, (value) + 8), RUN_8((first) + 16, (value) + 16), \
        RUN_2((first) + 24, (value) + 24)
static const uint8_t base64_digits[256] = {RUN_26('A', 0), RUN_26('a', 26), RUN_8('0', 52),
                                           RUN_2('8', 60), ['+'] = 63,      ['/'] = 64};

// Reads up to four digits as the high bits of 24, and returns how many.
static int read_group(const char **cursor, uint32_t *bits) {
    const char *at = *cursor;
    int count = 0;
    for (*bits = 0; count < 4; count++, at++) {
        uint32_t digit = base64_digits[(uint8_t)*at];
        if (!digit && !(digit = base64_digits[(uint8_t) * (at = skip_space(at))]))
            break;
        *bits |= (digit - 1) << (18 - 6 * count);
    }
    *cursor = at;
    return count;
}

// `capacity` is a multiple of 3. It fills less only at the end.
static bool read_base64(Text *text, uint8_t *out, size_t capacity, size_t *size) {
    const char *at = text->at;
    size_t filled = 0;
    int digits = 4;
    while (digits == 4 && filled < capacity) {
        uint32_t bits;
        digits = read_group(&at, &bits);
        out[filled] = (uint8_t)(bits >> 16), out[filled + 1] = (uint8_t)(bits >> 8);
        out[filled + 2] = (uint8_t)bits;
        filled += (size_t)digits * 3 / 4;
    }
    *size = filled;
    text->at = digits == 4 ? at : at + strspn(at, "= \t\r\n");
    return digits == 4 || !*text->at || unexpected(text, "base64");
}

uint8_t *tdi_base64_decode(td_Allocator *arena, const tdi_Node *data, size_t *size) {
    size_t capacity = (strlen(data->text) / 4 + 1) * 3;
    uint8_t *bytes = td_allocate(arena, capacity + 1, 16);
    if (!bytes || !read_base64(&(Text){data, data->text}, bytes, capacity, size))
        return NULL;
    bytes[*size] = 0;
    return bytes;
}

tdi_CellDecoder *tdi_cell_decoder_create(void) {
    tdi_CellDecoder *decoder = calloc(1, sizeof *decoder);
    if (!decoder)
        td_error_set("out of memory");
    return decoder;
}

void tdi_cell_decoder_destroy(tdi_CellDecoder *decoder) {
    if (!decoder)
        return;
    if (decoder->has_zlib)
        inflateEnd(&decoder->zlib);
    ZSTD_freeDCtx(decoder->zstd);
    free(decoder);
}

static bool start_expanding(tdi_CellDecoder *decoder) {
    if (decoder->format == TDI_CELLS_ZSTD)
        return decoder->zstd ? !ZSTD_isError(ZSTD_DCtx_reset(decoder->zstd, ZSTD_reset_session_only))
                             : (decoder->zstd = ZSTD_createDCtx()) != NULL;
    if (decoder->has_zlib)
        return inflateReset(&decoder->zlib) == Z_OK;
    const int either_header = 32;
    return decoder->has_zlib = inflateInit2(&decoder->zlib, MAX_WBITS + either_header) == Z_OK;
}

bool tdi_cell_decoder_start(tdi_CellDecoder *decoder, const tdi_Node *data, tdi_CellFormat format,
                            int64_t count) {
    decoder->text = (Text){data, data->text};
    decoder->format = format;
    decoder->done = 0, decoder->count = count;
    decoder->used = decoder->filled = 0;
    decoder->has_ended = false;
    if (format <= TDI_CELLS_BASE64 || start_expanding(decoder))
        return true;
    td_error_set("out of memory");
    return blame(&decoder->text);
}

static bool too_few(const tdi_CellDecoder *decoder, int64_t more) {
    td_error_set("the data has %lld cells; expected %lld, the width times the height",
                 (long long)decoder->done + more, (long long)decoder->count);
    return tdi_origin_blame(decoder->text.node->origin);
}

static bool read_csv(tdi_CellDecoder *decoder, uint32_t *cells, int count) {
    const char *at = decoder->text.at;
    for (int i = 0; i < count; i++) {
        const char *start = at = skip_space(at);
        uint64_t number = 0;
        for (; (unsigned)(*at - '0') < 10 && number <= UINT32_MAX; at++)
            number = number * 10 + (unsigned)(*at - '0');
        if (!*start)
            return too_few(decoder, i);
        if (at == start || number > UINT32_MAX || (*at != ',' && *(at = skip_space(at)) && *at != ',')) {
            decoder->text.at = start;
            return unexpected(&decoder->text, "whole numbers from 0 to 4294967295 with commas between");
        }
        at += *at == ',';
        cells[i] = (uint32_t)number;
    }
    decoder->text.at = at;
    return true;
}

static bool damaged(const tdi_CellDecoder *decoder, const char *reason) {
    td_error_set("the compressed data is damaged: %s", reason);
    return tdi_origin_blame(decoder->text.node->origin);
}

// Moves what it can from the buffer to `out`.
static bool expand(tdi_CellDecoder *decoder, ZSTD_outBuffer *out) {
    uint8_t *from = decoder->buffer + decoder->used, *to = (uint8_t *)out->dst + out->pos;
    size_t available = decoder->filled - decoder->used, room = out->size - out->pos;
    if (decoder->format == TDI_CELLS_BASE64) {
        size_t size = available < room ? available : room;
        memcpy(to, from, size);
        decoder->used += size, out->pos += size;
        decoder->has_ended = !available;
        return true;
    }
    if (decoder->format == TDI_CELLS_ZSTD) {
        ZSTD_inBuffer in = {from, available};
        size_t result = ZSTD_decompressStream(decoder->zstd, out, &in);
        decoder->used += in.pos;
        decoder->has_ended = result == 0;
        return !ZSTD_isError(result) || damaged(decoder, ZSTD_getErrorName(result));
    }
    z_stream *zlib = &decoder->zlib;
    zlib->next_in = from, zlib->avail_in = (uInt)available;
    zlib->next_out = to, zlib->avail_out = (uInt)room;
    int result = inflate(zlib, Z_NO_FLUSH);
    decoder->used += available - zlib->avail_in, out->pos += room - zlib->avail_out;
    decoder->has_ended = result == Z_STREAM_END;
    return result == Z_OK || result == Z_STREAM_END || result == Z_BUF_ERROR ||
           damaged(decoder, zlib->msg ? zlib->msg : "it is not zlib or gzip");
}

// Fills `out`, unless the data ends.
static bool read_bytes(tdi_CellDecoder *decoder, ZSTD_outBuffer *out) {
    while (out->pos < out->size && !decoder->has_ended) {
        if (decoder->used == decoder->filled) {
            decoder->used = 0;
            if (!read_base64(&decoder->text, decoder->buffer, BUFFER_SIZE, &decoder->filled))
                return false;
        }
        size_t before = out->pos;
        if (!expand(decoder, out))
            return false;
        if (!decoder->filled && out->pos == before && !decoder->has_ended)
            return damaged(decoder, "it is cut short");
    }
    return true;
}

bool tdi_cell_decoder_read(tdi_CellDecoder *decoder, uint32_t *cells, int count) {
    ZSTD_outBuffer out = {cells, (size_t)count * sizeof *cells};
    bool read = decoder->format == TDI_CELLS_CSV
                    ? read_csv(decoder, cells, count)
                    : read_bytes(decoder, &out) &&
                          (out.pos == out.size || too_few(decoder, (int64_t)(out.pos / sizeof *cells)));
    decoder->done += count;
    return read;
}

bool tdi_cell_decoder_finish(tdi_CellDecoder *decoder) {
    ZSTD_outBuffer more = {&(char){0}, 1};
    if (decoder->format == TDI_CELLS_CSV)
        more.pos = *skip_space(decoder->text.at) != '\0';
    else if (!read_bytes(decoder, &more))
        return false;
    if (!more.pos)
        return true;
    td_error_set("the data has more than %lld cells, the width times the height", (long long)decoder->count);
    return tdi_origin_blame(decoder->text.node->origin);
}
