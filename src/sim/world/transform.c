// World transforms and teleports. Each child walks up its own chain of parents, so rows are independent and
// the update splits like any other for-each system.
#include "tandem/transform.h"
#include "sim/schedule/effects.h"
#include "sim/schedule/system.h"
#include "sim/world/hierarchy.h"
#include "sim/world/sim.h"

td_Transform tdi_transform_lift(td_Transform parent, td_Transform local) {
    bool mirrored = (parent.scale.x < 0) != (parent.scale.y < 0);
    td_Vec2 offset = td_vec2_rotate(td_vec2_mul(local.position, parent.scale), parent.angle);
    return (td_Transform){td_vec2_add(parent.position, offset),
                          parent.angle + (mirrored ? -local.angle : local.angle),
                          td_vec2_mul(parent.scale, local.scale)};
}

static td_Transform3 lift3(td_Transform3 parent, td_Transform3 local) {
    // Seen through a mirror, a rotation's axis keeps the part along the mirrored axis and reverses the rest.
    td_Vec3 sign = {parent.scale.x < 0 ? -1.0F : 1, parent.scale.y < 0 ? -1.0F : 1,
                    parent.scale.z < 0 ? -1.0F : 1};
    td_Quat turn = {local.rotation.x * sign.y * sign.z, local.rotation.y * sign.x * sign.z,
                    local.rotation.z * sign.x * sign.y, local.rotation.w};
    td_Vec3 offset = td_quat_rotate(parent.rotation, td_vec3_mul(local.position, parent.scale));
    return (td_Transform3){td_vec3_add(parent.position, offset), td_quat_mul(parent.rotation, turn),
                           td_vec3_mul(parent.scale, local.scale)};
}

void tdi_transform_lift_any(td_Type type, const void *parent, void *local) {
    if (type == TD_TRANSFORM)
        *(td_Transform *)local = tdi_transform_lift(*(const td_Transform *)parent, *(td_Transform *)local);
    else
        *(td_Transform3 *)local = lift3(*(const td_Transform3 *)parent, *(td_Transform3 *)local);
}

// An ancestor without a transform leaves its children where they are.
static void work_out(const Store *store, td_Entity child, td_Type local, void *out) {
    memcpy(out, tdi_store_get(store, child, local), store->schema->types[local]->size);
    for (const td_Parent *link = tdi_store_get(store, child, TD_PARENT); link;
         link = tdi_store_get(store, link->entity, TD_PARENT)) {
        const void *above = tdi_store_get(store, link->entity, local);
        if (above)
            tdi_transform_lift_any(local, above, out);
    }
}

td_Vec2 tdi_world_position(const td_World *world, td_Entity child) {
    td_Transform pose = *(const td_Transform *)td_get(world, child, TD_TRANSFORM);
    for (const td_Parent *link = tdi_store_get(world->store, child, TD_PARENT); link;
         link = tdi_store_get(world->store, link->entity, TD_PARENT)) {
        const td_Transform *above = td_get(world, link->entity, TD_TRANSFORM);
        if (above)
            pose = tdi_transform_lift(*above, pose);
    }
    return pose.position;
}

void tdi_transform_refresh(Store *store, td_Entity child) {
    void *flat = tdi_store_get_mut(store, child, TD_WORLD_TRANSFORM);
    void *solid = tdi_store_get_mut(store, child, TD_WORLD_TRANSFORM3);
    if (flat)
        work_out(store, child, TD_TRANSFORM, flat);
    if (solid)
        work_out(store, child, TD_TRANSFORM3, solid);
}

void tdi_transform_refresh_tree(Store *store, td_Entity entity) {
    tdi_transform_refresh(store, entity);
    const td_Children *children = tdi_store_get(store, entity, TD_CHILDREN);
    for (int i = 0; children && i < children->entities.count; i++)
        tdi_transform_refresh_tree(store, ((const td_Entity *)children->entities.items)[i]);
}

