// Natives for the frame and its past. All but the first are called only during a frame, or check that.
#include "host/script/view/state.h"

#include "tandem/clock.h"

#define POSES_AT_ONCE 256

// Repeated in lua/view/frame.lua.
typedef struct tdi_ViewFrame {
    double number, dt, alpha, tick, restores;
} tdi_ViewFrame;

static void tdi_view_listen(tdi_Vm *vm) {
    ((tdi_LuaView *)vm->view)->listens = true;
}

static void tdi_view_describe_frame(tdi_Vm *vm, tdi_ViewFrame *out) {
    const td_Frame *frame = tdi_view_frame(vm);
    *out = (tdi_ViewFrame){out->number + 1, frame->dt, frame->alpha, (double)td_tick(frame->world),
                           (double)td_past_restores(frame->past)};
}

static bool tdi_view_alive(tdi_Vm *vm, double entity) {
    return td_alive(tdi_view_frame(vm)->world, tdi_entity_from_lua(entity));
}

static void tdi_view_events(tdi_Vm *vm, td_Type event, td_Events *out) {
    *out = td_events(tdi_view_frame(vm)->world, event);
}

static void tdi_view_removals(tdi_Vm *vm, td_Type component, td_Removals *out) {
    *out = td_past_removals(tdi_view_frame(vm)->past, component);
}

static bool tdi_view_read_previous(tdi_Vm *vm, bool previous) {
    const td_Frame *frame = tdi_view_frame(vm);
    if (frame)
        tdi_vm_set_world(vm, previous ? td_past_previous(frame->past) : frame->world);
    return frame;
}

// The two below give 1, or 0 for an entity without the transform, or -1 for a failure.

// Learns the poses of the entity's neighbours in its table too, which a query will ask for next.
static int tdi_view_learn_poses(tdi_Vm *vm, double handle, double frame_number) {
    const td_Frame *frame = tdi_view_frame(vm);
    td_Entity entity = tdi_entity_from_lua(handle);
    if (!frame || !td_has(frame->world, entity, TD_TRANSFORM))
        return frame ? 0 : -1;
    const Store *store = frame->world->store;
    Slot slot = tdi_store_slot(store, entity);
    const Table *table = tdi_store_table_of(store, slot);
    int first = (int)tdi_slot_row(slot) / POSES_AT_ONCE * POSES_AT_ONCE;
    int count = table->count - first < POSES_AT_ONCE ? table->count - first : POSES_AT_ONCE;
    const td_Entity *entities = table->entities + first;
    td_Transform transforms[POSES_AT_ONCE];
    td_Array *poses = &((tdi_LuaView *)vm->view)->poses;
    if (!td_past_blend(frame->past, entities, count, frame->alpha, transforms) ||
        (poses->count < (int)store->slot_count && !td_array_resize(poses, (int)store->slot_count)))
        return -1;
    for (int i = 0; i < count; i++)
        ((tdi_KnownPose *)poses->items)[tdi_handle_index(entities[i])] =
            (tdi_KnownPose){(double)entities[i], frame_number, transforms[i]};
    return 1;
}

static int tdi_view_pose3(tdi_Vm *vm, double handle, td_Transform3 *out) {
    const td_Frame *frame = tdi_view_frame(vm);
    td_Entity entity = tdi_entity_from_lua(handle);
    if (!frame || !td_has(frame->world, entity, TD_TRANSFORM3))
        return frame ? 0 : -1;
    return td_past_blend3(frame->past, &entity, 1, frame->alpha, out) ? 1 : -1;
}

static void tdi_view_known_poses(tdi_Vm *vm, td_Array *out) {
    *out = ((tdi_LuaView *)vm->view)->poses;
}

TDI_NATIVES(view_past) = {
    TDI_NATIVE(void, tdi_view_listen, tdi_Vm *),
    TDI_NATIVE(const td_Frame *, tdi_view_frame, tdi_Vm *),
    TDI_NATIVE(void, tdi_view_describe_frame, tdi_Vm *, tdi_ViewFrame *),
    TDI_NATIVE(bool, tdi_view_alive, tdi_Vm *, double),
    TDI_NATIVE(void, tdi_view_events, tdi_Vm *, td_Type, td_Events *),
    TDI_NATIVE(void, tdi_view_removals, tdi_Vm *, td_Type, td_Removals *),
    TDI_NATIVE(bool, tdi_view_read_previous, tdi_Vm *, bool),
    TDI_NATIVE(int, tdi_view_learn_poses, tdi_Vm *, double, double),
    TDI_NATIVE(int, tdi_view_pose3, tdi_Vm *, double, td_Transform3 *),
    TDI_NATIVE(void, tdi_view_known_poses, tdi_Vm *, td_Array *),
    {0},
};
