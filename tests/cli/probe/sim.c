// A game that prints what its rules see.
#include <tandem/tandem.h>

#include <stdio.h>

static void report(td_World *world, const td_Batch *batch) {
    (void)batch;
    int tick = (int)td_tick(world);
    td_Vec2 pointer = td_input_pointer(world, 0);
    if (tick == 1)
        printf("started\n");
    if (td_input_presses(world, 0, TD_ID("fire")))
        printf("pressed at %.1f %.1f in tick %d\n", pointer.x, pointer.y, tick);
    if (td_input_releases(world, 0, TD_ID("fire")))
        printf("released in tick %d\n", tick);
    fflush(stdout);
    if (td_input_down(world, 1, TD_ID("break")))
        td_fail(world, "the player broke it");
}

static void roll(td_World *world, const td_Batch *batch) {
    (void)batch;
    td_Random random = td_random_for(world, 0);
    td_Transform transform = td_transform_at(td_random_direction(&random));
    transform.position = td_vec2_add(transform.position, td_input_pointer(world, 0));
    td_add(world, td_spawn(world, 0), TD_TRANSFORM, &transform);
}

bool td_game_declare(td_World *world) {
    return td_system(world, &(td_SystemDef){.name = "report", .run = report}) &&
           td_system(world, &(td_SystemDef){.name = "roll", .run = roll, .subsystem = "dice"});
}
