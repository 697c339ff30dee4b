#include "host/record/reader.h"

#include "host/record/blocks.h"
#include "host/record/decoder.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct tdi_Recording {
    char name[TDI_MAX_PATH], ending_text[TDI_MAX_PATH + TD_MAX_ERROR];
    uint8_t *bytes;
    tdi_RecordingInfo info;
    tdi_Decoder decoder;
    td_Array keyframes;       // of tdi_Place
    const uint8_t *items_end; // of the last whole item
    tdi_RecordItem end;
    bool has_state;
    void *state; // of the latest item, once expanded
};

static bool needs_nothing_earlier(const tdi_RecordItem *item) {
    return item->has_state || (item->kind == TDI_ITEM_JUMP && item->jump.kind == TDI_JUMP_START);
}

// Reads until the end or the first fault. False for lack of memory.
static bool index_items(tdi_Recording *recording) {
    tdi_Decoder *decoder = &recording->decoder;
    tdi_RecordingInfo *info = &recording->info;
    for (tdi_RecordItem item; tdi_decoder_next(decoder, &item) && item.kind != TDI_ITEM_END;) {
        if (needs_nothing_earlier(&item) && !td_array_push(&recording->keyframes, &decoder->place))
            return false;
        if (recording->keyframes.count == 0)
            return !tdi_cursor_refuse(&decoder->in, "it has no first state");
        if (!info->identity)
            *info = (tdi_RecordingInfo){decoder->seed, decoder->tick_rate, item.position,
                                        .identity = item.identity};
        info->last = decoder->place.position;
        recording->items_end = decoder->in.at;
        recording->end =
            (tdi_RecordItem){TDI_ITEM_END, info->last, .identity = item.identity, .jump.text = ""};
    }
    info->keyframe_count = recording->keyframes.count;
    return !decoder->lacks_memory;
}

static void describe_ending(tdi_Recording *recording, tdi_Stream stream, size_t file_size) {
    tdi_RecordingInfo *info = &recording->info;
    const tdi_Decoder *decoder = &recording->decoder;
    const char *name = recording->name, *fault = decoder->in.fault;
    if (!decoder->in.failed && !stream.damage && decoder->in.at != decoder->in.end)
        fault = "more follows its end";
    else if (!decoder->in.failed && !info->identity)
        fault = "it has no first state";
    char *text = recording->ending_text, where[64] = "before its first state";
    size_t room = sizeof recording->ending_text;
    if (info->identity)
        snprintf(where, sizeof where, "after tick %" PRIu64, info->last);
    info->ending_text = text;
    if (fault) {
        info->ending = TDI_ENDING_CORRUPT;
        snprintf(text, room, "%s: the recording is corrupt %s: %s", name, where, fault);
    } else if (stream.damage) {
        info->ending = TDI_ENDING_CORRUPT;
        snprintf(text, room, "%s: the recording is corrupt %s: the block at byte %zu of %zu fails its check",
                 name, where, stream.damage, file_size);
    } else if (decoder->in.failed || stream.is_cut) {
        info->ending = TDI_ENDING_CUT;
        snprintf(text, room, "%s: the recording is truncated: cut short at byte %zu, %s", name, file_size,
                 where);
    } else if (decoder->has_crashed) {
        info->ending = TDI_ENDING_CRASHED;
        snprintf(text, room, "%s: the game crashed (%s)", name, decoder->last_words);
    } else {
        snprintf(text, room, "%s", decoder->last_words);
    }
}

