// Making a recording's first states, with the progress that each was given.
#include "host/replay/state.h"

#include "sim/world/persistent.h"

static bool start(tdi_Game *game, const void *progress, size_t size) {
    bool lossy;
    return (!progress || tdi_persistent_load(game->world, progress, size, &lossy)) && tdi_game_start(game);
}

// It runs even where the play begins later, since a game in C may set up more than its state there.
bool tdi_replay_start_game(tdi_Run *run, tdi_Game *game) {
    tdi_Replay *replay = run->options.replay;
    td_Snapshot *unstarted = tdi_replay_check_game(replay, game) ? td_snapshot_create(game->world) : NULL;
    if (!unstarted)
        return false;
    td_snapshot_destroy(replay->unstarted);
    replay->unstarted = unstarted;
    bool is_heard = replay->begins_with_start && replay->from == replay->info->first &&
                    !(run->player && run->player->is_bound);
    if (is_heard)
        return start(game, replay->progress.items, (size_t)replay->progress.count);
    tdi_Output output = tdi_silence_world(game->world);
    bool ok = start(game, replay->progress.items, (size_t)replay->progress.count);
    td_world_set_output(game->world, output.sink, output.user);
    return ok;
}

bool tdi_player_start_again(tdi_Player *player) {
    tdi_Game *game = player->run->game;
    return td_world_restore(game->world, player->replay->unstarted) &&
           start(game, player->next.progress, player->next.progress_size);
}
