// Which frame a tag shows when.
#include "base/assets/kinds/sheet.h"

static uint32_t one_pass(const tdi_Sheet *sheet, const tdi_SheetTag *tag) {
    const tdi_SheetFrame *first = tdi_sheet_frame(sheet, tag->first),
                         *last = tdi_sheet_frame(sheet, tag->last);
    return last->start + last->milliseconds - first->start;
}

static uint32_t opening_frame(const tdi_Sheet *sheet, const tdi_SheetTag *tag) {
    return tdi_sheet_frame(sheet, tag->is_reversed ? tag->last : tag->first)->milliseconds;
}

static uint32_t turning_frame(const tdi_Sheet *sheet, const tdi_SheetTag *tag) {
    return tdi_sheet_frame(sheet, tag->is_reversed ? tag->first : tag->last)->milliseconds;
}

static bool bounces(const tdi_SheetTag *tag) {
    return tag->is_ping_pong && tag->first < tag->last;
}

uint32_t tdi_sheet_length(const tdi_Sheet *sheet, const tdi_SheetTag *tag) {
    uint32_t pass = one_pass(sheet, tag);
    return bounces(tag) ? 2 * pass - opening_frame(sheet, tag) - turning_frame(sheet, tag) : pass;
}

uint64_t tdi_sheet_end(const tdi_Sheet *sheet, const tdi_SheetTag *tag) {
    if (!tag->repeats)
        return UINT64_MAX;
    uint64_t length = tdi_sheet_length(sheet, tag);
    if (!bounces(tag))
        return tag->repeats * length;
    return tag->repeats / 2 * length + (tag->repeats % 2 ? one_pass(sheet, tag) : opening_frame(sheet, tag));
}

int tdi_sheet_frame_at(const tdi_Sheet *sheet, const tdi_SheetTag *tag, uint64_t milliseconds) {
    uint64_t end = tdi_sheet_end(sheet, tag), played = milliseconds < end ? milliseconds : end - 1;
    uint32_t pass = one_pass(sheet, tag), length = tdi_sheet_length(sheet, tag);
    uint32_t time = (uint32_t)(played < length ? played : played % length);
    if (time >= pass)
        time = 2 * pass - turning_frame(sheet, tag) - 1 - time;
    const tdi_SheetFrame *frames = tdi_sheet_frame(sheet, 0);
    time = frames[tag->first].start + (tag->is_reversed ? pass - 1 - time : time);
    int frame = tag->first;
    for (int count = tag->last - tag->first + 1; count > 1; count -= count / 2)
        frame += frames[frame + count / 2].start <= time ? count / 2 : 0;
    return frame;
}
