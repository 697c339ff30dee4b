#include "sim/world/bus.h"

#include "base/core/check.h"
#include "sim/types/text_form.h"
#include "sim/world/sim.h"

#include <inttypes.h>

#define SEPARATORS ", \t"
#define BUS_ROLES (1U << ROLE_MESSAGE | 1U << ROLE_EVENT | 1U << ROLE_COMMAND)

static unsigned roles_named(const char *word) {
    return strcmp(word, "all") == 0        ? BUS_ROLES
           : strcmp(word, "messages") == 0 ? 1U << ROLE_MESSAGE
           : strcmp(word, "events") == 0   ? 1U << ROLE_EVENT
           : strcmp(word, "commands") == 0 ? 1U << ROLE_COMMAND
                                           : 0;
}

// `*` stands for any text.
static bool matches(const char *pattern, const char *name) {
    const char *star = NULL, *resumed = NULL;
    while (*name) {
        if (*pattern == '*') {
            star = ++pattern;
            resumed = name;
        } else if (*pattern == *name) {
            pattern++;
            name++;
        } else if (star) {
            pattern = star;
            name = ++resumed;
        } else {
            return false;
        }
    }
    return !pattern[strspn(pattern, "*")];
}

static bool choose_types(BusLog *log, const Schema *schema, const char *word, bool wanted) {
    const TypeInfo *named = tdi_schema_find_as_written(schema, word);
    if (named && (named->hidden || !(BUS_ROLES >> named->role & 1)))
        return td_error_set("%s is %s; expected a message, an event or a command", named->name,
                            tdi_role_name(named->role));
    unsigned roles = named ? 0 : roles_named(word);
    bool found = roles;
    for (td_Type id = 1; id < schema->end; id++) {
        const TypeInfo *type = schema->types[id];
        if (!type || type->hidden || !(BUS_ROLES >> type->role & 1) ||
            !(type == named || roles >> type->role & 1 || matches(word, type->name)))
            continue;
        uint64_t bit = UINT64_C(1) << id % 64;
        log->types[id / 64] = wanted ? log->types[id / 64] | bit : log->types[id / 64] & ~bit;
        found = true;
    }
    if (found)
        return true;
    td_error_set("'%s' is not all, messages, events, commands or the name of one", word);
    return tdi_schema_add_choices(schema, word, BUS_ROLES);
}

static bool choose_target(BusLog *log, const Schema *schema, const char *word) {
    if (log->target_count == MAX_BUS_TARGETS)
        return td_error_set("it names over %d entities", MAX_BUS_TARGETS);
    td_Entity *target = &log->targets[log->target_count++];
    return (tdi_value_parse(schema->allocator, schema->types[TD_ENTITY], word, target) && *target) ||
           td_error_set("'%s' is no entity; expected one like #12.1", word);
}

static bool read_filter(BusLog *log, const Schema *schema, const char *filter) {
    if (strlen(filter) >= MAX_BUS_FILTER)
        return td_error_set("it is over %d bytes long", MAX_BUS_FILTER - 1);
    memcpy(log->filter, filter, strlen(filter) + 1);
    bool has_types = false;
    while (*(filter += strspn(filter, SEPARATORS))) {
        char word[MAX_BUS_FILTER] = "";
        size_t length = strcspn(filter, SEPARATORS);
        memcpy(word, filter, length);
        filter += length;
        log->on = true;
        bool excludes = word[0] == '-';
        if (word[0] == '#') {
            if (!choose_target(log, schema, word))
                return false;
            continue;
        }
        if (excludes && !has_types)
            choose_types(log, schema, "all", true);
        has_types = true;
        if (!choose_types(log, schema, word + excludes, !excludes))
            return false;
    }
    return has_types || choose_types(log, schema, "all", true);
}

bool td_world_log_bus(td_World *world, const char *filter) {
    if (!tdi_check_owner(world, __func__))
        return false;
    BusLog log = {.line = world->sim->bus.line};
    log.line.allocator = world->foundation->general;
    if (!read_filter(&log, &world->foundation->schema, filter ? filter : ""))
        return td_error_set("the log's filter: %s", td_error());
    world->sim->bus = log;
    return true;
}

static bool is_wanted(const BusLog *log, const Passage *passage) {
    bool has_target = !log->target_count;
    for (int i = 0; i < log->target_count; i++)
        has_target |= log->targets[i] == passage->target;
    return has_target && tdi_bus_logs(log, passage->type);
}

static void describe(tdi_TextBuilder *line, const Sim *sim, const Passage *passage) {
    const TypeInfo *type = passage->type;
    const char *role = strchr(tdi_role_name(type->role), ' ') + 1;
    tdi_text_printf(line, "tick %" PRIu64 " %s %s", tdi_clock(&sim->world)->tick, role, type->name);
    if (type->size) {
        tdi_text_append_char(line, ' ');
        tdi_value_format(line, type, passage->value ? passage->value : type->initial);
    }
    if (passage->target) {
        tdi_text_append(line, " to ");
        tdi_value_format(line, sim->store.schema->types[TD_ENTITY], &passage->target);
    }
    tdi_text_printf(line, " from %s%s%s", passage->source, passage->name ? " " : "",
                    passage->name ? passage->name : "");
}

bool tdi_bus_note(Sim *sim, const Passage *passage) {
    tdi_TextBuilder *line = &sim->bus.line;
    if (!is_wanted(&sim->bus, passage) || sim->remarks.muted)
        return true;
    tdi_text_clear(line);
    describe(line, sim, passage);
    if (line->failed)
        return false;
    return sim->world.mode == MODE_OWNER ? tdi_print_text(&sim->world, line->data, line->length)
                                         : tdi_lines_add(&sim->remarks, line->data, line->length);
}
