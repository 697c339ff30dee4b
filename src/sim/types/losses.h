// What a load could not carry over. It is gathered by field, and told once the load has succeeded.
#pragma once

#include "sim/types/stored.h"

typedef enum LossKind {
    LOSS_TYPE,     // a component, a singleton or pending messages
    LOSS_FIELD,    // it is gone
    LOSS_RETYPED,  // nothing converts
    LOSS_VALUE,    // this value does not, such as a name that an enum has lost
    LOSS_NUMBER,   // it was rounded or limited
    LOSS_ELEMENTS, // there was no room for all
    LOSS_KEYS,     // they became equal
    LOSS_ENTRIES,  // the values of a map that became a set
} LossKind;

typedef struct Site {
    const StoredType *root; // the component or singleton
    const char *record, *field;
} Site;

typedef struct Loss {
    LossKind kind;
    Site site;
    const char *from, *to; // names of types
    char example[40];
    int64_t count;
} Loss;

#define MAX_LOSSES 48

typedef struct Losses {
    int count;
    bool more; // than there is room for
    Loss items[MAX_LOSSES];
} Losses;

// `example` is null or has `length` bytes of any kind.
void tdi_loss_note(Losses *losses, Loss loss, const char *example, size_t length);

// Warns of each, but for those in types that a migration has read, and without `removals` those in fields
// and types that are gone. Returns whether there was any to warn of.
bool tdi_losses_report(const Losses *losses, bool removals);
