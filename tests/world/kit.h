// A small game's types, and worlds that have them.
#pragma once

#include "support/test.h"
#include "tandem/clock.h"
#include "tandem/collections.h"
#include "tandem/messages.h"
#include "tandem/snapshot.h"
#include "tandem/string_id.h"
#include "tandem/system.h"
#include "tandem/transform.h"
#include "tandem/world.h"

typedef struct Health {
    int32_t hp; // default 3
} Health;

typedef struct Link {
    td_Entity to;
} Link;

typedef struct Bag {
    td_List items; // of int32_t
} Bag;

typedef struct Score {
    int64_t count;
    double total;
    td_Entity last;
} Score;

typedef struct Damage {
    int32_t amount; // default 1, and never below 0
} Damage;

// The same in every world of the kit. Heat is a Health that tracks changes; Died is an event and Order a
// command, both with the fields of Damage.
extern td_Type HEALTH, HEAT, LINK, BAG, ENEMY, SCORE, DAMAGE, PING, DIED, ORDER;
extern td_Prefab MONSTER; // has Health

// Null options mean the defaults.
td_World *kit_world(const td_WorldOptions *options);

// Runs `check` with a fresh world for each schedule, on one thread and on three that split everything.
void on_every_schedule(void (*check)(td_World *world));
void on_every_schedule_with(td_WorldOptions options, void (*check)(td_World *world));

void step(td_World *world, int ticks);
void spawn_monsters(td_World *world, int count, td_Entity *entities);
int hp_of(const td_World *world, td_Entity entity);
const Score *score_of(const td_World *world);

// The text form, valid until the next call.
const char *text_of(const td_World *world, td_Type type, const void *value);

// The next tick must fail with a message that holds `part`, and leave the world as it was.
void assert_tick_fails(td_World *world, const char *part);

#define add_system(world, ...) assert_ok(td_system(world, &(td_SystemDef){__VA_ARGS__}))

#define SYSTEM(name) \
    static void name(td_World *world __attribute__((unused)), const td_Batch *batch __attribute__((unused)))
