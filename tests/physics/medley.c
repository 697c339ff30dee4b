#include "medley.h"

#include "base/core/bits.h"
#include "tandem/clock.h"
#include "tandem/mover.h"
#include "tandem/probe.h"

static td_Type diary_type; // the same in every world

const MedleyDiary *medley_diary(const td_World *world) {
    return td_singleton_get(world, diary_type);
}

static void note(MedleyDiary *diary, uint64_t value) {
    diary->digest = tdi_mix64(diary->digest + value + TDI_GOLDEN);
}

static void note_vector(MedleyDiary *diary, td_Vec2 value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    note(diary, bits);
}

static MedleyDiary *note_message(td_World *world, const td_Batch *batch, td_Entity other) {
    MedleyDiary *diary = td_singleton_mut(world, diary_type);
    note(diary, batch->target);
    note(diary, other);
    return diary;
}

static void on_begin(td_World *world, const td_Batch *batch) {
    const td_ContactBegin *begin = batch->message;
    MedleyDiary *diary = note_message(world, batch, begin->other);
    note_vector(diary, begin->point);
    note_vector(diary, begin->normal);
    diary->begins++;
}

static void on_end(td_World *world, const td_Batch *batch) {
    note_message(world, batch, ((const td_ContactEnd *)batch->message)->other)->ends++;
}

static void on_hit(td_World *world, const td_Batch *batch) {
    const td_Hit *hit = batch->message;
    MedleyDiary *diary = note_message(world, batch, hit->other);
    note_vector(diary, hit->point);
    note_vector(diary, td_vec2(hit->speed, hit->impulse));
    diary->hits++;
}

static void on_break(td_World *world, const td_Batch *batch) {
    const td_JointBroke *broke = batch->message;
    MedleyDiary *diary = note_message(world, batch, broke->b);
    note_vector(diary, td_vec2(broke->force, broke->torque));
    diary->breaks++;
}

static void look_around(td_World *world, const td_Batch *batch) {
    (void)batch;
    td_Random random = td_random_for(world, 0);
    const td_Probe probe = {{td_random_range(&random, -MEDLEY_HALF_WIDTH, MEDLEY_HALF_WIDTH), 1},
                            .radius = 0.5f};
    const td_Vec2 to = td_vec2_add(probe.position, random_point(&random, 15));
    td_Found found[4];
    const int most = TD_COUNT(found), choice = td_random_int(&random, 0, 4);
    int count = choice == 0   ? td_cast_ray(world, probe.position, to, NULL, found, most)
                : choice == 1 ? td_cast_shape(world, &probe, to, NULL, found, most)
                : choice == 2 ? td_overlap(world, &probe, NULL, found, most)
                : choice == 3 ? td_closest(world, &probe, 10, NULL, found, most)
                              : 0;
    if (count < 0)
        td_fail(world, "%s", td_error());
    MedleyDiary *diary = td_singleton_mut(world, diary_type);
    for (int i = 0; i < count; i++) {
        note(diary, found[i].collider);
        note(diary, found[i].body);
        note_vector(diary, found[i].point);
        diary->finds++;
    }
}

static void walk(td_World *world, const td_Batch *batch) {
    td_Velocity *velocities = td_column_mut(batch, TD_VELOCITY);
    const td_Footing *footings = td_column(batch, TD_FOOTING);
    for (int i = 0; i < batch->count; i++) {
        velocities[i].linear.x = td_tick(world) / 90 % 2 ? -3 : 3;
        if (footings[i].ground && footings[i].wall)
            velocities[i].linear.y = 7;
    }
}

td_World *medley_world(const td_WorldOptions *options) {
    td_World *world = physics_world(options);
    const td_TypeDef diary = {
        TD_STRUCT(MedleyDiary, TD_FIELD(MedleyDiary, digest, TD_U64), TD_FIELD(MedleyDiary, begins, TD_I32),
                  TD_FIELD(MedleyDiary, ends, TD_I32), TD_FIELD(MedleyDiary, hits, TD_I32),
                  TD_FIELD(MedleyDiary, breaks, TD_I32), TD_FIELD(MedleyDiary, finds, TD_I32))};
    assert_ok(diary_type = td_singleton(world, &diary));
    const td_SystemDef systems[] = {
        {"walk", walk, .each = {td_write(TD_VELOCITY), td_read(TD_FOOTING)}},
        {"look_before", look_around, .reads = {TD_COLLIDER}, .writes = {diary_type}},
        {"look_after", look_around, .stage = TD_POST_UPDATE, .reads = {TD_COLLIDER}, .writes = {diary_type}},
        {"on_begin", on_begin, .stage = TD_POST_UPDATE, .on = TD_CONTACT_BEGIN, .writes = {diary_type}},
        {"on_end", on_end, .stage = TD_POST_UPDATE, .on = TD_CONTACT_END, .writes = {diary_type}},
        {"on_hit", on_hit, .stage = TD_POST_UPDATE, .on = TD_HIT, .writes = {diary_type}},
        {"on_break", on_break, .stage = TD_POST_UPDATE, .on = TD_JOINT_BROKE, .writes = {diary_type}},
    };
    for (int i = 0; i < TD_COUNT(systems); i++)
        assert_ok(td_system(world, &systems[i]));
    return world;
}

