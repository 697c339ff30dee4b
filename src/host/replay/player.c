// The player as an attachment: what it does at each tick and frame, and when the game's code changes.
#include "host/replay/state.h"

#include "base/platform/clock.h"
#include "host/replay/waypoints.h"
#include "tandem/clock.h"

#include <stdlib.h>

// In a window, how long a frame may spend on a seek, and on ticks at a speed that the game cannot keep.
#define SEEK_SLICE_NS 25000000
#define LONGEST_FRAME_NS 50000000

static uint64_t least(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

// Tells the engine how far the next frame may go, and whether there is one.
static void plan(tdi_Player *player) {
    td_Engine *engine = player->run->engine;
    uint64_t position = tdi_player_position(player);
    bool is_settled = player->is_bound && !player->is_seeking && !player->is_lost;
    bool is_over = is_settled && (position >= player->end || (player->verifies && player->divergence.found));
    engine->played = position;
    bool may_tick = is_settled && !is_over && !player->backwards_ns && tdi_player_has_tick(player);
    engine->options.last_tick = may_tick ? player->end : position;
    engine->quitting =
        player->quits || (is_over && (player->verifies || position >= player->run->options.ticks));
    if (is_over) {
        engine->paused = true;
        engine->remainder = TDI_TICK_UNITS - 1; // so that the last tick is seen whole
    }
    player->status = (tdi_PlayerStatus){
        .position = position,
        .tick = td_tick(engine->world),
        .end = player->end,
        .is_seeking = player->is_seeking,
        .target = player->is_seeking ? player->target : position,
        .is_approximate =
            player->is_bound &&
            (player->is_astray || !player->has_same_rules[tdi_replay_stretch_at(player->replay, position)]),
        .divergence = player->divergence};
    if (is_settled)
        tdi_player_tell(player);
}

static void aim(tdi_Player *player, uint64_t position) {
    const tdi_RecordingInfo *info = player->replay->info;
    position = least(position, least(player->end, info->last - player->replay->ends_badly));
    player->target = position > info->first ? position : info->first;
    player->is_seeking = true;
    player->has_set_out = player->is_halted = false;
}

// What other code recorded proves nothing about today's.
static void skip_unjudged(tdi_Player *player) {
    const tdi_Stretch *stretches = player->replay->stretches.items;
    uint64_t position = player->is_seeking ? player->target : tdi_player_position(player);
    int first = tdi_replay_stretch_at(player->replay, position), stretch = first;
    while (!tdi_player_judges(player, stretch))
        stretch++;
    if (stretch == first)
        return;
    player->skipped += stretches[stretch].first - position;
    aim(player, stretches[stretch].first);
}

static void go_backwards(tdi_Player *player) {
    const td_Engine *engine = player->run->engine;
    uint64_t now = tdi_clock_ns(), position = tdi_player_position(player);
    uint64_t tick_ns = TDI_TICK_UNITS / ((uint64_t)player->replay->info->tick_rate * (uint64_t)engine->speed);
    uint64_t elapsed = least(now - player->backwards_ns, tick_ns + LONGEST_FRAME_NS);
    uint64_t ticks = least(elapsed / tick_ns, position - player->replay->info->first);
    player->backwards_ns = now - elapsed % tick_ns;
    if (ticks > 0)
        aim(player, position - ticks);
}

static bool catch_up(tdi_Player *player, bool plays_on) {
    if (!player->is_seeking && !player->is_lost &&
        !tdi_player_settle(player, plays_on ? player->end : tdi_player_position(player)))
        return false;
    if (player->verifies && !player->divergence.found)
        skip_unjudged(player);
    if (player->is_seeking && !tdi_player_pursue(player, player->verifies ? 0 : SEEK_SLICE_NS))
        return false;
    if (!player->is_seeking && !player->is_lost)
        tdi_waypoints_note(player->waypoints, player->run->game->world, tdi_player_position(player));
    return true;
}

static bool feed(tdi_Attachment *self, td_World *world) {
    tdi_Player *player = (tdi_Player *)self;
    player->has_tick_failed = false;
    if (!player->frame_began_ns)
        player->frame_began_ns = tdi_clock_ns();
    tdi_player_feed(player, world);
    return true;
}

static bool after_tick(tdi_Attachment *self, td_World *world) {
    tdi_Player *player = (tdi_Player *)self;
    if (!tdi_player_finish_tick(player, world))
        return false;
    bool must_end = player->verifies ? player->divergence.found
                                     : tdi_clock_ns() - player->frame_began_ns > LONGEST_FRAME_NS;
    if (must_end || !tdi_player_has_tick(player) || tdi_player_is_at_failure(player))
        tdi_engine_end_frame_early(player->run->engine);
    return true;
}

static void tick_failed(tdi_Attachment *self, td_World *world, const char *error) {
    (void)world, (void)error;
    ((tdi_Player *)self)->has_tick_failed = true;
}

static bool after_frame(tdi_Attachment *self, td_World *world) {
    (void)world;
    tdi_Player *player = (tdi_Player *)self;
    const td_Engine *engine = player->run->engine;
    if (player->frame_began_ns)
        tdi_waypoints_spend(player->waypoints, tdi_clock_ns() - player->frame_began_ns);
    player->frame_began_ns = 0;
    player->is_halted &= engine->failure[0] != '\0';
    if (player->backwards_ns && !player->is_seeking)
        go_backwards(player);
    bool ok =
        !player->is_bound || player->is_halted || catch_up(player, !engine->paused && !player->backwards_ns);
    player->is_halted |= !ok;
    plan(player);
    return ok;
}

static bool bind(tdi_Player *player) {
    tdi_Identity *identity = tdi_identity_create(player->run->game, NULL);
    if (!identity)
        return false;
    tdi_identity_destroy(player->identity);
    player->identity = identity;
    const tdi_Stretch *stretches = player->replay->stretches.items;
    for (int i = 0; i < player->replay->stretches.count; i++)
        player->has_same_rules[i] = tdi_identity_equal(stretches[i].identity, identity);
    tdi_waypoints_clear(player->waypoints);
    player->divergence = (tdi_Divergence){0};
    player->has_told_divergence = player->has_told_approximation = player->has_told_ending = false;
    player->has_warned = player->has_survived = player->is_halted = false;
    return true;
}

// The run has made the state of the first item, if that is a start.
static bool begin(tdi_Player *player) {
    const tdi_Replay *replay = player->replay;
    tdi_recording_rewind(replay->recording);
    if (!tdi_recording_next(replay->recording, &player->next))
        return false;
    player->is_lost = player->next.has_state;
    if (player->is_lost || replay->from > replay->info->first)
        aim(player, replay->from);
    return player->is_lost || tdi_player_accept(player);
}

// New code keeps the position. It keeps the state too, unless it is the code that recorded this stretch,
// whose own state can be had exactly.
static void keep_position(tdi_Player *player, const tdi_Jump *jump) {
    uint64_t position = player->is_seeking ? player->target : tdi_player_position(player);
    player->is_lost |= jump->kind == TDI_JUMP_START ||
                       player->has_same_rules[tdi_replay_stretch_at(player->replay, position)];
    if (player->is_lost || player->is_seeking)
        aim(player, position);
}

static bool jumped(tdi_Attachment *self, td_World *world, const tdi_Jump *jump) {
    (void)world;
    tdi_Player *player = (tdi_Player *)self;
    if (jump->kind != TDI_JUMP_START && jump->kind != TDI_JUMP_RELOAD)
        return true;
    player->is_following = true;
    bool was_bound = player->is_bound;
    bool ok = player->is_bound = bind(player) && (was_bound || begin(player));
    if (ok && was_bound)
        keep_position(player, jump);
    ok = ok && catch_up(player, false);
    player->is_following = false;
    player->is_halted = !ok;
    if (!ok)
        tdi_engine_set_failure(player->run->engine);
    plan(player);
    return ok;
}

const tdi_PlayerStatus *tdi_player_status(const tdi_Player *player) {
    return &player->status;
}

void tdi_player_seek(tdi_Player *player, uint64_t position) {
    if (!player->is_bound)
        return;
    td_Engine *engine = player->run->engine;
    engine->failure[0] = '\0';
    engine->single_steps = 0;
    aim(player, position);
    plan(player);
}

void tdi_player_step(tdi_Player *player) {
    td_Engine *engine = player->run->engine;
    if (!player->is_bound)
        return;
    engine->paused = true;
    if (player->is_seeking || !tdi_player_has_tick(player))
        tdi_player_seek(player, player->status.target + 1);
    else
        td_engine_single_step(engine);
}

void tdi_player_set_backwards(tdi_Player *player, bool on) {
    if (!player->is_bound)
        return;
    if (on)
        player->run->engine->failure[0] = '\0';
    player->backwards_ns = on ? tdi_clock_ns() : 0;
    plan(player);
}

void tdi_player_quit(tdi_Player *player) {
    player->quits = true;
    td_engine_quit(player->run->engine);
}

static void destroy(tdi_Player *player) {
    if (!player)
        return;
    tdi_waypoints_destroy(player->waypoints);
    tdi_identity_destroy(player->identity);
    free(player->has_same_rules);
    free(player);
}

static bool open_player(tdi_Run *run) {
    tdi_Replay *replay = run->options.replay;
    if (!replay)
        return true;
    tdi_Player *player = malloc(sizeof *player);
    if (player)
        *player = (tdi_Player){.attachment = {.feed = feed,
                                              .after_tick = after_tick,
                                              .tick_failed = tick_failed,
                                              .after_frame = after_frame,
                                              .jumped = jumped},
                               .run = run,
                               .replay = replay,
                               .verifies = run->options.headless,
                               .has_same_rules = calloc((size_t)replay->stretches.count, sizeof(bool)),
                               .next = {.position = replay->from},
                               .end = least(run->options.ticks, replay->info->last),
                               .waypoints = run->options.headless ? NULL : tdi_waypoints_create()};
    if (!player || !player->has_same_rules || (!player->verifies && !player->waypoints)) {
        destroy(player);
        return td_error_set("%s: out of memory", replay->path);
    }
    run->player = player;
    run->engine->is_scripted = true;
    tdi_engine_attach(run->engine, &player->attachment);
    plan(player);
    return true;
}

static bool close_player(tdi_Run *run, const char *failure) {
    tdi_Player *player = run->player;
    if (!player)
        return true;
    tdi_engine_detach(run->engine, &player->attachment);
    bool ok = !player->verifies || !player->is_bound || tdi_player_conclude(player, failure);
    destroy(player);
    run->player = NULL;
    return ok;
}

const tdi_Tool tdi_replay_tool = {open_player, close_player};
