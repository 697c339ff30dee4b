#include "sim/physics/types.h"

#include "tandem/physics.h"

bool tdi_physics_declare_types(td_World *world) {
    static const char *const shapes[] = {"circle", "box", NULL};
    const td_TypeDef velocity = {"Velocity", sizeof(td_Velocity),
                                 (const td_Field[]){
                                     TD_FIELD(td_Velocity, linear, TD_VEC2),
                                     TD_FIELD(td_Velocity, angular, TD_F32),
                                     {0},
                                 }};
    const td_TypeDef collider = {"Collider", sizeof(td_Collider),
                                 (const td_Field[]){
                                     TD_FIELD(td_Collider, shape, TD_COLLIDER_SHAPE),
                                     TD_FIELD(td_Collider, radius, TD_F32, "0.5", "0.."),
                                     TD_FIELD(td_Collider, size, TD_VEC2, "<1, 1>", "0.."),
                                     TD_FIELD(td_Collider, density, TD_F32, "1", "0.."),
                                     TD_FIELD(td_Collider, restitution, TD_F32, "0", "0..1"),
                                     TD_FIELD(td_Collider, layer, TD_U64, "1"),
                                     TD_FIELD(td_Collider, mask, TD_U64, "18446744073709551615"),
                                     {0},
                                 }};
    const td_TypeDef report_hits = {"ReportHits", sizeof(td_ReportHits),
                                    (const td_Field[]){
                                        TD_FIELD(td_ReportHits, min_speed, TD_F32, "0", "0.."),
                                        {0},
                                    }};
    const td_TypeDef hit = {"Hit", sizeof(td_Hit),
                            (const td_Field[]){
                                TD_FIELD(td_Hit, other, TD_ENTITY),
                                TD_FIELD(td_Hit, point, TD_VEC2),
                                TD_FIELD(td_Hit, normal, TD_VEC2),
                                TD_FIELD(td_Hit, speed, TD_F32),
                                TD_FIELD(td_Hit, impulse, TD_F32),
                                {0},
                            }};
    return td_enum(world, "ColliderShape", shapes) == TD_COLLIDER_SHAPE &&
           td_component(world, &velocity) == TD_VELOCITY && td_component(world, &collider) == TD_COLLIDER &&
           td_component(world, &(td_TypeDef){.name = "Kinematic"}) == TD_KINEMATIC &&
           td_component(world, &report_hits) == TD_REPORT_HITS && td_message(world, &hit) == TD_HIT;
}