static td_Entity with(td_World *world, td_Entity entity, td_Type component, const void *value) {
    assert_ok(td_add(world, entity, component, value));
    return entity;
}

static td_Entity outlined(td_World *world, td_Entity entity, const td_Vec2 *points, int count) {
    return with(world, entity, TD_OUTLINE, &(td_Outline){{(void *)points, count}});
}

void medley_reshape(td_World *world, td_Entity entity, td_Random *random) {
    static const td_Vec2 wedge[] = {{-0.6f, -0.4f}, {0.6f, -0.4f}, {0.3f, 0.4f}, {-0.2f, 0.5f}};
    static const td_Vec2 corner[] = {{-0.6f, -0.5f}, {0.6f, -0.5f}, {0.6f, 0},
                                     {0, 0},         {0, 0.7f},     {-0.6f, 0.7f}};
    const int choice = td_random_int(random, 0, 6);
    td_Collider collider = choice < 2    ? td_collider(TD_COLLIDER_POLYGON)
                           : choice == 2 ? td_collider_capsule(0.25f, td_random_range(random, 0.5f, 1.3f))
                           : choice == 3 ? td_collider_box(1, 1)
                                         : random_collider(random, 0.5f);
    collider.density = td_random_range(random, 0.5f, 3);
    collider.restitution = td_random_chance(random, 0.15f) ? 0.5f : 0;
    with(world, entity, TD_COLLIDER, &collider);
    if (choice < 2)
        outlined(world, entity, choice ? wedge : corner, choice ? TD_COUNT(wedge) : TD_COUNT(corner));
}

td_Entity medley_spawn(td_World *world, td_Vec2 position, td_Random *random) {
    td_Entity entity = spawn_dynamic(world, td_collider_box(1, 1), position, td_vec2(0, 0));
    medley_reshape(world, entity, random);
    return entity;
}

td_Entity medley_join(td_World *world, td_JointKind kind, td_Entity a, td_Entity b, td_Random *random) {
    td_Entity entity = td_spawn(world, 0);
    const td_Joint plain = td_joint(kind, a, b);
    td_Joint *joint = td_get_mut(world, with(world, entity, TD_JOINT, &plain), TD_JOINT);
    const td_Vec2 point = td_vec2_add(td_world_transform(world, b)->position, td_vec2(0.3f, 0.2f));
    assert_ok(td_joint_at(world, joint, td_vec2(point.x, point.y + (kind == TD_JOINT_DISTANCE)), point));
    joint->lower = kind == TD_JOINT_DISTANCE ? 0.5f : -0.5f;
    joint->upper = joint->lower + 1;
    joint->motor_force = 60;
    joint->motor_speed = td_random_chance(random, 0.3f) ? 1 : 0;
    joint->motor = td_random_chance(random, 0.5f);
    joint->limit = td_random_chance(random, 0.5f);
    joint->spring = td_random_chance(random, 0.5f);
    joint->collide = td_random_chance(random, 0.3f);
    return entity;
}

// From left to right: tiles, a chain, a box and a conveyor, all with their tops near y = 0.
static void build_room(td_World *world) {
    const float half = MEDLEY_HALF_WIDTH;
    const td_Vec2 room[] = {{-half, -2}, {half, -2}, {half, MEDLEY_HEIGHT}, {-half, MEDLEY_HEIGHT}};
    outlined(world, spawn_static(world, td_collider(TD_COLLIDER_LOOP), td_vec2(0, 0), 0), room,
             TD_COUNT(room));

    uint8_t cells[3][16] = {{0},
                            {TD_TILE_SOLID, TD_TILE_BOTTOM_LEFT, [11] = TD_TILE_BOTTOM_RIGHT, TD_TILE_SOLID},
                            {[6] = TD_TILE_ONE_WAY, TD_TILE_ONE_WAY}};
    memset(cells[0], TD_TILE_SOLID, sizeof cells[0]);
    with(world, spawn_static(world, td_collider(TD_COLLIDER_TILES), td_vec2(-half, -1), 0), TD_TILES,
         &(td_Tiles){{cells, sizeof cells, .width = 16, .height = 3}});

    const td_Vec2 hills[] = {{-24, 0}, {-21, -0.5f}, {-18, -0.5f}, {-15, 0.3f}, {-12, 0}};
    outlined(world, spawn_static(world, td_collider(TD_COLLIDER_CHAIN), td_vec2(0, 0), 0), hills,
             TD_COUNT(hills));
    for (int i = 0; i < 4; i++)
        spawn_static(world, td_collider_box(10, 1), td_vec2(10 * i - 7, -0.5f), 0);
    td_Collider belt = td_collider_box(12, 1);
    belt.conveyor_speed = 1.5f;
    spawn_static(world, belt, td_vec2(34, -0.5f), 0);
}

