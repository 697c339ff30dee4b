#include "sim/world/asks.h"

#include "base/core/text.h"
#include "sim/schedule/system.h"
#include "sim/store/state.h"
#include "sim/world/sim.h"
#include "tandem/snapshot.h"

typedef struct EarlyAsk {
    td_Text slot, note;
    uint64_t kind;
} EarlyAsk;

static bool declare_commands(td_World *world) {
    static const td_Field answer[] = {
        TD_FIELD(td_SaveAnswer, slot, TD_TEXT), TD_FIELD(td_SaveAnswer, failure, TD_TEXT), {0}};
    static const td_Field slot[] = {TD_FIELD(td_SaveSlot, slot, TD_TEXT),
                                    TD_FIELD(td_SaveSlot, note, TD_TEXT),
                                    TD_FIELD(td_SaveSlot, time, TD_F64),
                                    {0}};
    if (td_command(world, &(td_TypeDef){"Saved", .fields = answer}) != TD_SAVED ||
        td_command(world, &(td_TypeDef){"Loaded", .fields = answer}) != TD_LOADED ||
        td_command(world, &(td_TypeDef){"SaveDeleted", .fields = answer}) != TD_SAVE_DELETED ||
        td_record(world, &(td_TypeDef){"SaveSlot", .fields = slot}) != TD_SAVE_SLOT)
        return false;
    const td_Field listed[] = {{"slots", .type = td_list_of(world, TD_SAVE_SLOT)}, {0}};
    return listed[0].type &&
           td_command(world, &(td_TypeDef){"SavesListed", .fields = listed}) == TD_SAVES_LISTED;
}

bool tdi_asks_declare(Sim *sim) {
    static const td_Field fields[] = {TD_FIELD(EarlyAsk, slot, TD_TEXT),
                                      TD_FIELD(EarlyAsk, note, TD_TEXT),
                                      TD_FIELD(EarlyAsk, kind, TD_U64),
                                      {0}};
    Schema *schema = &sim->world.foundation->schema;
    const TypeInfo *ask = tdi_schema_add_record(schema, &(td_TypeDef){"td.ask", 0, fields}, ROLE_VALUE, true);
    const TypeInfo *list = ask ? tdi_schema_add_container(schema, KIND_LIST, NULL, ask, 0) : NULL;
    if (!list)
        return false;
    const td_Field early[] = {{"asks", .type = list->id}, {0}};
    sim->asks.early = tdi_declare(sim, &(td_TypeDef){"td.asks", 0, early}, ROLE_SINGLETON, true);
    return sim->asks.early && declare_commands(&sim->world);
}

// These texts end up in file names, menus and terminals.
static bool check_text(const char *what, const char *text, size_t least, size_t most, bool has_lines) {
    if (!text)
        return td_error_set("the %s is null", what);
    size_t length = strlen(text);
    if (length < least || length > most)
        return td_error_set("the %s has %zu bytes; expected %zu to %zu", what, length, least, most);
    for (size_t at = 0, size; at < length; at += size) {
        uint32_t point = 0;
        size = (size_t)tdi_utf8_decode(text + at, length - at, &point);
        if (!size)
            return td_error_set("the %s has the byte 0x%02x; expected UTF-8", what, (unsigned char)text[at]);
        if ((point < ' ' || (point >= 0x7f && point < 0xa0)) && !(has_lines && point == '\n'))
            return td_error_set("the %s has the control character U+%04X; expected plain text", what, point);
    }
    return true;
}

bool tdi_check_slot(const char *slot) {
    return check_text("slot's name", slot, 1, TD_SLOT_NAME_SIZE - 1, false);
}

bool tdi_check_note(const char *note) {
    return check_text("note", note, 0, TD_SAVE_NOTE_SIZE - 1, true);
}

bool tdi_ask_make(Ask *ask, AskKind kind, const char *slot, const char *note) {
    *ask = (Ask){kind};
    if (kind >= ASK_LIST)
        return true;
    note = kind == ASK_SAVE && note ? note : "";
    if (!tdi_check_slot(slot) || !tdi_check_note(note))
        return false;
    memcpy(ask->slot, slot, strlen(slot) + 1);
    memcpy(ask->note, note, strlen(note) + 1);
    return true;
}

// Two players who fall in one tick ask for one restart.
static bool is_repeat(const AskList *list, const Ask *ask) {
    for (const Ask *earlier = list->items + list->count; earlier-- > list->items;) {
        if (earlier->kind == ask->kind && strcmp(earlier->slot, ask->slot) == 0)
            return strcmp(earlier->note, ask->note) == 0;
        bool changes_state = earlier->kind == ASK_LOAD || earlier->kind == ASK_RESTART;
        bool changes_slots = earlier->kind == ASK_SAVE || earlier->kind == ASK_DELETE;
        if (changes_state ||
            (changes_slots && (ask->kind == ASK_LIST || strcmp(earlier->slot, ask->slot) == 0)))
            return false;
    }
    return false;
}

