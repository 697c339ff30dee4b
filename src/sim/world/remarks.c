// Queueing lines and debug shapes, and gathering them in serial order.
#include "sim/world/remarks.h"

#include "sim/schedule/system.h"
#include "sim/world/sim.h"

void tdi_remarks_init(Remarks *remarks, td_Allocator *allocator) {
    remarks->lines.allocator = remarks->drawing.texts.allocator = remarks->shown.texts.allocator = allocator;
}

void tdi_remarks_begin_tick(Sim *sim) {
    Remarks *remarks = &sim->remarks;
    if (remarks->muted)
        return;
    remarks->tick = tdi_clock(&sim->world)->tick;
    if (!remarks->tallies[REMARK_LINE].items && !remarks->tallies[REMARK_SHAPE].items)
        return;
    memset(remarks->tallies, 0, sizeof remarks->tallies);
    tdi_text_clear(&remarks->lines);
    tdi_debug_clear(&remarks->drawing);
    for (int i = 0; i < sim->tick.lane_count; i++)
        memset(sim->tick.lanes[i].allowances, 0, sizeof sim->tick.lanes[i].allowances);
}

bool tdi_tally_within_limits(Tally tally) {
    return tally.items <= TD_MAX_DEBUG_ITEMS && tally.bytes <= TD_MAX_DEBUG_BYTES;
}

bool tdi_tally_add(Tally *tally, size_t length) {
    tally->items++;
    tally->bytes += length;
    return tdi_tally_within_limits(*tally);
}

// The first that passes a limit is still queued, so that the landing knows of it.
static bool may_be_kept(const Call *call, RemarkKind kind, size_t length) {
    Allowance *allowance = &call->world.sim->tick.lanes[call->worker].allowances[kind];
    uint64_t place = (uint64_t)call->system->position << 32 | (uint32_t)call->first_block;
    if (place < allowance->place)
        allowance->tally = (Tally){0};
    allowance->place = place;
    if (!tdi_tally_within_limits(allowance->tally))
        return false;
    tdi_tally_add(&allowance->tally, length);
    return true;
}

bool tdi_remark_queue(const td_World *world, const td_DebugShape *shape, const char *text, size_t length) {
    const Sim *sim = world->sim;
    if (!tdi_call_check_thread(world))
        return false;
    if (sim->remarks.muted || tdi_tick_failed(&sim->tick) ||
        !may_be_kept(world->call, shape ? REMARK_SHAPE : REMARK_LINE, length))
        return true;
    size_t head = shape ? sizeof *shape : 0, kept = length <= TD_MAX_DEBUG_BYTES ? length : 0;
    Effect *effect = tdi_effect_append(world, LIST_REMARKS, head + kept);
    if (!effect)
        return false;
    *effect = (Effect){shape ? EFFECT_DEBUG : EFFECT_PRINT, .value = effect + 1, .amount = length};
    if (shape)
        memcpy(effect->value, shape, head);
    if (kept)
        memcpy((char *)effect->value + head, text, kept);
    return true;
}

bool tdi_remark_queue_passage(const td_World *world, Effect *queued) {
    if (world->sim->remarks.muted || tdi_tick_failed(&world->sim->tick))
        return true;
    Effect *effect = tdi_effect_append(world, LIST_REMARKS, 0);
    if (effect)
        *effect = (Effect){EFFECT_LOG, .value = queued};
    return effect;
}

bool tdi_lines_add(Remarks *remarks, const char *text, size_t length) {
    if (!tdi_tally_add(&remarks->tallies[REMARK_LINE], length))
        return true;
    tdi_text_append_n(&remarks->lines, (const char *)&length, sizeof length);
    tdi_text_append_n(&remarks->lines, text, length);
    tdi_text_append_char(&remarks->lines, '\0');
    return !remarks->lines.failed;
}

static bool land_shape(Remarks *remarks, const td_DebugShape *shape, size_t length) {
    return !tdi_tally_add(&remarks->tallies[REMARK_SHAPE], length) ||
           tdi_debug_append(&remarks->drawing, shape, (const char *)(shape + 1), length);
}

static bool land_remark(Sim *sim, const System *system, const Effect *effect) {
    const Effect *queued = effect->value;
    switch (effect->kind) {
    case EFFECT_PRINT:
        return tdi_lines_add(&sim->remarks, effect->value, effect->amount);
    case EFFECT_LOG:
        return tdi_bus_note(
            sim, &(Passage){queued->type, queued->value, queued->entity, "system", system->def.name});
    default:
        return land_shape(&sim->remarks, effect->value, effect->amount);
    }
}

bool tdi_remarks_land(Sim *sim, const System *system) {
    for (const Effect *effect = system->output.first[LIST_REMARKS]; effect; effect = effect->next)
        if (!land_remark(sim, system, effect))
            return false;
    return true;
}
