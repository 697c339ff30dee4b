// What is drawn for every game: entities that have a shape, a sprite or a tile map, and the debug shapes of
// the rules.
//
// The past must watch those components. In each frame:
//   tdi_scene_begin(canvas, past, alpha);  the game draws;  tdi_scene_end(canvas);
#pragma once

#include "tandem/containers.h"
#include "tandem/look.h"
#include "tandem/past.h"
#include "view/scene/cuts.h"

typedef struct tdi_Scene {
    const td_Past *past; // during a frame
    float alpha;
    uint64_t restores; // of the past, in the last frame
    bool is_due;       // the entities have yet to be drawn on what is there
    bool in_background;
    bool has_parallax;       // among the objects of maps
    td_HashMap looks;        // td_Look by entity
    td_Array order, shuffle; // of the entities that are drawn, and room to sort them in
    td_Array circles;        // td_DrawCircle: a run that one call will draw
    td_HashMap forms;        // by their prints, for td_draw_physics()
    tdi_Cuts cuts;
    uint64_t frame;
    uint32_t physics_parts; // that are drawn over the game, whatever it draws itself
} tdi_Scene;

void tdi_scene_init(tdi_Scene *scene, td_Allocator *allocator);

void tdi_scene_begin(td_Canvas *canvas, const td_Past *past, float alpha);
void tdi_scene_end(td_Canvas *canvas);

// For new code or a new world, which knows nothing of what the old had set.
void tdi_scene_forget_looks(td_Canvas *canvas);

// Draws an array of td_DrawCircle in the way that suits their number, and empties it.
void tdi_scene_flush_circles(td_Canvas *canvas, td_Array *circles);

// These two leave the space and the blend as they were. What cannot be drawn is left out, with a message.
void tdi_scene_draw_entities(td_Canvas *canvas);
void tdi_scene_draw_debug_shapes(td_Canvas *canvas);

// Has these parts of td_draw_physics() drawn at the end of every frame.
void tdi_scene_show_physics(td_Canvas *canvas, uint32_t parts);
