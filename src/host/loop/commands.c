// Commands from the view, held while the world is stepping.
#include "host/loop/engine.h"

#include "base/core/bits.h"
#include "sim/world/world.h"
#include "tandem/messages.h"

#include <string.h>

// Followed by the value, which is then aligned as the record is.
typedef struct HeldCommand {
    _Alignas(16) int player;
    const TypeInfo *type;
    uint32_t size; // 0 for the default value
} HeldCommand;

static size_t record_size(size_t value_size) {
    return sizeof(HeldCommand) + tdi_round_up(value_size, _Alignof(HeldCommand));
}

bool td_engine_command(td_Engine *engine, int player, td_Type command, const void *value) {
    int least = command == TD_PLAYER_JOINED || command == TD_PLAYER_LEFT ? 0 : -1;
    if (!tdi_engine_check(engine, __func__) ||
        !tdi_engine_check_range(__func__, "the player", player, least, TD_MAX_PLAYERS - 1))
        return false;
    const td_World *readable = engine->in_frame ? td_past_latest(engine->past) : engine->world;
    const TypeInfo *type = tdi_check_role(readable, __func__, command, ROLE_COMMAND);
    if (!type || !tdi_check_value(readable, type, value))
        return false;
    if (engine->is_scripted)
        return true;
    if (!engine->in_frame)
        return td_world_command(engine->world, player, command, value);

    HeldCommand held = {player, type, value ? type->size : 0};
    if (record_size(held.size) > TDI_HELD_COMMAND_BYTES - engine->held_bytes)
        return td_error_set("td_engine_command: this frame's commands pass the limit of %d bytes",
                            TDI_HELD_COMMAND_BYTES);
    unsigned char *record = engine->held_commands + engine->held_bytes;
    memcpy(record, &held, sizeof held);
    if (held.size && !tdi_value_construct(td_system_allocator(), type, record + sizeof held, value))
        return false;
    engine->held_bytes += record_size(held.size);
    return true;
}

bool tdi_engine_release_commands(td_Engine *engine) {
    bool ok = true;
    for (size_t offset = 0; offset < engine->held_bytes;) {
        unsigned char *record = engine->held_commands + offset;
        HeldCommand held;
        memcpy(&held, record, sizeof held);
        void *value = held.size ? record + sizeof held : NULL;
        ok = ok && td_world_command(engine->world, held.player, held.type->id, value);
        if (value)
            tdi_value_destroy(held.type, value);
        offset += record_size(held.size);
    }
    engine->held_bytes = 0;
    return ok;
}
