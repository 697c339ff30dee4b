// A loop is dealt into one lane a worker, so that a worker meets the same data in call after call. Each
// takes bites from the front of its own lane, then from the back of the others'. Bites shrink with what is
// left, so there are few of them and yet all workers finish together.
#include "base/jobs/pool.h"

enum {
    BITE_DIVISOR = 4,         // a bite is this fraction of what is left in the lane,
    LEAST_BITE_DIVISOR = 128, // but no less than this fraction of the whole lane
};

static uint64_t pack(uint32_t first, uint32_t end) {
    return (uint64_t)end << 32 | first;
}

// Runs one bite. False if the lane is empty.
static bool bite(const tdi_Loop *loop, tdi_Lane *lane, bool from_front) {
    uint64_t left = atomic_load_explicit(&lane->left, memory_order_relaxed), rest;
    uint32_t first, size;
    do {
        uint32_t front = (uint32_t)left, back = (uint32_t)(left >> 32), length = back - front;
        if (length == 0)
            return false;
        size = length / BITE_DIVISOR;
        if (size < loop->least_bite)
            size = loop->least_bite < length ? loop->least_bite : length;
        first = from_front ? front : back - size;
        rest = from_front ? pack(front + size, back) : pack(front, first);
    } while (!atomic_compare_exchange_weak_explicit(&lane->left, &left, rest, memory_order_relaxed,
                                                    memory_order_relaxed));
    int64_t end = (int64_t)(first + size) * loop->grain;
    loop->run((int)first * loop->grain, end < loop->count ? (int)end : loop->count, loop->user);
    return true;
}

// Returns true when every lane is empty, or false as soon as `awaited` is zero.
static bool work(const tdi_Worker *self, const tdi_Loop *loop, const tdi_Count *awaited) {
    int lanes = self->pool->thread_count;
    for (int i = 0, lane = self->index; i < lanes; i++, lane = lane + 1 < lanes ? lane + 1 : 0)
        while (bite(loop, &loop->lanes[lane], i == 0))
            if (awaited && atomic_load_explicit(awaited, memory_order_relaxed) == 0)
                return false;
    return true;
}

int tdi_loop_join(tdi_Worker *owner) {
    for (int depth = 0; depth < TDI_LOOP_DEPTH; depth++) {
        tdi_Count *state = &owner->loop_states[depth];
        for (int64_t seen = atomic_load_explicit(state, memory_order_relaxed); seen & TDI_LOOP_OPEN;)
            if (atomic_compare_exchange_weak(state, &seen, seen + 1))
                return depth;
    }
    return -1;
}

void tdi_loop_help(tdi_Worker *self, tdi_Worker *owner, int depth, const tdi_Count *awaited) {
    tdi_Count *state = &owner->loop_states[depth];
    const tdi_Loop *loop = &owner->loops[depth];
    td_Zone piece = TDI_PROFILING && loop->label.name ? tdi_zone_open_piece(loop->label) : 0;
    if (work(self, loop, awaited))
        atomic_fetch_and(state, ~TDI_LOOP_OPEN);
    tdi_zone_exit(&piece);
    tdi_count_lower(self->pool, state, 1);
}

static void deal(tdi_Loop *loop, uint32_t lanes) {
    uint32_t grains = (uint32_t)(loop->count - 1) / (uint32_t)loop->grain + 1;
    uint32_t each = grains / lanes, extra = grains % lanes;
    loop->least_bite = each / LEAST_BITE_DIVISOR + 1;
    for (uint32_t lane = 0, first = 0; lane < lanes; lane++) {
        uint32_t end = first + each + (lane < extra);
        atomic_store_explicit(&loop->lanes[lane].left, pack(first, end), memory_order_relaxed);
        first = end;
    }
}

static void share(tdi_Worker *self, int count, int grain, td_RangeFunction *run, void *user,
                  tdi_LoopLabel label) {
    td_Jobs *pool = self->pool;
    tdi_Loop *loop = &self->loops[self->loop_depth];
    tdi_Count *state = &self->loop_states[self->loop_depth++];
    *loop = (tdi_Loop){
        .run = run, .user = user, .count = count, .grain = grain, .lanes = loop->lanes, .label = label};
    deal(loop, (uint32_t)pool->thread_count);
    TDI_PUBLISH(state, TDI_LOOP_OPEN);
    if (atomic_load(&pool->asleep))
        tdi_wake_for_loop(pool);
    work(self, loop, NULL);
    if (atomic_fetch_and(state, ~TDI_LOOP_OPEN) & ~TDI_LOOP_OPEN) {
        TDI_SPAN(TDI_SPAN_WAIT, "wait");
        tdi_worker_serve(self, state, TDI_WAIT_FOR_HELPERS);
    }
    self->loop_depth--;
}

bool td_parallel_for(td_Jobs *jobs, int count, int grain, td_RangeFunction *run, void *user) {
    if (count < 0)
        return td_error_set("td_parallel_for: count is %d; expected 0 or more", count);
    if (grain < 1)
        return td_error_set("td_parallel_for: grain is %d; expected 1 or more", grain);
    if (!run)
        return td_error_set("td_parallel_for: run is null; expected a function");
    if (count == 0)
        return true;
    tdi_Worker *self = tdi_calling_worker(jobs);
    tdi_FloatMode mode = tdi_enter_work(self);
    tdi_LoopLabel label = {0};
    td_Zone zone = TDI_PROFILING && count > grain ? tdi_zone_open_loop((count - 1) / grain + 1, &label) : 0;
    if (self && count > grain && jobs->thread_count > 1 && self->loop_depth < TDI_LOOP_DEPTH)
        share(self, count, grain, run, user, label);
    else
        run(0, count, user);
    tdi_zone_exit(&zone);
    tdi_leave_work(self, mode);
    return true;
}
