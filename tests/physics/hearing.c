#include "hearing.h"

static void hear(const td_Batch *batch, td_Type type, size_t size) {
    Heard *heard = batch->user;
    assert_true(heard->count < MOST_HEARD);
    Report *report = &heard->reports[heard->count++];
    *report = (Report){type, batch->target};
    memcpy(&report->hit, batch->message, size);
}

static void hear_end(td_World *world __attribute__((unused)), const td_Batch *batch) {
    hear(batch, TD_CONTACT_END, sizeof(td_ContactEnd));
}

static void hear_begin(td_World *world __attribute__((unused)), const td_Batch *batch) {
    hear(batch, TD_CONTACT_BEGIN, sizeof(td_ContactBegin));
}

static void hear_hit(td_World *world __attribute__((unused)), const td_Batch *batch) {
    hear(batch, TD_HIT, sizeof(td_Hit));
}

td_World *hearing_world(Heard *heard, const td_WorldOptions *options) {
    td_World *world = physics_world(options);
    const td_SystemDef handlers[] = {
        {"hear_end", hear_end, heard, .stage = TD_POST_UPDATE, .on = TD_CONTACT_END},
        {"hear_begin", hear_begin, heard, .stage = TD_POST_UPDATE, .on = TD_CONTACT_BEGIN},
        {"hear_hit", hear_hit, heard, .stage = TD_POST_UPDATE, .on = TD_HIT},
    };
    for (int i = 0; i < 3; i++)
        assert_ok(td_system(world, &handlers[i]));
    heard->count = 0;
    fall_by(world, 0);
    return world;
}

void fall_by(td_World *world, float gravity) {
    ((td_PhysicsSettings *)td_singleton_mut(world, TD_PHYSICS_SETTINGS))->gravity = td_vec2(0, -gravity);
}

td_Entity tagged(td_World *world, td_Entity entity, td_Type component) {
    assert_ok(td_add(world, entity, component, NULL));
    return entity;
}

int times_told(const Heard *heard, td_Type type, td_Entity target, td_Entity other) {
    int count = 0;
    for (const Report *report = heard->reports; report < heard->reports + heard->count; report++)
        count += report->type == type && report->target == target && report->hit.other == other;
    return count;
}

td_Hit first_told(const Heard *heard, td_Type type, td_Entity target) {
    for (const Report *report = heard->reports; report < heard->reports + heard->count; report++)
        if (report->type == type && report->target == target)
            return report->hit;
    fail_msg("there is no such message among %d", heard->count);
    abort();
}

td_Entity outlined(td_World *world, td_Entity entity, const td_Vec2 *points, int count) {
    assert_ok(td_add(world, entity, TD_OUTLINE, &(td_Outline){{(void *)points, count}}));
    return entity;
}
