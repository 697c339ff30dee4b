// Worlds that keep what physics tells them.
#pragma once

#include "scenes.h"

#define MOST_HEARD 2048

typedef struct Report {
    td_Type type;
    td_Entity target;
    td_Hit hit; // as much of it as the message has
} Report;

// Begins and ends are in the order in which their handlers ran: ends first.
typedef struct Heard {
    int count;
    Report reports[MOST_HEARD];
} Heard;

// Without gravity. Null options mean the defaults.
td_World *hearing_world(Heard *heard, const td_WorldOptions *options);

void fall_by(td_World *world, float gravity);
td_Entity tagged(td_World *world, td_Entity entity, td_Type component);

int times_told(const Heard *heard, td_Type type, td_Entity target, td_Entity other);
// Fails if there is none.
td_Hit first_told(const Heard *heard, td_Type type, td_Entity target);

// Gives an entity a TD_OUTLINE.
td_Entity outlined(td_World *world, td_Entity entity, const td_Vec2 *points, int count);
