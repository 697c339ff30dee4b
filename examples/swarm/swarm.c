// Describes each type once. The engine hashes, snapshots and checks the state from these descriptions.
#include "swarm.h"

struct Types types;

static void declare_components(td_World *world) {
    types.rider = td_component(
        world, &(td_TypeDef){TD_STRUCT(Rider, TD_FIELD(Rider, flock, TD_I32), TD_FIELD(Rider, lane, TD_F32),
                                       TD_FIELD(Rider, pace, TD_F32))});
    types.shard = td_component(world, &(td_TypeDef){.name = "Shard"});
    types.well = td_component(
        world, &(td_TypeDef){TD_STRUCT(Well, TD_FIELD(Well, flock, TD_I32), TD_FIELD(Well, fill, TD_I32))});
    types.wave = td_component(
        world, &(td_TypeDef){TD_STRUCT(Wave, TD_FIELD(Wave, centre, TD_VEC2), TD_FIELD(Wave, radius, TD_F32),
                                       TD_FIELD(Wave, reach, TD_F32))});
}

static void declare_singletons(td_World *world) {
    td_Type phase = td_enum(world, "Phase", (const char *[]){"demo", "play", "over", NULL});
    td_Type stir = td_enum(world, "Stir", (const char *[]){"none", "gather", "scatter", "swirl", NULL});
    td_TypeDef round = {TD_STRUCT(Round, TD_FIELD(Round, phase, phase), TD_FIELD(Round, time_left, TD_F32),
                                  TD_FIELD(Round, score, TD_I32), TD_FIELD(Round, best, TD_I32),
                                  TD_FIELD(Round, streak, TD_F32))};
    td_TypeDef lure = {TD_STRUCT(Lure, TD_FIELD(Lure, at, TD_VEC2), TD_FIELD(Lure, velocity, TD_VEC2),
                                 TD_FIELD(Lure, stir, stir), TD_FIELD(Lure, flock, TD_I32, .initial = "-1"),
                                 TD_FIELD(Lure, ball, TD_F32),
                                 TD_FIELD(Lure, charge, TD_F32, .range = "0..1"))};
    td_TypeDef catch = {TD_STRUCT(Catch, TD_FIELD(Catch, rose, TD_I32), TD_FIELD(Catch, gold, TD_I32),
                                  TD_FIELD(Catch, aqua, TD_I32))};
    types.round = td_singleton(world, &round);
    types.lure = td_singleton(world, &lure);
    types.catch = td_singleton(world, &catch);
}

static void declare_talk(td_World *world) {
    types.swallowed =
        td_message(world, &(td_TypeDef){TD_STRUCT(Swallowed, TD_FIELD(Swallowed, flock, TD_I32))});
    types.shattered = td_message(world, &(td_TypeDef){.name = "Shattered"});
    types.reopen = td_message(world, &(td_TypeDef){.name = "Reopen"});

    td_Type kind = td_enum(world, "FlashKind", (const char *[]){"bump", "shatter", "burst", "spoil", NULL});
    td_TypeDef flash = {TD_STRUCT(Flash, TD_FIELD(Flash, at, TD_VEC2), TD_FIELD(Flash, kind, kind),
                                  TD_FIELD(Flash, flock, TD_I32), TD_FIELD(Flash, points, TD_I32))};
    types.flash = td_event(world, &flash);
}

bool td_game_declare(td_World *world) {
    declare_components(world);
    declare_singletons(world);
    declare_talk(world);
    return td_physics_install(world) && declare_lure(world) && declare_crowd(world) && declare_rules(world);
}
