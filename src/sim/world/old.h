// What a migration reads: the bytes of the save and, from the second migration on, whatever the earlier ones
// have changed. That is found by comparing saves of the world from before the first and after the latest.
#pragma once

#include "sim/store/state.h"
#include "sim/world/world.h"
#include "tandem/migration.h"

typedef struct OldRow OldRow;

// One save, with indices that are made when first needed.
typedef struct OldLayer {
    Saved saved;
    void *bytes; // its own, or null
    size_t size;
    td_FrameMemory *temporary;
    td_Array rows;     // of OldRow, by the index of a handle
    td_HashMap starts; // from a column whose values differ in size to a td_Array of where each begins
} OldLayer;

struct td_Old {
    td_World *world;
    OldLayer original, loaded, latest;
    td_Array lists; // of td_Array: what td_old_entities() has given
    bool failed;    // memory ran out
};

void tdi_old_init(td_Old *old, td_World *world, const Saved *saved);
void tdi_old_free(td_Old *old);

// Makes `loaded` or `latest` the world as it is now.
bool tdi_old_capture(td_Old *old, OldLayer *layer);

// lua/data/old.lua repeats this.
typedef struct OldField {
    const char *name;
    StoredType *type;
    const uint8_t *at, *end;
    const Saved *saved;
} OldField;

#define MAX_OLD_FIELDS (2 * TD_MAX_FIELDS)

// Today's type for a name that a migration gives, or null.
const TypeInfo *tdi_old_successor(const td_Old *old, const char *name);

// The fields of a component, or with entity 0 of a singleton. Returns their count, or -1 if there is none.
int tdi_old_fields(td_Old *old, td_Entity entity, const char *name, OldField fields[MAX_OLD_FIELDS]);
