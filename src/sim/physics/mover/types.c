#include "sim/physics/types.h"

#include "sim/world/sim.h"
#include "tandem/mover.h"

bool tdi_mover_declare_types(td_World *world) {
    static const td_Field mover[] = {
        TD_FIELD(td_Mover, up, TD_VEC2, "<0, 1>"),
        TD_FIELD(td_Mover, max_slope, TD_F32, "0.8", "0..1.5"),
        TD_FIELD(td_Mover, step_height, TD_F32, "0.25", "0.."),
        TD_FIELD(td_Mover, snap_distance, TD_F32, "0.25", "0.."),
        TD_FIELD(td_Mover, push_force, TD_F32, "50", "0.."),
        TD_FIELD(td_Mover, drop_through, TD_BOOL),
        {0},
    };
    static const td_Field footing[] = {
        TD_FIELD(td_Footing, ground, TD_ENTITY),
        TD_FIELD(td_Footing, wall, TD_ENTITY),
        TD_FIELD(td_Footing, ceiling, TD_ENTITY),
        TD_FIELD(td_Footing, ground_normal, TD_VEC2),
        TD_FIELD(td_Footing, wall_normal, TD_VEC2),
        TD_FIELD(td_Footing, ground_velocity, TD_VEC2),
        TD_FIELD(td_Footing, ground_point, TD_VEC2),
        TD_FIELD(td_Footing, ground_anchor, TD_VEC2),
        TD_FIELD(td_Footing, position, TD_VEC2),
        TD_FIELD(td_Footing, air_time, TD_F32),
        TD_FIELD(td_Footing, landing_speed, TD_F32),
        TD_FIELD(td_Footing, crushed, TD_BOOL),
        {0},
    };
    // Without a size they are laid out as C does, and the padding after their last field draws no warning.
    if (td_component(world, &(td_TypeDef){"Mover", .fields = mover}) != TD_MOVER ||
        td_component(world, &(td_TypeDef){"Footing", .fields = footing}) != TD_FOOTING)
        return false;
    TypeInfo *results = (TypeInfo *)tdi_type(world, TD_FOOTING);
    results->managed = true;
    world->sim->all_access[TD_FOOTING] = ACCESS_GET;
    ((TypeInfo *)tdi_type(world, TD_MOVER))->companion = results;
    return true;
}
