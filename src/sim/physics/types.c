#include "sim/physics/types.h"

#include "tandem/physics.h"

static bool declare_tag(td_World *world, const char *name, td_Type expected) {
    return td_component(world, &(td_TypeDef){.name = name}) == expected;
}

static bool declare_colliders(td_World *world) {
    static const char *const shapes[] = {"circle", "box",  "capsule", "polygon", "segments",
                                         "chain",  "loop", "tiles",   "map",     NULL};
    static const td_Field collider[] = {
        TD_FIELD(td_Collider, shape, TD_COLLIDER_SHAPE),
        TD_FIELD(td_Collider, radius, TD_F32, "0.5", "0.."),
        TD_FIELD(td_Collider, size, TD_VEC2, "<1, 1>", "0.."),
        TD_FIELD(td_Collider, offset, TD_VEC2),
        TD_FIELD(td_Collider, density, TD_F32, "1", "0.."),
        TD_FIELD(td_Collider, friction, TD_F32, "0.6", "0.."),
        TD_FIELD(td_Collider, restitution, TD_F32, "0", "0..1"),
        TD_FIELD(td_Collider, conveyor_speed, TD_F32),
        TD_FIELD(td_Collider, layer, TD_U64, "1"),
        TD_FIELD(td_Collider, mask, TD_U64, "18446744073709551615"),
        {0},
    };
    const td_Field outline[] = {TD_FIELD(td_Outline, points, td_list_of(world, TD_VEC2)), {0}};
    const td_Field tiles[] = {TD_FIELD(td_Tiles, cells, td_grid_of(world, TD_U8)), {0}};
    return td_enum(world, "ColliderShape", shapes) == TD_COLLIDER_SHAPE &&
           td_component(world, &(td_TypeDef){"Collider", sizeof(td_Collider), collider}) == TD_COLLIDER &&
           td_component(world, &(td_TypeDef){"Outline", sizeof(td_Outline), outline}) == TD_OUTLINE &&
           td_component(world, &(td_TypeDef){"Tiles", sizeof(td_Tiles), tiles}) == TD_TILES &&
           declare_tag(world, "Sensor", TD_SENSOR) && declare_tag(world, "OneWay", TD_ONE_WAY);
}

static bool declare_bodies(td_World *world) {
    static const td_Field velocity[] = {
        TD_FIELD(td_Velocity, linear, TD_VEC2),
        TD_FIELD(td_Velocity, angular, TD_F32),
        {0},
    };
    static const td_Field body[] = {
        TD_FIELD(td_Body, mass, TD_F32, "0", "0.."),
        TD_FIELD(td_Body, gravity_scale, TD_F32, "1"),
        TD_FIELD(td_Body, linear_damping, TD_F32, "0", "0.."),
        TD_FIELD(td_Body, angular_damping, TD_F32, "0", "0.."),
        TD_FIELD(td_Body, rate, TD_I32, "0", "0..1000"),
        TD_FIELD(td_Body, fixed_rotation, TD_BOOL),
        TD_FIELD(td_Body, bullet, TD_BOOL),
        TD_FIELD(td_Body, never_sleep, TD_BOOL),
        TD_FIELD(td_Body, start_asleep, TD_BOOL),
        {0},
    };
    static const td_Field force[] = {
        TD_FIELD(td_Force, linear, TD_VEC2), TD_FIELD(td_Force, torque, TD_F32), {0}};
    static const td_Field settings[] = {
        TD_FIELD(td_PhysicsSettings, gravity, TD_VEC2, "<0, -10>"),
        TD_FIELD(td_PhysicsSettings, substeps, TD_I32, "4", "1..64"),
        TD_FIELD(td_PhysicsSettings, bounce_speed, TD_F32, "0.5", "0.."),
        TD_FIELD(td_PhysicsSettings, sleep_speed, TD_F32, "0.05", "0.."),
        {0},
    };
    return td_component(world, &(td_TypeDef){"Velocity", sizeof(td_Velocity), velocity}) == TD_VELOCITY &&
           td_component(world, &(td_TypeDef){"Body", sizeof(td_Body), body}) == TD_BODY &&
           td_component(world, &(td_TypeDef){"Force", sizeof(td_Force), force}) == TD_FORCE &&
           declare_tag(world, "Kinematic", TD_KINEMATIC) &&
           declare_tag(world, "PhysicsOff", TD_PHYSICS_OFF) &&
           td_singleton(world, &(td_TypeDef){"PhysicsSettings", sizeof(td_PhysicsSettings), settings}) ==
               TD_PHYSICS_SETTINGS;
}

static bool declare_reports(td_World *world) {
    static const td_Field begin[] = {
        TD_FIELD(td_ContactBegin, other, TD_ENTITY),
        TD_FIELD(td_ContactBegin, point, TD_VEC2),
        TD_FIELD(td_ContactBegin, normal, TD_VEC2),
        {0},
    };
    static const td_Field end[] = {TD_FIELD(td_ContactEnd, other, TD_ENTITY), {0}};
    static const td_Field report[] = {TD_FIELD(td_ReportHits, min_speed, TD_F32, "1", "0.."), {0}};
    static const td_Field hit[] = {
        TD_FIELD(td_Hit, other, TD_ENTITY), TD_FIELD(td_Hit, point, TD_VEC2),
        TD_FIELD(td_Hit, normal, TD_VEC2),  TD_FIELD(td_Hit, speed, TD_F32),
        TD_FIELD(td_Hit, impulse, TD_F32),  {0},
    };
    return declare_tag(world, "ReportContacts", TD_REPORT_CONTACTS) &&
           td_message(world, &(td_TypeDef){"ContactBegin", sizeof(td_ContactBegin), begin}) ==
               TD_CONTACT_BEGIN &&
           td_message(world, &(td_TypeDef){"ContactEnd", sizeof(td_ContactEnd), end}) == TD_CONTACT_END &&
           td_component(world, &(td_TypeDef){"ReportHits", sizeof(td_ReportHits), report}) ==
               TD_REPORT_HITS &&
           td_message(world, &(td_TypeDef){"Hit", sizeof(td_Hit), hit}) == TD_HIT &&
           td_message(world, &(td_TypeDef){.name = "OutOfBounds"}) == TD_OUT_OF_BOUNDS;
}

bool tdi_physics_declare_types(td_World *world) {
    return declare_colliders(world) && declare_bodies(world) && declare_reports(world) &&
           tdi_joints_declare_types(world) && tdi_mover_declare_types(world);
}
