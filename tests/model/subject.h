// A program on the real engine, through its public API alone.
#pragma once

#include "model/script.h"
#include "tandem/past.h"
#include "tandem/world.h"

#include <stdatomic.h>

typedef struct Subject Subject;

// The `user` of a system or task.
typedef struct Binding {
    Subject *subject;
    int number; // of the rule, or the task's kind
} Binding;

struct Subject {
    const Program *program;
    td_World *world;
    td_Past *past;
    td_Type types[KIND_COUNT];
    td_Prefab prefabs[PREFAB_COUNT];
    Binding rules[MAX_RULES], tasks[KIND_COUNT];
    _Atomic uint64_t digests[MAX_RULES]; // sums over each rule's visits
};

// subject.c

// The dice choose the order in which types are declared, which must not matter.
Subject *subject_create(const Program *program, const td_WorldOptions *options, td_Random *dice);
void subject_destroy(Subject *subject);

// subject_values.c

// Room for a value of any type in the engine's form.
typedef struct Stored {
    uint64_t number;
    td_Entity link;
    td_List list;
    td_Map map;
    td_Text text; // follows from `number`
} Stored;

// The description of a type that the engine does not have already. Its fields are in `fields`.
td_TypeDef stored_def(td_World *world, Kind kind, td_Field fields[static 6]);
// Ends the program if the value is not sound, since it may be on any thread.
Value stored_read(const td_World *world, Kind kind, const void *stored);
void stored_write(td_World *world, Kind kind, void *stored, const Value *value);

// subject_actor.c

typedef struct SubjectActor {
    Actor actor;
    const Subject *subject;
    const td_World *view;
    td_World *world; // the same, or null where nothing may be changed
    const td_Batch *batch;
    int row;
} SubjectActor;

SubjectActor subject_actor(const Subject *subject, const td_World *view, td_World *world);
void subject_terms(const Subject *subject, const Filter *filter, td_Term *terms);
void subject_run_rule(td_World *world, const td_Batch *batch);
bool subject_condition(const td_World *world, void *binding);
