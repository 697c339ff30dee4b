// The public calls on one body.
#include "base/core/check.h"
#include "sim/physics/check.h"
#include "sim/physics/limits.h"
#include "sim/physics/mass.h"

typedef struct Found {
    td_Entity root;
    tdi_Columns columns;
    int row;
} Found;

static bool may_use(const td_World *world, const char *function, bool writing) {
    if (!tdi_check_readable(world, function))
        return false;
    if (!(world->access[TD_COLLIDER] & (ACCESS_GET | ACCESS_GET_BEFORE)))
        return tdi_refuse(world, "%s needs td.Collider; add it to `reads`", function);
    return !writing || world->access[TD_VELOCITY] & ACCESS_GET_MUT ||
           tdi_refuse(
               world,
               "%s needs a system that runs alone, or one without `each` that has td.Velocity in `writes`",
               function);
}

// A static child stands for itself.
static bool find(const td_World *world, const char *function, td_Entity entity, Found *found) {
    if (!tdi_store_alive(world->store, entity))
        return tdi_report_dead(world, function, entity);
    found->root = entity;
    for (const td_Parent *parent; (parent = tdi_store_get(world->store, found->root, TD_PARENT));)
        found->root = parent->entity;
    found->row = tdi_columns_find(world, found->root, &found->columns);
    if (found->row < 0 || !td_has(world, found->root, TD_VELOCITY)) {
        found->root = entity;
        found->row = tdi_columns_find(world, entity, &found->columns);
    }
    return (found->row >= 0 && found->columns.transforms) ||
           td_error_set("%s: entity %s is no body; it needs a Transform, and a Collider or a Body", function,
                        HANDLE_TEXT(entity));
}

typedef struct Weighing {
    td_Allocator *allocator;
    tdi_Scales scales;
} Weighing;

static bool weigh_part(const tdi_Columns *columns, int row, tdi_Pose local, void *user) {
    Weighing *weighing = user;
    const tdi_FormSource source = tdi_form_source(columns, row);
    if (!tdi_check_collider(source.entity, source.collider))
        return false;
    tdi_Form *form = NULL;
    if (tdi_collider_has_form(source.collider) && !(form = tdi_form_create(weighing->allocator, &source)))
        return false;
    tdi_scales_add(&weighing->scales, columns, row, form, local);
    tdi_form_destroy(weighing->allocator, form);
    return true;
}

static bool weigh(const td_World *world, const Found *found, td_Mass *mass) {
    Weighing weighing = {world->foundation->general};
    const td_Body *body = found->columns.bodies ? &found->columns.bodies[found->row] : NULL;
    if (!tdi_check_body(found->root, body, NULL) ||
        (found->columns.colliders && !weigh_part(&found->columns, found->row, (tdi_Pose){0}, &weighing)) ||
        (td_has(world, found->root, TD_VELOCITY) &&
         !tdi_parts_visit(world, found->root, weigh_part, &weighing)))
        return false;
    *mass = tdi_scales_read(&weighing.scales, body);
    return true;
}

bool td_body_mass(const td_World *world, td_Entity body, td_Mass *mass) {
    Found found;
    return may_use(world, __func__, false) && TDI_GIVEN(mass) && find(world, __func__, body, &found) &&
           weigh(world, &found, mass);
}

bool td_body_asleep(const td_World *world, td_Entity body) {
    if (!may_use(world, __func__, false))
        return false;
    const tdi_BodyState *state = tdi_store_get(world->store, body, world->foundation->physics.body_state->id);
    return state && state->island && state->print & TDI_PRINT_STILL;
}

bool td_body_push(td_World *world, td_Entity body, td_Vec2 impulse, td_Vec2 point) {
    Found found;
    td_Mass mass;
    if (!may_use(world, __func__, true) || !find(world, __func__, body, &found))
        return false;
    if (!tdi_check_vec2(body, "td_body_push: impulse", impulse, -TDI_MAX_FORCE, TDI_MAX_FORCE) ||
        !tdi_check_vec2(body, "td_body_push: point", point, -2 * TD_MAX_DISTANCE, 2 * TD_MAX_DISTANCE))
        return tdi_escalate(world);
    if (found.columns.role != TDI_ROLE_DYNAMIC)
        return true;
    if (!weigh(world, &found, &mass))
        return tdi_escalate(world);
    if (mass.mass < TDI_MIN_MASS)
        return true; // the step reports it
    const td_Transform *pose = &found.columns.transforms[found.row];
    const td_Vec2 arm =
        td_vec2_sub(td_vec2_sub(point, pose->position), tdi_turned(tdi_axis_of(pose->angle), mass.centre));
    td_Velocity *velocity = td_get_mut(world, found.root, TD_VELOCITY);
    const float spin = mass.inertia > 0 ? td_vec2_cross(arm, impulse) / mass.inertia : 0;
    velocity->linear.x = td_clampf(velocity->linear.x + impulse.x / mass.mass, -TD_MAX_SPEED, TD_MAX_SPEED);
    velocity->linear.y = td_clampf(velocity->linear.y + impulse.y / mass.mass, -TD_MAX_SPEED, TD_MAX_SPEED);
    velocity->angular = td_clampf(velocity->angular + spin, -TD_MAX_SPEED, TD_MAX_SPEED);
    return true;
}

bool td_body_wake(td_World *world, td_Entity body) {
    Found found = {0};
    if (!may_use(world, __func__, true) || !find(world, __func__, body, &found))
        return false;
    if (found.columns.role < TDI_ROLE_KINEMATIC)
        return true;
    tdi_note_edit(world);
    tdi_BodyState *state =
        tdi_store_get_mut(world->store, found.root, world->foundation->physics.body_state->id);
    state->rest_time = 0;
    if (state->island)
        state->print = TDI_PRINT_AWAKE;
    return true;
}
