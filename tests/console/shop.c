#include "console/shop.h"

#include "tandem/tandem.h"

#define FIELDS(...)                \
    .fields = (const td_Field[]) { \
        __VA_ARGS__, {             \
            0                      \
        }                          \
    }

static void take_damage(td_World *world, const td_Batch *batch) {
    (void)world;
    *(int32_t *)td_column_mut(batch, td_type_find(world, "Health")) -= *(const int32_t *)batch->message;
}

static void pay(td_World *world, const td_Batch *batch) {
    *(int32_t *)td_singleton_mut(world, td_type_find(world, "Purse")) +=
        *(const int32_t *)batch->message + 100 * batch->player;
}

static bool declare_state(td_World *world) {
    td_Type mood = td_enum(world, "Mood", (const char *[]){"calm", "angry", NULL});
    td_Type stats =
        td_record(world, &(td_TypeDef){"Stats", FIELDS({"might", .type = TD_I32, .initial = "2"},
                                                       {"luck", .type = TD_F32, .range = "0..1"})});
    return td_singleton(world, &(td_TypeDef){"Purse", FIELDS({"coins", .type = TD_I32})}) &&
           td_singleton(
               world,
               &(td_TypeDef){
                   "Game",
                   FIELDS({"score", .type = TD_I32, .range = "0..99"}, {"mood", .type = mood},
                          {"leader", .type = TD_ENTITY}, {"title", .type = TD_TEXT},
                          {"boss", .type = td_optional_of(world, stats)},
                          {"levels", .type = td_list_of(world, TD_U8), .initial = "[4, 5]", .range = "1..9"},
                          {"board", .type = td_grid_of(world, TD_I8), .initial = "[[1, 2, 3], [4, 5, 6]]"},
                          {"stock", .type = td_map_of(world, TD_STRING_ID, stats)},
                          {"seen", .type = td_set_of(world, TD_ENTITY)})}) &&
           td_component(world, &(td_TypeDef){"Hero", FIELDS({"stats", .type = stats})}) &&
           td_component(world, &(td_TypeDef){"Frozen"});
}

bool shop_declare(td_World *world) {
    td_Type health =
        td_component(world, &(td_TypeDef){"Health",
                                          FIELDS({"hp", .type = TD_I32, .initial = "3"},
                                                 {"most", .type = TD_I32, .initial = "3", .range = "1.."}),
                                          .track_changes = true});
    td_Type damage = td_message(world, &(td_TypeDef){"Damage", FIELDS({"amount", .type = TD_I32})});
    td_Type payment = td_command(world, &(td_TypeDef){"Pay", FIELDS({"coins", .type = TD_I32})});
    return declare_state(world) &&
           td_event(world, &(td_TypeDef){"Cheer", FIELDS({"volume", .type = TD_F32})}) &&
           td_prefab(world, "monster", (td_Value[]){{health, (int32_t[]){7, 8}}, {TD_TRANSFORM}, {0}}) &&
           td_system(world, &(td_SystemDef){.name = "take_damage",
                                            .run = take_damage,
                                            .on = damage,
                                            .each = {td_write(health)}}) &&
           td_system(world,
                     &(td_SystemDef){
                         .name = "pay", .run = pay, .on = payment, .writes = {td_type_find(world, "Purse")}});
}

bool shop_start(td_World *world) {
    td_Entity hero = td_spawn(world, 1);
    bool ok = td_add(world, hero, td_type_find(world, "Hero"), NULL) && td_spawn_many(world, 1, 2, NULL);
    td_Entity lamp = td_spawn(world, 0);
    return ok && td_add(world, lamp, TD_TRANSFORM, &(td_Transform){{1, 0}, 0, {1, 1}}) &&
           td_set_parent(world, lamp, hero);
}

td_World *shop_create(void) {
    td_World *world = td_world_create(NULL);
    if (world && shop_declare(world) && shop_start(world))
        return world;
    td_world_destroy(world);
    return NULL;
}

const char *shop_text(const td_World *world, td_Entity entity, const char *type) {
    static char text[1024];
    td_Type id = td_type_find(world, type);
    const void *value = entity ? td_get(world, entity, id) : td_singleton_get(world, id);
    return value && td_value_format(world, id, value, text, sizeof text) >= 0 ? text : "absent";
}
