#include "meddle.h"

#include "tandem/mover.h"

typedef void Edit(td_World *world, td_Entity entity, td_Random *random);

// 0 if nothing has the component.
static td_Entity pick(const td_World *world, td_Type component, td_Random *random) {
    td_Query query = {{td_with(component)}};
    int count = td_query_count(world, &query), index = count ? td_random_int(random, 0, count - 1) : 0;
    for (td_Batch batch; td_query_next(world, &query, &batch); index -= batch.count)
        if (index < batch.count)
            return batch.entities[index];
    return 0;
}

static td_Entity root_of(const td_World *world, td_Entity entity) {
    for (const td_Parent *parent; (parent = td_get(world, entity, TD_PARENT));)
        entity = parent->entity;
    return entity;
}

static bool is_solid_shape(const td_World *world, td_Entity entity) {
    const td_Collider *collider = td_get(world, entity, TD_COLLIDER);
    return !collider || collider->shape <= TD_COLLIDER_POLYGON;
}

static td_Vec2 somewhere(td_Random *random) {
    float x = td_random_range(random, 1 - MEDLEY_HALF_WIDTH, MEDLEY_HALF_WIDTH - 1);
    return td_vec2(x, td_random_range(random, 0.5f, 4));
}

static void toggle(td_World *world, td_Entity entity, td_Type component) {
    assert_ok(td_has(world, entity, component) ? td_remove(world, entity, component)
                                               : td_add(world, entity, component, NULL));
}

static void nudge(td_World *world, td_Entity entity, td_Random *random) {
    td_Transform *transform = td_get_mut(world, entity, TD_TRANSFORM);
    if (td_random_chance(random, 0.3f))
        transform->angle += td_random_range(random, -0.3f, 0.3f);
    else
        transform->position = td_vec2_add(transform->position, random_point(random, 0.6f));
}

static void teleport(td_World *world, td_Entity entity, td_Random *random) {
    if (!td_has(world, entity, TD_PARENT) && is_solid_shape(world, entity))
        ((td_Transform *)td_get_mut(world, entity, TD_TRANSFORM))->position = somewhere(random);
}

// A write that changes nothing, which only a cache could notice.
static void touch(td_World *world, td_Entity entity, td_Random *random) {
    static const td_Type components[] = {TD_TRANSFORM, TD_COLLIDER, TD_VELOCITY, TD_BODY, TD_OUTLINE};
    td_get_mut(world, entity, components[td_random_int(random, 0, TD_COUNT(components) - 1)]);
}

static void shove(td_World *world, td_Entity entity, td_Random *random) {
    entity = root_of(world, entity);
    if (!td_has(world, entity, TD_VELOCITY))
        return;
    const td_Vec2 amount = td_random_chance(random, 0.3f) ? td_vec2(0, 0) : random_point(random, 3);
    const int choice = td_random_int(random, 0, 3);
    if (choice == 0)
        assert_ok(td_add(world, entity, TD_VELOCITY, &(td_Velocity){amount}));
    else if (choice == 1 && td_has(world, entity, TD_FORCE))
        toggle(world, entity, TD_FORCE);
    else if (choice == 1)
        assert_ok(td_add(world, entity, TD_FORCE, &(td_Force){amount, amount.x / 10}));
    else if (choice == 2 && td_has(world, entity, TD_COLLIDER))
        assert_ok(
            td_body_push(world, entity, amount, td_vec2_add(position_of(world, entity), td_vec2(0.2f, 0))));
    else if (td_has(world, entity, TD_COLLIDER))
        assert_ok(td_body_wake(world, entity));
}

static void reshape(td_World *world, td_Entity entity, td_Random *random) {
    if (is_solid_shape(world, entity) && !td_has(world, entity, TD_MOVER))
        medley_reshape(world, entity, random);
}

static void edit_collider(td_World *world, td_Entity entity, td_Random *random) {
    td_Collider *collider = td_get_mut(world, entity, TD_COLLIDER);
    const int choice = td_random_int(random, 0, 5);
    if (!collider)
        return;
    if (choice == 0)
        collider->layer = td_random_int(random, 1, 3);
    else if (choice == 1)
        collider->mask = collider->mask == UINT64_MAX ? 2 : UINT64_MAX;
    else if (choice == 2)
        collider->friction = td_random_float(random);
    else if (choice == 3)
        collider->conveyor_speed = collider->conveyor_speed == 0 ? 1 : 0;
    else if (choice == 4)
        collider->density = td_random_range(random, 0.2f, 10);
    else
        collider->offset = random_point(random, 0.4f);
}

