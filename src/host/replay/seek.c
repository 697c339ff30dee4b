// Seeking: from the nearest state that is known, by ticks that nobody hears.
#include "host/replay/state.h"

#include "base/assets/manager.h"
#include "base/platform/clock.h"
#include "host/replay/waypoints.h"
#include "sim/store/removals.h"
#include "sim/world/sim.h"

static void discard(const char *line, size_t length, uint64_t tick, void *user) {
    (void)line, (void)length, (void)tick, (void)user;
}

tdi_Output tdi_silence_world(td_World *world) {
    tdi_Output output = {world->foundation->output, world->foundation->output_user};
    td_world_set_output(world, discard, NULL);
    return output;
}

// To the past, and so to the view, the ticks were a restore.
static void hide_ticks(Sim *sim) {
    sim->restores++;
    tdi_events_clear(&sim->events);
    tdi_removals_drop_pending(&sim->store);
}

bool tdi_player_run_unheard(tdi_Player *player, uint64_t position, uint64_t budget_ns) {
    td_World *world = player->run->game->world;
    tdi_Output output = tdi_silence_world(world);
    uint64_t began = tdi_clock_ns(), now = began;
    bool ok = true;
    while (ok && tdi_player_position(player) < position && (!budget_ns || now - began < budget_ns)) {
        if (!tdi_player_has_tick(player)) {
            ok = tdi_player_settle(player, position);
            continue;
        }
        tdi_waypoints_note(player->waypoints, world, tdi_player_position(player));
        uint64_t before = tdi_clock_ns();
        tdi_player_feed(player, world);
        player->has_tick_failed = !td_world_step(world);
        ok = !player->has_tick_failed && tdi_player_finish_tick(player, world);
        tdi_assets_tidy(world->foundation->assets);
        now = tdi_clock_ns();
        tdi_waypoints_spend(player->waypoints, now - before);
    }
    hide_ticks(world->sim);
    td_world_set_output(world, output.sink, output.user);
    return ok;
}

static bool read_from_keyframe(tdi_Player *player, uint64_t position) {
    player->is_lost = true;
    tdi_recording_seek(player->replay->recording, position);
    return tdi_recording_next(player->replay->recording, &player->next);
}

// A snapshot holds the state after all jumps at its position.
static bool return_to_snapshot(tdi_Player *player, uint64_t position) {
    bool ok = read_from_keyframe(player, position);
    while (ok && player->next.kind != TDI_ITEM_END &&
           (player->next.position < position || player->next.kind != TDI_ITEM_TICK))
        ok = tdi_player_read(player);
    if (!ok || !tdi_waypoints_restore(player->waypoints, player->run->game->world, position))
        return false;
    player->is_lost = player->is_astray = false;
    return true;
}

static bool set_out(tdi_Player *player) {
    uint64_t target = player->target, here = tdi_player_position(player), snapshot;
    uint64_t keyframe = tdi_recording_keyframe_before(player->replay->recording, target);
    bool has_snapshot = tdi_waypoints_find(player->waypoints, target, &snapshot) && snapshot >= keyframe;
    bool is_on_the_way = !player->is_lost && !player->run->game->world->sim->broken && here <= target &&
                         (here > keyframe || (here == keyframe && tdi_player_has_tick(player)));
    player->has_set_out = true;
    if (is_on_the_way && (!has_snapshot || snapshot <= here))
        return true;
    return has_snapshot ? return_to_snapshot(player, snapshot)
                        : read_from_keyframe(player, target) && tdi_player_seat(player);
}

bool tdi_player_pursue(tdi_Player *player, uint64_t budget_ns) {
    td_Engine *engine = player->run->engine;
    tdi_Output output = tdi_silence_world(engine->world);
    bool ok =
        (player->has_set_out || set_out(player)) && tdi_player_run_unheard(player, player->target, budget_ns);
    bool has_arrived = ok && tdi_player_position(player) >= player->target;
    if (has_arrived)
        ok = tdi_player_settle(player, player->target);
    td_world_set_output(engine->world, output.sink, output.user);
    player->is_seeking = ok && !has_arrived;
    engine->played = tdi_player_position(player);
    if (!ok || !has_arrived || player->is_following)
        return ok;
    return tdi_engine_jumped(engine, (tdi_Jump){TDI_JUMP_SEEK, player->replay->path});
}
