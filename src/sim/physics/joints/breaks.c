// Removes the joints that broke, and tells the game.
#include "sim/physics/joints/work.h"

bool tdi_joints_break(tdi_Step *step, td_Entity entity, float force, float torque) {
    tdi_JointWork *work = step->joint_work;
    if (!TDI_ROOM_FOR(work->breaks, step->crew.allocator, work->break_count))
        return false;
    const td_Joint *joint = tdi_store_get(step->store, entity, TD_JOINT);
    work->breaks.at[work->break_count++] = (td_JointBroke){entity, joint->a, joint->b, force, torque};
    return true;
}

static bool collect_strained(tdi_Step *step) {
    tdi_JointWork *work = step->joint_work;
    for (int i = 0; i < step->joints.count; i++) {
        const tdi_Strain strain = work->strains.at[i];
        work->strains.at[i].broke = false;
        if (strain.broke && !tdi_joints_break(step, work->entities.at[i], strain.force, strain.torque))
            return false;
    }
    atomic_store(&work->strained, false);
    return true;
}

static bool remove_joint(tdi_Step *step, const td_JointBroke *broke) {
    td_World *world = step->world;
    if (!td_remove(world, broke->joint, TD_JOINT))
        return false;
    const bool bare = tdi_slot_table(tdi_store_slot(step->store, broke->joint)) == EMPTY_TABLE;
    return (!bare || td_despawn(world, broke->joint)) &&
           td_send(world, bare ? 0 : broke->joint, TD_JOINT_BROKE, broke);
}

bool tdi_joints_finish(tdi_Step *step) {
    tdi_JointWork *work = step->joint_work;
    if (step->joints.count && atomic_load(&work->strained) && !collect_strained(step))
        return false;
    for (int i = 0; i < work->block_count; i++) {
        const int table = work->blocks.at[i].table;
        work->sheets.at[table].state_stamp =
            tdi_stamp_of(step->store->tables[table], step->types->joint_state->id);
    }
    for (int i = 0; i < work->break_count; i++)
        if (!remove_joint(step, &work->breaks.at[i]))
            return false;
    work->sound = true;
    return true;
}
