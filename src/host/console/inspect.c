// The verbs that only look.
#include "host/console/verbs.h"

#include "sim/schedule/system.h"
#include "sim/types/text_form.h"
#include "sim/world/sim.h"
#include "tandem/clock.h"

#include <inttypes.h>
#include <math.h>

#define LISTED_ENTITIES 20
#define MOST_LISTED_ENTITIES 100000
#define LONGEST_LISTED_VALUE 200

static void show_entity(tdi_Console *console, td_Entity entity) {
    const td_World *world = tdi_console_world(console);
    const Table *table = tdi_store_table_of(world->store, tdi_store_slot(world->store, entity));
    TDI_ANSWER(console, "%s", HANDLE_TEXT(entity));
    for (int place = 1; place <= table->column_count; place++) {
        const TypeInfo *type = table->columns[place].type;
        if (type->hidden)
            continue;
        TDI_ANSWER(console, "  %s%s", tdi_short_type_name(world, type), type->size ? " " : "");
        if (type->size)
            tdi_value_format(&console->answer, type, tdi_component_of(world, entity, type));
    }
}

static bool get(tdi_Console *console, const char *at) {
    tdi_Place place = tdi_place();
    bool ok = tdi_place_read(tdi_console_world(console), &at, &place) && tdi_expect_end(at) &&
              tdi_place_exists(&place);
    if (ok && place.names_entity) {
        show_entity(console, place.entity);
    } else if (ok) {
        TDI_ANSWER(console, "%s = ", tdi_text_string(&place.name));
        tdi_value_format(&console->answer, place.type, place.value);
    }
    tdi_place_free(&place);
    return ok;
}

static void append_briefly(tdi_TextBuilder *text, const TypeInfo *type, const void *value) {
    size_t start = text->length;
    tdi_value_format(text, type, value);
    if (text->failed || text->length - start <= LONGEST_LISTED_VALUE)
        return;
    text->length = start + tdi_utf8_valid_length(text->data + start, LONGEST_LISTED_VALUE);
    tdi_text_append(text, "...");
}

typedef struct Listing {
    const TypeInfo *types[TD_MAX_TERMS];
    int type_count;
    int64_t most;
} Listing;

static bool read_listing(const td_World *world, const char *at, Listing *listing) {
    while (!tdi_at_end(&at)) {
        if (*at >= '0' && *at <= '9')
            return tdi_take_whole(&at, "how many to list", 0, MOST_LISTED_ENTITIES, &listing->most) &&
                   tdi_expect_end(at);
        if (listing->type_count == TD_MAX_TERMS)
            return td_error_set("expected at most %d components", TD_MAX_TERMS);
        const TypeInfo *type = tdi_take_type(world, &at, TDI_ROLE_BIT(ROLE_COMPONENT), "a component");
        if (!type)
            return false;
        listing->types[listing->type_count++] = type;
    }
    return true;
}

static void list_entity(tdi_Console *console, const Listing *listing, const Table *table, td_Entity entity) {
    const td_World *world = tdi_console_world(console);
    TDI_ANSWER(console, "%-8s ", HANDLE_TEXT(entity));
    for (int i = 0; i < (listing->type_count ? listing->type_count : table->column_count); i++) {
        const TypeInfo *type = listing->type_count ? listing->types[i] : table->columns[i + 1].type;
        if (!type->hidden)
            tdi_text_printf(&console->answer, " %s", tdi_short_type_name(world, type));
        if (listing->type_count && type->size) {
            tdi_text_append_char(&console->answer, ' ');
            append_briefly(&console->answer, type, tdi_component_of(world, entity, type));
        }
    }
}

