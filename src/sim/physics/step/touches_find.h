// Finds what touches in a step. The pairs that the game already knows of are only ticked off.
#pragma once

#include "sim/physics/step/paths.h"

// Two pieces that touch, or a blow between them.
typedef struct tdi_Meeting {
    tdi_Touch pair;
    uint64_t rank;         // orders the meetings of one pair, by the state alone
    td_Vec2 point, normal; // from `high` towards `low`
    float speed, impulse;  // of a blow
} tdi_Meeting;

typedef struct tdi_Meetings {
    TDI_ROOM(tdi_Meeting) all;
    int count;
} tdi_Meetings;

// What one task has found, in any order.
typedef struct tdi_Findings {
    _Alignas(TDI_CACHE_LINE) tdi_Meetings begun;
    tdi_Meetings blows;
    int fast_count;      // of pieces that could cross a sensor unseen
    uint32_t fast_flags; // of those together
    bool failed;
} tdi_Findings;

struct tdi_TouchWork {
    const tdi_Touch *known; // the world's
    int known_count;
    TDI_ROOM(_Atomic bool) lasting; // for each of those
    // Which of them lay undisturbed. That holds while the list and the still pieces keep these stamps.
    TDI_ROOM(bool) dormant;
    uint64_t dormant_stamps[3];
    TDI_ROOM(tdi_Findings) findings;
    int finding_count;
    tdi_Paths paths;
    tdi_Meetings begun, blows; // of all tasks
};

static inline bool tdi_touch_before(tdi_Touch a, tdi_Touch b) {
    return a.low != b.low ? a.low < b.low : a.high < b.high;
}

// Whether the entity is to be told of a blow at this speed.
static inline bool tdi_blow_is_felt(const tdi_Step *step, td_Entity entity, float speed) {
    const td_ReportHits *report = tdi_store_get(step->store, entity, TD_REPORT_HITS);
    return report && speed >= report->min_speed;
}

// Fills `findings` and `lasting` of the step's work, whose `known` must be set.
bool tdi_touches_find(tdi_Step *step);
