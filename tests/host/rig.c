#include "rig.h"

Rig rig;

static void observe(td_World *world, const td_Batch *batch) {
    (void)batch;
    if (td_tick(world) == rig.failing_tick) {
        td_fail(world, "planted fault");
        return;
    }
    int presses = td_input_presses(world, 0, TD_ID("fire"));
    rig.presses += presses;
    rig.ticks_with_presses += presses > 0;
    rig.releases += td_input_releases(world, 0, TD_ID("fire"));
    rig.ticks_down += td_input_down(world, 0, TD_ID("fire"));
    td_Transform *transform = td_get_mut(world, rig.mover, TD_TRANSFORM);
    transform->position.x += 1;
}

static void take_order(td_World *world, const td_Batch *batch) {
    rig.orders++;
    rig.order_sum += ((const Order *)batch->message)->amount;
    rig.order_player = batch->player;
    rig.order_tick = td_tick(world);
}

static bool draw(const td_Frame *frame, void *user) {
    td_Transform blended;
    if (!td_past_blend(frame->past, &rig.mover, 1, frame->alpha, &blended))
        return false;
    rig.frame = *frame;
    rig.shown_tick = td_tick(frame->world);
    rig.shown_x = blended.position.x;
    return !rig.view || rig.view(frame, user);
}

void rig_open(int tick_rate, const td_EngineOptions *options) {
    td_WorldOptions world = td_world_defaults();
    world.tick_rate = tick_rate;
    world.undo_interval = 1; // so that undoing a tick replays none, which would count twice here
    assert_ok(rig.world = td_world_create(&world));
    assert_ok(td_action(rig.world, "fire") == 0 && td_action(rig.world, "move") == 1);
    assert_ok(rig.order = td_command(rig.world, &(td_TypeDef){TD_STRUCT(Order, TD_FIELD(Order, amount, TD_I32,
                                                                                        .initial = "7"))}));
    assert_ok(td_system(rig.world, &(td_SystemDef){.name = "observe", .run = observe}));
    assert_ok(
        td_system(rig.world, &(td_SystemDef){.name = "take_order", .run = take_order, .on = rig.order}));
    assert_ok(rig.mover = td_spawn(rig.world, 0));
    assert_ok(td_add(rig.world, rig.mover, TD_TRANSFORM, NULL));

    td_EngineOptions engine = options ? *options : td_engine_defaults();
    engine.threads = options ? options->threads : 2;
    engine.frame = draw;
    assert_ok(rig.engine = td_engine_create(rig.world, &engine));
    assert_ok(td_engine_watch(rig.engine, TD_TRANSFORM));
}

int rig_close(void **state) {
    (void)state;
    td_engine_destroy(rig.engine);
    td_world_destroy(rig.world);
    rig = (Rig){0};
    return 0;
}

void rig_frames(int count, uint64_t elapsed_ns) {
    for (int i = 0; i < count; i++)
        assert_ok(td_engine_frame(rig.engine, elapsed_ns));
}
