#include "sim/physics/check.h"

#include <float.h>
#include <stdarg.h>
#include <stdio.h>

enum {
    TEXT = 64
};

typedef struct Subject {
    const td_World *world;
    td_Entity entity;
} Subject;

bool tdi_physics_blame(const td_World *world, td_Entity entity, const char *format, ...) {
    char name[TEXT], fault[TD_MAX_ERROR];
    td_value_format(world, TD_ENTITY, &entity, name, sizeof name);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault, sizeof fault, format, arguments);
    va_end(arguments);
    return td_error_set("entity %s: %s", name, fault);
}

static bool check_range(Subject subject, const char *field, float value, float low, float high) {
    if (value >= low && value <= high)
        return true;
    const float numbers[] = {value, low, high};
    char texts[3][TEXT];
    for (int i = 0; i < 3; i++)
        td_value_format(subject.world, TD_F32, &numbers[i], texts[i], TEXT);
    if (high == FLT_MAX)
        return tdi_physics_blame(subject.world, subject.entity, "%s is %s; expected a finite number", field,
                                 texts[0]);
    return tdi_physics_blame(subject.world, subject.entity, "%s is %s; expected %s to %s", field, texts[0],
                             texts[1], texts[2]);
}

static bool check_magnitude(Subject subject, const char *field, float value, float most) {
    return check_range(subject, field, value, -most, most);
}

static bool check_size(Subject subject, const char *field, float value) {
    return check_range(subject, field, value, TD_MIN_COLLIDER_SIZE, TD_MAX_COLLIDER_SIZE);
}

static bool check_shape(Subject subject, const td_Collider *collider) {
    switch (collider->shape) {
    case TD_COLLIDER_CIRCLE:
        return check_size(subject, "Collider.radius", collider->radius);
    case TD_COLLIDER_BOX:
        return check_size(subject, "Collider.size.x", collider->size.x) &&
               check_size(subject, "Collider.size.y", collider->size.y);
    }
    return tdi_physics_blame(subject.world, subject.entity, "Collider.shape is %d; expected circle or box",
                             (int)collider->shape);
}

bool tdi_physics_check(const td_World *world, td_Entity entity, const td_Transform *transform,
                       const td_Velocity *velocity, const td_Collider *collider) {
    Subject subject = {world, entity};
    if (velocity && !(check_magnitude(subject, "Velocity.linear.x", velocity->linear.x, TD_MAX_SPEED) &&
                      check_magnitude(subject, "Velocity.linear.y", velocity->linear.y, TD_MAX_SPEED) &&
                      check_magnitude(subject, "Velocity.angular", velocity->angular, TD_MAX_SPEED)))
        return false;
    return !collider ||
           (check_magnitude(subject, "Transform.position.x", transform->position.x, TD_MAX_DISTANCE) &&
            check_magnitude(subject, "Transform.position.y", transform->position.y, TD_MAX_DISTANCE) &&
            check_magnitude(subject, "Transform.angle", transform->angle, FLT_MAX) &&
            check_shape(subject, collider) &&
            check_range(subject, "Collider.density", collider->density, TD_MIN_DENSITY, TD_MAX_DENSITY) &&
            check_range(subject, "Collider.restitution", collider->restitution, 0, 1));
}
