#include "host/check/evidence.h"

#include "sim/store/state.h"
#include "sim/types/encode.h"
#include "sim/world/sim.h"

typedef struct Sink {
    Writer *writer;
    WrittenTypes *described; // null for a digest
} Sink;

static bool is_whole(tdi_Subject subject) {
    return subject.kind == TDI_SUBJECT_STATE ||
           (subject.kind == TDI_SUBJECT_SYSTEM && subject.system->mode == MODE_ALONE);
}

static void write_exhibit(const Sink *sink, tdi_Exhibit exhibit, const TypeInfo *type,
                          const td_Entity *entities, const void *values) {
    exhibit.type = type ? type->id : 0;
    tdi_write(sink->writer, &exhibit, sizeof exhibit);
    if (!type)
        return;
    if (sink->described)
        tdi_write_type(sink->writer, sink->described, type);
    if (sink->described && entities)
        tdi_write(sink->writer, entities, exhibit.count * sizeof *entities);
    tdi_write_values(sink->writer, type, values, exhibit.count);
}

static void write_stored(const Sink *sink, const Store *store, const TypeInfo *type) {
    if (type->role == ROLE_SINGLETON) {
        write_exhibit(sink, (tdi_Exhibit){TDI_EXHIBIT_VALUES, .count = 1}, type, NULL,
                      tdi_store_singleton(store, type));
        return;
    }
    for (int i = 0; type->size && i < store->table_count - 1; i++) {
        const Table *table = store->tables[store->order[i]];
        if (table->count && tdi_table_place(table, type->id))
            write_exhibit(sink, (tdi_Exhibit){TDI_EXHIBIT_COLUMN, .count = table->count}, type,
                          table->entities, tdi_table_column(table, type->id)->data);
    }
}

static void write_ask(const Sink *sink, const Sim *sim, const Ask *ask) {
    td_Text texts[] = {{ask->slot, (int32_t)strlen(ask->slot)}, {ask->note, (int32_t)strlen(ask->note)}};
    tdi_Exhibit exhibit = {TDI_EXHIBIT_EFFECT, EFFECT_ASK, .count = TD_COUNT(texts), .amount = ask->kind};
    write_exhibit(sink, exhibit, tdi_type(&sim->world, TD_TEXT), NULL, texts);
}

static void write_effect(const Sink *sink, const Effect *effect) {
    const TypeInfo *type = effect->type;
    bool has_value = type && effect->kind != EFFECT_REMOVE && effect->kind != EFFECT_CANCEL;
    tdi_Exhibit exhibit = {TDI_EXHIBIT_EFFECT, effect->kind, 0, has_value, effect->entity, effect->amount};
    write_exhibit(sink, exhibit, type, NULL, effect->value || !type ? effect->value : type->initial);
}

static void write_system(const Sink *sink, const System *system) {
    static const EffectList lists[] = {LIST_CHANGES, LIST_MESSAGES, LIST_HELD};
    for (int i = 0; system->mode != MODE_ALONE && i < system->writes.count; i++)
        write_stored(sink, &system->sim->store, system->writes.types[i]);
    for (int i = 0; i < TD_COUNT(lists); i++)
        for (const Effect *effect = system->output.first[lists[i]]; effect; effect = effect->next)
            if (effect->kind == EFFECT_ASK)
                write_ask(sink, system->sim, (const Ask *)(effect + 1));
            else
                write_effect(sink, effect);
}

static void write_exhibits(const Sink *sink, const Sim *sim, tdi_Subject subject) {
    if (subject.kind == TDI_SUBJECT_SYSTEM)
        write_system(sink, subject.system);
    for (int i = 0; subject.kind == TDI_SUBJECT_MAIL && i < sim->store.singleton_count; i++)
        if (sim->store.singletons[i].type->hidden)
            write_stored(sink, &sim->store, sim->store.singletons[i].type);
    for (int i = 0; subject.with_events && i < sim->events.count; i++) {
        const EventLog *log = &sim->events.logs[i];
        if (log->values.count)
            write_exhibit(sink, (tdi_Exhibit){TDI_EXHIBIT_VALUES, .count = log->values.count}, log->type,
                          NULL, log->values.items);
    }
}

uint64_t tdi_evidence_digest(const Sim *sim, tdi_Subject subject) {
    HashWriter hash;
    tdi_hash_begin(&hash);
    if (is_whole(subject))
        tdi_write(&hash.writer, &(uint64_t){tdi_store_hash(&sim->store)}, sizeof(uint64_t));
    write_exhibits(&(Sink){&hash.writer, NULL}, sim, subject);
    return tdi_hash_end(&hash);
}

typedef struct Appender {
    Writer writer;
    tdi_TextBuilder *out;
} Appender;

static void append(Writer *writer, const void *bytes, size_t size) {
    tdi_text_append_n(((Appender *)writer)->out, bytes, size);
}

void tdi_evidence_append(const Sim *sim, tdi_Subject subject, tdi_TextBuilder *out) {
    Appender appender = {{append}, out};
    size_t size = 0;
    void *state = is_whole(subject) ? tdi_store_save(&sim->store, out->allocator, &size) : NULL;
    out->failed |= is_whole(subject) && !state;
    tdi_write(&appender.writer, &(uint64_t){size}, sizeof(uint64_t));
    tdi_write(&appender.writer, state, size);
    td_release(out->allocator, state, size, 1);
    write_exhibits(&(Sink){&appender.writer, &(WrittenTypes){0}}, sim, subject);
    tdi_writer_flush(&appender.writer);
}

uint64_t tdi_declarations_digest(const Sim *sim) {
    HashWriter hash;
    tdi_hash_begin(&hash);
    WrittenTypes described = {0};
    const Schema *schema = sim->store.schema;
    for (td_Type id = 1; id < schema->end; id++)
        if (schema->types[id])
            tdi_write_type(&hash.writer, &described, schema->types[id]);
    for (int i = 0; i < sim->prefab_count; i++)
        tdi_write_text(&hash.writer, sim->prefabs[i].name);
    for (int i = 0; i < sim->plan.count; i++) {
        tdi_write_text(&hash.writer, sim->plan.ordered[i]->def.name);
        tdi_write_u32(&hash.writer, sim->plan.ordered[i]->def.substeps);
    }
    return tdi_hash_end(&hash);
}
