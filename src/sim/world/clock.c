// Time and chance, as rules see them.
#include "tandem/clock.h"
#include "base/core/check.h"
#include "base/core/text.h"
#include "sim/schedule/effects.h"
#include "sim/schedule/system.h"
#include "sim/world/sim.h"

#include <math.h>

#define MAX_SCALE 64

uint64_t td_tick(const td_World *world) {
    return tdi_check_readable(world, __func__) ? tdi_clock(world)->tick : 0;
}

int td_tick_rate(const td_World *world) {
    return TDI_GIVEN(world) ? world->foundation->tick_rate : 0;
}

double td_clock_time(const td_World *world) {
    if (!tdi_check_readable(world, __func__))
        return 0;
    return (double)tdi_clock(world)->game_time / ((double)CLOCK_UNIT * world->foundation->tick_rate);
}

double td_clock_scale(const td_World *world) {
    if (!tdi_check_readable(world, __func__))
        return 0;
    return (double)(world->call ? world->sim->tick.scale : tdi_clock(world)->scale) / CLOCK_UNIT;
}

bool td_clock_set_scale(td_World *world, double scale) {
    if (!tdi_check_active(world, __func__))
        return false;
    if (!(scale >= 0 && scale <= MAX_SCALE))
        return tdi_refuse(world, "%s: the scale is %s; expected 0 to %d", __func__, TDI_F64_TEXT(scale),
                          MAX_SCALE);
    return tdi_effect_submit(world,
                             &(Effect){EFFECT_SET_SCALE, .amount = (uint64_t)round(scale * CLOCK_UNIT)});
}

int td_substep(const td_World *world) {
    return TDI_GIVEN(world) && world->call ? world->sim->tick.substep : 0;
}

td_Random td_random_for(const td_World *world, td_Entity entity) {
    if (!tdi_check_readable(world, __func__))
        return (td_Random){0};
    if (tdi_handle_is_provisional(entity)) {
        tdi_refuse(world, "%s: a provisional handle is no key; draw for the entity that spawned it",
                   __func__);
        return (td_Random){0};
    }
    const Call *call = world->call;
    td_Random random = td_random_fork(td_random_stream(tdi_clock(world)->seed), tdi_clock(world)->tick);
    random = td_random_fork(random, call ? call->system->name_id : 0);
    random.counter = call ? (uint64_t)world->sim->tick.substep << 32 | call->ordinal : 0;
    return td_random_fork(random, entity);
}
