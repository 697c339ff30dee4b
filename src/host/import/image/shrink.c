// All in integers. Along an axis, an old pixel is as many units long as there are new pixels, and the
// reverse.
#include "host/import/image/parts.h"

// Adds an old row, premultiplied and `weight` times over, to the four sums of each new pixel.
static void add_row(const uint8_t *row, int from_width, int to_width, uint64_t weight, uint64_t *sums) {
    int room = from_width;
    for (int x = 0; x < from_width; x++, row += 4)
        for (int left = to_width; left > 0;) {
            int share = left < room ? left : room;
            uint64_t cover = weight * (uint64_t)share * row[3];
            for (int part = 0; part < 3; part++)
                sums[part] += cover * row[part];
            sums[3] += cover;
            left -= share;
            room -= share;
            if (!room) {
                room = from_width;
                sums += 4;
            }
        }
}

static void write_row(const uint64_t *sums, int width, uint64_t area, uint8_t *row) {
    for (int x = 0; x < width; x++, sums += 4, row += 4) {
        for (int part = 0; part < 3; part++)
            row[part] = sums[3] ? (uint8_t)((sums[part] + sums[3] / 2) / sums[3]) : 0;
        row[3] = (uint8_t)((sums[3] + area / 2) / area);
    }
}

bool tdi_pixels_shrink(td_Allocator *arena, const tdi_Pixels *from, tdi_Pixels *to) {
    size_t row_size = 4 * (size_t)to->width;
    uint64_t *sums = td_allocate(arena, row_size * sizeof *sums, 16);
    to->rgba = td_allocate(arena, row_size * (size_t)to->height, 16);
    if (!sums || !to->rgba)
        return false;
    for (int y = 0; y < to->height; y++) {
        memset(sums, 0, row_size * sizeof *sums);
        for (int at = y * from->height, end = at + from->height; at < end;) {
            int old = at / to->height, next = (old + 1) * to->height < end ? (old + 1) * to->height : end;
            add_row(from->rgba + 4 * (size_t)old * (size_t)from->width, from->width, to->width,
                    (uint64_t)(next - at), sums);
            at = next;
        }
        write_row(sums, to->width, (uint64_t)from->width * (uint64_t)from->height, to->rgba + row_size * y);
    }
    return true;
}
