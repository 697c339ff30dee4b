// What the model does with a script's actions: take them at once, or queue and land them.
#include "model/model.h"
#include "support/test.h"

#include <stdio.h>

#define PROVISIONAL (UINT64_C(1) << 52)

static void fail_tick(ModelActor *actor, int rule, const char *cause) {
    Outcome *outcome = &actor->outcome;
    if (rule < 0 || outcome->failed)
        return;
    outcome->failed = true;
    snprintf(outcome->place, sizeof outcome->place, "tick %d, system '%s'", actor->model->tick,
             actor->model->program->rules[rule].name);
    snprintf(outcome->cause, sizeof outcome->cause, "%s", cause);
}

// Any action from DESPAWN to SET_PARENT. What concerns a dead entity is dropped.
static bool change(ModelActor *actor, int rule, const Action *action) {
    Model *model = actor->model;
    if (!model_find(model, action->entity))
        return false;
    switch (action->verb) {
    case DESPAWN:
        model_despawn(model, action->entity);
        return true;
    case ADD:
        model_add(model, action->entity, action->kind, &action->value);
        if (action->kind == TRANSFORM)
            model_update_transform(model, action->entity);
        return true;
    case REMOVE:
        model_remove(model, action->entity, action->kind);
        return true;
    default:
        if (action->value.link && !model_find(model, action->value.link))
            return false;
        if (model_set_parent(model, action->entity, action->value.link))
            return true;
        fail_tick(actor, rule, "cycle");
        return false;
    }
}

// A write through a column is a change only if the value differs.
static bool write_value(Model *model, const Action *action) {
    Value old;
    if (!model_get(model, action->entity, action->kind, &old))
        return false;
    if (BIT(action->kind) & SINGLETONS)
        model->singletons[action->kind] = action->value;
    else if (action->verb == WRITE || memcmp(&old, &action->value, sizeof old) != 0)
        model_add(model, action->entity, action->kind, &action->value);
    return true;
}

static uint64_t enqueue(ModelActor *actor, const Action *action) {
    assert_ok(actor->effect_count < MAX_EFFECTS);
    Effect *effect = &actor->effects[actor->effect_count++];
    *effect = (Effect){*action, actor->rule, model_handlers(actor->model, action->kind)};
    for (int i = 0; action->verb == DESPAWN && i < actor->batch_count; i++)
        if (actor->batch[i] == action->entity)
            actor->despawned_itself[slot_of(action->entity)] |= BIT(actor->rule);
    if (action->verb != SPAWN)
        return true;
    return effect->action.entity = PROVISIONAL | actor->provisional_count++;
}

static td_Entity spawn(Model *model, const Action *action) {
    for (int i = 1; i < action->amount; i++)
        model_spawn(model, action->prefab);
    return model_spawn(model, action->prefab);
}

double fold_together(td_FoldKind kind, double total, double value) {
    if (kind == TD_SUM)
        return total + value;
    return (kind == TD_MIN) == (value < total) ? value : total;
}

static uint64_t act(Actor *base, const Action *action) {
    ModelActor *actor = (ModelActor *)base;
    const Rule *rule = actor->rule < 0 ? NULL : &base->program->rules[actor->rule];
    if (action->verb == WRITE || action->verb == WRITE_OWN)
        return write_value(actor->model, action);
    if (action->verb <= SET_PARENT && (!rule || rule->alone))
        return action->verb == SPAWN ? spawn(actor->model, action) : change(actor, actor->rule, action);
    if (!rule) {
        model_apply_mail(actor->model, action);
    } else if (action->verb == FOLD) {
        double *total = &actor->block_totals[action->amount];
        *total = fold_together(rule->folds[action->amount], *total, real_of(action->value.number));
    } else if (action->verb == FAIL) {
        char cause[32];
        snprintf(cause, sizeof cause, "planted %d.", action->amount);
        fail_tick(actor, actor->rule, cause);
    } else {
        return enqueue(actor, action);
    }
    return true;
}

static void patch(td_Entity *entity, const td_Entity *dealt) {
    if (*entity & PROVISIONAL)
        *entity = dealt[slot_of(*entity)];
}

static void patch_value(Value *value, const td_Entity *dealt) {
    patch(&value->link, dealt);
    for (int i = 0; i < MAX_ITEMS; i++) {
        patch(&value->list[i], dealt);
        patch(&value->mapped[i], dealt);
    }
}

static void land_change(ModelActor *actor, const Effect *effect, td_Entity *dealt) {
    Action action = effect->action;
    if (action.verb == SPAWN) {
        dealt[slot_of(action.entity)] = spawn(actor->model, &action);
        return;
    }
    patch(&action.entity, dealt);
    patch_value(&action.value, dealt);
    if (action.verb <= SET_PARENT)
        change(actor, effect->rule, &action);
    else
        model_apply_mail(actor->model, &action);
}

bool model_is_message(const Effect *effect, bool held) {
    return effect->action.verb == SEND && held == ((effect->action.entity & PROVISIONAL) != 0);
}

static void land_messages(ModelActor *actor, bool held, const td_Entity *dealt) {
    for (const Effect *effect = actor->effects; effect < actor->effects + actor->effect_count; effect++) {
        if (!model_is_message(effect, held))
            continue;
        Action action = effect->action;
        patch(&action.entity, dealt);
        patch_value(&action.value, dealt);
        model_post(actor->model, action.kind, action.entity, &action.value, effect->unseen);
    }
}

void model_land(ModelActor *actor) {
    Model *model = actor->model;
    td_Entity dealt[MAX_SLOTS] = {0};
    assert_ok(actor->provisional_count <= MAX_SLOTS);
    for (int i = 0; i < actor->effect_count; i++)
        if (actor->effects[i].action.verb != SEND)
            land_change(actor, &actor->effects[i], dealt);
    land_messages(actor, false, dealt);
    land_messages(actor, true, dealt);
    for (Kind kind = 0; kind < STORED_COUNT; kind++) {
        patch_value(&model->singletons[kind], dealt);
        for (int slot = 0; kind < COMPONENT_COUNT && slot < model->slot_count; slot++)
            patch_value(&model->slots[slot].values[kind], dealt);
    }
    actor->effect_count = actor->provisional_count = 0;
    memset(actor->despawned_itself, 0, sizeof actor->despawned_itself);
}

static bool alive(Actor *actor, td_Entity entity) {
    return model_find(((ModelActor *)actor)->model, entity);
}

static bool get(Actor *base, td_Entity entity, Kind kind, Value *value) {
    const ModelActor *actor = (ModelActor *)base;
    bool found = model_get(actor->model, entity, kind, value);
    if (found && kind < COMPONENT_COUNT)
        *value = actor->readable[slot_of(entity)].values[kind];
    return found;
}

static void list(Actor *base, const Filter *filter, Listing *listing) {
    const ModelActor *actor = (ModelActor *)base;
    Term first = filter->terms[0];
    model_list(actor->model, filter, listing);
    for (int i = 0; filter->count && term_has_value(first) && i < listing->count; i++)
        listing->numbers[i] = actor->readable[slot_of(listing->entities[i])].values[first.kind].number;
}

Actor *model_actor_init(ModelActor *actor, Model *model) {
    memset(actor, 0, offsetof(ModelActor, effects));
    actor->actor = (Actor){alive, get, list, act, model->program, model->tick, .population = model->count};
    actor->actor.time = (double)model->game_time / 65536 / TICK_RATE;
    actor->actor.scale = model->scale / 4.0;
    actor->model = model;
    actor->readable = model->slots;
    actor->rule = -1;
    return &actor->actor;
}
