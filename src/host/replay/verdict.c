// What the player says: of changed rules, of a divergence, and of how the recording ends.
#include "host/replay/state.h"

#include "tandem/clock.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define LISTED_CHANGES 8

static const char *plural(uint64_t count, const char *ending) {
    return count == 1 ? "" : ending;
}

// Appends a heading and an indented line for each change, or nothing if there is none.
static bool append_changes(const tdi_Player *player, const tdi_Identity *then, const char *heading,
                           tdi_TextBuilder *text) {
    tdi_TextBuilder lines = {.allocator = td_system_allocator()};
    bool has_changed = tdi_identity_compare(then, player->identity, LISTED_CHANGES, &lines) > 0;
    if (has_changed)
        tdi_text_append(text, heading);
    for (const char *line = tdi_text_string(&lines); *line; line += *line == '\n') {
        int length = (int)strcspn(line, "\n");
        tdi_text_printf(text, "\n  %.*s", length, line);
        line += length;
    }
    tdi_text_free(&lines);
    return has_changed;
}

static void append_cause(const tdi_Player *player, const tdi_Identity *then, tdi_TextBuilder *text) {
    if (!append_changes(player, then, "\nThese have changed since it was recorded:", text))
        tdi_text_printf(
            text,
            "\nNeither the game nor the engine has changed, so the rules may not be deterministic. "
            "To find the cause, run: tandem check %s",
            player->run->game->manifest->folder);
}

static void append_divergence(const tdi_Player *player, tdi_TextBuilder *text) {
    const tdi_Divergence *at = &player->divergence;
    tdi_text_printf(text, "%s diverges ", player->replay->path);
    if (at->ticks > 1)
        tdi_text_printf(text, "between ticks %" PRIu64 " and %" PRIu64, at->tick - at->ticks + 1, at->tick);
    else
        tdi_text_printf(text, "at tick %" PRIu64, at->tick);
    if (at->position != at->tick)
        tdi_text_printf(text, " (position %" PRIu64 ")", at->position);
    if (at->ticks == 0)
        tdi_text_append(text, at->position == player->replay->info->first
                                  ? ", in its first state"
                                  : ", in the state that was set there");
    append_cause(player, at->identity, text);
}

static void log_and_free(td_LogLevel level, tdi_TextBuilder *text) {
    if (text->length)
        td_log(level, "%s", tdi_text_string(text));
    tdi_text_free(text);
}

static const tdi_Identity *identity_at(const tdi_Player *player, uint64_t position) {
    const tdi_Stretch *stretches = player->replay->stretches.items;
    return stretches[tdi_replay_stretch_at(player->replay, position)].identity;
}

static void tell_of_approximation(tdi_Player *player) {
    tdi_TextBuilder text = {.allocator = td_system_allocator()};
    player->has_told_approximation = append_changes(
        player, identity_at(player, tdi_player_position(player)),
        "the replay is approximate, and is put right at each keyframe, since other rules recorded it:",
        &text);
    log_and_free(TD_LOG_WARNING, &text);
}

static void tell_of_ending(tdi_Player *player) {
    const tdi_Replay *replay = player->replay;
    const tdi_RecordingInfo *info = replay->info;
    char text[TD_MAX_ERROR];
    tdi_copy_printable(text, sizeof text, info->ending_text, true);
    player->has_told_ending = true;
    if (player->has_survived && replay->ends_in_crash)
        td_log(TD_LOG_INFO,
               "the recorded crash does not happen in its tick: it is mended, or was not in the rules");
    else if (player->has_survived)
        td_log(TD_LOG_INFO, "the recorded failure no longer happens. It was: %s", replay->failure);
    if (info->ending == TDI_ENDING_WHOLE && text[0] && !replay->ends_badly)
        td_log(TD_LOG_INFO, "the recorded run ended on a failure outside its ticks: %s", text);
    else if (info->ending == TDI_ENDING_CUT || (info->ending == TDI_ENDING_CRASHED && !replay->ends_badly) ||
             (info->ending == TDI_ENDING_CORRUPT && !player->verifies))
        td_log(TD_LOG_WARNING, "%s", text);
}

static void warn_of_crash(tdi_Player *player) {
    player->has_told_crash = true;
    td_log(TD_LOG_WARNING,
           "the recorded run crashed in tick %" PRIu64
           ", which is next; if this one dies too, the crash still happens",
           td_tick(player->run->game->world) + 1);
}

void tdi_player_tell(tdi_Player *player) {
    if (player->verifies && player->divergence.found)
        return;
    int stretch = tdi_replay_stretch_at(player->replay, tdi_player_position(player));
    if (!player->verifies && !player->has_told_approximation && !player->has_same_rules[stretch])
        tell_of_approximation(player);
    if (player->divergence.found && !player->has_told_divergence) {
        tdi_TextBuilder text = {.allocator = td_system_allocator()};
        append_divergence(player, &text);
        log_and_free(TD_LOG_WARNING, &text);
        player->has_told_divergence = true;
    }
    if (tdi_player_is_at_failure(player) && player->replay->ends_in_crash && !player->has_told_crash &&
        player->end == player->replay->info->last)
        warn_of_crash(player);
    if (player->next.kind == TDI_ITEM_END && !player->has_told_ending)
        tell_of_ending(player);
}