// Takes over the bytes.
static tdi_Recording *open_owned(const char *name, uint8_t *bytes, size_t size) {
    tdi_Recording *recording = bytes ? calloc(1, sizeof *recording) : NULL;
    if (!recording) {
        free(bytes);
        td_error_set("%s: out of memory", name);
        return NULL;
    }
    snprintf(recording->name, sizeof recording->name, "%s", name);
    recording->bytes = bytes;
    recording->keyframes = td_array(td_system_allocator(), sizeof(tdi_Place));
    tdi_Stream stream = tdi_blocks_unwrap(bytes, size);
    tdi_decoder_init(&recording->decoder, bytes, stream.size);
    if (index_items(recording)) {
        describe_ending(recording, stream, size);
        if (recording->info.identity) {
            tdi_recording_rewind(recording);
            return recording;
        }
        td_error_set("%s", recording->ending_text);
    } else {
        td_error_set("%s: %s", name, td_error());
    }
    tdi_recording_close(recording);
    return NULL;
}

tdi_Recording *tdi_recording_open_bytes(const char *name, const void *bytes, size_t size) {
    if (!tdi_blocks_check_header(name, bytes, size))
        return NULL;
    uint8_t *copy = malloc(size);
    return open_owned(name, copy ? memcpy(copy, bytes, size) : NULL, size);
}

// The header comes first, so that a large file of another kind is not read. A device or a pipe has no size.
tdi_Recording *tdi_recording_open(const char *path) {
    tdi_FileInfo info;
    if (!tdi_file_info(path, &info))
        return NULL;
    if (info.is_folder) {
        td_error_set("%s: not a recording, but a folder", path);
        return NULL;
    }
    uint8_t header[TDI_RECORDING_HEADER];
    size_t size = info.size ? sizeof header : 0;
    if ((size && !tdi_file_read_start(path, header, &size)) || !tdi_blocks_check_header(path, header, size))
        return NULL;
    char *bytes = tdi_file_read(path, &size);
    return bytes ? open_owned(path, (uint8_t *)bytes, size) : NULL;
}

void tdi_recording_close(tdi_Recording *recording) {
    if (!recording)
        return;
    tdi_decoder_free(&recording->decoder);
    td_array_free(&recording->keyframes);
    free(recording->state);
    free(recording->bytes);
    free(recording);
}

const tdi_RecordingInfo *tdi_recording_info(const tdi_Recording *recording) {
    return &recording->info;
}

static void forget_state(tdi_Recording *recording) {
    free(recording->state);
    recording->state = NULL;
    recording->has_state = false;
}

bool tdi_recording_next(tdi_Recording *recording, tdi_RecordItem *item) {
    forget_state(recording);
    if (recording->decoder.in.at >= recording->items_end)
        *item = recording->end;
    else if (!tdi_decoder_next(&recording->decoder, item))
        return false;
    recording->has_state = item->has_state;
    return true;
}

static const tdi_Place *keyframe_before(const tdi_Recording *recording, uint64_t position) {
    const tdi_Place *places = td_array_at(&recording->keyframes, 0);
    int low = 0;
    for (int high = recording->keyframes.count; high - low > 1;) {
        int middle = low + (high - low) / 2;
        *(places[middle].position <= position ? &low : &high) = middle;
    }
    return &places[low];
}

uint64_t tdi_recording_keyframe_before(const tdi_Recording *recording, uint64_t position) {
    return keyframe_before(recording, position)->position;
}

uint64_t tdi_recording_seek(tdi_Recording *recording, uint64_t position) {
    forget_state(recording);
    tdi_decoder_go(&recording->decoder, keyframe_before(recording, position));
    return recording->decoder.place.position;
}

void tdi_recording_rewind(tdi_Recording *recording) {
    forget_state(recording);
    tdi_decoder_go(&recording->decoder, td_array_at(&recording->keyframes, 0));
}

const void *tdi_recording_state(tdi_Recording *recording, size_t *size) {
    const tdi_Decoder *decoder = &recording->decoder;
    if (!recording->has_state) {
        td_error_set("%s: the item has no state", recording->name);
        return NULL;
    }
    if (!recording->state)
        recording->state = tdi_state_expand(&decoder->state, &decoder->place.model);
    if (!recording->state)
        td_error_set("%s: the recording is corrupt at its state after tick %" PRIu64 ": %s", recording->name,
                     decoder->place.position, td_error());
    *size = decoder->state.size;
    return recording->state;
}
