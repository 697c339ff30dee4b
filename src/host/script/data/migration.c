// The C behind lua/api/migration.lua.
#include "host/script/vm/game.h"
#include "host/script/vm/natives.h"
#include "sim/types/former.h"
#include "sim/world/old.h"

// lua/data/old.lua repeats this.
typedef struct tdi_MigrationCall {
    td_Old *old;
    int32_t version;
} tdi_MigrationCall;

typedef struct LuaMigration {
    tdi_LuaGame *game;
    int version;
} LuaMigration;

static bool migrate(td_World *world, td_Old *old, void *user) {
    const LuaMigration *migration = user;
    tdi_Vm *vm = tdi_lua_take_vm(migration->game, 0);
    if (!vm)
        return false;
    bool ok = tdi_vm_call(vm, world, "data.old", "run", &(tdi_MigrationCall){old, migration->version});
    tdi_lua_return_vm(vm);
    return ok;
}

static bool tdi_data_migration(tdi_Vm *vm, int version, bool has_function) {
    td_World *world = vm->game->world;
    LuaMigration *migration =
        td_allocate(world->foundation->schema.allocator, sizeof *migration, _Alignof(LuaMigration));
    if (!migration)
        return false;
    *migration = (LuaMigration){vm->game, version};
    return td_migration(world, version, has_function ? migrate : NULL, migration);
}

static td_Type tdi_data_old_successor(td_Old *old, const char *name) {
    const TypeInfo *type = tdi_old_successor(old, name);
    return type ? type->id : 0;
}

// The names of the field that has or had `name`: today's at 0, then the former ones, then null.
static const char *tdi_data_field_name(tdi_Vm *vm, td_Type record, const char *name, int index) {
    const TypeInfo *type = tdi_type(&vm->world, record);
    int rank, member = tdi_member_successor(type, name, 0, &rank);
    if (member < 0 || !index)
        return member < 0 ? NULL : tdi_member_name(type, member);
    for (const FormerName *former = type->formers; former; former = former->next)
        if (former->member == member && !--index)
            return former->name;
    return NULL;
}

static int tdi_data_old_fields(td_Old *old, double entity, const char *name, void *fields) {
    return tdi_old_fields(old, entity ? tdi_entity_from_lua(entity) : 0, name, fields);
}

TDI_NATIVES(data_migration) = {
    TDI_NATIVE(bool, td_renamed, td_World *, td_Type, const char *, const char *),
    TDI_NATIVE(int, td_old_version, const td_Old *),
    TDI_NATIVE(const td_Entity *, td_old_entities, td_Old *, const char *, int *),
    TDI_NATIVE(bool, tdi_data_migration, tdi_Vm *, int, bool),
    TDI_NATIVE(td_Type, tdi_data_old_successor, td_Old *, const char *),
    TDI_NATIVE(const char *, tdi_data_field_name, tdi_Vm *, td_Type, const char *, int),
    TDI_NATIVE(int, tdi_data_old_fields, td_Old *, double, const char *, void *),
    {0},
};
