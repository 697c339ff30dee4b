// Random play: every present player holds actions for a while and sweeps the pointer about.
#include "host/game/script.h"

#include "tandem/random.h"

#define POINTER_TICKS 30 // from one place to the next

static td_Vec2 push_at(td_Random stream, tdi_ActionShape shape, uint64_t tick) {
    // Each action has its own beat, so that they do not all change together.
    int beat = td_random_int(&stream, 3, 20);
    td_Random random = td_random_fork(stream, tick / beat);
    int x = td_random_int(&random, shape == TDI_ACTION_BUTTON ? 0 : -1, 1);
    int y = shape == TDI_ACTION_VECTOR ? td_random_int(&random, -1, 1) : 0;
    return tick == 0 ? (td_Vec2){0, 0} : (td_Vec2){(float)x, (float)y};
}

// A game's size is unknown, so the places are at every scale from 1 to 256 metres.
static td_Vec2 pointer_place(td_Random stream, uint64_t index) {
    td_Random random = td_random_fork(stream, index);
    float distance = (float)(1 << td_random_int(&random, 0, 8));
    return td_vec2_scale(td_random_direction(&random), distance);
}

static td_PlayerInput input_at(const tdi_Manifest *manifest, td_Random stream, uint64_t tick) {
    td_PlayerInput slot = {0};
    for (int i = 0; i < manifest->action_count; i++) {
        td_Random own = td_random_fork(stream, i);
        td_ActionInput *action = &slot.actions[i];
        tdi_action_push(action, push_at(own, manifest->actions[i].shape, tick - 1));
        action->presses = 0;
        tdi_action_push(action, push_at(own, manifest->actions[i].shape, tick));
    }
    td_Random places = td_random_fork(stream, TD_MAX_ACTIONS);
    td_Vec2 pointer = td_vec2_lerp(pointer_place(places, tick / POINTER_TICKS),
                                   pointer_place(places, tick / POINTER_TICKS + 1),
                                   (float)(tick % POINTER_TICKS) / POINTER_TICKS);
    tdi_slot_point(&slot, pointer);
    tdi_slot_head(&slot, td_vec2_angle(pointer));
    return slot;
}

bool tdi_random_play(const tdi_Manifest *manifest, uint64_t seed, td_World *world, uint64_t tick) {
    td_Random stream = td_random_fork(td_random_stream(seed), TD_ID("random play"));
    for (int player = 0; player < TD_MAX_PLAYERS; player++) {
        if (player > 0 && player >= manifest->engine.players && !td_player_present(world, player))
            continue;
        td_PlayerInput slot = input_at(manifest, td_random_fork(stream, player), tick);
        if (!td_world_input(world, player, &slot))
            return false;
    }
    return true;
}
