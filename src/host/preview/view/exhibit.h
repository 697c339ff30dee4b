// Pictures, sheets, maps and scenes, in a world that has no rules, so that they look as they do in a game.
#pragma once

#include "host/preview/subject.h"
#include "tandem/canvas.h"
#include "tandem/past.h"

typedef struct tdi_Exhibit {
    td_World *world;
    td_Past *past;
    td_Vec2 low, high; // metres: what holds all of it
    bool moves;
    char caption[256];
} tdi_Exhibit;

// `tag` counts round a sheet's tags, with all its frames as 0. Close it also after a failure.
bool tdi_exhibit_open(tdi_Exhibit *exhibit, const tdi_Subject *subject, int tag, bool hides_objects);
// One of zeros may be closed too.
void tdi_exhibit_close(tdi_Exhibit *exhibit);

// Plays it up to that time.
bool tdi_exhibit_advance(tdi_Exhibit *exhibit, uint64_t milliseconds);

// Through the canvas's camera. With `marks`, also what a game does not show: objects, slices and colliders.
void tdi_exhibit_draw(const tdi_Exhibit *exhibit, td_Canvas *canvas, bool marks);
