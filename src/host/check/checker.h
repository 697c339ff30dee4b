// What the files of the checker's own process share. It runs none of the game's code.
#pragma once

#include "host/check/check.h"
#include "host/check/variants.h"

#include <string.h>

// One way of playing, and its process.
typedef struct tdi_Member {
    tdi_Variant variant;
    bool only_compiles;
    bool is_running;
    tdi_Child child;
    tdi_Heard answer;
    uint64_t steps, still_ns; // its progress when last seen, and for how long it has been that

    tdi_Parting parting;   // with any outcome but TDI_OUTCOME_SAME it plays no further
    tdi_Finding finding;   // where it differs
    char last_words[4096]; // of a crash
    bool was_killed;       // by another program or the system
    bool parts_combined;   // and not when it was played alone
} tdi_Member;

typedef struct tdi_CheckerBuild {
    char compiler[TDI_MAX_PATH], library[TDI_MAX_PATH]; // as in tdi_Errand
} tdi_CheckerBuild;

typedef struct tdi_Checker {
    tdi_CheckerOptions options;
    struct tdi_Batch *batch;
    char packs[sizeof(((tdi_Errand *)0)->packs)];
    char script[TDI_MAX_PATH]; // `options.input` as another process finds it, or empty
    bool has_c;
    int cores;
    tdi_CheckerBuild builds[TDI_BUILD_KINDS];
    tdi_Member reference, variants[TDI_MAX_VARIANTS];
    int variant_count;

    bool is_combined; // several variants share each process, and the first that parts ends the play
    bool is_repeated; // so what the game writes to standard error has been passed on already
    uint64_t ticks, played;
    bool wants_new_loader;
    tdi_StretchEnd end;
    char error[TD_MAX_ERROR]; // of the tick that failed
} tdi_Checker;

typedef struct tdi_Order {
    tdi_Member *member;
    tdi_Say say;
    const void *bytes;
    size_t size;
    const tdi_Heard *saved; // to be loaded first, or null
} tdi_Order;

// Gives the orders, to no more members at once than there are cores, and starts those that are not running.
// Afterwards each has its answer, or an outcome and no process. False only if a process cannot be started.
bool tdi_orders_give(const tdi_Checker *checker, const tdi_Order *orders, int count);

// Waits for the process to end by itself, and counts a bad exit status as a crash.
void tdi_member_finish(const tdi_Checker *checker, tdi_Member *member);
void tdi_member_kill(tdi_Member *member);

// Passes on what it has written to standard error.
void tdi_member_relay(tdi_Member *member);

// Compiles the game for each variant, and skips those for which that cannot be done.
bool tdi_checker_compile(tdi_Checker *checker);

// Null if all agree.
const tdi_Member *tdi_checker_first_to_part(const tdi_Checker *checker);

// Returns the verdict.
bool tdi_checker_report(const tdi_Checker *checker);

// Then its parting says nothing of the game.
static inline bool tdi_member_lacks_memory(const tdi_Member *member) {
    return member->was_killed || strstr(member->parting.error, "out of memory");
}

static inline bool tdi_member_plays(const tdi_Member *member) {
    return !member->variant.skipped[0] && member->parting.outcome == TDI_OUTCOME_SAME;
}
