// Makes keys of the bytes that a terminal sends.
#pragma once

#include "host/console/input/line.h"

typedef enum tdi_StrokeKind {
    TDI_STROKE_KEY,  // which may be TDI_EDIT_NONE
    TDI_STROKE_TEXT, // its bytes
    TDI_STROKE_CONTROL_D,
    TDI_STROKE_CLEAR,
    TDI_STROKE_PASTE_BEGINS,
    TDI_STROKE_PASTE_ENDS,
} tdi_StrokeKind;

typedef struct tdi_Stroke {
    size_t size; // 0 if the bytes end within it
    tdi_StrokeKind kind;
    tdi_EditKey key;
} tdi_Stroke;

#define TDI_LONGEST_STROKE 32

// The first stroke of one byte or more. In a paste everything is text, until that ends.
tdi_Stroke tdi_stroke_decode(const char *bytes, size_t size, bool in_paste);
