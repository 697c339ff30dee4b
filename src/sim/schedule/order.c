// The serial order: by stage, then by `before` and `after`, then by declaration. The system that states a
// constraint is the one that moves, and a group stays in one piece.
#include "base/core/text.h"
#include "sim/schedule/plan.h"
#include "sim/schedule/system.h"

typedef struct Edge {
    int from, to;
} Edge;

// All by the number of declaration. A group is one unit, which goes by its first member.
typedef struct Sorter {
    Plan *plan;
    td_Array edges;
    int unit[TD_MAX_SYSTEMS];
    int priority[TD_MAX_SYSTEMS]; // of a unit
    bool placed[TD_MAX_SYSTEMS];
    int placed_count;
    System *ordered[TD_MAX_SYSTEMS];
} Sorter;

int tdi_stage_rank(td_Stage stage) {
    return stage == TD_PRE_UPDATE ? 0 : stage == TD_UPDATE ? 1 : (int)stage;
}

static bool names(const char *const *list, const char *name) {
    for (int i = 0; i < TD_MAX_DECLARED && list[i]; i++)
        if (strcmp(list[i], name) == 0)
            return true;
    return false;
}

bool tdi_declared_before(const System *first, const System *second) {
    return names(first->def.before, second->def.name) || names(second->def.after, first->def.name);
}

const char *tdi_stage_name(td_Stage stage) {
    static const char *const stages[] = {"pre_update", "update", "physics", "post_update"};
    return stages[tdi_stage_rank(stage)];
}

static bool add_edge(Sorter *sorter, const System *first, const System *second) {
    if (!first || !second)
        return true;
    int from = tdi_stage_rank(first->def.stage), to = tdi_stage_rank(second->def.stage);
    if (from > to)
        return td_error_set("'%s' should run before '%s', but its stage, %s, comes after %s", first->def.name,
                            second->def.name, tdi_stage_name(first->def.stage),
                            tdi_stage_name(second->def.stage));
    return from < to || td_array_push(&sorter->edges, &(Edge){first->number, second->number});
}

static bool gather(Sorter *sorter) {
    const Plan *plan = sorter->plan;
    for (int i = 0; i < plan->count; i++) {
        const System *system = plan->declared[i];
        sorter->unit[i] = i;
        for (int j = i - 1; system->def.group && j >= 0; j--)
            if (plan->declared[j]->def.group && strcmp(plan->declared[j]->def.group, system->def.group) == 0)
                sorter->unit[i] = j;
        sorter->priority[i] = tdi_stage_rank(system->def.stage) * TD_MAX_SYSTEMS + i;
        for (int k = 0; k < TD_MAX_DECLARED; k++)
            if ((system->def.before[k] &&
                 !add_edge(sorter, system, tdi_plan_find(plan, system->def.before[k]))) ||
                (system->def.after[k] &&
                 !add_edge(sorter, tdi_plan_find(plan, system->def.after[k]), system)))
                return false;
    }
    return true;
}

// A system that asks to go before another is as urgent as that one.
static void bring_forward(Sorter *sorter) {
    const Edge *edges = sorter->edges.items;
    for (bool moved = true; moved;) {
        moved = false;
        for (const Edge *edge = edges; edges && edge < edges + sorter->edges.count; edge++) {
            int *from = &sorter->priority[sorter->unit[edge->from]],
                to = sorter->priority[sorter->unit[edge->to]];
            System *const *declared = sorter->plan->declared;
            if (to < *from && names(declared[edge->from]->def.before, declared[edge->to]->def.name)) {
                *from = to;
                moved = true;
            }
        }
    }
}

// An edge that holds back a unit, or within a unit one of its members; null if there is none.
static const Edge *obstacle(const Sorter *sorter, int number, bool within) {
    const Edge *edges = sorter->edges.items;
    for (const Edge *edge = edges; edges && edge < edges + sorter->edges.count; edge++) {
        bool inside = sorter->unit[edge->from] == sorter->unit[edge->to];
        if (inside == within && !sorter->placed[edge->from] &&
            (within ? edge->to : sorter->unit[edge->to]) == number)
            return edge;
    }
    return NULL;
}

static bool report_cycle(const Sorter *sorter, int number, bool within) {
    // Walking back from anything that is held up ends in a cycle.
    for (int i = 0; i < sorter->plan->count; i++) {
        int from = obstacle(sorter, number, within)->from;
        number = within ? from : sorter->unit[from];
    }
    td_error_set("the order has a cycle:");
    int at = number;
    do {
        const Edge *edge = obstacle(sorter, at, within);
        const td_SystemDef *later = &sorter->plan->declared[edge->to]->def;
        td_error_set("%s%s '%s'%s%s runs after '%s'", td_error(), at == number ? "" : ",", later->name,
                     later->group && !within ? " with all of its group " : "",
                     later->group && !within ? later->group : "",
                     sorter->plan->declared[edge->from]->def.name);
        at = within ? edge->from : sorter->unit[edge->from];
    } while (at != number);
    return false;
}

// The next unit, or the next member of `unit` unless that is -1. Gives -1 when none is left or all are held
// up, and then one of the latter in `stuck`.
static int choose(const Sorter *sorter, int unit, int *stuck) {
    int best = -1;
    *stuck = -1;
    for (int i = 0; i < sorter->plan->count; i++) {
        if (sorter->placed[i] || sorter->unit[i] != (unit < 0 ? i : unit))
            continue;
        if (best >= 0 && (unit >= 0 || sorter->priority[i] >= sorter->priority[best]))
            continue;
        if (obstacle(sorter, i, unit >= 0))
            *stuck = i;
        else
            best = i;
    }
    return best;
}

static bool place_all(Sorter *sorter) {
    int stuck;
    for (int unit; (unit = choose(sorter, -1, &stuck)) >= 0;) {
        for (int member; (member = choose(sorter, unit, &stuck)) >= 0;) {
            sorter->placed[member] = true;
            sorter->ordered[sorter->placed_count++] = sorter->plan->declared[member];
        }
        if (stuck >= 0)
            return report_cycle(sorter, stuck, true);
    }
    return stuck < 0 || report_cycle(sorter, stuck, false);
}

bool tdi_plan_order(Plan *plan, td_Allocator *allocator) {
    Sorter sorter = {.plan = plan, .edges = td_array(allocator, sizeof(Edge))};
    bool sorted = gather(&sorter);
    if (sorted)
        bring_forward(&sorter);
    sorted = sorted && place_all(&sorter);
    td_array_free(&sorter.edges);
    for (int i = 0; sorted && i < plan->count; i++) {
        plan->ordered[i] = sorter.ordered[i];
        plan->ordered[i]->position = i;
    }
    return sorted;
}
