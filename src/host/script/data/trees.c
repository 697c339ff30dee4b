// The natives behind data from files.
#include "host/script/vm/natives.h"
#include "tandem/table.h"

static int tdi_lua_data_kind(const td_Data *data) {
    return (int)td_data_kind(data);
}

static const td_Data *tdi_lua_data(tdi_Vm *vm, double id) {
    return td_data(&vm->world, (td_Asset)id);
}

TDI_NATIVES(data_trees) = {
    TDI_NATIVE(const td_Data *, tdi_lua_data, tdi_Vm *, double),
    TDI_NATIVE(int, tdi_lua_data_kind, const td_Data *),
    TDI_NATIVE(int, td_data_count, const td_Data *),
    TDI_NATIVE(const td_Data *, td_data_at, const td_Data *, int),
    TDI_NATIVE(const char *, td_data_key, const td_Data *),
    TDI_NATIVE(bool, td_data_bool, const td_Data *, bool),
    TDI_NATIVE(double, td_data_number, const td_Data *, double),
    TDI_NATIVE(const char *, td_data_text, const td_Data *, const char *),
    {0},
};
