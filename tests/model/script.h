// What the rules of a program do. The same script runs on the model and on the engine, through an Actor.
// All that it reads goes into its dice, so one wrong answer changes all that it does next.
#pragma once

#include "model/program.h"

typedef enum Verb {
    SPAWN, // `amount` of `prefab`; gives the last
    DESPAWN,
    ADD,
    REMOVE,
    SET_PARENT, // to value.link
    WRITE,      // td_get_mut() or td_singleton_mut()
    WRITE_OWN,  // the column of the visited entity
    SEND,
    SEND_AFTER, // `amount` quarters of a tick
    SEND_EVERY, // `amount` quarters of a tick
    SEND_AT,    // tick `amount`
    REQUEST,    // in `amount` ticks
    CANCEL,
    EMIT,
    COMMAND,   // from player `amount`
    SET_SCALE, // to `amount` quarters
    FOLD,      // the double in value.number, into fold `amount`
    FAIL,      // with the message "planted `amount`."
} Verb;

typedef struct Action {
    Verb verb;
    td_Entity entity;
    Kind kind;
    int amount, prefab;
    Value value;
} Action;

// The entities that match a filter, with the value.number of its first term, if that has a value.
typedef struct Listing {
    int count;
    td_Entity entities[MAX_SLOTS];
    uint64_t numbers[MAX_SLOTS];
} Listing;

typedef struct Actor Actor;

struct Actor {
    bool (*alive)(Actor *actor, td_Entity entity);
    bool (*get)(Actor *actor, td_Entity entity, Kind kind, Value *value); // singletons ignore `entity`
    void (*list)(Actor *actor, const Filter *filter, Listing *listing);
    uint64_t (*act)(Actor *actor, const Action *action); // gives what the engine's call returns

    const Program *program;
    int tick, substep, population;
    double time, scale;
};

// One entity of one call of a system, or the call itself where there is no `each`.
typedef struct Visit {
    td_Entity entity, target;
    int batch_count, player;
    float dt;
    uint64_t draw;
    bool present[MAX_TERMS];
    Value own[MAX_TERMS], message;
} Visit;

// Both return a digest of all that they saw.
uint64_t script_visit(Actor *actor, int rule, const Visit *visit);
uint64_t script_edit(Actor *actor, td_Random dice, int count);

bool script_condition(Actor *actor, int rule);
