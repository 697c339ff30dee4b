// The serial order of the systems, and which of them must wait for which.
#pragma once

#include "sim/world/world.h"

// Systems that may run together, after which their effects land.
typedef struct Segment {
    int first, count;
    int substeps;   // of the last segment of a group; otherwise 1
    int loop_start; // the segment at which that group begins
} Segment;

#define MAX_SUBSYSTEMS 64

typedef struct Subsystem {
    const char *name;
    int worker; // -1 until it is assigned
} Subsystem;

typedef struct Plan {
    int count;
    System *declared[TD_MAX_SYSTEMS];
    System *ordered[TD_MAX_SYSTEMS];
    int subsystem_count;
    Subsystem subsystems[MAX_SUBSYSTEMS];

    bool ready; // the rest is up to date
    int segment_count;
    Segment segments[TD_MAX_SYSTEMS];
    System *first_handler;
} Plan;

// Takes the system into the serial order, or refuses it and changes nothing.
bool tdi_plan_add(Sim *sim, System *system);

// Makes the plan ready.
bool tdi_plan_prepare(Sim *sim);

void tdi_plan_free_users(const Plan *plan);

// Null if there is none of that name.
System *tdi_plan_find(const Plan *plan, const char *name);

// Sorts `declared` into `ordered`, or leaves that as it was and names the cycle.
bool tdi_plan_order(Plan *plan, td_Allocator *allocator);

// Whether one system names the other so that it comes first.
bool tdi_declared_before(const System *first, const System *second);

// Whether their declarations keep two systems of one segment from running together.
bool tdi_must_wait(const System *earlier, const System *later);

const char *tdi_stage_name(td_Stage stage);

// From 0 for pre_update.
int tdi_stage_rank(td_Stage stage);
