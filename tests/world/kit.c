#include "world/kit.h"

td_Type HEALTH, HEAT, LINK, BAG, ENEMY, SCORE, DAMAGE, PING, DIED, ORDER;
td_Prefab MONSTER;

td_World *kit_world(const td_WorldOptions *options) {
    td_World *world = td_world_create(options);
    assert_ok(world);
    const td_Field hp[] = {TD_FIELD(Health, hp, TD_I32, .initial = "3"), {0}};
    const td_Field amount[] = {TD_FIELD(Damage, amount, TD_I32, .initial = "1", .range = "0.."), {0}};
    HEALTH = td_component(world, &(td_TypeDef){"Health", sizeof(Health), hp});
    HEAT = td_component(world, &(td_TypeDef){"Heat", sizeof(Health), hp, .track_changes = true});
    LINK = td_component(world, &(td_TypeDef){TD_STRUCT(Link, TD_FIELD(Link, to, TD_ENTITY))});
    BAG = td_component(world, &(td_TypeDef){TD_STRUCT(Bag, TD_FIELD(Bag, items, td_list_of(world, TD_I32)))});
    ENEMY = td_component(world, &(td_TypeDef){"Enemy"});
    SCORE = td_singleton(
        world, &(td_TypeDef){TD_STRUCT(Score, TD_FIELD(Score, count, TD_I64), TD_FIELD(Score, total, TD_F64),
                                       TD_FIELD(Score, last, TD_ENTITY))});
    DAMAGE = td_message(world, &(td_TypeDef){"Damage", sizeof(Damage), amount});
    PING = td_message(world, &(td_TypeDef){"Ping"});
    DIED = td_event(world, &(td_TypeDef){"Died", sizeof(Damage), amount});
    ORDER = td_command(world, &(td_TypeDef){"Order", sizeof(Damage), amount});
    MONSTER = td_prefab(world, "Monster", (td_Value[]){{HEALTH}, {0}});
    assert_ok(HEALTH && HEAT && LINK && BAG && ENEMY && SCORE && DAMAGE && PING && DIED && ORDER && MONSTER);
    return world;
}

void on_every_schedule_with(td_WorldOptions options, void (*check)(td_World *world)) {
    for (int variant = 0; variant <= TD_SCHEDULE_PINNED + 1; variant++) {
        bool threaded = variant <= TD_SCHEDULE_PINNED;
        options.jobs = threaded ? td_jobs_create(3) : NULL;
        options.schedule = threaded ? (td_Schedule)variant : TD_SCHEDULE_GRAPH;
        options.split_seed = variant + 1;
        td_World *world = kit_world(&options);
        check(world);
        td_world_destroy(world);
        td_jobs_destroy(options.jobs);
    }
}

void on_every_schedule(void (*check)(td_World *world)) {
    on_every_schedule_with(td_world_defaults(), check);
}

void step(td_World *world, int ticks) {
    for (int i = 0; i < ticks; i++)
        assert_ok(td_world_step(world));
}

void spawn_monsters(td_World *world, int count, td_Entity *entities) {
    assert_ok(td_spawn_many(world, MONSTER, count, entities));
}

int hp_of(const td_World *world, td_Entity entity) {
    const Health *health = td_get(world, entity, HEALTH);
    assert_ok(health);
    return health->hp;
}

const Score *score_of(const td_World *world) {
    const Score *score = td_singleton_get(world, SCORE);
    assert_ok(score);
    return score;
}

const char *text_of(const td_World *world, td_Type type, const void *value) {
    static char text[4096];
    assert_ok(value && td_value_format(world, type, value, text, sizeof text) >= 0);
    return text;
}

void assert_tick_fails(td_World *world, const char *part) {
    uint64_t before = td_world_hash(world);
    assert_refused(td_world_step(world), part);
    assert_int_equal(td_world_hash(world), before);
}
