#include "sim/physics/types.h"

#include "tandem/mover.h"

bool tdi_mover_declare_types(td_World *world) {
    static const td_Field mover[] = {TD_FIELD(td_Mover, step_height, TD_F32), {0}};
    static const td_Field footing[] = {TD_FIELD(td_Footing, ground, TD_ENTITY), {0}};
    return td_component(world, &(td_TypeDef){"Mover", sizeof(td_Mover), mover}) == TD_MOVER &&
           td_component(world, &(td_TypeDef){"Footing", sizeof(td_Footing), footing}) == TD_FOOTING;
}