// In place, so that only the contents of a collection change.
static void edit_collection(td_World *world, td_Entity entity, td_Random *random) {
    entity = pick(world, td_random_chance(random, 0.5f) ? TD_TILES : TD_OUTLINE, random);
    td_Tiles *tiles = td_get_mut(world, entity, TD_TILES);
    td_Outline *outline = td_get_mut(world, entity, TD_OUTLINE);
    if (tiles) {
        uint8_t *cell = (uint8_t *)tiles->cells.cells + td_random_int(random, 0, tiles->cells.count - 1);
        *cell = *cell ? TD_TILE_EMPTY : (uint8_t)td_random_int(random, TD_TILE_SOLID, TD_TILE_TOP_RIGHT);
    } else if (outline) {
        const float rise = td_random_range(random, -0.4f, 0.4f);
        for (int i = 0; i < outline->points.count; i++)
            ((td_Vec2 *)outline->points.items)[i].y += rise;
    }
}

static void toggle_tag(td_World *world, td_Entity entity, td_Random *random) {
    static const td_Type tags[] = {TD_PHYSICS_OFF, TD_SENSOR, TD_ONE_WAY, TD_REPORT_CONTACTS, TD_REPORT_HITS};
    const td_Type tag = tags[td_random_int(random, 0, TD_COUNT(tags) - 1)];
    const td_Entity tagged = pick(world, tag, random);
    toggle(world, tagged && td_random_chance(random, 0.4f) ? tagged : entity, tag);
}

static void change_kind(td_World *world, td_Entity entity, td_Random *random) {
    entity = root_of(world, entity);
    const td_Collider *collider = td_get(world, entity, TD_COLLIDER);
    const int choice = td_random_int(random, 0, 4);
    if (choice == 0 && collider && collider->shape <= TD_COLLIDER_CAPSULE &&
        td_has(world, entity, TD_VELOCITY)) {
        toggle(world, entity, TD_MOVER);
    } else if (td_has(world, entity, TD_MOVER)) {
        assert_ok(td_remove(world, entity, TD_MOVER));
    } else if (!is_solid_shape(world, entity)) {
        assert_ok(td_add(world, entity, TD_KINEMATIC, NULL));
        toggle(world, entity, TD_VELOCITY);
    } else {
        toggle(world, entity, choice < 3 ? TD_VELOCITY : choice == 3 ? TD_KINEMATIC : TD_COLLIDER);
    }
}

static void edit_body(td_World *world, td_Entity entity, td_Random *random) {
    entity = root_of(world, entity);
    td_Body body = td_body_defaults();
    const int choices = td_random_int(random, 0, 255);
    body.mass = choices & 1 ? 2 : 0;
    body.gravity_scale = (choices & 6) == 6 ? 0 : 1;
    body.linear_damping = body.angular_damping = choices & 8 ? 2 : 0;
    body.rate = (choices & 48) == 48 ? 500 : 0;
    body.fixed_rotation = choices & 64;
    body.bullet = choices & 128;
    body.never_sleep = choices % 11 == 0;
    assert_ok(choices % 5 ? td_add(world, entity, TD_BODY, &body) : td_remove(world, entity, TD_BODY));
}

static void reparent(td_World *world, td_Entity entity, td_Random *random) {
    const td_Entity child = pick(world, TD_PARENT, random), parent = pick(world, TD_TRANSFORM, random);
    if (child && td_random_chance(random, 0.4f)) {
        const td_Transform place = *td_world_transform(world, child);
        assert_ok(td_set_parent(world, child, 0) && td_add(world, child, TD_TRANSFORM, &place));
    } else if (root_of(world, parent) != root_of(world, entity) && is_solid_shape(world, entity)) {
        static const td_Type only_for_roots[] = {TD_MOVER, TD_VELOCITY, TD_BODY, TD_KINEMATIC, TD_FORCE};
        for (int i = 0; i < TD_COUNT(only_for_roots); i++)
            assert_ok(td_remove(world, entity, only_for_roots[i]));
        const td_Transform place = td_transform_at(random_point(random, 1));
        assert_ok(td_set_parent(world, entity, parent) && td_add(world, entity, TD_TRANSFORM, &place));
    }
}

// Physics breaks a joint whose end has gone, but one that no step has met with both ends is an error.
static void drop_if_unproven(td_World *world, const td_Batch *batch) {
    const td_Joint *joint = td_column(batch, TD_JOINT);
    const td_Entity doomed = *(const td_Entity *)batch->user;
    td_JointReading reading;
    if ((root_of(world, joint->a) == doomed || root_of(world, joint->b) == doomed) &&
        !(td_joint_read(world, batch->entities[0], &reading) && reading.force.y != 0))
        assert_ok(td_despawn(world, batch->entities[0]));
}

