#include "host/check/player.h"

#include "host/check/feed.h"
#include "host/loop/engine.h"
#include "host/run/state.h"
#include "sim/world/sim.h"

#include <stdio.h>

// A stretch ends once the reference has kept this much.
#define STRETCH_BYTES ((size_t)32 << 20)

// How far below the opening of the game its ticks begin.
#define STACK_DEPTH 0x8000

static void discard_line(const char *line, size_t length, uint64_t tick, void *user) {
    (void)line, (void)length, (void)tick, (void)user;
}

static void prepare_world(td_World *world, void *user) {
    const tdi_Manner *manner = &((const tdi_Player *)user)->errand->manner;
    td_world_set_output(world, discard_line, NULL);
    world->sim->options.split_seed = manner->split_seed;
    // An undo would play old ticks again, and a failed tick is the last anyway.
    world->sim->options.undo_interval = 0;
    if (manner->moves_addresses)
        tdi_move_world_addresses(world);
    // A process that loads a save has seldom begun as the one that wrote it did.
    if (manner->loads)
        ((Clock *)tdi_store_singleton_mut(world->store, world->foundation->clock))->seed ^= 1;
}

static bool before_tick(tdi_Attachment *self, td_World *world) {
    tdi_Player *player = (tdi_Player *)self;
    if (player->run->game->library)
        tdi_order_heap(player->errand->manner.moves_addresses);
    if (player->errand->manner.loads)
        return tdi_feed_apply(world, &player->next_feed);
    if (player->errand->manner.rehearsal)
        return tdi_player_rehearse(player, world);
    if (!player->trace->expected)
        tdi_feed_append(world, &player->feeds);
    return !player->feeds.failed;
}

static bool after_tick(tdi_Attachment *self, td_World *world) {
    (void)world;
    tdi_trace_end_tick(((tdi_Player *)self)->trace);
    return true;
}

static bool jumped(tdi_Attachment *self, td_World *world, const tdi_Jump *jump) {
    (void)world;
    tdi_Player *player = (tdi_Player *)self;
    player->jump = jump->kind;
    player->has_jumped = true;
    return true;
}

bool tdi_player_open(tdi_Player *player) {
    const tdi_Errand *errand = player->errand;
    const tdi_Manner *manner = &errand->manner;
    player->attachment =
        (tdi_Attachment){.before_tick = before_tick, .after_tick = after_tick, .jumped = jumped};
    player->feeds.allocator = player->allocator;
    player->stack_top = (uintptr_t)__builtin_frame_address(0) - STACK_DEPTH;
    player->jump = TDI_JUMP_START;
    player->has_jumped = true;
    tdi_Run *run = player->run = tdi_run_open(&(tdi_RunOptions){
        .game = errand->game,
        .headless = true,
        .ticks = UINT64_MAX,
        .seed = errand->seed,
        .threads = manner->threads,
        .schedule = manner->schedule,
        .simd = manner->simd,
        .random_input = !errand->input[0],
        .no_jit = manner->no_jit,
        .input = errand->input[0] ? errand->input : NULL,
        .packs = errand->packs,
        .is_cooked = true,
        .slow_loads_ms = manner->starves,
        .asset_budget = manner->starves,
        .library = errand->library[0] ? errand->library : NULL,
        .prepare_world = prepare_world,
        .prepare_user = player,
    });
    if (!run || (manner->rehearsal == TDI_REHEARSE_TICK &&
                 !(tdi_world_blank(tdi_run_world(run), errand->seed) && tdi_game_start(run->game))))
        return false;
    // One that loads has no tools, since it has none of the reference's saves.
    if (!(manner->loads ? tdi_run_create_engine(run, NULL) != NULL : tdi_run_begin(run, NULL)))
        return false;
    player->trace = tdi_trace_create(tdi_run_world(run), player->allocator, player->progress);
    if (!player->trace || !tdi_statics_watch(&player->statics, run->game->library, player->allocator))
        return false;
    player->trace->fills_stack = run->game->library;
    if (manner->reorders)
        tdi_trace_reorder(player->trace);
    player->declarations = tdi_declarations_digest(player->trace->sim);
    tdi_engine_attach(run->engine, &player->attachment);
    return true;
}

bool tdi_player_close(tdi_Player *player) {
    for (int i = 0; i < TD_COUNT(player->snapshots); i++)
        td_snapshot_destroy(player->snapshots[i]);
    bool ended = !player->run || tdi_run_end(player->run, true);
    tdi_run_close(player->run);
    return ended;
}

// Leading and following come here at different depths, and a repeated run must have the same addresses.
static __attribute__((noinline)) bool play_tick(tdi_Player *player, int index, const uint64_t *expected) {
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    volatile char *gap = __builtin_alloca(here > player->stack_top ? here - player->stack_top : 1);
    gap[0] = 0;
    td_Engine *engine = player->run->engine;
    atomic_store(&player->progress->tick, engine->played + 1);
    tdi_trace_begin_tick(player->trace, index, expected);
    return td_engine_advance(engine, 1);
}

