#include "layout_world.h"

#include "tandem/joints.h"
#include "tandem/physics.h"
#include "tandem/transform.h"

static bool add_collider(td_World *world, td_Entity entity, const LayoutShape *shape) {
    static const td_ColliderShape shapes[] = {
        [LAYOUT_CIRCLE] = TD_COLLIDER_CIRCLE,    [LAYOUT_BOX] = TD_COLLIDER_BOX,
        [LAYOUT_CAPSULE] = TD_COLLIDER_CAPSULE,  [LAYOUT_POLYGON] = TD_COLLIDER_POLYGON,
        [LAYOUT_SEGMENT] = TD_COLLIDER_SEGMENTS, [LAYOUT_CHAIN] = TD_COLLIDER_CHAIN,
    };
    td_Collider collider = td_collider(shapes[shape->form]);
    collider.radius = shape->size.x / 2;
    collider.size = shape->size;
    collider.offset = shape->offset;
    collider.density = shape->density;
    collider.friction = shape->friction;
    collider.restitution = shape->restitution;
    collider.mask = shape->meets_nothing ? 0 : collider.mask;
    const td_Outline outline = {{(void *)shape->points, shape->point_count}};
    return td_add(world, entity, TD_COLLIDER, &collider) &&
           (!shape->point_count || td_add(world, entity, TD_OUTLINE, &outline));
}

static bool add_part(td_World *world, td_Entity body, const LayoutShape *shape) {
    td_Entity part = td_spawn(world, 0);
    return part && td_add(world, part, TD_TRANSFORM, NULL) && add_collider(world, part, shape) &&
           td_set_parent(world, part, body);
}

td_Entity layout_spawn(td_World *world, const Layout *layout, int number) {
    const LayoutBody *body = &layout->bodies[number];
    const td_Transform transform = td_transform_at(body->position);
    td_Body sleeper = td_body_defaults();
    sleeper.start_asleep = true;
    td_Entity entity = td_spawn(world, 0);
    bool made = entity && td_add(world, entity, TD_TRANSFORM, &transform) &&
                (body->is_static || td_add(world, entity, TD_VELOCITY, &(td_Velocity){body->velocity})) &&
                add_collider(world, entity, &layout->shapes[body->shape]) &&
                (!body->asleep || td_add(world, entity, TD_BODY, &sleeper));
    for (int i = 1; made && i <= body->more_shapes; i++)
        made = add_part(world, entity, &layout->shapes[body->shape + i]);
    return made ? entity : 0;
}

static bool spawn_hinge(td_World *world, const Layout *layout, const LayoutHinge *hinge,
                        const td_Entity *entities) {
    td_Entity entity = td_spawn(world, 0);
    if (!entity || !td_add(world, entity, TD_JOINT, NULL))
        return false;
    td_Joint *joint = td_get_mut(world, entity, TD_JOINT);
    joint->kind = TD_JOINT_REVOLUTE;
    joint->anchor_a = hinge->point;
    if (hinge->a != LAYOUT_WORLD) {
        joint->a = entities[hinge->a];
        joint->anchor_a = td_vec2_sub(hinge->point, layout->bodies[hinge->a].position);
    }
    joint->b = entities[hinge->b];
    joint->anchor_b = td_vec2_sub(hinge->point, layout->bodies[hinge->b].position);
    joint->motor = hinge->motor_torque > 0;
    joint->motor_speed = hinge->motor_speed;
    joint->motor_force = hinge->motor_torque;
    return true;
}

bool layout_build(td_World *world, const Layout *layout, td_Entity *entities) {
    td_PhysicsSettings *settings = td_singleton_mut(world, TD_PHYSICS_SETTINGS);
    settings->gravity = layout->gravity;
    settings->substeps = LAYOUT_SUBSTEPS;
    if (!layout->sleep)
        settings->sleep_speed = 0;
    for (int i = 0; i < layout->body_count; i++) {
        entities[i] = layout_spawn(world, layout, i);
        if (!entities[i])
            return false;
    }
    for (int i = 0; i < layout->hinge_count; i++)
        if (!spawn_hinge(world, layout, &layout->hinges[i], entities))
            return false;
    return true;
}
