#include "host/saves/format.h"

#include "host/files/packed.h"
#include "host/game/manifest.h"
#include "sim/world/asks.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#define MAGIC "TDSAVE\r\n"
#define MAGIC_SIZE 8

_Static_assert(sizeof(tdi_SaveHeader) == TDI_SAVE_HEADER_SIZE, "the header has no padding");

static uint64_t header_checksum(const tdi_SaveHeader *header) {
    return XXH3_64bits(header, offsetof(tdi_SaveHeader, checksum));
}

tdi_SaveHeader tdi_save_header(tdi_SaveKind kind, const char *game) {
    tdi_SaveHeader header = {.format = TDI_SAVE_FORMAT, .kind = kind, .engine = TANDEM_VERSION};
    memcpy(header.magic, MAGIC, MAGIC_SIZE);
    snprintf(header.game, sizeof header.game, "%s", game);
    return header;
}

void *tdi_save_pack(const tdi_SaveHeader *header, const void *state, size_t state_size, size_t *size) {
    size_t packed_size = 0;
    char *file = tdi_pack(state, state_size, TDI_PACK_FAST, sizeof *header, &packed_size);
    if (!file)
        return NULL;
    tdi_SaveHeader whole = *header;
    whole.state_size = state_size;
    whole.packed_size = packed_size;
    whole.packed_checksum = XXH3_64bits(file + sizeof whole, packed_size);
    whole.checksum = header_checksum(&whole);
    memcpy(file, &whole, sizeof whole);
    *size = sizeof whole + packed_size;
    return file;
}

static bool refuse_stranger(const char *start, size_t size) {
    static const struct {
        const char *magic, *what;
    } known[] = {{"TDRC", "a recording, not a save; `tandem replay` plays it"},
                 {"TDWS", "a bare world from td_world_save(), not a save"}};
    for (int i = 0; i < TD_COUNT(known); i++)
        if (size >= strlen(known[i].magic) && memcmp(start, known[i].magic, strlen(known[i].magic)) == 0)
            return td_error_set("is %s", known[i].what);
    return td_error_set("is not a Tandem save");
}

// A flipped bit in the magic or the format must not pass for another kind of file, or a newer one.
static bool is_ours_but_for_its_label(tdi_SaveHeader header) {
    memcpy(header.magic, MAGIC, MAGIC_SIZE);
    header.format = TDI_SAVE_FORMAT;
    return header.checksum == header_checksum(&header);
}

bool tdi_save_is_for_another(const tdi_SaveHeader *header, const char *game) {
    if (!is_ours_but_for_its_label(*header))
        return memcmp(header->magic, MAGIC, MAGIC_SIZE) == 0 && header->format > TDI_SAVE_FORMAT;
    return strncmp(header->game, game, sizeof header->game) != 0;
}

static bool is_version(const char *text, size_t capacity) {
    return memchr(text, 0, capacity) && !text[strspn(text, "0123456789abcdefghijklmnopqrstuvwxyz.-+")];
}

static bool check_label(const tdi_SaveHeader *header, uint64_t file_size) {
    size_t known = file_size < sizeof *header ? (size_t)file_size : sizeof *header;
    if (file_size == 0)
        return td_error_set("is cut short: it is empty");
    if (known == sizeof *header && is_ours_but_for_its_label(*header))
        return header->checksum == header_checksum(header) ||
               td_error_set("is damaged: the checksum of its header does not match");
    if (memcmp(header->magic, MAGIC, known < MAGIC_SIZE ? known : MAGIC_SIZE) != 0)
        return refuse_stranger((const char *)header, known);
    if (known >= offsetof(tdi_SaveHeader, kind) && header->format > TDI_SAVE_FORMAT)
        return td_error_set("is from a newer Tandem: it has format %" PRIu32 ", and this one reads up to %d",
                            header->format, TDI_SAVE_FORMAT);
    if (known < sizeof *header)
        return td_error_set("is cut short: it has %zu bytes, and its header alone has %zu", known,
                            sizeof *header);
    return td_error_set("is damaged: the checksum of its header does not match");
}

static bool holds_sense(const tdi_SaveHeader *header) {
    return (header->kind == TDI_SAVE_SLOT || header->kind == TDI_SAVE_PROGRESS) &&
           memchr(header->game, 0, sizeof header->game) && tdi_game_id_is_valid(header->game) &&
           is_version(header->engine, sizeof header->engine) &&
           memchr(header->note, 0, sizeof header->note) && tdi_check_note(header->note) &&
           header->date_ns >= 0 && isfinite(header->time) && header->time >= 0;
}

bool tdi_save_read_header(const void *start, uint64_t file_size, tdi_SaveKind kind, const char *game,
                          tdi_SaveHeader *header) {
    *header = (tdi_SaveHeader){0};
    if (file_size > 0)
        memcpy(header, start, file_size < sizeof *header ? (size_t)file_size : sizeof *header);
    if (!check_label(header, file_size))
        return false;
    if (!holds_sense(header))
        return td_error_set("is damaged: its header holds impossible values");
    if (strcmp(header->game, game) != 0)
        return td_error_set("is of another game, '%s'; this is '%s'", header->game, game);
    if (header->kind != kind)
        return td_error_set(kind == TDI_SAVE_SLOT ? "holds the game's progress, not a save"
                                                  : "holds a save, not the game's progress");
    uint64_t rest = file_size - sizeof *header;
    if (rest < header->packed_size)
        return td_error_set("is cut short: it lacks the last %" PRIu64 " of its bytes",
                            header->packed_size - rest);
    return rest == header->packed_size ||
           td_error_set("is damaged: %" PRIu64 " bytes follow its end", rest - header->packed_size);
}

void *tdi_save_unpack(const void *file, size_t file_size, tdi_SaveKind kind, const char *game,
                      size_t max_size, size_t *size) {
    tdi_SaveHeader header;
    if (!tdi_save_read_header(file, file_size, kind, game, &header))
        return NULL;
    const char *packed = (const char *)file + sizeof header;
    if (XXH3_64bits(packed, header.packed_size) != header.packed_checksum) {
        td_error_set("is damaged: its checksum does not match");
        return NULL;
    }
    if (header.state_size > max_size) {
        td_error_set("is too large: it holds %" PRIu64 " bytes, and the world's memory is limited to %zu",
                     header.state_size, max_size);
        return NULL;
    }
    void *state = tdi_unpack(packed, header.packed_size, header.state_size, size);
    if (state && *size == header.state_size)
        return state;
    td_error_set("is damaged: %s", state ? "it holds less than its header says" : td_error());
    free(state);
    return NULL;
}
