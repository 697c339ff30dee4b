// What happens in a tick before and after its systems, and the threads that it runs on.
#include "sim/scene/hooks.h"
#include "sim/schedule/system.h"
#include "sim/world/hierarchy.h"
#include "sim/world/sim.h"

#include <stdio.h>

#define MAX_SCRATCH_EACH ((size_t)1 << 30)

const char *td_schedule_name(td_Schedule schedule) {
    static const char *const names[] = {"graph", "single", "fork-join", "pinned"};
    return (unsigned)schedule < TD_COUNT(names) ? names[schedule] : NULL;
}

void tdi_tick_free_memory(Tick *tick) {
    td_frame_memory_destroy(tick->scratch);
    td_frame_memory_destroy(tick->queues);
    tick->scratch = tick->queues = NULL;
}

static void *allocate_scratch(td_Allocator *self, size_t size, size_t alignment) {
    const Scratch *scratch = (const Scratch *)self;
    void *block = td_allocate(scratch->frame, size, alignment);
    if (!block)
        tdi_tick_fail(scratch->user->sim, scratch->user);
    return block;
}

static void release_scratch(td_Allocator *self, void *block, size_t size, size_t alignment) {
    td_release(((const Scratch *)self)->frame, block, size, alignment);
}

static bool make_lanes(Sim *sim, int count) {
    Tick *tick = &sim->tick;
    td_Memory *memory = sim->world.foundation->memory;
    size_t size = sim->options.max_memory < MAX_SCRATCH_EACH ? sim->options.max_memory : MAX_SCRATCH_EACH;
    td_FrameMemory *scratch = td_frame_memory_create(memory, "scratch", count, size);
    td_FrameMemory *queues = scratch ? td_frame_memory_create(memory, "queues", count, size) : NULL;
    if (!queues) {
        td_frame_memory_destroy(scratch);
        return false;
    }
    tdi_tick_free_memory(tick);
    tick->scratch = scratch;
    tick->queues = queues;
    tick->lane_count = count;
    for (int i = 0; i < count; i++)
        tick->lanes[i] =
            (Lane){.queue = td_frame_memory_allocator(queues, i),
                   .scratch = {{allocate_scratch, release_scratch}, td_frame_memory_allocator(scratch, i)}};
    return true;
}

bool td_world_set_schedule(td_World *world, td_Jobs *jobs, td_Schedule schedule) {
    if (!tdi_check_owner(world, __func__))
        return false;
    if (!td_schedule_name(schedule))
        return td_error_set("%s: the schedule is %d; expected graph, single, fork-join or pinned", __func__,
                            schedule);
    Sim *sim = world->sim;
    if (td_jobs_thread_count(jobs) != sim->tick.lane_count && !make_lanes(sim, td_jobs_thread_count(jobs)))
        return false;
    if (jobs != sim->options.jobs || schedule == TD_SCHEDULE_SINGLE) {
        tdi_tasks_stop(sim);
        tdi_scenes_stop(sim);
    }
    sim->options.jobs = jobs;
    sim->options.schedule = schedule;
    return true;
}

bool tdi_tick_fail(Sim *sim, const System *system) {
    unsigned long long tick = tdi_clock(&sim->world)->tick;
    if (system)
        td_error_set("tick %llu, system '%s': %s", tick, system->def.name, td_error());
    else
        td_error_set("tick %llu: %s", tick, td_error());
    if (!atomic_exchange(&sim->tick.failed, true))
        snprintf(sim->tick.error, sizeof sim->tick.error, "%s", td_error());
    return false;
}

static void advance_clock(Sim *sim) {
    Tick *tick = &sim->tick;
    Clock *clock = tdi_store_singleton_mut(&sim->store, sim->world.foundation->clock);
    tick->scale = clock->scale;
    clock->tick++;
    clock->game_time += clock->scale;
    clock->game_ticks += clock->scale != 0;
    tick->real_dt = (float)(1.0 / sim->options.tick_rate);
    tick->game_dt = (float)((double)tick->scale / CLOCK_UNIT / sim->options.tick_rate);
}