static void update(td_World *world, const td_Batch *batch) {
    td_Transform *transforms = td_column_mut(batch, TD_WORLD_TRANSFORM);
    for (int i = 0; i < batch->count; i++)
        work_out(world->store, batch->entities[i], TD_TRANSFORM, &transforms[i]);
}

static void update3(td_World *world, const td_Batch *batch) {
    td_Transform3 *transforms = td_column_mut(batch, TD_WORLD_TRANSFORM3);
    for (int i = 0; i < batch->count; i++)
        work_out(world->store, batch->entities[i], TD_TRANSFORM3, &transforms[i]);
}

static bool install(Sim *sim, const char *name, td_Stage stage, bool solid) {
    return tdi_system_declare(sim,
                              &(td_SystemDef){
                                  .name = name,
                                  .run = solid ? update3 : update,
                                  .stage = stage,
                                  .each = {td_write(solid ? TD_WORLD_TRANSFORM3 : TD_WORLD_TRANSFORM)},
                                  .reads = {TD_PARENT, solid ? TD_TRANSFORM3 : TD_TRANSFORM},
                                  .real_clock = true,
                                  .subsystem = "transform",
                              },
                              true);
}

bool tdi_transform_install(Sim *sim) {
    return install(sim, "transforms_before_physics", TD_PHYSICS, false) &&
           install(sim, "transforms3_before_physics", TD_PHYSICS, true) &&
           install(sim, "transforms_after_physics", TD_POST_UPDATE, false) &&
           install(sim, "transforms3_after_physics", TD_POST_UPDATE, true);
}

const td_Transform *td_world_transform(const td_World *world, td_Entity entity) {
    const td_Transform *lifted = td_get(world, entity, TD_WORLD_TRANSFORM);
    return lifted ? lifted : td_get(world, entity, TD_TRANSFORM);
}

const td_Transform3 *td_world_transform3(const td_World *world, td_Entity entity) {
    const td_Transform3 *lifted = td_get(world, entity, TD_WORLD_TRANSFORM3);
    return lifted ? lifted : td_get(world, entity, TD_TRANSFORM3);
}

static const TypeInfo *teleport_map(const Foundation *foundation) {
    return foundation->teleports->fields[0].type;
}

bool td_teleport(td_World *world, td_Entity entity) {
    if (!tdi_check_active(world, __func__))
        return false;
    if (tdi_is_immediate(world) && !tdi_store_alive(world->store, entity))
        return tdi_report_dead(world, __func__, entity);
    return tdi_effect_submit(world, &(Effect){EFFECT_TELEPORT, entity});
}

bool tdi_teleport_mark(Sim *sim, td_Entity entity) {
    const Foundation *foundation = sim->world.foundation;
    uint64_t tick = tdi_clock(&sim->world)->tick + (sim->world.mode == MODE_OWNER);
    td_Map *marks = tdi_store_singleton_mut(&sim->store, foundation->teleports);
    return tdi_map_put(foundation->collections, teleport_map(foundation), marks, &entity, &tick);
}

void tdi_teleports_begin_tick(Sim *sim) {
    const Foundation *foundation = sim->world.foundation;
    if (!((const td_Map *)tdi_store_singleton(&sim->store, foundation->teleports))->count)
        return;
    td_Map *marks = tdi_store_singleton_mut(&sim->store, foundation->teleports);
    for (td_MapCursor entry = {0}; tdi_map_next(teleport_map(foundation), marks, &entry);)
        if (*(uint64_t *)entry.value < tdi_clock(&sim->world)->tick)
            tdi_map_remove(teleport_map(foundation), marks, entry.key);
}

bool tdi_teleported(const td_World *world, td_Entity entity) {
    const td_Map *marks = tdi_store_singleton(world->store, world->foundation->teleports);
    while (marks->count && entity) {
        if (tdi_map_get(teleport_map(world->foundation), marks, &entity))
            return true;
        const td_Parent *parent = tdi_store_get(world->store, entity, TD_PARENT);
        entity = parent ? parent->entity : 0;
    }
    return false;
}