static void despawn(td_World *world, td_Entity entity, td_Random *random) {
    (void)random;
    if (!is_solid_shape(world, entity))
        return;
    td_Entity root = root_of(world, entity);
    assert_ok(td_query_each(world, &(td_Query){{td_read(TD_JOINT)}}, drop_if_unproven, &root));
    assert_ok(td_despawn(world, entity));
}

static void spawn(td_World *world, td_Entity entity, td_Random *random) {
    const td_Vec2 above = td_vec2_add(td_world_transform(world, entity)->position, td_vec2(0.1f, 1));
    td_Entity body = medley_spawn(world, td_random_chance(random, 0.5f) ? above : somewhere(random), random);
    if (td_random_chance(random, 0.2f))
        toggle(world, body, TD_VELOCITY);
    else if (td_random_chance(random, 0.2f))
        assert_ok(td_add(world, body, TD_BODY, &(td_Body){.gravity_scale = 0, .start_asleep = true}));
}

// Long enough to wake several islands in one step.
static void spawn_plank(td_World *world, td_Entity entity, td_Random *random) {
    const td_Vec2 above = td_vec2_add(td_world_transform(world, entity)->position, td_vec2(0, 0.55f));
    td_Entity plank = spawn_static(world, td_collider_box(14, 0.2f), above, 0);
    if (td_random_chance(random, 0.5f))
        toggle(world, plank, TD_VELOCITY);
}

static void join(td_World *world, td_Entity entity, td_Random *random) {
    td_Entity other = pick(world, TD_COLLIDER, random);
    if (other == entity || td_vec2_length(td_vec2_sub(td_world_transform(world, other)->position,
                                                      td_world_transform(world, entity)->position)) > 8)
        other = 0;
    medley_join(world, td_random_int(random, 0, TD_JOINT_MOUSE), other, entity, random);
}

static void edit_joint(td_World *world, td_Entity entity, td_Random *random) {
    entity = pick(world, TD_JOINT, random);
    td_Joint *joint = td_get_mut(world, entity, TD_JOINT);
    const int choice = td_random_int(random, 0, 6);
    if (!joint)
        return;
    if (choice == 0)
        assert_ok(td_despawn(world, entity));
    else if (choice == 1)
        toggle(world, entity, td_random_chance(random, 0.5f) ? TD_PHYSICS_OFF : TD_JOINT);
    else if (choice == 2)
        joint->motor = !joint->motor;
    else if (choice == 3)
        joint->collide = !joint->collide;
    else if (choice == 4)
        joint->break_force = td_random_range(random, 1, 30);
    else if (choice == 5)
        joint->anchor_a = td_vec2_add(joint->anchor_a, random_point(random, 0.3f));
}

static void edit_settings(td_World *world, td_Entity entity, td_Random *random) {
    (void)entity;
    td_PhysicsSettings *settings = td_singleton_mut(world, TD_PHYSICS_SETTINGS);
    const int choice = td_random_int(random, 0, 7);
    if (choice == 0)
        settings->gravity.y = td_random_range(random, -12, -8);
    else if (choice == 1)
        settings->substeps = td_random_int(random, 2, 5);
    else if (choice == 2 || settings->sleep_speed == 0)
        settings->sleep_speed = settings->sleep_speed == 0 ? 0.05f : 0;
}

// A Body needs a Velocity, and without a Collider a mass.
static void mend_body(td_World *world, td_Entity entity) {
    td_Body *body = td_has(world, entity, TD_COLLIDER) ? NULL : td_get_mut(world, entity, TD_BODY);
    if (body)
        body->mass = 2;
    if (!td_has(world, entity, TD_VELOCITY))
        assert_ok(td_remove(world, entity, TD_BODY));
}

bool meddle(td_World *world, td_Random *random) {
    static Edit *const edits[] = {
        nudge,           teleport,   touch,      shove,       shove,      reshape,       edit_collider,
        edit_collection, toggle_tag, toggle_tag, change_kind, edit_body,  reparent,      despawn,
        spawn,           spawn,      join,       edit_joint,  edit_joint, edit_settings, spawn_plank,
    };
    const td_Entity entity = pick(world, TD_TRANSFORM, random);
    const td_Entity root = root_of(world, entity);
    const bool asleep = td_body_asleep(world, entity);
    edits[td_random_int(random, 0, TD_COUNT(edits) - 1)](world, entity, random);
    if (td_alive(world, root))
        mend_body(world, root);
    return asleep;
}