void tdi_player_lead(tdi_Player *player, uint64_t until, tdi_TextBuilder *out) {
    const td_Engine *engine = player->run->engine;
    const tdi_Script *script = player->run->game->script;
    tdi_Trace *trace = player->trace;
    tdi_Stretch *stretch = &player->stretch;
    *stretch = (tdi_Stretch){engine->played, player->declarations, script ? tdi_script_last_tick(script) : 0,
                             .slot_count = trace->slot_count};
    player->opening = player->jump;
    player->opens_with_jump = player->has_jumped;
    player->has_jumped = false;
    tdi_text_clear(&player->feeds);
    tdi_trace_begin_stretch(trace);
    while (!stretch->end && !stretch->wrote_static && engine->played < until &&
           stretch->count < TDI_MAX_STRETCH && trace->kept_bytes < STRETCH_BYTES) {
        size_t fed = player->feeds.length;
        if (play_tick(player, stretch->count++, NULL)) {
            stretch->end = td_engine_quitting(engine) ? TDI_STRETCH_QUITS
                           : player->has_jumped       ? TDI_STRETCH_JUMPS
                                                      : TDI_STRETCH_GOES_ON;
            stretch->wrote_static = tdi_statics_newly_written(&player->statics, engine->played);
            continue;
        }
        stretch->end = TDI_STRETCH_FAILS;
        snprintf(stretch->error, sizeof stretch->error, "%s", td_error());
        if (player->feeds.length == fed)
            tdi_feed_append(engine->world, &player->feeds);
    }
    stretch->entity_count = engine->world->store->alive;
    tdi_text_append_n(out, (const char *)stretch, sizeof *stretch);
    tdi_text_append_n(out, (const char *)trace->digests,
                      sizeof(uint64_t) * stretch->count * trace->slot_count);
    tdi_text_append_n(out, player->feeds.data, player->feeds.length);
    out->failed |= player->feeds.failed;
}

static tdi_Outcome follow_tick(tdi_Player *player, const tdi_Stretch *stretch, int index) {
    const uint64_t *expected = (const uint64_t *)(stretch + 1) + (size_t)index * stretch->slot_count;
    bool should_fail = stretch->end == TDI_STRETCH_FAILS && index == stretch->count - 1;
    bool played = play_tick(player, index, expected);
    if (atomic_load(&player->trace->parted) < stretch->slot_count)
        return TDI_OUTCOME_DIFFERS;
    if (!played && !should_fail)
        return TDI_OUTCOME_FAILS;
    // Without tools there is no failing before or after the systems.
    bool systems_failed = expected[TDI_SLOT_MAIL] && !expected[stretch->slot_count - 1];
    return played && should_fail && (systems_failed || !player->errand->manner.loads) ? TDI_OUTCOME_SUCCEEDS
                                                                                      : TDI_OUTCOME_SAME;
}

void tdi_player_follow(tdi_Player *player, const tdi_Stretch *stretch, tdi_TextBuilder *out) {
    const tdi_Trace *trace = player->trace;
    tdi_Parting parting = {.tick = stretch->played};
    if (stretch->declarations != player->declarations || stretch->slot_count != trace->slot_count)
        parting.outcome = TDI_OUTCOME_DECLARES;
    player->run->engine->played = stretch->played;
    player->next_feed = (const char *)(stretch + 1) + sizeof(uint64_t) * stretch->count * stretch->slot_count;
    for (int index = 0; !parting.outcome && index < stretch->count; index++) {
        parting.outcome = follow_tick(player, stretch, index);
        parting.tick++;
        parting.slot = atomic_load(&trace->parted);
    }
    if (parting.outcome == TDI_OUTCOME_FAILS)
        snprintf(parting.error, sizeof parting.error, "%s", td_error());
    tdi_text_append_n(out, (const char *)&parting, sizeof parting);
    if (parting.outcome == TDI_OUTCOME_DIFFERS)
        tdi_text_append_n(out, tdi_text_string(&trace->evidence[parting.slot]),
                          trace->evidence[parting.slot].length);
}

static const char *opening_name(const tdi_Player *player) {
    if (!player->opens_with_jump)
        return "saving and loading";
    return player->opening == TDI_JUMP_START     ? "the game's start"
           : player->opening == TDI_JUMP_RESTART ? "the game's start, on a restart"
                                                 : "the load that the game asked for";
}

// A reply waits among the letters of its own type.
static const TypeInfo *task_behind(const Sim *sim, const char *field) {
    for (int i = 0; i < sim->mail.channel_count; i++) {
        const Channel *channel = &sim->mail.channels[i];
        const char *mailbox = channel->reply ? channel->reply->mailbox->name : NULL;
        if (mailbox && strncmp(field, mailbox, strlen(mailbox)) == 0)
            return channel->type;
    }
    return NULL;
}

void tdi_player_explain(const tdi_Player *player, const tdi_Parting *parting, size_t size,
                        tdi_TextBuilder *out) {
    const tdi_Trace *trace = player->trace;
    int row = (int)(parting->tick - player->stretch.played - 1), before = parting->slot == TDI_SLOT_OPENING;
    const System *system = tdi_trace_system_at(trace, parting->slot);
    tdi_Finding finding = {parting->tick - before, trace->world_ticks[row] - before, system != NULL};
    tdi_trace_explain(trace, row, parting->slot, (const char *)(parting + 1), size - sizeof *parting,
                      &finding);
    const TypeInfo *task = parting->slot == TDI_SLOT_MAIL ? task_behind(trace->sim, finding.field) : NULL;
    snprintf(finding.writer, sizeof finding.writer, "%s%s",
             system                           ? system->def.name
             : before                         ? opening_name(player)
             : task                           ? "the background task "
             : parting->slot == TDI_SLOT_MAIL ? "a command, timer or tween"
                                              : "a write that no system declared, or the engine",
             task ? task->name : "");
    tdi_text_append_n(out, (const char *)&finding, sizeof finding);
}
