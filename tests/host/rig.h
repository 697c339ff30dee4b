// An engine without a clock or a window, on a world that records what its ticks and frames see.
#pragma once

#include "support/test.h"
#include "tandem/tandem.h"

#define SECOND UINT64_C(1000000000)
#define RIG_TEST(name) cmocka_unit_test_teardown(name, rig_close)

typedef struct Order {
    int32_t amount;
} Order;

typedef struct Rig {
    td_World *world;
    td_Engine *engine;
    td_Type order;          // a command
    td_Entity mover;        // moves one metre along x in each tick
    td_FrameFunction *view; // called in each frame, unless null
    uint64_t failing_tick;

    // What ticks saw of slot 0's "fire" and of commands.
    int presses, releases, ticks_with_presses, ticks_down;
    int orders, order_sum, order_player;
    uint64_t order_tick;

    // What the last frame saw.
    td_Frame frame;
    uint64_t shown_tick;
    float shown_x;
} Rig;

extern Rig rig;

// Declares the actions "fire" and "move". Null options mean the defaults on two threads.
void rig_open(int tick_rate, const td_EngineOptions *options);
int rig_close(void **state);

void rig_frames(int count, uint64_t elapsed_ns);
