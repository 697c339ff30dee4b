#include "sim/schedule/plan.h"

#include "base/core/check.h"
#include "base/core/text.h"
#include "sim/schedule/system.h"
#include "sim/world/sim.h"

System *tdi_plan_find(const Plan *plan, const char *name) {
    for (int i = 0; i < plan->count; i++)
        if (strcmp(plan->declared[i]->def.name, name) == 0)
            return plan->declared[i];
    return NULL;
}

// Its place, or the count if there is none of that name.
static int find_subsystem(const Plan *plan, const char *name) {
    int index = 0;
    while (index < plan->subsystem_count && strcmp(plan->subsystems[index].name, name) != 0)
        index++;
    return index;
}

static bool same_group(const System *a, const System *b) {
    return a->def.group && b->def.group && strcmp(a->def.group, b->def.group) == 0;
}

static bool check_fellows(const Plan *plan, const System *system) {
    for (int i = 0; i < plan->count; i++) {
        const System *other = plan->declared[i];
        if (other->name_id == system->name_id)
            return td_error_set("there is already a system named '%s'", other->def.name);
        if (same_group(other, system) &&
            (other->def.substeps != system->def.substeps || other->def.stage != system->def.stage))
            return td_error_set(
                "its stage or `substeps` differs from that of '%s', which is also in the group '%s'",
                other->def.name, other->def.group);
    }
    return true;
}

bool tdi_plan_add(Sim *sim, System *system) {
    Plan *plan = &sim->plan;
    system->subsystem = find_subsystem(plan, system->def.subsystem);
    if (plan->count == TD_MAX_SYSTEMS || system->subsystem == MAX_SUBSYSTEMS)
        return td_error_set("a world holds at most %d systems in %d subsystems", TD_MAX_SYSTEMS,
                            MAX_SUBSYSTEMS);
    if (!check_fellows(plan, system))
        return false;
    system->number = plan->count;
    plan->declared[plan->count++] = system;
    if (!tdi_plan_order(plan, sim->world.foundation->general)) {
        plan->count--;
        return false;
    }
    if (system->subsystem == plan->subsystem_count)
        plan->subsystems[plan->subsystem_count++] = (Subsystem){system->def.subsystem, -1};
    plan->ready = false;
    return true;
}

void tdi_plan_free_users(const Plan *plan) {
    for (int i = plan->count; i-- > 0;)
        if (plan->declared[i]->def.free_user)
            plan->declared[i]->def.free_user(plan->declared[i]->def.user);
}

static const char *subsystem_name_at(const void *plan, int index) {
    return ((const Plan *)plan)->subsystems[index].name;
}

bool td_world_assign(td_World *world, const char *subsystem, int worker) {
    if (!tdi_check_owner(world, __func__) || !TDI_GIVEN(subsystem))
        return false;
    Plan *plan = &world->sim->plan;
    int index = find_subsystem(plan, subsystem);
    if (index == plan->subsystem_count) {
        td_error_set("unknown subsystem '%s'", subsystem);
        return tdi_error_add_choices_from(subsystem, subsystem_name_at, plan, plan->subsystem_count);
    }
    if (worker < -1 || worker >= TD_MAX_THREADS)
        return td_error_set("the worker for '%s' is %d; expected -1 to %d", subsystem, worker,
                            TD_MAX_THREADS - 1);
    plan->subsystems[index].worker = worker;
    return true;
}

static const char *system_name_at(const void *plan, int index) {
    return ((const Plan *)plan)->declared[index]->def.name;
}

static bool check_names(const Plan *plan, const System *system, const char *list, const char *const *names) {
    for (int i = 0; i < TD_MAX_DECLARED && names[i]; i++) {
        if (tdi_plan_find(plan, names[i]))
            continue;
        td_error_set("system '%s': `%s` names the unknown system '%s'", system->def.name, list, names[i]);
        return tdi_error_add_choices_from(names[i], system_name_at, plan, plan->count);
    }
    return true;
}

