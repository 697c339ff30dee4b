// The source lines that a message points at.
#pragma once

#define TDI_EXCERPT_CONTEXT 2 // lines on each side
#define TDI_EXCERPT_WIDTH 200 // bytes

typedef struct tdi_Excerpt {
    int first, count; // the lines' numbers, from 1; none where the message names no line that can be read
    int culprit;
    char lines[2 * TDI_EXCERPT_CONTEXT + 1][TDI_EXCERPT_WIDTH];
} tdi_Excerpt;

// Goes by the first "FOLDER/FILE:LINE" in the message. Tabs become spaces, and long lines are cut.
tdi_Excerpt tdi_excerpt_find(const char *message, const char *folder);