// Messages name files by the game's folder as it was given, so any other folder may stand for today's.
static bool is_same_message(const char *then, const char *now, const char *folder) {
    char path[TDI_MAX_PATH], part[TD_MAX_ERROR];
    if (!tdi_path_format(path, "%s/", folder))
        return false;
    for (bool is_first = true;; is_first = false) {
        const char *next = strstr(now, path);
        size_t length = next ? (size_t)(next - now) : strlen(now), left = strlen(then);
        if (!next)
            return length <= left && strcmp(is_first ? then : then + left - length, now) == 0;
        snprintf(part, sizeof part, "%.*s", (int)length, now);
        const char *found = strstr(then, part);
        if (!found || (is_first && found != then))
            return false;
        then = found + length;
        now = next + strlen(path);
    }
}

static void append_recurrence(const tdi_Player *player, const char *failure, tdi_TextBuilder *text) {
    char printable[TD_MAX_ERROR];
    tdi_copy_printable(printable, sizeof printable, failure, true);
    if (player->replay->ends_in_crash)
        tdi_text_append(text, "the tick that crashed now fails with a message");
    else if (is_same_message(player->replay->failure, printable, player->run->game->manifest->folder))
        tdi_text_append(text, "the recorded failure still happens");
    else
        tdi_text_printf(text, "the tick that failed still fails. Its recorded message was: %s",
                        player->replay->failure);
}

// A fix mostly changes the rules, so a divergence must not keep the author from learning whether it worked.
static void try_last_tick(tdi_Player *player) {
    uint64_t last = player->replay->info->last;
    player->target = last - 1;
    player->is_seeking = player->is_following = player->is_lost = true;
    player->has_set_out = false;
    if (!tdi_player_pursue(player, 0)) {
        td_log(TD_LOG_INFO, "from the last keyframe, the tick that failed cannot be reached: %s", td_error());
        return;
    }
    if (player->replay->ends_in_crash)
        warn_of_crash(player);
    if (tdi_player_run_unheard(player, last, 0))
        td_log(TD_LOG_INFO, "played from the last keyframe, the tick that the recording ended on succeeds");
    else
        td_log(TD_LOG_INFO, "played from the last keyframe, the tick that the recording ended on fails: %s",
               td_error());
}

static bool conclude_divergence(tdi_Player *player) {
    tdi_TextBuilder text = {.allocator = td_system_allocator()};
    append_divergence(player, &text);
    tdi_player_append_differences(player, &text);
    bool tries_ending = player->replay->ends_badly && player->end == player->replay->info->last;
    if (tries_ending) {
        // It comes first, in case the crash is still there.
        td_log(TD_LOG_ERROR, "%s", tdi_text_string(&text));
        try_last_tick(player);
        td_error_set("%s does not verify", player->replay->path);
    } else {
        td_error_set("%s", tdi_text_string(&text));
    }
    tdi_text_free(&text);
    return false;
}

static void tell_of_new_failure(const tdi_Player *player) {
    tdi_TextBuilder text = {.allocator = td_system_allocator()};
    tdi_text_printf(&text, "%s diverges by tick %" PRIu64 ", which fails now and did not then",
                    player->replay->path, td_tick(player->run->game->world) + 1);
    append_cause(player, player->next.identity, &text);
    log_and_free(TD_LOG_ERROR, &text);
}

static void tell_of_success(const tdi_Player *player) {
    const tdi_Replay *replay = player->replay;
    tdi_TextBuilder text = {.allocator = td_system_allocator()};
    tdi_text_printf(&text, "verified %s: %" PRIu64 " tick%s, %" PRIu64 " hash%s", replay->path, player->ticks,
                    plural(player->ticks, "s"), player->hashes, plural(player->hashes, "es"));
    if (player->jumps)
        tdi_text_printf(&text, ", %" PRIu64 " jump%s", player->jumps, plural(player->jumps, "s"));
    if (player->unchecked)
        tdi_text_printf(&text, "; no hash covers the last %" PRIu64, player->unchecked);
    if (player->skipped)
        tdi_text_printf(&text, "\nLeft out: %" PRIu64 " tick%s that other code recorded before a reload",
                        player->skipped, plural(player->skipped, "s"));
    append_changes(player, identity_at(player, player->end),
                   "\nIt still matches, though these have changed since it was recorded:", &text);
    log_and_free(TD_LOG_INFO, &text);
}

bool tdi_player_conclude(tdi_Player *player, const char *failure) {
    if (player->divergence.found)
        return conclude_divergence(player);
    if (!failure) {
        tell_of_success(player);
        const tdi_RecordingInfo *info = player->replay->info;
        return info->ending != TDI_ENDING_CORRUPT || player->run->options.ticks <= info->last ||
               td_error_set("%s", info->ending_text);
    }
    if (player->has_tick_failed && !tdi_player_is_at_failure(player)) {
        tell_of_new_failure(player);
    } else if (player->has_tick_failed) {
        tdi_TextBuilder text = {.allocator = td_system_allocator()};
        tell_of_success(player);
        append_recurrence(player, failure, &text);
        log_and_free(TD_LOG_INFO, &text);
    }
    return true;
}
