// What may come next in the lines that take paths and values. The text at hand ends where the word that is
// being completed begins. Each `in_` function reads past its part, or offers candidates and returns true.
#include "host/console/verbs.h"

#include "sim/world/sim.h"

#define MOST_HANDLES 50

typedef struct Search {
    const td_World *world;
    const char *at;
    tdi_Completion *completion;
} Search;

void tdi_offer_types(const td_World *world, unsigned roles, const char *suffix, tdi_Completion *completion) {
    for (td_Type id = TD_TEXT + 1; id < world->foundation->schema.end; id++) {
        const TypeInfo *type = tdi_type(world, id);
        if (type && !type->hidden && type->kind <= KIND_RECORD && (roles & TDI_ROLE_BIT(type->role)))
            tdi_completion_offer(completion, tdi_short_type_name(world, type), suffix);
    }
}

static void offer_components(const Search *search, const Table *table, const char *suffix) {
    for (int place = 1; place <= table->column_count; place++)
        if (!table->columns[place].type->hidden)
            tdi_completion_offer(search->completion,
                                 tdi_short_type_name(search->world, table->columns[place].type), suffix);
}

static void offer_components_of(const Search *search, td_Entity entity) {
    const Store *store = search->world->store;
    offer_components(search, tdi_store_table_of(store, tdi_store_slot(store, entity)), "");
}

static void offer_starts(const Search *search) {
    const Store *store = search->world->store;
    tdi_Completion *completion = search->completion;
    tdi_offer_types(search->world, TDI_ROLE_BIT(ROLE_SINGLETON), "", completion);
    for (int i = EMPTY_TABLE; i < store->table_count; i++) {
        const Table *table = store->tables[i];
        if (table->count)
            offer_components(search, table, "");
        for (int row = 0; completion->word[0] == '#' && row < table->count; row++)
            if (completion->candidates.count < MOST_HANDLES)
                tdi_completion_offer(completion, HANDLE_TEXT(table->entities[row]), "");
    }
}

static const TypeInfo *unwrapped(const TypeInfo *type) {
    while (type && type->kind == KIND_OPTIONAL)
        type = type->element;
    return type;
}

static void offer_fields(const Search *search, const TypeInfo *type, const char *suffix) {
    for (int i = 0; type && type->kind == KIND_RECORD && i < type->count; i++)
        tdi_completion_offer(search->completion, type->fields[i].name, suffix);
}

static bool in_value(Search *search, const TypeInfo *type);

// Reads a path, but for a final dot or bracket, which is returned in `mark`.
static bool read_path(Search *search, tdi_Place *place, char *mark) {
    size_t length = strlen(search->at);
    const char *at = search->at;
    *mark = '\0';
    if (tdi_place_read(search->world, &search->at, place))
        return true;
    *mark = at[length - 1];
    tdi_TextBuilder path = {.allocator = td_system_allocator()};
    tdi_text_append_n(&path, at, length - 1);
    at = tdi_text_string(&path);
    bool read = strchr(".[", *mark) && tdi_place_read(search->world, &at, place) && !*at;
    tdi_text_free(&path);
    return read;
}

static bool in_path(Search *search, tdi_Place *place) {
    char mark;
    if (tdi_at_end(&search->at)) {
        offer_starts(search);
        return true;
    }
    if (!read_path(search, place, &mark))
        return true;
    const TypeInfo *type = unwrapped(place->type);
    if (mark == '[' && type && type->key)
        in_value(&(Search){search->world, "", search->completion}, type->key);
    if (mark == '.') {
        offer_fields(search, type, "");
        offer_components_of(search, tdi_place_entity(search->world, place));
    }
    return mark;
}

static bool in_entity(Search *search) {
    tdi_Place place = tdi_place();
    bool within = in_path(search, &place);
    tdi_place_free(&place);
    return within;
}

static bool in_record(Search *search, const TypeInfo *type) {
    while (!tdi_accept_mark(&search->at, '}')) {
        size_t length = tdi_name_length(search->at);
        if (!*search->at)
            offer_fields(search, type, ": ");
        const Field *field = length ? tdi_record_field(type, search->at, length) : NULL;
        search->at += length;
        if (!field || !tdi_accept_mark(&search->at, ':') || in_value(search, field->type))
            return true;
        tdi_accept_mark(&search->at, ',');
    }
    return false;
}

static bool in_list(Search *search, const TypeInfo *element) {
    while (!tdi_accept_mark(&search->at, ']')) {
        if (in_value(search, element))
            return true;
        tdi_accept_mark(&search->at, ',');
    }
    return false;
}