static bool entities(tdi_Console *console, const char *at) {
    const Store *store = tdi_console_world(console)->store;
    Listing listing = {.most = LISTED_ENTITIES};
    if (!read_listing(tdi_console_world(console), at, &listing))
        return false;
    int count = 0;
    for (int i = 0; i < store->table_count - 1; i++) {
        const Table *table = store->tables[store->order[i]];
        bool matches = true;
        for (int term = 0; term < listing.type_count; term++)
            matches &= tdi_table_place(table, listing.types[term]->id) != 0;
        for (int row = 0; matches && row < table->count && count + row < listing.most; row++)
            list_entity(console, &listing, table, table->entities[row]);
        count += matches ? table->count : 0;
    }
    TDI_ANSWER(console, "%d %s", count, count == 1 ? "entity" : "entities");
    if (count > listing.most && listing.most > 0)
        tdi_text_printf(&console->answer, ", of which these are the first %d", (int)listing.most);
    return true;
}

static bool is_named(const TypeInfo *type) {
    return type && !type->hidden && type->id > TD_TEXT && type->kind <= KIND_RECORD;
}

static bool singletons(tdi_Console *console, const char *at) {
    const td_World *world = tdi_console_world(console);
    for (td_Type id = 1; id < world->foundation->schema.end; id++) {
        const TypeInfo *type = tdi_type(world, id);
        if (!is_named(type) || type->role != ROLE_SINGLETON)
            continue;
        TDI_ANSWER(console, "%s = ", tdi_short_type_name(world, type));
        append_briefly(&console->answer, type, tdi_store_singleton(world->store, type));
    }
    if (!console->answer.length)
        TDI_ANSWER(console, "the game has no singletons");
    return tdi_expect_end(at);
}

static void list_types(tdi_Console *console) {
    static const char *const headings[] = {
        [ROLE_VALUE] = "values",     [ROLE_COMPONENT] = "components", [ROLE_SINGLETON] = "singletons",
        [ROLE_MESSAGE] = "messages", [ROLE_EVENT] = "events",         [ROLE_COMMAND] = "commands",
        [ROLE_TASK] = "tasks"};
    const td_World *world = tdi_console_world(console);
    td_Type end = world->foundation->schema.end;
    for (int i = 1; i <= TD_COUNT(headings); i++) {
        Role role = (Role)(i % TD_COUNT(headings));
        bool any = false;
        // The game's come before the engine's.
        for (td_Type turn = FIRST_DEALT_TYPE; turn < end + FIRST_DEALT_TYPE; turn++) {
            const TypeInfo *type = tdi_type(world, turn % end);
            if (!is_named(type) || type->role != role)
                continue;
            if (!any)
                TDI_ANSWER(console, "%-12s", headings[role]);
            tdi_text_printf(&console->answer, "%s%s", any ? ", " : "", tdi_short_type_name(world, type));
            any = true;
        }
    }
}

static void show_field(tdi_Console *console, const TypeInfo *record, const Field *field) {
    tdi_TextBuilder *text = tdi_console_answer(console);
    tdi_text_printf(text, "  %-14s  %-14s  default ", field->name,
                    tdi_short_type_name(tdi_console_world(console), field->type));
    append_briefly(text, field->type, (const char *)record->initial + field->offset);
    if (field->range.limited && field->type->kind != KIND_ASSET)
        tdi_text_printf(text, ", range %s..%s",
                        isinf(field->range.least) ? "" : TDI_F64_TEXT(field->range.least),
                        isinf(field->range.most) ? "" : TDI_F64_TEXT(field->range.most));
}

static bool types(tdi_Console *console, const char *at) {
    if (tdi_at_end(&at)) {
        list_types(console);
        return true;
    }
    const td_World *world = tdi_console_world(console);
    const TypeInfo *type = tdi_take_type(world, &at, ~0U, "a type");
    if (!type || !tdi_expect_end(at))
        return false;
    TDI_ANSWER(console, "%s is %s", tdi_short_type_name(world, type),
               type->kind == KIND_ENUM ? "an enum" : tdi_role_name(type->role));
    for (int i = 0; type->kind == KIND_ENUM && i < type->count; i++)
        tdi_text_printf(&console->answer, "%s%s", i ? ", " : ": ", type->names[i]);
    for (int i = 0; type->kind == KIND_RECORD && i < type->count; i++)
        show_field(console, type, &type->fields[i]);
    return true;
}

