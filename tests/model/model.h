// The naive model of a world: one thread, plain arrays, and a snapshot is an assignment.
#pragma once

#include "model/script.h"

#define MAX_MAIL 2048
#define MAX_EFFECTS 2048

typedef struct Entity {
    td_Entity handle; // while dead, the one that the slot will give next
    bool alive;
    Set components;
    Value values[COMPONENT_COUNT];
    Set unseen[COMPONENT_COUNT];     // the rules that have not visited it since it changed
    int changed_in[COMPONENT_COUNT]; // an edit belongs to the next tick
    int attached;                    // orders siblings
} Entity;

// A message, command, timer or event.
typedef struct Mail {
    Kind kind;
    td_Entity target;
    Value value;
    int player;
    Set unseen;   // by these handlers
    bool by_tick; // otherwise `due` and `period` are game time
    int64_t due, period;
} Mail;

typedef struct MailList {
    int count;
    Mail items[MAX_MAIL];
} MailList;

typedef struct Model {
    const Program *program;
    bool in_tick;
    int tick, unpaused_ticks;
    int64_t game_time; // in 65536ths of a tick
    int scale;         // in quarters

    Entity slots[MAX_SLOTS];
    int slot_count, free_count, attachments;
    int free_slots[MAX_SLOTS];
    int count;
    td_Entity order[MAX_SLOTS]; // of iteration: table after table
    Value singletons[STORED_COUNT];

    MailList commands, letters, timers; // each in the order of creation
    MailList events;                    // `due` is the tick; they stay until the test clears them
} Model;

// How a tick ended.
typedef struct Outcome {
    uint64_t digests[MAX_RULES]; // sums over each rule's visits
    bool failed;
    char place[48], cause[48]; // parts of the message
} Outcome;

// model_store.c

static inline int slot_of(td_Entity entity) {
    return (int)(uint32_t)entity;
}

// Null unless it is alive.
const Entity *model_find(const Model *model, td_Entity entity);
// Its place in its table.
int model_row(const Model *model, td_Entity entity);
bool model_matches(const Model *model, td_Entity entity, const Filter *filter);
bool model_get(const Model *model, td_Entity entity, Kind kind, Value *value);
void model_list(const Model *model, const Filter *filter, Listing *listing);
int model_children(const Model *model, td_Entity parent, td_Entity *children);

td_Entity model_spawn(Model *model, int prefab);
// The rest take living entities.
void model_despawn(Model *model, td_Entity entity);
void model_add(Model *model, td_Entity entity, Kind kind, const Value *value);
void model_remove(Model *model, td_Entity entity, Kind kind);
// False for a cycle.
bool model_set_parent(Model *model, td_Entity child, td_Entity parent);
void model_update_transform(Model *model, td_Entity entity);

// model_mail.c

Set model_handlers(const Model *model, Kind kind);
void model_post(Model *model, Kind kind, td_Entity target, const Value *value, Set unseen);
// Takes any action from SEND to SET_SCALE at once.
void model_apply_mail(Model *model, const Action *action);
// Advances the clock, and posts commands and due timers.
void model_begin_tick(Model *model);

// model_effects.c

typedef struct Effect {
    Action action;
    int rule;
    Set unseen; // of a message
} Effect;

// The model as a script sees it, with all that lasts no longer than a tick.
typedef struct ModelActor {
    Actor actor;
    Model *model;
    const Entity *readable; // the slots, or their copy from before a for-each rule began
    Outcome outcome;

    int rule; // -1 between ticks
    const td_Entity *batch;
    int batch_count;
    double block_totals[2];

    Set despawned_itself[MAX_SLOTS]; // in these rules, since the last landing
    int effect_count, provisional_count;
    Effect effects[MAX_EFFECTS];
} ModelActor;

// Returns the script's side of it, set up for edits.
Actor *model_actor_init(ModelActor *actor, Model *model);
double fold_together(td_FoldKind kind, double total, double value);
// A held message is one to a provisional handle.
bool model_is_message(const Effect *effect, bool held);
void model_land(ModelActor *actor);

// model_tick.c

// After a failure the model is unchanged, but for its commands.
Outcome model_step(Model *model);