static bool in_value(Search *search, const TypeInfo *type) {
    bool ends = tdi_at_end(&search->at);
    if (ends && type->kind == KIND_OPTIONAL)
        tdi_completion_offer(search->completion, "nil", "");
    type = unwrapped(type);
    for (int i = 0; ends && type->kind == KIND_ENUM && i < type->count; i++)
        tdi_completion_offer(search->completion, type->names[i], "");
    for (int i = 0; ends && type->kind == KIND_BOOL && i < 2; i++)
        tdi_completion_offer(search->completion, i ? "true" : "false", "");
    size_t length = tdi_value_length(search->at);
    if (type->kind == KIND_ENTITY && !search->at[length])
        return in_entity(search);
    if (type->kind == KIND_RECORD && tdi_accept_mark(&search->at, '{'))
        return in_record(search, type);
    if (type->kind >= KIND_ARRAY && type->kind != KIND_GRID && tdi_accept_mark(&search->at, '['))
        return in_list(search, type->key ? type->key : type->element);
    search->at += length;
    return !length || !*search->at;
}

void tdi_complete_get(tdi_Console *console, const char *at, tdi_Completion *completion) {
    in_entity(&(Search){tdi_console_world(console), at, completion});
}

static void after_path(Search search, void (*go_on)(Search *search, const tdi_Place *place)) {
    tdi_Place place = tdi_place();
    if (!in_path(&search, &place))
        go_on(&search, &place);
    tdi_place_free(&place);
}

static void in_new_value(Search *search, const tdi_Place *place) {
    tdi_accept_mark(&search->at, '=');
    if (place->type)
        in_value(search, place->type);
}

void tdi_complete_set(tdi_Console *console, const char *at, tdi_Completion *completion) {
    after_path((Search){tdi_console_world(console), at, completion}, in_new_value);
}

// Null if the candidates have been offered, or there is no such type.
static const TypeInfo *pass_type(Search *search, unsigned roles, const char *suffix) {
    if (!tdi_at_end(&search->at))
        return tdi_take_type(search->world, &search->at, roles, "a type");
    tdi_offer_types(search->world, roles, suffix, search->completion);
    return NULL;
}

static void in_addition(Search *search, const tdi_Place *place) {
    const TypeInfo *type = place->type;
    if (type && (type->kind == KIND_LIST || type->kind == KIND_SET))
        type = type->key ? type->key : type->element;
    else
        type = pass_type(search, TDI_ROLE_BIT(ROLE_COMPONENT), " ");
    if (type)
        in_value(search, type);
}

void tdi_complete_add(tdi_Console *console, const char *at, tdi_Completion *completion) {
    after_path((Search){tdi_console_world(console), at, completion}, in_addition);
}

static void in_removal(Search *search, const tdi_Place *place) {
    if (tdi_at_end(&search->at))
        offer_components_of(search, tdi_place_entity(search->world, place));
}

void tdi_complete_remove(tdi_Console *console, const char *at, tdi_Completion *completion) {
    after_path((Search){tdi_console_world(console), at, completion}, in_removal);
}

static bool in_override(Search *search) {
    const TypeInfo *component = pass_type(search, TDI_ROLE_BIT(ROLE_COMPONENT), ""), *type = component;
    while (type && *search->at == '.') {
        size_t length = tdi_name_length(++search->at);
        if (!*search->at)
            offer_fields(search, type, "");
        const Field *field = tdi_record_field(type, search->at, length);
        search->at += length;
        type = field ? field->type : NULL;
    }
    tdi_accept_mark(&search->at, '=');
    return !type || ((type != component || *search->at == '{') && in_value(search, type));
}

void tdi_complete_spawn(tdi_Console *console, const char *at, tdi_Completion *completion) {
    Search search = {tdi_console_world(console), at, completion};
    const Sim *sim = search.world->sim;
    bool is_first = tdi_at_end(&search.at);
    for (int i = 1; i < sim->prefab_count; i++) {
        if (is_first)
            tdi_completion_offer(completion, sim->prefabs[i].name, " ");
        else if (tdi_accept_word(&search.at, sim->prefabs[i].name))
            break;
    }
    while (!in_override(&search))
        tdi_accept_mark(&search.at, ',');
}

void tdi_complete_send(tdi_Console *console, const char *at, tdi_Completion *completion) {
    Search search = {tdi_console_world(console), at, completion};
    const TypeInfo *type = pass_type(&search, TDI_SENT_ROLES, " ");
    if (!type || (tdi_accept_mark(&search.at, '{') && in_record(&search, type)))
        return;
    if (tdi_accept_word(&search.at, "to"))
        in_entity(&search);
    else if (tdi_at_end(&search.at) && type->role != ROLE_EVENT)
        tdi_completion_offer(completion, type->role == ROLE_MESSAGE ? "to" : "from", " ");
}
