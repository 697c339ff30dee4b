// What the files of td_draw_physics() share. They read the past, and work out the rest as a step would.
#pragma once

#include "sim/physics/columns.h"
#include "view/render/canvas.h"

typedef struct tdi_ShownForm {
    tdi_Form *form; // null for a source that physics refuses
    uint64_t frame; // the last that drew it
} tdi_ShownForm;

typedef struct tdi_Sketch {
    td_Canvas *canvas;
    const td_World *world;
    uint32_t parts;
    float unit;       // metres in a screen unit
    tdi_Bounds seen;  // holds the screen, and a little more
    td_HashMap forms; // const tdi_Form * by entity, so that each source is hashed once
} tdi_Sketch;

// Where an entity is in this frame; the origin for 0.
td_Transform tdi_sketch_pose(const tdi_Sketch *sketch, td_Entity entity);

// Null for a collider without a form, or with a bad one.
const tdi_Form *tdi_sketch_form(tdi_Sketch *sketch, const tdi_Columns *columns, int row);

// `width` is in screen units.
void tdi_sketch_line(const tdi_Sketch *sketch, td_Vec2 from, td_Vec2 to, float width, td_Colour colour);

// Colliders, with their bounds.
void tdi_sketch_colliders(tdi_Sketch *sketch);

// Frees the forms that this frame has not drawn.
void tdi_scene_forget_forms(tdi_Scene *scene);