static bool refuse_one_more(void) {
    return td_error_set("over %d different saves, loads and the like were asked for at once", TD_MAX_ASKS);
}

bool tdi_ask_append(AskList *list, const Ask *ask) {
    if (is_repeat(list, ask))
        return true;
    if (list->count == TD_MAX_ASKS)
        return refuse_one_more();
    list->items[list->count++] = *ask;
    return true;
}

static const TypeInfo *early_ask_type(const Sim *sim) {
    return sim->asks.early->fields[0].type->element;
}

static bool keep_for_next_tick(td_World *world, const Ask *ask) {
    Sim *sim = world->sim;
    Sequence *list = tdi_store_singleton_mut(&sim->store, sim->asks.early);
    EarlyAsk early = {
        {ask->slot, (int32_t)strlen(ask->slot)}, {ask->note, (int32_t)strlen(ask->note)}, ask->kind};
    tdi_note_edit(world);
    return list->count < TD_MAX_ASKS
               ? tdi_sequence_push(sim->store.collections, early_ask_type(sim), list, &early) != NULL
               : refuse_one_more();
}

bool tdi_asks_begin_tick(Sim *sim) {
    sim->asks.of_tick.count = 0;
    if (!((const Sequence *)tdi_store_singleton(&sim->store, sim->asks.early))->count)
        return true;
    Sequence *list = tdi_store_singleton_mut(&sim->store, sim->asks.early);
    for (int i = 0; i < list->count; i++) {
        // They may come from a file.
        const EarlyAsk *early = (const EarlyAsk *)list->items + i;
        Ask ask;
        if (early->kind < ASK_KINDS &&
            tdi_ask_make(&ask, (AskKind)early->kind, td_text(&early->slot), td_text(&early->note)) &&
            !tdi_ask_append(&sim->asks.of_tick, &ask))
            return false;
    }
    tdi_sequence_remove(early_ask_type(sim), list, 0, list->count);
    return true;
}

static bool queue(const td_World *world, const Ask *ask) {
    Effect *effect = tdi_effect_append(world, LIST_CHANGES, sizeof *ask);
    if (!effect)
        return false;
    *effect = (Effect){EFFECT_ASK};
    memcpy(effect + 1, ask, sizeof *ask);
    return true;
}

bool tdi_ask(td_World *world, AskKind kind, const char *slot, const char *note) {
    static const char *const functions[ASK_KINDS] = {"td_save",       "td_load",    "td_delete_save",
                                                     "td_list_saves", "td_restart", "td_quit"};
    if (!tdi_check_active(world, functions[kind]) || (world->call && !tdi_call_check_thread(world)))
        return false;
    Ask ask;
    if (!tdi_ask_make(&ask, kind, slot, note) || (!world->call && !keep_for_next_tick(world, &ask)))
        return tdi_refuse(world, "%s: %s", functions[kind], td_error());
    return !world->call || queue(world, &ask);
}

bool td_save(td_World *world, const char *slot, const char *note) {
    return tdi_ask(world, ASK_SAVE, slot, note);
}

bool td_load(td_World *world, const char *slot) {
    return tdi_ask(world, ASK_LOAD, slot, NULL);
}

bool td_delete_save(td_World *world, const char *slot) {
    return tdi_ask(world, ASK_DELETE, slot, NULL);
}

bool td_list_saves(td_World *world) {
    return tdi_ask(world, ASK_LIST, NULL, NULL);
}

bool td_restart(td_World *world) {
    return tdi_ask(world, ASK_RESTART, NULL, NULL);
}

bool td_quit(td_World *world) {
    return tdi_ask(world, ASK_QUIT, NULL, NULL);
}

// By way of a save, since a load already tells every cache and the past that the state has jumped.
bool tdi_world_blank(td_World *world, uint64_t seed) {
    if (!tdi_check_owner(world, __func__))
        return false;
    td_Allocator *allocator = world->foundation->general;
    Store blank;
    void *bytes = NULL;
    size_t size = 0;
    if (tdi_store_init(&blank, world->store->schema, allocator, allocator) &&
        tdi_store_add_singletons(&blank)) {
        ((Clock *)tdi_store_singleton_mut(&blank, world->foundation->clock))->seed = seed;
        bytes = tdi_store_save(&blank, allocator, &size);
    }
    tdi_store_free(&blank);
    bool loaded = bytes && td_world_load(world, bytes, size);
    td_release(allocator, bytes, size, 1);
    return loaded;
}
