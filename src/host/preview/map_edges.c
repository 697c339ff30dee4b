// Painting what straight edges enclose: a pixel is covered by as much of its area as lies inside.
#include "host/preview/map_raster.h"

#include <stdlib.h>

#define UNIT TDI_EDGE_UNIT
#define WHOLE (2 * UNIT * UNIT) // a pixel's area

// For each pixel of a row, how much more of it is inside than of the one before. Sums may wrap.
typedef struct Row {
    uint32_t *areas;
    int64_t left, right; // in pixels
} Row;

static int64_t divide_down(int64_t value, int64_t by) {
    return value / by - (value % by < 0);
}

static int64_t clamped(int64_t value, int64_t least, int64_t most) {
    return value < least ? least : value > most ? most : value;
}

// Where an edge has come to on one axis when it reaches `place` on the other.
static int64_t crossing(int64_t from, int64_t to, int64_t other_from, int64_t other_to, int64_t place) {
    return from + divide_down(llabs(place - other_from) * (to - from), llabs(other_to - other_from));
}

// `middle` is twice the distance from the pixel's left side.
static void add_to_pixel(Row row, int64_t x, int64_t middle, int64_t height) {
    row.areas[x - row.left] += (uint32_t)((2 * UNIT - middle) * height);
    row.areas[x - row.left + 1] += (uint32_t)(middle * height);
}

static void add_to_row(Row row, int64_t from_x, int64_t from_y, int64_t to_x, int64_t to_y) {
    int64_t low = from_x < to_x ? from_x : to_x, high = from_x + to_x - low, way = from_x < to_x ? 1 : -1;
    if (low == high) {
        int64_t x = clamped(low, row.left * UNIT, row.right * UNIT), pixel = x / UNIT;
        if (pixel < row.right)
            add_to_pixel(row, pixel, 2 * (x - pixel * UNIT), to_y - from_y);
        return;
    }
    int64_t x = clamped(row.left * UNIT, low, high), y = crossing(from_y, to_y, from_x, to_x, x);
    row.areas[0] += (uint32_t)(2 * UNIT * way * (y - crossing(from_y, to_y, from_x, to_x, low)));
    for (int64_t pixel = x / UNIT; x < high && pixel < row.right; pixel++) {
        int64_t next_x = clamped((pixel + 1) * UNIT, low, high),
                next_y = crossing(from_y, to_y, from_x, to_x, next_x);
        add_to_pixel(row, pixel, x + next_x - 2 * pixel * UNIT, way * (next_y - y));
        x = next_x, y = next_y;
    }
}

static void add_edge(uint32_t *areas, tdi_CellBox box, tdi_Edge edge) {
    int64_t top = edge.from_y < edge.to_y ? edge.from_y : edge.to_y, bottom = edge.from_y + edge.to_y - top;
    for (int64_t y = clamped(top / UNIT, box.top, box.bottom); y < box.bottom && y * UNIT < bottom; y++) {
        int64_t from_y = clamped(edge.from_y, y * UNIT, (y + 1) * UNIT),
                to_y = clamped(edge.to_y, y * UNIT, (y + 1) * UNIT);
        add_to_row((Row){areas + (y - box.top) * (box.right - box.left + 1), box.left, box.right},
                   crossing(edge.from_x, edge.to_x, edge.from_y, edge.to_y, from_y), from_y,
                   crossing(edge.from_x, edge.to_x, edge.from_y, edge.to_y, to_y), to_y);
    }
}

static tdi_CellBox box_of_edges(const tdi_Raster *raster) {
    tdi_CellBox box = {0};
    const tdi_Edge *edges = raster->edges.items;
    for (int i = 0; i < 2 * raster->edges.count; i++) {
        const tdi_Edge *edge = &edges[i / 2];
        int x = (i % 2 ? edge->to_x : edge->from_x) / UNIT, y = (i % 2 ? edge->to_y : edge->from_y) / UNIT;
        box = tdi_cell_box_join(box, (tdi_CellBox){x, y, x + 1, y + 1});
    }
    return tdi_cell_box_meet(box, (tdi_CellBox){0, 0, raster->pixels.width, raster->pixels.height});
}

// Unlike pictures, colours are blended premultiplied in bytes.
static void blend(uint8_t *target, const int colour[4], int coverage) {
    int over = tdi_byte_product(colour[3], coverage), alpha = over + tdi_byte_product(target[3], 255 - over);
    for (int i = 0; alpha && i < 3; i++) {
        int sum = tdi_byte_product(colour[i], coverage) +
                  tdi_byte_product(tdi_byte_product(target[i], target[3]), 255 - over);
        target[i] = (uint8_t)(sum >= alpha ? 255 : (sum * 255 + alpha / 2) / alpha);
    }
    target[3] = (uint8_t)alpha;
}

static int coverage_of(uint32_t area, bool is_even_odd) {
    int coverage = abs((int)divide_down((int32_t)area, WHOLE / 256));
    if (is_even_odd)
        coverage = 256 - abs((coverage & 511) - 256);
    return coverage > 255 ? 255 : coverage;
}

static void paint_areas(tdi_Raster *raster, tdi_CellBox box, td_Colour colour, bool is_even_odd) {
    const uint32_t *areas = raster->areas.items;
    float alpha = colour.a * (float)raster->opacity / 256;
    const int bytes[4] = {tdi_to_byte(colour.r * alpha), tdi_to_byte(colour.g * alpha),
                          tdi_to_byte(colour.b * alpha), tdi_to_byte(alpha)};
    for (int y = box.top; y < box.bottom; y++, areas++) {
        uint32_t area = 0;
        for (int x = box.left; x < box.right; x++) {
            int coverage = coverage_of(area += *areas++, is_even_odd);
            if (coverage)
                blend(tdi_raster_pixel(raster, x, y), bytes, coverage);
        }
    }
}

void tdi_raster_edges(tdi_Raster *raster, td_Colour colour, bool is_even_odd) {
    tdi_CellBox box = box_of_edges(raster);
    if (!tdi_cell_box_is_empty(box) &&
        !(raster->failed |=
          !td_array_resize(&raster->areas, (box.right - box.left + 1) * (box.bottom - box.top)))) {
        for (int i = 0; i < raster->edges.count; i++)
            add_edge(raster->areas.items, box, ((const tdi_Edge *)raster->edges.items)[i]);
        paint_areas(raster, box, colour, is_even_odd);
    }
    td_array_resize(&raster->edges, 0);
    td_array_resize(&raster->areas, 0);
}
