#include "host/record/blocks.h"

#include "sim/types/encode.h"

#include <errno.h>
#include <string.h>

// With the offset in it, a block that is missing, repeated or out of place shows too.
static uint32_t checksum(const uint8_t *block, size_t length, uint64_t offset) {
    return (uint32_t)(tdi_hash_bytes(block, TDI_BLOCK_HEAD + length) + offset);
}

static void send(tdi_BlockWriter *writer, const void *bytes, size_t size) {
    if (!writer->error && !tdi_output_write(&writer->output, bytes, size))
        writer->error = errno;
    writer->offset += size;
}

void tdi_blocks_begin(tdi_BlockWriter *writer, tdi_Output output) {
    writer->output = output;
    writer->error = tdi_output_empty(&output) ? 0 : errno;
    writer->offset = writer->used = 0;
    uint8_t header[TDI_RECORDING_HEADER] = TDI_RECORDING_MAGIC;
    header[4] = TDI_RECORDING_VERSION;
    send(writer, header, sizeof header);
}

void tdi_blocks_write(tdi_BlockWriter *writer, const void *bytes, size_t size) {
    for (size_t done = 0; done < size && !writer->error;) {
        size_t room = TDI_FULL_BLOCK - writer->used, part = size - done < room ? size - done : room;
        memcpy(writer->block + TDI_BLOCK_HEAD + writer->used, (const char *)bytes + done, part);
        writer->used += part;
        done += part;
        if (writer->used == TDI_FULL_BLOCK)
            tdi_blocks_flush(writer);
    }
}

void tdi_blocks_flush(tdi_BlockWriter *writer) {
    if (!writer->used)
        return;
    uint16_t head[2] = {(uint16_t)writer->used, (uint16_t)~writer->used};
    memcpy(writer->block, head, sizeof head);
    uint32_t sum = checksum(writer->block, writer->used, writer->offset);
    memcpy(writer->block + TDI_BLOCK_HEAD + writer->used, &sum, sizeof sum);
    send(writer, writer->block, TDI_BLOCK_HEAD + writer->used + TDI_BLOCK_TAIL);
    writer->used = 0;
}

static bool is_save(const uint8_t *bytes, size_t size) {
    return size >= 4 && (memcmp(bytes, "TDWS", 4) == 0 || memcmp(bytes, "TDSA", 4) == 0);
}

bool tdi_blocks_check_header(const char *name, const uint8_t *bytes, size_t size) {
    if (size == 0)
        return td_error_set("%s: not a recording, or one that was cut short: the file is empty", name);
    if (is_save(bytes, size))
        return td_error_set("%s: not a recording, but a save", name);
    if (memcmp(bytes, TDI_RECORDING_MAGIC, size < 4 ? size : 4) != 0)
        return td_error_set("%s: not a recording; expected a file made by tandem run --record, which starts "
                            "with " TDI_RECORDING_MAGIC,
                            name);
    if (size < TDI_RECORDING_HEADER)
        return td_error_set("%s: the recording is truncated: cut short at byte %zu, in its header", name,
                            size);
    uint32_t version;
    memcpy(&version, bytes + 4, sizeof version);
    if (version > TDI_RECORDING_VERSION)
        return td_error_set("%s: the recording is from a newer tandem: its format is %u, and this one reads "
                            "up to %d",
                            name, (unsigned)version, TDI_RECORDING_VERSION);
    return version || td_error_set("%s: the recording is corrupt at byte 4: there is no format 0", name);
}

// After a power cut a file may have its new length, but not yet its new bytes.
static bool is_blank(const uint8_t *bytes, size_t size) {
    return bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0;
}

tdi_Stream tdi_blocks_unwrap(uint8_t *file, size_t size) {
    tdi_Stream stream = {0};
    for (size_t at = TDI_RECORDING_HEADER; at < size && !stream.is_cut;) {
        uint16_t head[2];
        if (size - at < sizeof head || is_blank(file + at, size - at))
            return (tdi_Stream){stream.size, .is_cut = true};
        memcpy(head, file + at, sizeof head);
        size_t length = head[0], left = size - at - TDI_BLOCK_HEAD;
        stream.is_cut = left < length + TDI_BLOCK_TAIL;
        if ((head[0] ^ head[1]) != 0xffff ||
            (!stream.is_cut && memcmp(file + at + TDI_BLOCK_HEAD + length,
                                      &(uint32_t){checksum(file + at, length, at)}, TDI_BLOCK_TAIL) != 0))
            return (tdi_Stream){stream.size, .damage = at};
        length = length < left ? length : left;
        memmove(file + stream.size, file + at + TDI_BLOCK_HEAD, length);
        stream.size += length;
        at += TDI_BLOCK_HEAD + length + TDI_BLOCK_TAIL;
    }
    return stream;
}
