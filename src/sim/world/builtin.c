// The types that every world has, in the order of their constants in types.h.
#include "sim/physics/types.h"
#include "sim/scene/types.h"
#include "sim/sprite/types.h"
#include "sim/tilemap/types.h"
#include "sim/world/sim.h"
#include "tandem/shape.h"
#include "tandem/transform.h"

static const td_Field transform_fields[] = {
    TD_FIELD(td_Transform, position, TD_VEC2),
    TD_FIELD(td_Transform, angle, TD_F32),
    TD_FIELD(td_Transform, scale, TD_VEC2, .initial = "<1, 1>"),
    {0},
};

static const td_Field transform3_fields[] = {
    TD_FIELD(td_Transform3, position, TD_VEC3),
    TD_FIELD(td_Transform3, rotation, TD_QUAT),
    TD_FIELD(td_Transform3, scale, TD_VEC3, .initial = "<1, 1, 1>"),
    {0},
};

static bool declare_managed(Sim *sim, const char *name, const td_Field *fields) {
    TypeInfo *type = tdi_declare(sim, &(td_TypeDef){name, .fields = fields}, ROLE_COMPONENT, false);
    if (!type)
        return false;
    type->managed = true;
    sim->all_access[type->id] = ACCESS_GET;
    return true;
}

static bool declare_shape(td_World *world) {
    static const char *const kinds[] = {"circle", "box", NULL};
    static const td_Field fields[] = {
        TD_FIELD(td_Shape, kind, TD_SHAPE_KIND),
        TD_FIELD(td_Shape, radius, TD_F32, "0.5", "0.."),
        TD_FIELD(td_Shape, size, TD_VEC2, "<1, 1>", "0.."),
        TD_FIELD(td_Shape, corner, TD_F32, "0", "0.."),
        TD_FIELD(td_Shape, colour, TD_COLOUR, "<1, 1, 1, 1>"),
        TD_FIELD(td_Shape, layer, TD_I32),
        TD_FIELD(td_Shape, glow, TD_F32, "0", "0.."),
        {0},
    };
    return td_enum(world, "ShapeKind", kinds) == TD_SHAPE_KIND &&
           td_component(world, &(td_TypeDef){"Shape", sizeof(td_Shape), fields}) == TD_SHAPE;
}

static bool declare_hidden_state(Sim *sim) {
    static const td_Field clock_fields[] = {
        TD_FIELD(Clock, seed, TD_U64),       TD_FIELD(Clock, tick, TD_U64),
        TD_FIELD(Clock, game_time, TD_U64),  TD_FIELD(Clock, game_ticks, TD_U64),
        TD_FIELD(Clock, next_timer, TD_U64), TD_FIELD(Clock, scale, TD_U32, .initial = "65536"),
        TD_FIELD(Clock, players, TD_U32),    {0},
    };
    Foundation *foundation = sim->world.foundation;
    const td_Field teleport_fields[] = {{"ticks", .type = td_map_of(&sim->world, TD_ENTITY, TD_U64)}, {0}};
    if (!teleport_fields[0].type)
        return false;
    foundation->clock =
        tdi_declare(sim, &(td_TypeDef){"td.clock", sizeof(Clock), clock_fields}, ROLE_SINGLETON, true);
    foundation->teleports =
        tdi_declare(sim, &(td_TypeDef){"td.teleports", 0, teleport_fields}, ROLE_SINGLETON, true);
    return foundation->clock && foundation->teleports && tdi_tweens_declare(sim);
}

bool tdi_declare_builtins(Sim *sim) {
    td_World *world = &sim->world;
    td_Type entity_list = td_list_of(world, TD_ENTITY);
    bool declared =
        entity_list && declare_hidden_state(sim) &&
        td_component(world, &(td_TypeDef){"Transform", .fields = transform_fields}) &&
        td_component(world, &(td_TypeDef){"Transform3", .fields = transform3_fields}) &&
        declare_managed(sim, "WorldTransform", transform_fields) &&
        declare_managed(sim, "WorldTransform3", transform3_fields) &&
        declare_managed(sim, "Parent", (const td_Field[]){{"entity", .type = TD_ENTITY}, {0}}) &&
        declare_managed(sim, "Children", (const td_Field[]){{"entities", .type = entity_list}, {0}}) &&
        td_command(world, &(td_TypeDef){"PlayerJoined"}) && td_command(world, &(td_TypeDef){"PlayerLeft"}) &&
        tdi_physics_declare_types(world) && declare_shape(world) && tdi_asks_declare(sim) &&
        tdi_sprite_declare_types(world) && tdi_tilemap_declare_types(world) && tdi_scene_declare_types(world);
    TD_ASSERT(!declared || world->foundation->schema.next_builtin <= FIRST_DEALT_TYPE);
    world->foundation->schema.next_builtin = 0;
    return declared && tdi_physics_declare_state(sim) && tdi_tilemap_declare_state(sim);
}
