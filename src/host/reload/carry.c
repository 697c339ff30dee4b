#include "host/reload/carry.h"

#include "sim/world/sim.h"
#include "tandem/messages.h"
#include "tandem/snapshot.h"

#include <stdlib.h>

// By way of its text form, which names the fields.
static bool carry_command(const td_World *from, td_World *to, const Command *command) {
    td_Type type = td_type_find(to, command->type->name);
    int length = type ? td_value_format(from, command->type->id, command->value.items, NULL, 0) : -1;
    if (length < 0)
        return false;
    char *text = malloc((size_t)length + 1);
    void *value = malloc(td_type_size(to, type) + 1);
    bool ok = text && value ? td_value_init(to, type, value) : td_error_set("out of memory");
    if (ok) {
        td_value_format(from, command->type->id, command->value.items, text, (size_t)length + 1);
        ok = td_value_parse(to, type, text, value) && td_world_command(to, command->player, type, value);
        td_value_free(to, type, value);
    }
    free(text);
    free(value);
    return ok;
}

bool tdi_carry_world(td_World *from, td_World *to) {
    td_Snapshot *snapshot = td_snapshot_create(from);
    bool restored = snapshot && td_world_restore(to, snapshot);
    td_snapshot_destroy(snapshot);
    if (!restored)
        return td_error_set("the world cannot be carried over to the new code: %s", td_error());
    Remarks *remarks = &to->sim->remarks;
    remarks->shown_version++;
    if (!tdi_debug_copy(&remarks->shown, &from->sim->remarks.shown))
        return false;
    int count;
    const Command *waiting = tdi_journal_waiting(from->sim, &count);
    for (int i = 0; i < count; i++)
        if (!carry_command(from, to, &waiting[i]))
            td_log(TD_LOG_WARNING, "a waiting %s command was dropped: %s", waiting[i].type->name, td_error());
    return true;
}
