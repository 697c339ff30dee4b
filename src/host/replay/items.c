// Brings a recording's items into the world, one after another, and compares its hashes.
#include "host/replay/state.h"

#include "host/console/edit.h"
#include "tandem/clock.h"
#include "tandem/snapshot.h"

#include <inttypes.h>

bool tdi_player_read(tdi_Player *player) {
    const tdi_RecordItem *done = &player->next;
    if (done->kind == TDI_ITEM_TICK && !done->failure)
        player->unchecked++;
    if (done->hash.bits)
        player->unchecked = 0;
    return tdi_recording_next(player->replay->recording, &player->next);
}

bool tdi_player_is_at_failure(const tdi_Player *player) {
    return player->replay->ends_badly && player->next.kind == TDI_ITEM_TICK &&
           player->next.position + 1 == player->replay->info->last;
}

bool tdi_player_has_tick(const tdi_Player *player) {
    return player->next.kind == TDI_ITEM_TICK && (!player->next.failure || tdi_player_is_at_failure(player));
}

bool tdi_player_judges(const tdi_Player *player, int stretch) {
    const tdi_Stretch *stretches = player->replay->stretches.items;
    return player->has_same_rules[stretch] ||
           stretches[stretch].version ==
               stretches[tdi_replay_stretch_at(player->replay, player->end)].version;
}

// At a position where the code changed, the items before the change are still of the older stretch.
static int stretch_of_next(const tdi_Player *player) {
    const tdi_Stretch *stretches = player->replay->stretches.items;
    int stretch = tdi_replay_stretch_at(player->replay, player->next.position);
    while (stretch > 0 && stretches[stretch].identity != player->next.identity)
        stretch--;
    return stretch;
}

// Compares the world with the hash of the next item, which it has just taken in.
static void check_hash(tdi_Player *player, const td_World *world) {
    const tdi_RecordItem *item = &player->next;
    if (!item->hash.bits || player->is_astray)
        return;
    if (tdi_record_hash_matches(item->hash, td_world_hash(world))) {
        player->hashes++;
        return;
    }
    player->is_astray = true;
    bool is_tick = item->kind == TDI_ITEM_TICK;
    tdi_Divergence divergence = {true, item->position + is_tick, td_tick(world),
                                 item->kind == TDI_ITEM_JUMP ? 0 : player->unchecked + is_tick,
                                 item->identity};
    if (tdi_player_judges(player, stretch_of_next(player)) &&
        (!player->divergence.found || divergence.position < player->divergence.position))
        player->divergence = divergence;
}

// The hashes will say whether it mattered.
static void warn_once(tdi_Player *player, const char *what) {
    if (!player->has_warned) {
        char reason[TD_MAX_ERROR];
        tdi_copy_printable(reason, sizeof reason, td_error(), true);
        td_log(TD_LOG_WARNING, "%s: %s at position %" PRIu64 " no longer suits the game, and is left out: %s",
               player->replay->path, what, player->next.position, reason);
    }
    player->has_warned = true;
}

void tdi_player_feed(tdi_Player *player, td_World *world) {
    if (!tdi_record_feed(&player->next, world))
        warn_once(player, "a command");
}

bool tdi_player_finish_tick(tdi_Player *player, td_World *world) {
    player->ticks++;
    if (tdi_player_is_at_failure(player))
        player->has_survived = true;
    else
        check_hash(player, world);
    return tdi_player_read(player);
}

static bool load_state(tdi_Player *player, td_World *world) {
    size_t size;
    const void *bytes = tdi_recording_state(player->replay->recording, &size);
    return bytes && (td_world_load(world, bytes, size) ||
                     td_error_set("%s: the state at position %" PRIu64 " cannot be loaded: %s",
                                  player->replay->path, player->next.position, td_error()));
}

// Whatever the jump was, here the world and its code stay the same.
static bool announce(const tdi_Player *player) {
    return player->is_seeking || player->is_following ||
           tdi_engine_jumped(player->run->engine, (tdi_Jump){TDI_JUMP_SEEK, player->replay->path});
}

bool tdi_player_accept(tdi_Player *player) {
    player->is_lost = player->is_astray = false;
    player->unchecked = 0;
    check_hash(player, player->run->game->world);
    return tdi_player_read(player);
}

bool tdi_player_seat(tdi_Player *player) {
    return (player->next.has_state ? load_state(player, player->run->game->world)
                                   : tdi_player_start_again(player)) &&
           tdi_player_accept(player) && announce(player);
}

bool tdi_player_take_jump(tdi_Player *player) {
    td_World *world = player->run->game->world;
    player->jumps++;
    if (player->next.jump.kind != TDI_JUMP_EDIT)
        return tdi_player_seat(player);
    if (!tdi_edit_apply(world, player->next.jump.text))
        warn_once(player, "a console line");
    check_hash(player, world);
    return tdi_player_read(player) && announce(player);
}

static bool has_verdict(const tdi_Player *player) {
    return player->verifies && player->divergence.found && !player->is_seeking;
}

static bool take_keyframe(tdi_Player *player, const td_World *world) {
    check_hash(player, world);
    if (has_verdict(player))
        return true; // it is left for the comparison
    return player->is_astray ? tdi_player_seat(player) : tdi_player_read(player);
}

bool tdi_player_settle(tdi_Player *player, uint64_t limit) {
    td_World *world = player->run->game->world;
    bool ok = true;
    while (ok && !has_verdict(player)) {
        const tdi_RecordItem *item = &player->next;
        if (item->kind == TDI_ITEM_JUMP)
            ok = tdi_player_take_jump(player);
        else if (item->kind == TDI_ITEM_KEYFRAME)
            ok = take_keyframe(player, world);
        else if (item->kind == TDI_ITEM_TICK && !tdi_player_has_tick(player) && item->position < limit)
            ok = tdi_player_read(player);
        else
            break;
    }
    return ok;
}
