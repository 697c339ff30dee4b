// Which engine and which game made a recording, in enough detail to say what has changed since.
#pragma once

#include "host/record/bytes.h"
#include "host/run/game.h"

typedef enum tdi_FactKind {
    TDI_FACT_ENGINE,  // its version, and that of its rules
    TDI_FACT_SETTING, // of game.json, if the simulation depends on it
    TDI_FACT_FILE,    // the hash of a file of the simulation, or of an asset that rules can read
    TDI_FACT_TYPE,
    TDI_FACT_FIELD, // named "Type.field"
    TDI_FACT_SYSTEM,
    TDI_FACT_KINDS,
} tdi_FactKind;

typedef struct tdi_Fact {
    tdi_FactKind kind;
    const char *name, *value;
} tdi_Fact;

// All text is UTF-8 without control characters, also when it comes from a file.
typedef struct tdi_Identity {
    const char *id, *name;       // of the game
    const char *folder;          // absolute
    const char *relative_folder; // from the folder of the recording; empty if unknown
    int fact_count;
    const tdi_Fact *facts; // by kind, then name
} tdi_Identity;

// Describes a game that has been declared. `recording` is the path that `relative_folder` starts from, or
// null.
tdi_Identity *tdi_identity_create(const tdi_Game *game, const char *recording);
void tdi_identity_destroy(tdi_Identity *identity);

// Null if it has no such fact.
const tdi_Fact *tdi_identity_find(const tdi_Identity *identity, tdi_FactKind kind, const char *name);

// Whether all facts are the same.
bool tdi_identity_equal(const tdi_Identity *a, const tdi_Identity *b);

// Appends a line for each fact that differs, such as "sim.lua has changed\n", for at most `limit` of them
// and then a line with the number of the rest. Returns how many differ. Ids, names and folders do not count.
int tdi_identity_compare(const tdi_Identity *then, const tdi_Identity *now, int limit,
                         tdi_TextBuilder *lines);

// As a recording holds it. Taking one fails with the cursor, or for lack of memory.
void tdi_put_identity(tdi_TextBuilder *out, const tdi_Identity *identity);
tdi_Identity *tdi_take_identity(tdi_Cursor *in);