static bool touches_writes(const System *writer, const System *other) {
    for (int i = 0; i < writer->writes.count; i++)
        if (tdi_type_list_has(&other->reads, writer->writes.types[i]) ||
            tdi_type_list_has(&other->writes, writer->writes.types[i]))
            return true;
    return false;
}

bool tdi_must_wait(const System *earlier, const System *later) {
    return touches_writes(earlier, later) || touches_writes(later, earlier) ||
           (later->handles && (earlier->access[later->handles->id] & ACCESS_SEND)) ||
           tdi_declared_before(earlier, later);
}

// Going backwards leaves out the edges that others imply.
static bool link_to_earlier(Sim *sim, System *system, int segment_first) {
    for (int position = system->position - 1; position >= segment_first; position--) {
        System *earlier = sim->plan.ordered[position];
        if (tdi_system_set_has(&system->awaited, position) || !tdi_must_wait(earlier, system))
            continue;
        if (!tdi_reserve(sim->world.foundation->general, &earlier->successors, &earlier->successor_capacity,
                         earlier->successor_count, earlier->successor_count + 1, sizeof(System *)))
            return false;
        earlier->successors[earlier->successor_count++] = system;
        system->predecessor_count++;
        tdi_system_set_add(&system->awaited, position);
        for (int i = 0; i < TD_COUNT(system->awaited.words); i++)
            system->awaited.words[i] |= earlier->awaited.words[i];
    }
    return true;
}

static bool in_same_loop(const System *a, const System *b) {
    return a->def.substeps > 1 ? same_group(a, b) : b->def.substeps == 1 && a->def.stage == b->def.stage;
}

static bool writes_what_queries_see(const System *system) {
    const td_World *world = &system->sim->world;
    const SeenTypes seen = tdi_seen_types(world);
    for (int i = 0; i < SEEN_TYPE_COUNT; i++)
        if (tdi_type_list_has(&system->writes, tdi_type(world, seen.ids[i])))
            return true;
    return false;
}

static bool cut_into_segments(Sim *sim) {
    Plan *plan = &sim->plan;
    plan->segment_count = 0;
    int loop_start = 0;
    for (int i = 0; i < plan->count; i++) {
        System *system = plan->ordered[i];
        const System *last = i ? plan->ordered[i - 1] : NULL;
        const TypeInfo *transform = tdi_type(&sim->world, TD_TRANSFORM);
        system->movers_before = last ? last->movers_before + tdi_type_list_has(&last->writes, transform) : 0;
        system->shapers_before = last ? last->shapers_before + writes_what_queries_see(last) : 0;
        bool same_loop = last && in_same_loop(last, system);
        if (!same_loop)
            loop_start = plan->segment_count;
        else
            plan->segments[plan->segment_count - 1].substeps = 1;
        if (!same_loop || last->mode == MODE_ALONE || system->mode == MODE_ALONE)
            plan->segments[plan->segment_count++] = (Segment){.first = i, .loop_start = loop_start};
        Segment *segment = &plan->segments[plan->segment_count - 1];
        segment->count++;
        segment->substeps = system->def.substeps;
        if (!link_to_earlier(sim, system, segment->first))
            return false;
    }
    return true;
}

bool tdi_plan_prepare(Sim *sim) {
    Plan *plan = &sim->plan;
    if (plan->ready)
        return true;
    plan->first_handler = NULL;
    for (int i = plan->count; i-- > 0;) {
        System *system = plan->ordered[i];
        if (!check_names(plan, system, "before", system->def.before) ||
            !check_names(plan, system, "after", system->def.after))
            return false;
        system->awaited = (SystemSet){0};
        system->predecessor_count = system->successor_count = 0;
        if (system->handles) {
            system->next_handler = plan->first_handler;
            plan->first_handler = system;
        }
    }
    plan->ready = cut_into_segments(sim);
    return plan->ready;
}
