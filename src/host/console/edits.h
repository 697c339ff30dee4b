// What the files of the edits share.
#pragma once

#include "host/console/place.h"

typedef struct tdi_Edit {
    td_World *world;
    const char *at; // after the verb
    tdi_TextBuilder *canonical, *outcome;
} tdi_Edit;

// Reads a value, and puts it in the canonical line after a space.
bool tdi_edit_take_value(tdi_Edit *edit, const char *name, const TypeInfo *type, Range range, void *value);

// The last check before anything changes.
bool tdi_edit_is_complete(const tdi_Edit *edit);

bool tdi_edit_check_writable(const TypeInfo *component);

bool tdi_edit_spawn(tdi_Edit *edit);

// A line that sends: TYPE [{FIELDS}] [to ENTITY] [from PLAYER].
typedef struct tdi_Sending {
    const TypeInfo *type;
    void *value;
    Sequence holder;
    td_Entity target;
    int player;
} tdi_Sending;

// Start it zeroed, and free it also after a failure.
bool tdi_sending_read(tdi_Edit *edit, unsigned roles, tdi_Sending *sending);
void tdi_sending_free(tdi_Sending *sending);

bool tdi_edit_send(tdi_Edit *edit);
