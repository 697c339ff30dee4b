// What the dropdown's keys and its drawing share.
#pragma once

#include "host/console/input/prompt.h"
#include "host/console/scrollback.h"
#include "host/console/view/dropdown.h"
#include "host/loop/attachment.h"
#include "tandem/canvas.h"

// What is in sight of the scrollback. Only drawing knows how lines wrap, so it does the scrolling.
typedef struct tdi_Scroll {
    bool is_held;    // otherwise the newest line is the lowest
    uint64_t line;   // the lowest, while it is held
    int hidden_rows; // of that line, below the edge
    float wanted;    // rows to go back
    int page_rows;
} tdi_Scroll;

struct tdi_Dropdown {
    tdi_Attachment attachment;
    tdi_Run *run;
    tdi_Console *console;
    tdi_Prompt prompt;
    tdi_Scrollback scrollback;
    tdi_Scroll scroll;
    bool is_open;
    bool skips_text;    // that of the key which opens and closes
    float drop;         // 0 when it is out of sight, 1 when it is down
    float idle_seconds; // since the last key; the cursor blinks by it
};

void tdi_dropdown_draw(tdi_Dropdown *dropdown, const td_Frame *frame, td_Canvas *canvas);
