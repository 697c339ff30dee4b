// Natives for the frame and its past. All but the first are called only during a frame, or check that.
#include "host/script/view/state.h"

#include "tandem/clock.h"

// Repeated in lua/view/frame.lua.
typedef struct tdi_ViewFrame {
    double dt, alpha, tick, restores;
} tdi_ViewFrame;

static void tdi_view_listen(tdi_Vm *vm) {
    ((tdi_LuaView *)vm->view)->listens = true;
}

static void tdi_view_describe_frame(tdi_Vm *vm, tdi_ViewFrame *out) {
    const td_Frame *frame = tdi_view_frame(vm);
    *out = (tdi_ViewFrame){frame->dt, frame->alpha, (double)td_tick(frame->world),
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

// Fills `out` with the numbers of a td_Transform or a td_Transform3. 0 without one, and -1 for a failure.
static int tdi_view_pose(tdi_Vm *vm, double handle, bool in_3d, float *out) {
    const td_Frame *frame = tdi_view_frame(vm);
    td_Entity entity = tdi_entity_from_lua(handle);
    if (!frame)
        return -1;
    if (!td_has(frame->world, entity, in_3d ? TD_TRANSFORM3 : TD_TRANSFORM))
        return 0;
    union {
        td_Transform flat;
        td_Transform3 deep;
    } pose = {0};
    bool ok = in_3d ? td_past_blend3(frame->past, &entity, 1, frame->alpha, &pose.deep)
                    : td_past_blend(frame->past, &entity, 1, frame->alpha, &pose.flat);
    memcpy(out, &pose, sizeof pose);
    return ok ? 1 : -1;
}

TDI_NATIVES(view_past) = {
    TDI_NATIVE(void, tdi_view_listen, tdi_Vm *),
    TDI_NATIVE(const td_Frame *, tdi_view_frame, tdi_Vm *),
    TDI_NATIVE(void, tdi_view_describe_frame, tdi_Vm *, tdi_ViewFrame *),
    TDI_NATIVE(bool, tdi_view_alive, tdi_Vm *, double),
    TDI_NATIVE(void, tdi_view_events, tdi_Vm *, td_Type, td_Events *),
    TDI_NATIVE(void, tdi_view_removals, tdi_Vm *, td_Type, td_Removals *),
    TDI_NATIVE(bool, tdi_view_read_previous, tdi_Vm *, bool),
    TDI_NATIVE(int, tdi_view_pose, tdi_Vm *, double, bool, float *),
    {0},
};
