#include "sim/physics/check.h"

#include "base/core/assert.h"
#include "base/core/text.h"
#include "sim/physics/limits.h"
#include "sim/types/handle.h"

#include <float.h>
#include <stdarg.h>
#include <stdio.h>

bool tdi_physics_blame(td_Entity entity, const char *format, ...) {
    char fault[TD_MAX_ERROR];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault, sizeof fault, format, arguments);
    va_end(arguments);
    return entity ? td_error_set("entity %s: %s", HANDLE_TEXT(entity), fault) : td_error_set("%s", fault);
}

static bool check_part(td_Entity entity, const char *field, const char *part, float value, float low,
                       float high) {
    if (TD_LIKELY(value >= low && value <= high))
        return true;
    if (low == -FLT_MAX)
        return tdi_physics_blame(entity, "%s%s is %s; expected a finite number", field, part,
                                 TDI_F32_TEXT(value));
    if (high == FLT_MAX)
        return tdi_physics_blame(entity, "%s%s is %s; expected a finite number, %s or more", field, part,
                                 TDI_F32_TEXT(value), TDI_F32_TEXT(low));
    return tdi_physics_blame(entity, "%s%s is %s; expected %s to %s", field, part, TDI_F32_TEXT(value),
                             TDI_F32_TEXT(low), TDI_F32_TEXT(high));
}

bool tdi_check_range(td_Entity entity, const char *field, float value, float low, float high) {
    return check_part(entity, field, "", value, low, high);
}

bool tdi_check_vec2(td_Entity entity, const char *field, td_Vec2 value, float low, float high) {
    return check_part(entity, field, ".x", value.x, low, high) &&
           check_part(entity, field, ".y", value.y, low, high);
}

bool tdi_check_place(td_Entity entity, td_Vec2 position, float angle) {
    return tdi_check_vec2(entity, "Transform.position", position, -TD_MAX_DISTANCE, TD_MAX_DISTANCE) &&
           tdi_check_range(entity, "Transform.angle", angle, -FLT_MAX, FLT_MAX);
}

bool tdi_check_part_place(td_Entity entity, td_Vec2 position, float angle) {
    const float most = TD_MAX_COLLIDER_SIZE;
    return tdi_check_range(entity, "Transform.position.x, within its body,", position.x, -most, most) &&
           tdi_check_range(entity, "Transform.position.y, within its body,", position.y, -most, most) &&
           tdi_check_range(entity, "Transform.angle", angle, -1e30f, 1e30f);
}

bool tdi_blame_mass(td_Entity entity, float mass) {
    // A density of 0 counts as next to nothing.
    if (mass > TDI_MIN_MASS * TDI_MIN_MASS)
        return tdi_physics_blame(entity,
                                 "its mass, from Body.mass or Collider.density, is %s; expected %s or more",
                                 TDI_F32_TEXT(mass), TDI_F32_TEXT(TDI_MIN_MASS));
    return tdi_physics_blame(entity, "it is dynamic, but has no mass; give it a Collider with an area and a "
                                     "Collider.density, or a Body.mass, or make it Kinematic");
}

bool tdi_check_velocity(td_Entity entity, const td_Velocity *velocity, float most) {
    return tdi_check_vec2(entity, "Velocity.linear", velocity->linear, -most, most) &&
           tdi_check_range(entity, "Velocity.angular", velocity->angular, -most, most);
}

bool tdi_check_body(td_Entity entity, const td_Body *body, const td_Force *force) {
    if (force && !(tdi_check_vec2(entity, "Force.linear", force->linear, -TDI_MAX_FORCE, TDI_MAX_FORCE) &&
                   tdi_check_range(entity, "Force.torque", force->torque, -TDI_MAX_FORCE, TDI_MAX_FORCE)))
        return false;
    return !body ||
           (tdi_check_range(entity, "Body.mass", body->mass, 0, TDI_MAX_MASS) &&
            tdi_check_range(entity, "Body.gravity_scale", body->gravity_scale, -TDI_MAX_FACTOR,
                            TDI_MAX_FACTOR) &&
            tdi_check_range(entity, "Body.linear_damping", body->linear_damping, 0, TDI_MAX_FACTOR) &&
            tdi_check_range(entity, "Body.angular_damping", body->angular_damping, 0, TDI_MAX_FACTOR) &&
            tdi_check_range(entity, "Body.rate", (float)body->rate, 0, TDI_MAX_RATE));
}

static bool check_shape(td_Entity entity, const td_Collider *collider) {
    const float least = TD_MIN_COLLIDER_SIZE, most = TD_MAX_COLLIDER_SIZE;
    switch (collider->shape) {
    case TD_COLLIDER_CIRCLE:
        return tdi_check_range(entity, "Collider.radius", collider->radius, least, most);
    case TD_COLLIDER_BOX:
    case TD_COLLIDER_TILES:
        return tdi_check_vec2(entity, "Collider.size", collider->size, least, most);
    case TD_COLLIDER_CAPSULE:
        return tdi_check_range(entity, "Collider.radius", collider->radius, least, most / 2) &&
               tdi_check_range(entity, "Collider.size.y, a capsule's height with both caps,",
                               collider->size.y, 2 * collider->radius, most);
    case TD_COLLIDER_POLYGON:
    case TD_COLLIDER_SEGMENTS:
    case TD_COLLIDER_CHAIN:
    case TD_COLLIDER_LOOP:
    case TD_COLLIDER_MAP:
        return true;
    }
    return tdi_physics_blame(entity, "Collider.shape is %d; expected a td_ColliderShape",
                             (int)collider->shape);
}

bool tdi_check_collider(td_Entity entity, const td_Collider *collider) {
    return check_shape(entity, collider) &&
           tdi_check_vec2(entity, "Collider.offset", collider->offset, -TD_MAX_COLLIDER_SIZE,
                          TD_MAX_COLLIDER_SIZE) &&
           tdi_check_range(entity, "Collider.density", collider->density, 0, TD_MAX_DENSITY) &&
           tdi_check_range(entity, "Collider.friction", collider->friction, 0, TDI_MAX_FACTOR) &&
           tdi_check_range(entity, "Collider.restitution", collider->restitution, 0, 1) &&
           tdi_check_range(entity, "Collider.conveyor_speed", collider->conveyor_speed, -TD_MAX_SPEED,
                           TD_MAX_SPEED);
}

bool tdi_check_settings(const td_PhysicsSettings *settings) {
    return tdi_check_vec2(0, "PhysicsSettings.gravity", settings->gravity, -TDI_MAX_FACTOR, TDI_MAX_FACTOR) &&
           tdi_check_range(0, "PhysicsSettings.substeps", (float)settings->substeps, 1, TDI_MAX_SUBSTEPS) &&
           tdi_check_range(0, "PhysicsSettings.bounce_speed", settings->bounce_speed, 0, FLT_MAX) &&
           tdi_check_range(0, "PhysicsSettings.sleep_speed", settings->sleep_speed, 0, FLT_MAX);
}
