#include "model/compare.h"
#include "tandem/messages.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static bool same_number(const char *what, uint64_t engine, uint64_t model) {
    return engine == model || td_error_set("%s is %" PRIx64 "; the model has %" PRIx64, what, engine, model);
}

static bool same_numbers(const char *what, const uint64_t *engine, int engine_count, const uint64_t *model,
                         int model_count) {
    if (engine_count != model_count)
        return td_error_set("%s has %d items; the model has %d", what, engine_count, model_count);
    for (int i = 0; i < model_count; i++)
        if (!same_number(what, engine[i], model[i]))
            return td_error_set("item %d of %s", i, td_error());
    return true;
}

static bool same_value(Kind kind, const Value *engine, const Value *model) {
    return (same_number("number", engine->number, model->number) &&
            same_number("link", engine->link, model->link) &&
            same_numbers("list", engine->list, engine->list_count, model->list, model->list_count) &&
            same_numbers("keys", engine->keys, engine->map_count, model->keys, model->map_count) &&
            same_numbers("map", engine->mapped, engine->map_count, model->mapped, model->map_count)) ||
           td_error_set("%s: %s", kinds[kind].name, td_error());
}

static bool same_listing(Actor *actor, const Model *model, const char *what, Filter filter) {
    Listing found, expected;
    actor->list(actor, &filter, &found);
    model_list(model, &filter, &expected);
    return same_numbers(what, found.entities, found.count, expected.entities, expected.count);
}

static bool same_entity(SubjectActor *actor, const Model *model, const Entity *entity) {
    if (!same_number("being alive", td_alive(actor->view, entity->handle), entity->alive) ||
        !same_number("its forerunner's being alive",
                     td_alive(actor->view, entity->handle - (UINT64_C(1) << 32)), 0))
        return false;
    Set components = 0;
    for (Kind kind = 0; kind < COMPONENT_COUNT; kind++) {
        Value value;
        components |= td_has(actor->view, entity->handle, actor->subject->types[kind]) ? BIT(kind) : 0;
        actor->actor.get(&actor->actor, entity->handle, kind, &value);
        if (!same_value(kind, &value, &entity->values[kind]))
            return false;
    }
    const td_Children *found = td_get(actor->view, entity->handle, TD_CHILDREN);
    td_Entity children[MAX_SLOTS];
    return same_number("the set of components", components, entity->components) &&
           (!found || same_numbers("Children", found->entities.items, found->entities.count, children,
                                   model_children(model, entity->handle, children)));
}

bool same_state(const Subject *subject, const td_World *view, const Model *model) {
    SubjectActor engine = subject_actor(subject, view, NULL);
    Actor *actor = &engine.actor;
    if (!same_number("the tick", actor->tick, model->tick) ||
        !same_number("game time", (uint64_t)(actor->time * TICK_RATE * 65536), model->game_time) ||
        !same_number("the scale", (uint64_t)(actor->scale * 4), model->scale) ||
        !same_number("the entity count", actor->population, model->count))
        return false;
    for (const Entity *entity = model->slots; entity < model->slots + model->slot_count; entity++)
        if (!same_entity(&engine, model, entity))
            return td_error_set("entity %" PRIx64 ": %s", entity->handle, td_error());
    for (Kind kind = COMPONENT_COUNT; kind < STORED_COUNT; kind++) {
        Value value;
        if (!actor->get(actor, 0, kind, &value) || !same_value(kind, &value, &model->singletons[kind]))
            return false;
    }
    return same_listing(actor, model, "the order of iteration", (Filter){0}) &&
           same_listing(actor, model, "changed Mood", (Filter){1, {{MOOD, TD_CHANGED}}}) &&
           same_listing(actor, model, "changed Sack", (Filter){1, {{SACK, TD_CHANGED}}});
}

bool same_events(const Subject *subject, const td_World *view, const Model *model, int first_tick) {
    for (Kind kind = FLASH; kind <= STORY; kind++) {
        td_Events events = td_events(view, subject->types[kind]);
        size_t size = td_type_size(view, subject->types[kind]);
        int count = 0;
        for (const Mail *event = model->events.items; event < model->events.items + model->events.count;
             event++) {
            if (event->kind != kind || event->due < first_tick || ++count > events.count)
                continue;
            Value value = stored_read(view, kind, (const char *)events.values + (count - 1) * size);
            if (!same_value(kind, &value, &event->value) ||
                !same_number("an event's tick", events.ticks[count - 1], event->due))
                return false;
        }
        if (!same_number("the number of events", events.count, count))
            return false;
    }
    return true;
}

bool same_outcome(Subject *subject, const Outcome *outcome) {
    for (int i = 0; i < MAX_RULES; i++)
        subject->digests[i] = 0;
    bool stepped = td_world_step(subject->world);
    if (outcome->failed)
        return (!stepped && strstr(td_error(), outcome->place) && strstr(td_error(), outcome->cause)) ||
               td_error_set("the step gave \"%s\"; the model has \"%s\" and \"%s\"",
                            stepped ? "no error" : td_error(), outcome->place, outcome->cause);
    for (int i = 0; stepped && i < subject->program->rule_count; i++)
        if (subject->digests[i] != outcome->digests[i])
            return td_error_set("'%s' had other calls, or saw other values, than in the model",
                                subject->program->rules[i].name);
    return stepped;
}
