// Natives for saves and settings.
#include "host/script/view/state.h"

#include "host/saves/saves.h"
#include "tandem/settings.h"

static td_Saves *tdi_view_saves(tdi_Vm *vm) {
    td_Engine *engine = tdi_view_engine(vm);
    if (!engine)
        td_error_set("it cannot be called while sim.lua loads");
    return engine ? td_engine_saves(engine) : NULL;
}

static const td_SaveInfo *tdi_view_slots(td_Saves *saves, int *count) {
    td_SaveList list = td_saves_list(saves);
    *count = list.count;
    return list.slots;
}

static const td_SaveOutcome *tdi_view_outcomes(td_Saves *saves, int *count) {
    td_SaveOutcomes outcomes = td_saves_outcomes(saves);
    *count = outcomes.count;
    return outcomes.outcomes;
}

static const char *tdi_view_reset_reason(tdi_Vm *vm, double restores) {
    return tdi_saves_reset_reason(tdi_view_saves(vm), (uint64_t)restores);
}

TDI_NATIVES(view_saves) = {
    TDI_NATIVE(td_Saves *, tdi_view_saves, tdi_Vm *),
    TDI_NATIVE(const td_SaveInfo *, tdi_view_slots, td_Saves *, int *),
    TDI_NATIVE(const td_SaveOutcome *, tdi_view_outcomes, td_Saves *, int *),
    TDI_NATIVE(const char *, tdi_view_reset_reason, tdi_Vm *, double),
    TDI_NATIVE(bool, td_saves_save, td_Saves *, const char *, const char *),
    TDI_NATIVE(bool, td_saves_load, td_Saves *, const char *),
    TDI_NATIVE(bool, td_saves_delete, td_Saves *, const char *),
    TDI_NATIVE(bool, td_saves_restart, td_Saves *),
    TDI_NATIVE(bool, td_setting_bool, td_Saves *, const char *, bool),
    TDI_NATIVE(double, td_setting_number, td_Saves *, const char *, double),
    TDI_NATIVE(const char *, td_setting_text, td_Saves *, const char *, const char *),
    TDI_NATIVE(bool, td_setting_set_bool, td_Saves *, const char *, bool),
    TDI_NATIVE(bool, td_setting_set_number, td_Saves *, const char *, double),
    TDI_NATIVE(bool, td_setting_set_text, td_Saves *, const char *, const char *),
    TDI_NATIVE(bool, td_setting_reset, td_Saves *, const char *),
    TDI_NATIVE(void, td_error_clear, void),
    {0},
};
