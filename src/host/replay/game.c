// Finding the game that a recording is of, and telling it from others.
#include "host/replay/replay.h"

#include <string.h>

static bool refuse_foreign(const tdi_Replay *replay, const tdi_Manifest *manifest) {
    return td_error_set(
        "%s is a foreign recording: it is of the game '%s', and %s holds '%s'. Give the folder "
        "of its own game with --game DIR",
        replay->path, replay->info->identity->id, manifest->folder, tdi_game_id(manifest));
}

static bool has_recorded_id(const tdi_Replay *replay, const tdi_Manifest *manifest) {
    const tdi_Stretch *stretches = replay->stretches.items;
    for (int i = 0; i < replay->stretches.count; i++)
        if (strcmp(stretches[i].identity->id, tdi_game_id(manifest)) == 0)
            return true;
    return false;
}

static bool goes_by_its_folder(const tdi_Manifest *manifest) {
    return !manifest->has_id && strcmp(manifest->name, tdi_path_last_part(manifest->absolute_folder)) == 0;
}

// How well a folder suits, from worst to best.
typedef enum Fit {
    FIT_NO_GAME,
    FIT_BROKEN,
    FIT_FOREIGN,
    FIT_PERHAPS,
    FIT_SURELY,
} Fit;

// Below FIT_PERHAPS it leaves a message.
static Fit judge(const tdi_Replay *replay, const char *folder) {
    tdi_Manifest *manifest = tdi_manifest_read(folder);
    char path[TDI_MAX_PATH];
    if (!manifest) {
        char error[TD_MAX_ERROR];
        tdi_copy_printable(error, sizeof error, td_error(), true);
        bool has_file = tdi_path_format(path, "%s/" TDI_MANIFEST_FILE, folder) && tdi_file_info(path, NULL);
        td_error_set("%s", error);
        return has_file ? FIT_BROKEN : FIT_NO_GAME;
    }
    Fit fit = has_recorded_id(replay, manifest) ? FIT_SURELY
              : goes_by_its_folder(manifest)    ? FIT_PERHAPS
                                                : FIT_FOREIGN;
    if (fit == FIT_FOREIGN)
        refuse_foreign(replay, manifest);
    tdi_manifest_free(manifest);
    return fit;
}

bool tdi_replay_find_game(const tdi_Replay *replay, const char *given, char folder[TDI_MAX_PATH]) {
    if (given)
        return judge(replay, given) >= FIT_PERHAPS && tdi_path_format(folder, "%s", given);
    const tdi_Identity *identity = replay->info->identity;
    Fit fit = judge(replay, identity->folder);
    const char *best = identity->folder;
    char beside[TDI_MAX_PATH];
    if (fit < FIT_SURELY && identity->relative_folder[0] &&
        tdi_path_format(beside, "%.*s%s", (int)(tdi_path_last_part(replay->path) - replay->path),
                        replay->path, identity->relative_folder) &&
        judge(replay, beside) > fit)
        best = beside;
    fit = fit == FIT_SURELY ? fit : judge(replay, best);
    if (fit == FIT_NO_GAME)
        return td_error_set(
            "%s is a recording of '%s', which is no longer at %s; give its folder with --game DIR",
            replay->path, identity->name, identity->folder);
    return fit >= FIT_PERHAPS && tdi_path_format(folder, "%s", best);
}

static bool is_games_own(const tdi_Fact *fact) {
    return (fact->kind == TDI_FACT_FIELD || fact->kind == TDI_FACT_SYSTEM) &&
           strncmp(fact->name, "td.", 3) != 0 && strncmp(fact->name, "physics_", 8) != 0;
}

// Whether at least half of the fields and systems that were recorded are still there.
static bool resembles(const tdi_Identity *then, const tdi_Identity *now) {
    int count = 0, kept = 0;
    for (const tdi_Fact *fact = then->facts; fact < then->facts + then->fact_count; fact++) {
        count += is_games_own(fact);
        kept += is_games_own(fact) && tdi_identity_find(now, fact->kind, fact->name);
    }
    return 2 * kept >= count;
}

bool tdi_replay_check_game(const tdi_Replay *replay, const tdi_Game *game) {
    if (has_recorded_id(replay, game->manifest))
        return true;
    const tdi_Stretch *last = td_array_at(&replay->stretches, replay->stretches.count - 1);
    tdi_Identity *now = tdi_identity_create(game, NULL);
    bool ok = now && (resembles(last->identity, now) || refuse_foreign(replay, game->manifest));
    tdi_identity_destroy(now);
    return ok;
}
