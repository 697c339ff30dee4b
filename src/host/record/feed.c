// Gives a world what a recorded tick was given.
#include "host/record/reader.h"

#include "sim/world/sim.h"

static void feed_input(const tdi_RecordItem *tick, Sim *sim) {
    memset(sim->input, 0, sizeof sim->input);
    for (int player = 0; player < TD_MAX_PLAYERS; player++) {
        sim->input[player].pointer_x = tick->input[player].pointer_x;
        sim->input[player].pointer_y = tick->input[player].pointer_y;
        sim->input[player].heading = tick->input[player].heading;
    }
    for (int action = 0; action < sim->action_count; action++) {
        // Mostly it has kept its number, so the search starts there.
        for (int i = 0; i < tick->action_count; i++) {
            int recorded = (action + i) % tick->action_count;
            if (strcmp(tick->actions[recorded], sim->actions[action].name) != 0)
                continue;
            for (int player = 0; player < TD_MAX_PLAYERS; player++)
                sim->input[player].actions[action] = tick->input[player].actions[recorded];
            break;
        }
    }
}

static bool feed_command(const tdi_RecordCommand *command, td_World *world) {
    const TypeInfo *type = tdi_schema_find(&world->foundation->schema, command->type);
    if (!type || type->hidden || type->role != ROLE_COMMAND)
        return td_error_set("the game has no command %s", command->type);
    td_Allocator *allocator = world->foundation->general;
    void *value = td_allocate(allocator, type->size + 1, type->alignment);
    bool is_made = value && td_value_init(world, type->id, value);
    bool ok = is_made && td_value_parse(world, type->id, command->text, value) &&
              td_world_command(world, command->player, type->id, value);
    if (is_made)
        td_value_free(world, type->id, value);
    td_release(allocator, value, type->size + 1, type->alignment);
    return ok || td_error_set("the recorded command %s cannot be sent: %s", command->type, td_error());
}

bool tdi_record_feed(const tdi_RecordItem *tick, td_World *world) {
    feed_input(tick, world->sim);
    tdi_journal_drop_waiting(world->sim);
    bool ok = true;
    for (int i = 0; i < tick->command_count; i++)
        ok &= feed_command(&tick->commands[i], world);
    return ok;
}