static void append_access(tdi_Console *console, const char *verb, const TypeList *list) {
    bool any = false;
    for (int i = 0; i < list->count; i++) {
        if (list->types[i]->hidden)
            continue;
        tdi_text_printf(&console->answer, "%s %s", any ? "," : verb,
                        tdi_short_type_name(tdi_console_world(console), list->types[i]));
        any = true;
    }
}

static bool systems(tdi_Console *console, const char *at) {
    static const char *const stages[] = {[TD_UPDATE] = "update",
                                         [TD_PRE_UPDATE] = "pre_update",
                                         [TD_PHYSICS] = "physics",
                                         [TD_POST_UPDATE] = "post_update"};
    const td_World *world = tdi_console_world(console);
    const Plan *plan = &world->sim->plan;
    for (int i = 0; i < plan->count; i++) {
        const System *system = plan->ordered[i];
        TDI_ANSWER(console, "%-26s  %-11s  %s", system->def.name, stages[system->def.stage],
                   system->mode == MODE_ALONE  ? "alone"
                   : system->mode == MODE_EACH ? "for each"
                                               : "once");
        if (system->handles)
            tdi_text_printf(&console->answer, "; on %s", tdi_short_type_name(world, system->handles));
        append_access(console, "; writes", &system->writes);
        append_access(console, "; reads", &system->reads);
    }
    return tdi_expect_end(at);
}

static bool prefabs(tdi_Console *console, const char *at) {
    const Sim *sim = tdi_console_world(console)->sim;
    for (int i = 1; i < sim->prefab_count; i++) {
        const Table *table = sim->store.tables[sim->prefabs[i].table];
        TDI_ANSWER(console, "%-16s ", sim->prefabs[i].name);
        for (int place = 1; place <= table->column_count; place++)
            if (!table->columns[place].type->hidden)
                tdi_text_printf(&console->answer, " %s",
                                tdi_short_type_name(&sim->world, table->columns[place].type));
    }
    if (!console->answer.length)
        TDI_ANSWER(console, "the game has no prefabs");
    return tdi_expect_end(at);
}

static bool tick(tdi_Console *console, const char *at) {
    TDI_ANSWER(console, "tick %" PRIu64, td_tick(tdi_console_world(console)));
    return tdi_expect_end(at);
}

static bool hash(tdi_Console *console, const char *at) {
    if (!tick(console, at))
        return false;
    tdi_text_printf(&console->answer, " hash %016" PRIx64, td_world_hash(tdi_console_world(console)));
    return true;
}

static void complete_component(tdi_Console *console, const char *at, tdi_Completion *completion) {
    (void)at;
    tdi_offer_types(tdi_console_world(console), TDI_ROLE_BIT(ROLE_COMPONENT), " ", completion);
}

static void complete_type(tdi_Console *console, const char *at, tdi_Completion *completion) {
    if (tdi_at_end(&at))
        tdi_offer_types(tdi_console_world(console), ~0U, "", completion);
}

const tdi_Verb tdi_inspecting_verbs[] = {
    {"get", "PATH", "Show a singleton, an entity or any field", get, tdi_complete_get,
     .example = "  get Game.score\n  get #12.1\n  get Ball.Transform.position.x\n  get Paddle[1].score\n"
                "  get Level.tiles[3, 4]\n  get Hero.bag[\"rope\"]"},
    {"entities", "[COMPONENT...] [N]", "List the first 20 or N entities that have the components", entities,
     complete_component, .example = "  entities Health Transform 5"},
    {"singletons", "", "Show every singleton", singletons},
    {"types", "[TYPE]", "List the types, or the fields of one", types, complete_type},
    {"systems", "", "List the systems in order, with what they touch", systems},
    {"prefabs", "", "List the prefabs", prefabs},
    {"tick", "", "Show the world's tick", tick},
    {"hash", "", "Show the hash of the world", hash},
    {0},
};
