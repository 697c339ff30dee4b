// The order in which entities are drawn.
#pragma once

#include "tandem/shape.h"
#include "view/scene/scene.h"

typedef struct tdi_Drawn {
    uint64_t key;
    td_Entity entity;
    const td_Shape *shape;
} tdi_Drawn;

// Fills `scene->order`, by layer and then by the entities' slots. Rows would not do: they change places when
// another entity dies, and so what overlaps would flicker.
bool tdi_scene_order(tdi_Scene *scene);