// Stacks soon sleep: on the ground, on a one-way platform, on segments and on a lift that stands still.
static void build_stacks(td_World *world) {
    const td_Vec2 tray[] = {{-2, 1}, {-2, 0}, {2, 0}, {2, 1}};
    with(world, spawn_static(world, td_collider_box(4, 0.5f), td_vec2(-8, 7.75f), 0), TD_ONE_WAY, NULL);
    outlined(world, spawn_static(world, td_collider(TD_COLLIDER_SEGMENTS), td_vec2(-2, 8), 0), tray,
             TD_COUNT(tray));
    with(world, spawn_dynamic(world, td_collider_box(4, 0.5f), td_vec2(4, 7.75f), td_vec2(0, 0)),
         TD_KINEMATIC, NULL);
    for (int stack = 0; stack < 9; stack++)
        for (int level = 0; level <= stack % 3; level++) {
            td_Vec2 at = stack < 6 ? td_vec2(3 * stack - 10, 0.5f) : td_vec2(6 * stack - 44, 8.5f);
            td_Entity box =
                spawn_dynamic(world, td_collider_box(1, 1), td_vec2(at.x, at.y + level), td_vec2(0, 0));
            if (stack % 2)
                with(world, box, TD_REPORT_CONTACTS, NULL);
            if (stack == 2)
                with(world, box, TD_BODY, &(td_Body){.gravity_scale = 1, .start_asleep = true});
        }
    with(world, spawn_static(world, td_collider_box(8, 2), td_vec2(-5, 1), 0), TD_SENSOR, NULL);
    with(world, spawn_static(world, td_collider_circle(2), td_vec2(32, 2), 0), TD_SENSOR, NULL);
}

static void build_machines(td_World *world, td_Random *random) {
    for (td_JointKind kind = 0; kind <= TD_JOINT_MOUSE; kind++) {
        td_Entity upper = medley_spawn(world, td_vec2(5.0f * kind - 36, 18), random);
        medley_join(world, kind, 0, upper, random);
        td_Entity lower = medley_spawn(world, td_vec2(5.0f * kind - 35.5f, 16.4f), random);
        medley_join(world, kind == TD_JOINT_MOUSE ? TD_JOINT_REVOLUTE : kind, upper, lower, random);
    }
    td_Entity weak =
        medley_join(world, TD_JOINT_WELD, 0, medley_spawn(world, td_vec2(-18, 6), random), random);
    ((td_Joint *)td_get_mut(world, weak, TD_JOINT))->break_force = 0.2f;

    td_Entity paddle = spawn_static(world, td_collider_box(4, 0.4f), td_vec2(37, 2.5f), 0);
    with(world, with(world, paddle, TD_VELOCITY, &(td_Velocity){.angular = 2}), TD_KINEMATIC, NULL);

    td_Entity frame = td_spawn(world, 0);
    with(world, frame, TD_TRANSFORM, &(td_Transform){{12, 1.5f}, 0.3f, {1, 1}});
    with(world, with(world, frame, TD_VELOCITY, NULL), TD_BODY, &(td_Body){5, 1, .rate = 600});
    for (int i = 0; i < 3; i++) {
        td_Entity part = spawn_static(world, td_collider_box(1, 1), td_vec2(i - 1, 0), 0.2f * i);
        medley_reshape(world, part, random);
        assert_ok(td_set_parent(world, i == 2 ? with(world, part, TD_SENSOR, NULL) : part, frame));
    }
}

void medley_populate(td_World *world, td_Random *random) {
    build_room(world);
    build_stacks(world);
    build_machines(world, random);
    for (int i = 0; i < 24; i++) {
        int column = i % 12, row = i / 12;
        td_Entity entity = medley_spawn(world, td_vec2(16 + 1.6f * column, 1 + 2 * row), random);
        if (i % 3 == 0)
            with(world, entity, i % 2 ? TD_REPORT_HITS : TD_REPORT_CONTACTS, NULL);
        if (i % 8 == 1)
            with(world, entity, TD_FORCE, &(td_Force){{1, 2}, 0.2f});
        if (i % 8 == 2)
            with(world, entity, TD_BODY, &(td_Body){0, 0.5f, 0.3f, 0.3f, .fixed_rotation = i > 8});
    }
    td_Entity bullet = spawn_dynamic(world, td_collider_circle(0.1f), td_vec2(20, 20), td_vec2(60, -200));
    with(world, bullet, TD_BODY, &(td_Body){.gravity_scale = 1, .bullet = true});
    spawn_dynamic(world, bouncy(td_collider_circle(0.2f), 0.6f), td_vec2(-20, 10), td_vec2(-90, -70));
    for (int i = 0; i < 2; i++)
        with(world,
             spawn_dynamic(world, td_collider_capsule(0.3f, 1.6f), td_vec2(22 * i - 35, 1.2f), td_vec2(0, 0)),
             TD_MOVER, NULL);
}
