// Declaring former names and migrations, and running the migrations.
#include "tandem/migration.h"

#include "base/core/check.h"
#include "base/core/text.h"
#include "sim/types/former.h"
#include "sim/world/load.h"
#include "sim/world/old.h"

#include <stdio.h>

struct Migration {
    int version;
    td_MigrationFunction *migrate;
    void *user;
    Migration *next;
};

static const char *member_at(const void *type, int index) {
    return tdi_member_name(type, index);
}

static bool rename_member(Schema *schema, const TypeInfo *type, const char *member, const char *former) {
    int rank, index = tdi_member_successor(type, member, 0, &rank);
    if (index >= 0 && !rank)
        return tdi_former_add(schema, type, index, former);
    td_error_set("%s has no %s '%s'", type->name, type->kind == KIND_ENUM ? "value" : "field", member);
    return type->count && tdi_error_add_choices_from(member, member_at, type, type->count);
}

bool td_renamed(td_World *world, td_Type id, const char *member, const char *former) {
    if (!tdi_check_owner(world, __func__) || !TDI_GIVEN(former))
        return false;
    Schema *schema = &world->foundation->schema;
    const TypeInfo *type = tdi_type(world, id);
    if (!type || type->hidden)
        return td_error_set("%s: this world has no type %u", __func__, id);
    if (id < FIRST_DEALT_TYPE || (type->kind != KIND_RECORD && type->kind != KIND_ENUM))
        return td_error_set("%s: %s is not a type that the game has named", __func__, type->name);
    return (member ? rename_member(schema, type, member, former)
                   : tdi_former_add(schema, type, WHOLE_TYPE, former)) ||
           td_error_set("%s: %s", __func__, td_error());
}

bool td_migration(td_World *world, int version, td_MigrationFunction *migrate, void *user) {
    if (!tdi_check_owner(world, __func__))
        return false;
    if (version < 2)
        return td_error_set("%s: the version is %d; expected 2 or more, since a game's data begins at 1",
                            __func__, version);
    Schema *schema = &world->foundation->schema;
    Migration **place = &schema->migrations;
    while (*place && (*place)->version < version)
        place = &(*place)->next;
    if (*place && (*place)->version == version)
        return td_error_set("%s: there is already a migration to version %d", __func__, version);
    Migration *added = td_allocate(schema->allocator, sizeof *added, _Alignof(Migration));
    if (!added)
        return false;
    *added = (Migration){version, migrate, user, *place};
    *place = added;
    if (schema->data_version < version)
        schema->data_version = version;
    return true;
}

static const Migration *next_due(const Migration *migration, uint32_t version) {
    while (migration && ((uint32_t)migration->version <= version || !migration->migrate))
        migration = migration->next;
    return migration;
}

static bool run_one(td_Old *old, const Migration *migration) {
    td_error_clear();
    if (migration->migrate(old->world, old, migration->user) && !old->failed)
        return true;
    return td_error_set("the migration to version %d failed%s%s", migration->version, *td_error() ? ": " : "",
                        td_error());
}

static bool skip_failure(Load *load, const td_Old *old) {
    if (!load->skips_failures || old->failed)
        return false;
    if (!load->skipped[0])
        snprintf(load->skipped, sizeof load->skipped, "%s", td_error());
    td_error_clear();
    return true;
}

static bool run_all(td_World *world, Load *load, const Migration *first) {
    td_Old old;
    tdi_old_init(&old, world, &load->saved);
    bool ok = !next_due(first->next, 0) || tdi_old_capture(&old, &old.loaded);
    for (const Migration *migration = first; ok && migration; migration = next_due(migration->next, 0))
        ok = (migration == first || tdi_old_capture(&old, &old.latest)) &&
             (run_one(&old, migration) || skip_failure(load, &old));
    tdi_old_free(&old);
    return ok;
}

// The new state stands in for the old while they run, since they reach it through the world's public calls.
bool tdi_load_migrate(Load *load, td_World *world) {
    const Migration *first = next_due(world->foundation->schema.migrations, load->saved.header.data_version);
    if (!first)
        return true;
    Store kept = *world->store;
    *world->store = load->fresh;
    bool migrated = run_all(world, load, first);
    load->fresh = *world->store;
    *world->store = kept;
    // Caches may have seen the new tables and stamps, so no others may take their numbers.
    world->store->clock = ++load->fresh.clock;
    return tdi_store_mirror_tables(world->store, &load->fresh) && migrated;
}
