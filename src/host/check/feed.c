#include "host/check/feed.h"

#include "sim/types/text_form.h"
#include "sim/world/sim.h"

// Followed by the value's text, with its terminator. One of no type ends the feed.
typedef struct FedCommand {
    td_Type type;
    int player;
} FedCommand;

void tdi_feed_append(const td_World *world, tdi_TextBuilder *out) {
    tdi_text_append_n(out, (const char *)world->sim->input, sizeof world->sim->input);
    int count;
    const Command *commands = tdi_journal_waiting(world->sim, &count);
    for (int i = 0; i < count; i++) {
        FedCommand fed = {commands[i].type->id, commands[i].player};
        tdi_text_append_n(out, (const char *)&fed, sizeof fed);
        tdi_value_format_with(out, commands[i].type, commands[i].value.items, TEXT_NAMES);
        tdi_text_append_char(out, '\0');
    }
    tdi_text_append_n(out, (const char *)&(FedCommand){0}, sizeof(FedCommand));
}

static bool add_command(td_World *world, FedCommand fed, const char *text) {
    const TypeInfo *type = tdi_type(world, fed.type);
    td_Allocator *allocator = world->foundation->general;
    Sequence value = {0};
    bool added = tdi_sequence_push(allocator, type, &value, NULL) &&
                 tdi_value_parse(allocator, type, text, value.items) &&
                 tdi_journal_add_command(world->sim, type, fed.player, value.items);
    tdi_sequence_free(type, &value);
    return added;
}

bool tdi_feed_apply(td_World *world, const char **feed) {
    memcpy(world->sim->input, *feed, sizeof world->sim->input);
    *feed += sizeof world->sim->input;
    tdi_journal_drop_waiting(world->sim);
    for (FedCommand fed;; *feed += strlen(*feed) + 1) {
        memcpy(&fed, *feed, sizeof fed);
        *feed += sizeof fed;
        if (!fed.type)
            return true;
        if (!add_command(world, fed, *feed))
            return false;
    }
}
