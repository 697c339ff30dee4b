// The order in which entities are drawn.
#pragma once

#include "tandem/animation.h"
#include "tandem/shape.h"
#include "view/scene/scene.h"

// Within a layer each kind covers the one before, so that a run of one kind is one draw call.
typedef enum tdi_DrawnKind {
    TDI_DRAWN_MAP_LAYER,
    TDI_DRAWN_SHAPE,
    TDI_DRAWN_SPRITE,
    TDI_DRAWN_SPRITE_BY_Y,
} tdi_DrawnKind;

#define TDI_DRAWN_KIND_SHIFT 30

typedef struct tdi_Drawn {
    uint64_t key;
    td_Entity entity;
    union {
        const td_Shape *shape;
        const td_Sprite *sprite;
        int map_layer;
    };
} tdi_Drawn;

static inline tdi_DrawnKind tdi_drawn_kind(const tdi_Drawn *drawn) {
    return (tdi_DrawnKind)((uint32_t)drawn->key >> TDI_DRAWN_KIND_SHIFT);
}

// While the order is gathered. One map's layers of equal depth keep the order in which they were added.
bool tdi_scene_add_map_layer(tdi_Scene *scene, td_Entity entity, int32_t depth, int index);

// Adds shapes and sprites to `scene->order`, and sorts it by layer, kind and then the entities' slots. Rows
// would not do: they change places when another entity dies, and so what overlaps would flicker.
// The objects of maps come before the rest, in Tiled's order. Sprites with `y_sort` go by their height first.
bool tdi_scene_order(tdi_Scene *scene);
