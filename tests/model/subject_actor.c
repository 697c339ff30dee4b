// The engine as a script sees it.
#include "model/subject.h"
#include "tandem/clock.h"
#include "tandem/messages.h"

#include <string.h>

void subject_terms(const Subject *subject, const Filter *filter, td_Term *terms) {
    for (int i = 0; i < filter->count; i++) {
        Term term = filter->terms[i];
        terms[i] = (td_Term){subject->types[term.kind], term.access, term.optional};
    }
}

static bool read_column(const SubjectActor *actor, const td_Batch *batch, Term term, int row, Value *value) {
    td_Type type = actor->subject->types[term.kind];
    const char *column = term_has_value(term) ? td_column(batch, type) : NULL;
    *value = column ? stored_read(actor->view, term.kind, column + row * td_type_size(actor->view, type))
                    : (Value){0};
    return column;
}

static bool alive(Actor *actor, td_Entity entity) {
    return td_alive(((SubjectActor *)actor)->view, entity);
}

static bool get(Actor *base, td_Entity entity, Kind kind, Value *value) {
    const SubjectActor *actor = (SubjectActor *)base;
    td_Type type = actor->subject->types[kind];
    const void *stored =
        BIT(kind) & SINGLETONS ? td_singleton_get(actor->view, type) : td_get(actor->view, entity, type);
    *value = stored ? stored_read(actor->view, kind, stored) : (Value){0};
    return stored;
}

typedef struct Lister {
    SubjectActor *actor;
    Term first;
    Listing *listing;
} Lister;

static void list_batch(td_World *world, const td_Batch *batch) {
    (void)world;
    const Lister *lister = batch->user;
    Listing *listing = lister->listing;
    for (int row = 0; row < batch->count && listing->count < MAX_SLOTS; row++) {
        Value value;
        read_column(lister->actor, batch, lister->first, row, &value);
        listing->entities[listing->count] = batch->entities[row];
        listing->numbers[listing->count++] = value.number;
    }
}

static void get_numbers(int begin, int end, void *user) {
    const Lister *lister = user;
    for (int i = begin; i < end; i++) {
        Value value;
        get(&lister->actor->actor, lister->listing->entities[i], lister->first.kind, &value);
        lister->listing->numbers[i] = value.number;
    }
}

// Takes turns at the three ways of reading many entities.
static void list(Actor *base, const Filter *filter, Listing *listing) {
    SubjectActor *actor = (SubjectActor *)base;
    Lister lister = {actor, filter->count ? filter->terms[0] : (Term){.access = TD_WITH}, listing};
    td_Query query = {0};
    subject_terms(actor->subject, filter, query.terms);
    listing->count = 0;
    if (actor->world && base->tick % 3 == 0) {
        td_query_each(actor->world, &query, list_batch, &lister);
        return;
    }
    for (td_Batch batch; td_query_next(actor->view, &query, &batch);) {
        batch.user = &lister;
        list_batch(NULL, &batch);
    }
    if (actor->batch && base->tick % 3 == 1 && term_has_value(lister.first))
        td_parallel_for(td_world_jobs(actor->view), listing->count, 2, get_numbers, &lister);
}

static td_Entity spawn(const SubjectActor *actor, const Action *action) {
    td_Prefab prefab = actor->subject->prefabs[action->prefab];
    td_Entity entities[MAX_SLOTS];
    if (action->amount == 1)
        return td_spawn(actor->world, prefab);
    return td_spawn_many(actor->world, prefab, action->amount, entities) ? entities[action->amount - 1] : 0;
}

static bool write_value(const SubjectActor *actor, const Action *action) {
    td_World *world = actor->world;
    td_Type type = actor->subject->types[action->kind];
    void *stored;
    if (action->verb == WRITE_OWN)
        stored = (char *)td_column_mut(actor->batch, type) + actor->row * td_type_size(world, type);
    else if (BIT(action->kind) & SINGLETONS)
        stored = td_singleton_mut(world, type);
    else
        stored = td_get_mut(world, action->entity, type);
    if (stored)
        stored_write(world, action->kind, stored, &action->value);
    return stored;
}

