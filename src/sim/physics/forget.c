// What becomes of physics when a save of other rules has left its hidden state out.
#include "sim/physics/columns.h"
#include "sim/physics/types.h"

void tdi_physics_start_afresh(const td_World *world, Store *store) {
    const td_Type state_type = world->foundation->physics.body_state->id;
    for (int i = 1; i < store->table_count; i++) {
        const Table *table = store->tables[i];
        tdi_BodyState *states = (tdi_BodyState *)tdi_table_column(table, state_type)->data;
        for (int row = 0; states && tdi_table_place(table, TD_TRANSFORM) && row < table->count; row++) {
            tdi_Pose local;
            const td_Entity root = tdi_root_of(store, table->entities[row], &local);
            const td_Transform *outer = tdi_store_get(store, root, TD_TRANSFORM);
            const tdi_Pose pose = outer ? tdi_pose_within((tdi_Pose){outer->position, outer->angle},
                                                          tdi_axis_of(outer->angle), local)
                                        : local;
            // Were it left unseen, Body.start_asleep would count again, perhaps in mid-air.
            states[row] = (tdi_BodyState){pose.position, pose.angle, .print = TDI_PRINT_AWAKE};
        }
    }
}
