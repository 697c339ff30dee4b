// Natives for the loop and the devices.
#include "host/script/view/state.h"

#include "tandem/rewind.h"

#include <inttypes.h>
#include <stdio.h>

static int tdi_view_key(const char *name) {
    return td_key_find(name);
}

static bool tdi_view_key_down(tdi_Vm *vm, int key) {
    return td_engine_key_down(tdi_view_engine(vm), key);
}

static int tdi_view_key_presses(tdi_Vm *vm, int key) {
    return td_engine_key_presses(tdi_view_engine(vm), key);
}

static void tdi_view_pointer(tdi_Vm *vm, float *out) {
    tdi_view_give(out, td_engine_pointer(tdi_view_engine(vm)));
}

static bool tdi_view_bind(tdi_Vm *vm, int player, const char *action, int key, float x, float y) {
    return td_engine_bind(tdi_view_engine(vm), player, action, key, td_vec2(x, y));
}

static bool tdi_view_set_schedule(tdi_Vm *vm, int schedule, int threads) {
    return td_engine_set_schedule(tdi_view_engine(vm), schedule, threads);
}

static const char *tdi_view_schedule_name(int schedule) {
    return td_schedule_name(schedule);
}

static int tdi_view_schedule(tdi_Vm *vm) {
    return td_engine_schedule(tdi_view_engine(vm));
}

// `text` has room for 16 digits and a terminator.
static bool tdi_view_hash(tdi_Vm *vm, char *text) {
    const td_Frame *frame = tdi_view_frame(vm);
    return frame && frame->has_hash && snprintf(text, 17, "%016" PRIx64, frame->hash) > 0;
}

static void tdi_view_rewind_range(tdi_Vm *vm, double *out) {
    td_RewindRange range = td_engine_rewind_range(tdi_view_engine(vm));
    out[0] = range.back;
    out[1] = range.forward;
    out[2] = (double)range.ticks_back;
    out[3] = (double)range.ticks_forward;
}

TDI_NATIVES(view_loop) = {
    TDI_NATIVE(td_Engine *, tdi_view_engine, tdi_Vm *),
    TDI_NATIVE(int, tdi_view_key, const char *),
    TDI_NATIVE(bool, tdi_view_key_down, tdi_Vm *, int),
    TDI_NATIVE(int, tdi_view_key_presses, tdi_Vm *, int),
    TDI_NATIVE(void, tdi_view_pointer, tdi_Vm *, float *),
    TDI_NATIVE(bool, tdi_view_bind, tdi_Vm *, int, const char *, int, float, float),
    TDI_NATIVE(bool, tdi_view_set_schedule, tdi_Vm *, int, int),
    TDI_NATIVE(const char *, tdi_view_schedule_name, int),
    TDI_NATIVE(int, tdi_view_schedule, tdi_Vm *),
    TDI_NATIVE(bool, tdi_view_hash, tdi_Vm *, char *),
    TDI_NATIVE(void, tdi_view_rewind_range, tdi_Vm *, double *),
    TDI_NATIVE(bool, td_engine_rewind, td_Engine *, double),
    TDI_NATIVE(bool, td_engine_rewind_ticks, td_Engine *, int),
    TDI_NATIVE(float, td_engine_wheel, const td_Engine *),
    TDI_NATIVE(bool, td_engine_unbind, td_Engine *, int, const char *),
    TDI_NATIVE(bool, td_engine_command, td_Engine *, int, td_Type, const void *),
    TDI_NATIVE(bool, td_engine_set_heading, td_Engine *, int, float),
    TDI_NATIVE(bool, td_engine_set_paused, td_Engine *, bool),
    TDI_NATIVE(bool, td_engine_paused, const td_Engine *),
    TDI_NATIVE(bool, td_engine_single_step, td_Engine *),
    TDI_NATIVE(bool, td_engine_set_speed, td_Engine *, double),
    TDI_NATIVE(double, td_engine_speed, const td_Engine *),
    TDI_NATIVE(bool, td_engine_set_frame_cap, td_Engine *, int),
    TDI_NATIVE(int, td_engine_threads, const td_Engine *),
    TDI_NATIVE(int, td_engine_tick_times, const td_Engine *, float *, int),
    TDI_NATIVE(bool, td_engine_ask_hash, td_Engine *),
    TDI_NATIVE(const char *, td_engine_failure, const td_Engine *),
    TDI_NATIVE(bool, td_engine_quit, td_Engine *),
    TDI_NATIVE(bool, td_engine_watch_removals, td_Engine *, td_Type),
    {0},
};
