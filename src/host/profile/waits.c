// Which systems cannot run together, and which of their declarations is the cause.
#include "host/profile/report.h"

#include "sim/schedule/system.h"
#include "sim/world/sim.h"

#include <math.h>
#include <stdio.h>

#define MOST_TYPES_NAMED 3

typedef struct Pair {
    const System *earlier, *later;
    double cost;
} Pair;

typedef struct Search {
    const Plan *plan;
    const tdi_Profile *profile;
    const tdi_ReportRow *systems;
    double least_cost;
    int count;
    Pair pairs[TDI_MAX_WAITS];
    tdi_TextBuilder text;
} Search;

static Pair pair_of(const Search *search, int earlier, int later) {
    return (Pair){search->plan->ordered[earlier], search->plan->ordered[later],
                  fmin(search->systems[earlier].time, search->systems[later].time)};
}

static double cost_to_beat(const Search *search) {
    return search->count == TDI_MAX_WAITS ? search->pairs[TDI_MAX_WAITS - 1].cost : search->least_cost;
}

static void keep(Search *search, Pair pair) {
    if (pair.cost <= cost_to_beat(search))
        return;
    search->count += search->count < TDI_MAX_WAITS;
    int place = search->count - 1;
    for (; place > 0 && search->pairs[place - 1].cost < pair.cost; place--)
        search->pairs[place] = search->pairs[place - 1];
    search->pairs[place] = pair;
}

// Keeps each conflict of its own. Of all else that it waits for, only the worst counts, if it costs more.
static void find_for(Search *search, int later, int segment_first) {
    const System *system = search->plan->ordered[later];
    Pair worst = {0};
    double own_cost = 0;
    for (int earlier = later - 1; earlier >= 0; earlier--) {
        Pair pair = pair_of(search, earlier, later);
        bool beside = earlier >= segment_first;
        if (pair.cost <= cost_to_beat(search) || (beside && !tdi_system_set_has(&system->awaited, earlier)))
            continue;
        if (beside && tdi_must_wait(pair.earlier, system)) {
            keep(search, pair);
            own_cost = fmax(own_cost, pair.cost);
        } else if (pair.cost > worst.cost) {
            worst = pair;
        }
    }
    if (worst.earlier && worst.cost > own_cost)
        keep(search, worst);
}

static const char *name_of(const Search *search, const System *system) {
    return search->profile->names[search->systems[system->position].name];
}

static tdi_TextBuilder *next_clause(Search *search) {
    if (search->text.length > 0)
        tdi_text_append(&search->text, "; ");
    return &search->text;
}

// Begins a clause with the types that are in both lists, if there are any.
static bool say_common(Search *search, const char *subject, const char *verb, const TypeList *a,
                       const TypeList *b) {
    int count = 0;
    for (int i = 0; i < a->count; i++)
        count += tdi_type_list_has(b, a->types[i]);
    if (count)
        tdi_text_printf(next_clause(search), "%s %s ", subject, verb);
    for (int i = 0, named = 0; i < a->count && named < MOST_TYPES_NAMED; i++)
        if (tdi_type_list_has(b, a->types[i])) {
            named++;
            tdi_text_printf(&search->text, "%s%s",
                            named == 1       ? ""
                            : named == count ? " and "
                                             : ", ",
                            a->types[i]->name);
        }
    if (count > MOST_TYPES_NAMED)
        tdi_text_printf(&search->text, " and %d more", count - MOST_TYPES_NAMED);
    return count;
}

static void say_access(Search *search, const System *earlier, const System *later) {
    const char *first = name_of(search, earlier), *second = name_of(search, later);
    if (say_common(search, second, "reads", &later->reads, &earlier->writes))
        tdi_text_printf(&search->text, ", which %s writes", first);
    if (say_common(search, second, "writes", &later->writes, &earlier->reads))
        tdi_text_printf(&search->text, ", which %s reads", first);
    say_common(search, "both", "write", &later->writes, &earlier->writes);
    if (later->handles && earlier->mode != MODE_ALONE && (earlier->access[later->handles->id] & ACCESS_SEND))
        tdi_text_printf(next_clause(search), "%s handles %s, which %s sends", second, later->handles->name,
                        first);
    if (tdi_declared_before(earlier, later))
        tdi_text_printf(next_clause(search), "`before` or `after` puts %s first", first);
}

static void say_go_between(Search *search, Pair pair) {
    for (int i = pair.later->position - 1; i > pair.earlier->position; i--) {
        const System *between = search->plan->ordered[i];
        if (tdi_system_set_has(&between->awaited, pair.earlier->position) &&
            tdi_must_wait(between, pair.later)) {
            tdi_text_printf(&search->text, "it waits for %s, which waits for %s", name_of(search, between),
                            name_of(search, pair.earlier));
            say_access(search, between, pair.later);
            return;
        }
    }
}

static void say_barriers(Search *search, Pair pair) {
    static const char *const stages[] = {"pre_update", "update", "physics", "post_update"};
    const System *earlier = pair.earlier, *later = pair.later;
    if (earlier->mode == MODE_ALONE && later->mode == MODE_ALONE)
        tdi_text_append(&search->text, "both run alone");
    else if (earlier->mode == MODE_ALONE || later->mode == MODE_ALONE)
        tdi_text_printf(&search->text, "%s runs alone",
                        name_of(search, later->mode == MODE_ALONE ? later : earlier));
    if (earlier->def.stage != later->def.stage)
        tdi_text_printf(next_clause(search), "the stage %s ends between them",
                        stages[tdi_stage_rank(earlier->def.stage)]);
    for (int i = later->position; i >= earlier->position && !search->text.length; i--) {
        const System *system = search->plan->ordered[i];
        if (system->mode == MODE_ALONE)
            tdi_text_printf(&search->text, "%s runs alone between them", name_of(search, system));
        else if (system->def.substeps > 1)
            tdi_text_printf(&search->text, "%s takes sub-steps of its own", name_of(search, system));
    }
}

static void explain(Search *search, Pair pair, tdi_Wait *wait) {
    tdi_text_clear(&search->text);
    bool beside = tdi_system_set_has(&pair.later->awaited, pair.earlier->position);
    if (!beside)
        say_barriers(search, pair);
    if (beside && !tdi_must_wait(pair.earlier, pair.later))
        say_go_between(search, pair);
    else
        say_access(search, pair.earlier, pair.later);
    *wait = (tdi_Wait){search->systems[pair.earlier->position].name,
                       search->systems[pair.later->position].name, pair.cost};
    snprintf(wait->reason, sizeof wait->reason, "%s", tdi_text_string(&search->text));
    wait->reason[tdi_utf8_valid_length(wait->reason, strlen(wait->reason))] = '\0';
}

void tdi_report_find_waits(tdi_Report *report, const tdi_Profile *profile, const td_World *world,
                           const tdi_ReportRow *systems) {
    const Plan *plan = &world->sim->plan;
    Search search = {plan, profile, systems, report->work * TDI_NEGLIGIBLE_SHARE,
                     .text = {td_system_allocator()}};
    for (const Segment *segment = plan->segments; segment < plan->segments + plan->segment_count; segment++)
        for (int i = segment->first; i < segment->first + segment->count; i++)
            find_for(&search, i, segment->first);
    report->wait_count = search.count;
    for (int i = 0; i < search.count; i++)
        explain(&search, search.pairs[i], &report->waits[i]);
    tdi_text_free(&search.text);
}
