// The public calls that send: messages, timers, requests, events and commands.
#include "base/core/text.h"
#include "sim/schedule/effects.h"
#include "sim/world/sim.h"

#include <math.h>

#define MAX_SECONDS 1e9

static const TypeInfo *check_mail(const td_World *world, const char *function, td_Type id, Role role,
                                  const void *value) {
    const TypeInfo *type =
        tdi_check_active(world, function) ? tdi_check_role(world, function, id, role) : NULL;
    return type && tdi_check_value(world, type, value) ? type : NULL;
}

bool td_send(td_World *world, td_Entity target, td_Type message, const void *value) {
    const TypeInfo *type = check_mail(world, __func__, message, ROLE_MESSAGE, value);
    if (type && !(world->access[message] & ACCESS_SEND))
        return tdi_refuse(world, "it sends %s, which it has not declared; add it to `sends`", type->name);
    return type && tdi_effect_submit(world, &(Effect){EFFECT_SEND, target, type, (void *)value});
}

static bool send_timed(td_World *world, const char *function, EffectKind kind, double seconds,
                       td_Entity target, td_Type message, const void *value) {
    const TypeInfo *type = check_mail(world, function, message, ROLE_MESSAGE, value);
    if (!type)
        return false;
    if (!(seconds >= 0 && seconds <= MAX_SECONDS))
        return tdi_refuse(world, "%s: the time for %s is %s seconds; expected 0 to 1e9", function, type->name,
                          TDI_F64_TEXT(seconds));
    uint64_t span = (uint64_t)round(seconds * world->foundation->tick_rate * CLOCK_UNIT);
    return tdi_effect_submit(world, &(Effect){kind, target, type, (void *)value, span ? span : 1});
}

bool td_send_after(td_World *world, double seconds, td_Entity target, td_Type message, const void *value) {
    return send_timed(world, __func__, EFFECT_SEND_AFTER, seconds, target, message, value);
}

bool td_send_every(td_World *world, double seconds, td_Entity target, td_Type message, const void *value) {
    return send_timed(world, __func__, EFFECT_SEND_EVERY, seconds, target, message, value);
}

bool td_send_at(td_World *world, uint64_t tick, td_Entity target, td_Type message, const void *value) {
    const TypeInfo *type = check_mail(world, __func__, message, ROLE_MESSAGE, value);
    if (type && tick <= tdi_clock(world)->tick)
        return tdi_refuse(world, "%s: the tick for %s is %llu; expected one after %llu", __func__, type->name,
                          (unsigned long long)tick, (unsigned long long)tdi_clock(world)->tick);
    return type && tdi_effect_submit(world, &(Effect){EFFECT_SEND_AT, target, type, (void *)value, tick});
}

bool td_request(td_World *world, int delay, td_Entity target, td_Type task, const void *request) {
    const TypeInfo *type = check_mail(world, __func__, task, ROLE_TASK, request);
    if (type && delay < 1)
        return tdi_refuse(world, "%s: the delay for %s is %d ticks; expected 1 or more", __func__, type->name,
                          delay);
    return type && tdi_effect_submit(world, &(Effect){EFFECT_SEND_AT, target, type, (void *)request,
                                                      tdi_clock(world)->tick + delay});
}

bool td_send_cancel(td_World *world, td_Entity target, td_Type message) {
    const TypeInfo *type = check_mail(world, __func__, message, ROLE_MESSAGE, NULL);
    return type && tdi_effect_submit(world, &(Effect){EFFECT_CANCEL, target, type});
}

bool td_emit(td_World *world, td_Type event, const void *value) {
    const TypeInfo *type = check_mail(world, __func__, event, ROLE_EVENT, value);
    if (type && world->mode == MODE_OWNER)
        return td_error_set("%s: %s belongs to no tick; emit events from a system", __func__, type->name);
    return type && tdi_effect_submit(world, &(Effect){EFFECT_EMIT, 0, type, (void *)value});
}

bool td_world_command(td_World *world, int player, td_Type command, const void *value) {
    const TypeInfo *type =
        tdi_check_owner(world, __func__) ? check_mail(world, __func__, command, ROLE_COMMAND, value) : NULL;
    if (!type)
        return false;
    int least = command == TD_PLAYER_JOINED || command == TD_PLAYER_LEFT ? 0 : -1;
    if (player < least || player >= TD_MAX_PLAYERS)
        return td_error_set("%s: the player of %s is %d; expected %d to %d", __func__, type->name, player,
                            least, TD_MAX_PLAYERS - 1);
    return tdi_count_post(world, type) && tdi_journal_add_command(world->sim, type, player, value);
}
