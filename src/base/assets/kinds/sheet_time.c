// Which frame a tag shows when.
#include "base/assets/kinds/sheet.h"

tdi_Timeline tdi_sheet_timeline(const tdi_Sheet *sheet, tdi_SheetTag tag) {
    const tdi_SheetFrame *first = tdi_sheet_frame(sheet, tag.first), *last = tdi_sheet_frame(sheet, tag.last);
    uint32_t opening = (tag.is_reversed ? last : first)->milliseconds;
    tdi_Timeline line = {tag, tdi_sheet_frame(sheet, 0), last->start + last->milliseconds - first->start,
                         (tag.is_reversed ? first : last)->milliseconds};
    line.length = tdi_tag_passes(&tag) == 2 ? 2 * line.pass - opening - line.turn : line.pass;
    if (!tag.repeats)
        line.end = UINT64_MAX;
    else if (tdi_tag_passes(&tag) == 2)
        line.end = (uint64_t)(tag.repeats / 2) * line.length + (tag.repeats % 2 ? line.pass : opening);
    else
        line.end = (uint64_t)tag.repeats * line.length;
    return line;
}

int tdi_timeline_frame(const tdi_Timeline *line, uint64_t milliseconds) {
    uint64_t played = milliseconds < line->end ? milliseconds : line->end - 1;
    uint32_t time = (uint32_t)(played < line->length ? played : played % line->length);
    if (time >= line->pass)
        time = 2 * line->pass - line->turn - 1 - time;
    int frame = line->tag.first;
    time = line->frames[frame].start + (line->tag.is_reversed ? line->pass - 1 - time : time);
    for (uint32_t count = line->tag.last - line->tag.first + 1u; count > 1; count -= count / 2)
        frame += (int)(count / 2 * (line->frames[frame + count / 2].start <= time));
    return frame;
}