// What changed in the last tick is no longer recent; what changed since then still is.
static void age_marks(const Store *store, Column *column, int count) {
    uint32_t *marks = (uint32_t *)column->data, any = 0;
    for (int row = 0; row < count; row++)
        any |= marks[row];
    if (!(any & MARK_RECENT))
        return;
    tdi_column_touch(store, column);
    for (int row = 0; row < count; row++)
        marks[row] = (marks[row] & (MARK_OUTSIDE - 1)) | (marks[row] & MARK_OUTSIDE) << 1;
}

static void age_all_marks(const Store *store) {
    for (int i = EMPTY_TABLE; i < store->table_count; i++) {
        Table *table = store->tables[i];
        for (int place = 1; table->tracked && place <= table->column_count; place++)
            if (table->columns[place].type->observers)
                age_marks(store, &table->columns[place], table->count);
    }
}

static bool post_command(Sim *sim, const Command *command) {
    Clock *clock = tdi_store_singleton_mut(&sim->store, sim->world.foundation->clock);
    if (command->type->id == TD_PLAYER_JOINED)
        clock->players |= 1U << command->player;
    else if (command->type->id == TD_PLAYER_LEFT)
        clock->players &= ~(1U << command->player);
    char slot[] = {(char)('0' + command->player), '\0'};
    Passage passage = {command->type, command->value.items, 0, command->player < 0 ? "outside" : "slot",
                       command->player < 0 ? NULL : slot};
    return tdi_bus_note(sim, &passage) &&
           tdi_mail_post(sim, command->type, 0, command->player, command->value.items);
}

static bool begin(Sim *sim, const Command *commands, int count) {
    advance_clock(sim);
    age_all_marks(&sim->store);
    tdi_teleports_begin_tick(sim);
    tdi_events_clear(&sim->events);
    tdi_mail_begin_tick(sim);
    tdi_remarks_begin_tick(sim);
    if (!sim->tick.scale && !tdi_debug_keep_stopped(sim))
        return false;
    for (int i = 0; i < count; i++)
        if (!post_command(sim, &commands[i]))
            return false;
    return tdi_asks_begin_tick(sim) && tdi_tweens_advance(sim) && tdi_scenes_begin_tick(sim) &&
           tdi_timers_fire(sim);
}

// Each lane has stopped at the limit by itself; this finds the lanes that passed it together.
static bool check_posted(Sim *sim) {
    int64_t posted = 0;
    for (int i = 0; i < sim->tick.lane_count; i++)
        posted += sim->tick.lanes[i].posted;
    return posted <= sim->options.max_messages ||
           td_error_set("%lld messages pass the limit of %d messages a tick (max_messages)",
                        (long long)posted, sim->options.max_messages);
}

bool tdi_tick_run(Sim *sim, td_Schedule schedule, const td_PlayerInput *input, const Command *commands,
                  int count) {
    Tick *tick = &sim->tick;
    tick->schedule = schedule;
    tick->jobs = schedule != TD_SCHEDULE_SINGLE && tick->lane_count > 1 ? sim->options.jobs : NULL;
    tick->input = input;
    atomic_store_explicit(&tick->failed, false, memory_order_relaxed);
    for (int i = 0; i < tick->lane_count; i++)
        if (tick->lanes[i].posted || tick->lanes[i].spawned)
            tick->lanes[i].posted = tick->lanes[i].spawned = 0;
    sim->world.mode = MODE_BUSY;
    sim->world.access = tdi_no_access;
    sim->store.new_marks = ~MARK_OUTSIDE;

    if (begin(sim, commands, count))
        tdi_tick_execute(sim);
    else
        tdi_tick_fail(sim, NULL);
    if (!tdi_tick_failed(tick) && (!check_posted(sim) || !tdi_mail_end_tick(sim)))
        tdi_tick_fail(sim, NULL);

    td_frame_memory_reset(tick->scratch);
    tick->segment_stamp = ++sim->store.clock;
    sim->store.new_marks = UINT32_MAX;
    sim->world.access = sim->all_access;
    sim->world.mode = MODE_OWNER;
    return !tdi_tick_failed(tick);
}