static bool pass_value(td_World *world, const Action *action, td_Type type, const void *value) {
    double seconds = action->amount / 4.0 / TICK_RATE;
    switch (action->verb) {
    case ADD:
        return td_add(world, action->entity, type, value);
    case SEND:
        return td_send(world, action->entity, type, value);
    case SEND_AFTER:
        return td_send_after(world, seconds, action->entity, type, value);
    case SEND_EVERY:
        return td_send_every(world, seconds, action->entity, type, value);
    case SEND_AT:
        return td_send_at(world, action->amount, action->entity, type, value);
    case REQUEST:
        return td_request(world, action->amount, action->entity, type, value);
    case EMIT:
        return td_emit(world, type, value);
    default:
        return td_world_command(world, action->amount, type, value);
    }
}

static bool act_with_value(td_World *world, const Action *action, td_Type type) {
    if (memcmp(&action->value, &(Value){0}, sizeof(Value)) == 0)
        return pass_value(world, action, type, NULL);
    Stored stored;
    if (!td_value_init(world, type, &stored))
        return false;
    stored_write(world, action->kind, &stored, &action->value);
    bool passed = pass_value(world, action, type, &stored);
    td_value_free(world, type, &stored);
    return passed;
}

static uint64_t act(Actor *base, const Action *action) {
    const SubjectActor *actor = (SubjectActor *)base;
    td_World *world = actor->world;
    td_Type type = actor->subject->types[action->kind];
    switch (action->verb) {
    case SPAWN:
        return spawn(actor, action);
    case DESPAWN:
        return td_despawn(world, action->entity);
    case REMOVE:
        return td_remove(world, action->entity, type);
    case SET_PARENT:
        return td_set_parent(world, action->entity, action->value.link);
    case WRITE:
    case WRITE_OWN:
        return write_value(actor, action);
    case CANCEL:
        return td_send_cancel(world, action->entity, type);
    case SET_SCALE:
        return td_clock_set_scale(world, action->amount / 4.0);
    case FOLD:
        td_fold(world, action->amount, real_of(action->value.number));
        return true;
    case FAIL:
        td_fail(world, "planted %d.", action->amount);
        return true;
    default:
        return act_with_value(world, action, type);
    }
}

SubjectActor subject_actor(const Subject *subject, const td_World *view, td_World *world) {
    Actor actor = {alive,
                   get,
                   list,
                   act,
                   subject->program,
                   (int)td_tick(view),
                   td_substep(view),
                   td_entity_count(view),
                   td_clock_time(view),
                   td_clock_scale(view)};
    return (SubjectActor){actor, subject, view, world};
}

void subject_run_rule(td_World *world, const td_Batch *batch) {
    const Binding *binding = batch->user;
    Subject *subject = binding->subject;
    const Rule *rule = &subject->program->rules[binding->number];
    SubjectActor actor = subject_actor(subject, world, world);
    actor.batch = batch;
    for (; actor.row < (rule->each.count ? batch->count : 1); actor.row++) {
        Visit visit = {batch->count ? batch->entities[actor.row] : 0, batch->target, batch->count,
                       batch->player, batch->dt};
        td_Random random = td_random_for(world, visit.entity);
        visit.draw = td_random_u64(&random);
        if (rule->handler)
            visit.message = stored_read(world, rule->on, batch->message);
        for (int i = 0; i < rule->each.count; i++)
            visit.present[i] = read_column(&actor, batch, rule->each.terms[i], actor.row, &visit.own[i]);
        // Relaxed, so that it hides no race from ThreadSanitizer.
        atomic_fetch_add_explicit(&subject->digests[binding->number],
                                  script_visit(&actor.actor, binding->number, &visit), memory_order_relaxed);
    }
}

bool subject_condition(const td_World *world, void *binding) {
    SubjectActor actor = subject_actor(((const Binding *)binding)->subject, world, NULL);
    return script_condition(&actor.actor, ((const Binding *)binding)->number);
}
