// Rollbacks, as a networked game would make them.
#include "host/check/feed.h"
#include "host/check/player.h"
#include "host/loop/engine.h"
#include "host/run/state.h"

// One tick in four is rolled back to from 2 to 8 ticks on.
static int wrong_ticks(uint64_t tick) {
    return tick % 4 ? 1 : 2 + (int)(tick / 4 % 7);
}

// A tick that fails is no fault here: it is rolled back with the rest.
static void play_ahead(const tdi_Player *player, td_World *world, uint64_t tick) {
    if (player->errand->manner.rehearsal == TDI_REHEARSE_TICK) {
        td_world_step(world);
        return;
    }
    uint64_t seed = player->errand->seed + tick;
    for (int i = 0; i < wrong_ticks(tick); i++)
        if (!tdi_random_play(player->run->game->manifest, seed, world, tick + i) || !td_world_step(world))
            return;
}

bool tdi_player_rehearse(tdi_Player *player, td_World *world) {
    uint64_t tick = player->run->engine->played + 1;
    // Two take turns, so that each has more than the last tick to catch up with.
    td_Snapshot **snapshot = &player->snapshots[tick % TD_COUNT(player->snapshots)];
    tdi_text_clear(&player->feeds);
    tdi_feed_append(world, &player->feeds);
    if (player->feeds.failed ||
        !(*snapshot ? td_snapshot_update(*snapshot, world) : (*snapshot = td_snapshot_create(world)) != NULL))
        return false;
    player->trace->resting = true;
    atomic_store(&player->progress->rehearsing, true);
    play_ahead(player, world, tick);
    atomic_store(&player->progress->rehearsing, false);
    player->trace->resting = false;
    const char *feed = player->feeds.data;
    return td_world_restore(world, *snapshot) && tdi_feed_apply(world, &feed);
}
