// Describes the types of state.h. Saves of other rules do not give those whose names start "td.physics.".
#include "sim/physics/types.h"
#include "sim/world/sim.h"

static td_Type list_of(Sim *sim, const char *name, uint32_t size, const td_Field *fields) {
    const TypeInfo *record = tdi_schema_add_record(&sim->world.foundation->schema,
                                                   &(td_TypeDef){name, size, fields}, ROLE_VALUE, true);
    const TypeInfo *list =
        record ? tdi_schema_add_container(&sim->world.foundation->schema, KIND_LIST, NULL, record, 0) : NULL;
    return list ? list->id : 0;
}

static const TypeInfo *declare_column(Sim *sim, const td_TypeDef *def, const td_Type *leaders) {
    TypeInfo *column = tdi_declare(sim, def, ROLE_COMPONENT, true);
    for (; column && *leaders; leaders++)
        ((TypeInfo *)tdi_type(&sim->world, *leaders))->companion = column;
    return column;
}

static bool declare_columns(Sim *sim, tdi_PhysicsTypes *types) {
    static const td_Field body[] = {
        TD_FIELD(tdi_BodyState, position, TD_VEC2),
        TD_FIELD(tdi_BodyState, angle, TD_F32),
        TD_FIELD(tdi_BodyState, rest_time, TD_F32),
        TD_FIELD(tdi_BodyState, print, TD_U64),
        TD_FIELD(tdi_BodyState, island, TD_U32),
        TD_FIELD(tdi_BodyState, first_contact, TD_U32),
        {0},
    };
    const td_Field joint[] = {
        TD_FIELD(tdi_JointState, print, TD_U64),
        TD_FIELD(tdi_JointState, forces,
                 td_array_of(&sim->world, TD_F32, TD_COUNT((tdi_JointState){0}.forces))),
        TD_FIELD(tdi_JointState, angle, TD_F32),
        {0},
    };
    types->body_state = declare_column(sim, &(td_TypeDef){"td.physics.body", sizeof(tdi_BodyState), body},
                                       (td_Type[]){TD_COLLIDER, TD_BODY, 0});
    types->joint_state = declare_column(sim, &(td_TypeDef){"td.physics.joint", sizeof(tdi_JointState), joint},
                                        (td_Type[]){TD_JOINT, 0});
    return types->body_state && types->joint_state;
}

static bool declare_singletons(Sim *sim, tdi_PhysicsTypes *types) {
    td_World *world = &sim->world;
    const td_Field contact[] = {
        TD_FIELD(tdi_KeptContact, a, TD_ENTITY),
        TD_FIELD(tdi_KeptContact, b, TD_ENTITY),
        TD_FIELD(tdi_KeptContact, number_a, TD_U32),
        TD_FIELD(tdi_KeptContact, number_b, TD_U32),
        TD_FIELD(tdi_KeptContact, forces, td_array_of(world, TD_F32, 3)),
        TD_FIELD(tdi_KeptContact, features, td_array_of(world, TD_U8, 2)),
        TD_FIELD(tdi_KeptContact, flags, TD_U16),
        {0},
    };
    static const td_Field island[] = {
        TD_FIELD(tdi_Island, first_member, TD_U32),
        TD_FIELD(tdi_Island, body_count, TD_U32),
        TD_FIELD(tdi_Island, joint_count, TD_U32),
        TD_FIELD(tdi_Island, support_count, TD_U32),
        TD_FIELD(tdi_Island, first_contact, TD_U32),
        TD_FIELD(tdi_Island, contact_count, TD_U32),
        {0},
    };
    static const td_Field touch[] = {
        TD_FIELD(tdi_Touch, low, TD_ENTITY), TD_FIELD(tdi_Touch, high, TD_ENTITY), {0}};
    const td_Type contact_list = list_of(sim, "td.contact", sizeof(tdi_KeptContact), contact);
    const td_Type island_list = list_of(sim, "td.island", sizeof(tdi_Island), island);
    const td_Type touch_list = list_of(sim, "td.touch", sizeof(tdi_Touch), touch);
    const td_Field contacts[] = {TD_FIELD(tdi_KeptContacts, contacts, contact_list), {0}};
    const td_Field touches[] = {TD_FIELD(tdi_Touches, touches, touch_list), {0}};
    const td_Field sleepers[] = {
        TD_FIELD(tdi_Sleepers, islands, island_list),
        TD_FIELD(tdi_Sleepers, free_islands, td_list_of(world, TD_U32)),
        TD_FIELD(tdi_Sleepers, members, td_list_of(world, TD_ENTITY)),
        TD_FIELD(tdi_Sleepers, contacts, contact_list),
        TD_FIELD(tdi_Sleepers, gravity, TD_VEC2),
        TD_FIELD(tdi_Sleepers, member_gaps, TD_U32),
        TD_FIELD(tdi_Sleepers, contact_gaps, TD_U32),
        {0},
    };
    types->contacts = tdi_declare(
        sim, &(td_TypeDef){"td.physics.contacts", sizeof(tdi_KeptContacts), contacts}, ROLE_SINGLETON, true);
    types->sleepers = tdi_declare(sim, &(td_TypeDef){"td.physics.sleepers", sizeof(tdi_Sleepers), sleepers},
                                  ROLE_SINGLETON, true);
    types->touches =
        tdi_declare(sim, &(td_TypeDef){"td.touches", sizeof(tdi_Touches), touches}, ROLE_SINGLETON, true);
    return types->contacts && types->sleepers && types->touches;
}

bool tdi_physics_declare_state(Sim *sim) {
    tdi_PhysicsTypes *types = &sim->world.foundation->physics;
    return declare_columns(sim, types) && declare_singletons(sim, types);
}
