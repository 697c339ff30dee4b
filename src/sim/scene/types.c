#include "sim/scene/types.h"

#include "tandem/scene.h"

bool tdi_scene_declare_types(td_World *world) {
    static const td_Field scene[] = {TD_FIELD(td_Scene, file, TD_ASSET), {0}};
    return td_component(world, &(td_TypeDef){"Scene", sizeof(td_Scene), scene}) == TD_SCENE;
}
