// What one part of a tick has written: as a digest, or in full so that another run's can be set against it.
#pragma once

#include "base/core/text.h"
#include "sim/schedule/system.h"

typedef enum tdi_SubjectKind {
    TDI_SUBJECT_STATE,  // all of it, and the tick's events if `with_events`
    TDI_SUBJECT_MAIL,   // the engine's hidden singletons
    TDI_SUBJECT_SYSTEM, // what it may write, which for one that runs alone is all state, and what it has
                        // queued
} tdi_SubjectKind;

typedef struct tdi_Subject {
    tdi_SubjectKind kind;
    const System *system;
    bool with_events;
} tdi_Subject;

// Evidence is a u64 size and a saved world of that size, or 0 and none; and then records. A record is
// followed, if it has a type, by the description of that, a column's entities, and `count` values.
typedef enum tdi_ExhibitKind {
    TDI_EXHIBIT_NONE,
    TDI_EXHIBIT_COLUMN,
    TDI_EXHIBIT_VALUES, // a singleton, or events
    TDI_EXHIBIT_EFFECT, // for EFFECT_ASK the amount is its kind, and the values are the slot and the note
} tdi_ExhibitKind;

typedef struct tdi_Exhibit {
    uint32_t kind, effect;
    td_Type type;
    int32_t count;
    td_Entity entity;
    uint64_t amount;
} tdi_Exhibit;

uint64_t tdi_evidence_digest(const Sim *sim, tdi_Subject subject);
void tdi_evidence_append(const Sim *sim, tdi_Subject subject, tdi_TextBuilder *out);

// Of the types, prefabs and systems, by whose numbers evidence goes.
uint64_t tdi_declarations_digest(const Sim *sim);
