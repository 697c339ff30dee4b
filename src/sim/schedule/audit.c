// C lets a system cast `const` away. Development builds look for that in the first tick, and then in one
// tick of so many for each system, since hashing all that it reads can cost more than running it.
#include "sim/schedule/system.h"
#include "sim/types/encode.h"
#include "sim/world/sim.h"

#define AUDIT_INTERVAL 256

bool tdi_audit_is_due(const System *system) {
    uint64_t tick = tdi_clock(&system->sim->world)->tick;
    return TD_DEVELOPMENT && system->mode != MODE_ALONE && system->reads.count &&
           !system->sim->tick.substep && (tick == 1 || (tick + system->position) % AUDIT_INTERVAL == 0);
}

// With `touch`, it also stamps the values, so that an undo puts them back.
static uint64_t hash_values(const Store *store, const TypeInfo *type, bool touch) {
    HashWriter hash;
    tdi_hash_begin(&hash);
    bool singleton = type->role == ROLE_SINGLETON;
    for (int i = 0; i < (singleton ? 1 : store->table_count); i++) {
        Column *column =
            singleton ? &store->singletons[type->index] : tdi_table_column(store->tables[i], type->id);
        if (!column->data)
            continue;
        size_t count = singleton ? 1 : store->tables[i]->count;
        if (type->owns)
            tdi_write_values(&hash.writer, type, column->data, (int)count);
        else
            tdi_write(&hash.writer, column->data, count * type->size);
        if (touch)
            tdi_column_touch(store, column);
    }
    return tdi_hash_end(&hash);
}

void tdi_audit_begin(const System *system, Audit *audit) {
    for (int i = 0; i < system->reads.count; i++)
        audit->hashes[i] = hash_values(&system->sim->store, system->reads.types[i], false);
}

bool tdi_audit_end(const System *system, const Audit *audit) {
    bool clean = true;
    for (int i = system->reads.count; i-- > 0;) {
        const TypeInfo *type = system->reads.types[i];
        if (hash_values(&system->sim->store, type, false) == audit->hashes[i])
            continue;
        hash_values(&system->sim->store, type, true);
        clean = td_error_set("it changed %s, which it has declared only to read; is a `const` cast away?",
                             type->name);
    }
    return clean;
}
