// What sprites show: a picture, a sheet's frame or a map's tile, each looked up once a frame.
#pragma once

#include "tandem/animation.h"
#include "tandem/containers.h"
#include "tandem/look.h"
#include "tandem/transform.h"

#define TDI_RECENT_CUTS 256

typedef struct tdi_Cuts {
    td_HashMap found;            // by image and frame, in this frame
    int recent[TDI_RECENT_CUTS]; // guesses at their places in `found`
    td_HashMap sheets;           // the last frame in which each was shown
    uint64_t frame;
} tdi_Cuts;

void tdi_cuts_init(tdi_Cuts *cuts, td_Allocator *allocator);

// As each frame begins.
void tdi_cuts_begin(tdi_Cuts *cuts);

// In the canvas's space. What is still loading is left out.
void tdi_draw_sprite(td_Canvas *canvas, const td_Sprite *sprite, const td_Transform *pose,
                     const td_Look *look);
