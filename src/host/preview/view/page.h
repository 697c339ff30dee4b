// Assets that have no place in a world: tables, sounds and raw files.
#pragma once

#include "host/cook/arena.h"
#include "host/preview/subject.h"
#include "tandem/canvas.h"

#define TDI_PAGE_LINE 22.0f // screen units
#define TDI_PAGE_COLUMNS 64

typedef struct tdi_PageCell {
    const char *text;
    int row, column;
    bool is_heading;
} tdi_PageCell;

typedef struct tdi_Page {
    tdi_Arena arena;
    td_Array cells; // by row
    int rows;
    float starts[TDI_PAGE_COLUMNS + 1]; // of the columns, in screen units
    char caption[128];
} tdi_Page;

// Close it also after a failure. A page of zeros may be closed too.
bool tdi_page_open(tdi_Page *page, const tdi_Subject *subject, const td_Canvas *canvas);
void tdi_page_close(tdi_Page *page);

// In screen space. `scroll` is how far it has been moved left and up, and is kept within the page.
void tdi_page_draw(const tdi_Page *page, const tdi_Subject *subject, td_Canvas *canvas, td_Vec2 *scroll);
