// Which fields differ after a divergence. Hashes cannot tell, but keyframes can.
#include "host/replay/state.h"

#include "sim/store/compare.h"
#include "tandem/clock.h"

#include <inttypes.h>
#include <stdio.h>

#define LISTED_DIFFERENCES 4

typedef struct Versions {
    const tdi_Identity *then, *now;
} Versions;

static bool has_more_types_or_fields(const tdi_Identity *identity, const tdi_Identity *other) {
    for (const tdi_Fact *fact = identity->facts; fact < identity->facts + identity->fact_count; fact++)
        if ((fact->kind == TDI_FACT_TYPE || fact->kind == TDI_FACT_FIELD) &&
            !tdi_identity_find(other, fact->kind, fact->name))
            return true;
    return false;
}

// An identity leaves out the engine's own types.
static bool is_not_new(const char *type, const char *field, const void *user) {
    const Versions *versions = user;
    char name[TDI_MAX_PATH];
    snprintf(name, sizeof name, "%s%s%s", type, field ? "." : "", field ? field : "");
    tdi_FactKind kind = field ? TDI_FACT_FIELD : TDI_FACT_TYPE;
    return tdi_identity_find(versions->then, kind, name) || !tdi_identity_find(versions->now, kind, name);
}

// With `passes_jumps` it also takes in the jumps on the way, as long as the recorded rules stay the same.
static bool reach_keyframe(tdi_Player *player, bool passes_jumps) {
    const tdi_RecordItem *next = &player->next;
    if (tdi_recording_keyframe_before(player->replay->recording, UINT64_MAX) < next->position)
        return false;
    for (bool ok = true; ok && !tdi_player_is_at_failure(player);) {
        if (next->kind == TDI_ITEM_KEYFRAME)
            return true;
        if (tdi_player_has_tick(player))
            ok = tdi_player_run_unheard(player, next->position + 1, 0);
        else if (next->kind == TDI_ITEM_TICK)
            ok = tdi_player_read(player);
        else
            ok = next->kind == TDI_ITEM_JUMP && passes_jumps &&
                 tdi_identity_equal(next->identity, player->divergence.identity) &&
                 tdi_player_take_jump(player);
    }
    return false;
}

void tdi_player_append_differences(tdi_Player *player, tdi_TextBuilder *text) {
    td_World *world = player->run->game->world;
    Versions versions = {player->divergence.identity, player->identity};
    bool is_reshaped = has_more_types_or_fields(versions.then, versions.now) ||
                       has_more_types_or_fields(versions.now, versions.then);
    tdi_FieldFilter shared = {is_not_new, &versions};
    tdi_Difference differences[LISTED_DIFFERENCES];
    int count = 0, agreed = 0;
    uint64_t agreed_tick = 0;
    tdi_Output output = tdi_silence_world(world);
    player->is_following = true;
    while (count == 0 && (is_reshaped || !agreed) && reach_keyframe(player, is_reshaped)) {
        tdi_State recorded = {0};
        recorded.bytes = tdi_recording_state(player->replay->recording, &recorded.size);
        count = recorded.bytes
                    ? tdi_world_compare_among(world, recorded, (tdi_State){0}, is_reshaped ? &shared : NULL,
                                              differences, TD_COUNT(differences))
                    : -1;
        if (count == 0) {
            agreed++;
            agreed_tick = td_tick(world);
            count = tdi_player_read(player) ? 0 : -1;
        }
    }
    td_world_set_output(world, output.sink, output.user);

    if (is_reshaped)
        tdi_text_append(text, "\nHashes cover types, so fields that are new or gone are enough for that.");
    if (agreed && is_reshaped)
        tdi_text_printf(
            text, "\nThe fields that both versions have agree at each keyframe up to tick %" PRIu64 "%s",
            agreed_tick, player->next.kind == TDI_ITEM_END ? ", the end." : ".");
    else if (agreed)
        tdi_text_printf(text, "\nAt the next keyframe, of tick %" PRIu64 ", all fields agree.", agreed_tick);
    if (count > 0)
        tdi_text_printf(
            text, "\nAt the next keyframe, of tick %" PRIu64 ", these differ first (recorded against now):",
            td_tick(world));
    for (int i = 0; i < count; i++) {
        tdi_text_append(text, "\n  ");
        tdi_difference_append(text, &differences[i]);
    }
}
