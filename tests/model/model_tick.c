// The model's tick: the rules one by one, each over its entities one by one.
#include "model/model.h"
#include "support/test.h"
#include "tandem/string_id.h"

#include <math.h>

typedef struct Tick {
    ModelActor actor;
    const Rule *rules;
    Set since_landing;        // the rules that have had their turn
    Set awaited[MAX_RULES];   // those of them that a rule waits for, directly or through others
    double totals[2];         // of the running rule's folds
    Entity before[MAX_SLOTS]; // the slots as they were when it began
} Tick;

static Set touched_by(const Rule *rule, bool only_written) {
    Set touched = rule->writes | (BIT(rule->fold_count) - 1) << GAUGE | (only_written ? 0 : rule->reads);
    for (const Term *term = rule->each.terms; term < rule->each.terms + rule->each.count; term++)
        if (only_written ? term->access == TD_WRITE : term_has_value(*term))
            touched |= BIT(term->kind);
    return touched;
}

static bool must_wait(const Rule *rules, int earlier, int later) {
    const Rule *a = &rules[earlier], *b = &rules[later];
    return touched_by(a, true) & touched_by(b, false) || touched_by(a, false) & touched_by(b, true) ||
           (b->handler && a->sends & BIT(b->on)) || a->before & BIT(later) || b->after & BIT(earlier);
}

static void land(Tick *tick) {
    model_land(&tick->actor);
    tick->since_landing = 0;
}

static bool has_despawned_itself(const Tick *tick, td_Entity entity) {
    int rule = tick->actor.rule;
    return tick->actor.despawned_itself[slot_of(entity)] & (tick->awaited[rule] | BIT(rule));
}

// Ends a block of rows.
static void gather_folds(Tick *tick) {
    const Rule *rule = &tick->rules[tick->actor.rule];
    for (int i = 0; i < rule->fold_count; i++) {
        tick->totals[i] = fold_together(rule->folds[i], tick->totals[i], tick->actor.block_totals[i]);
        tick->actor.block_totals[i] = rule->folds[i] == TD_SUM   ? 0
                                      : rule->folds[i] == TD_MIN ? INFINITY
                                                                 : -INFINITY;
    }
}

// The header says only what a draw depends on. Recordings rely on the very formula, so it is pinned here.
static uint64_t draw(const Actor *actor, const Rule *rule, td_Entity entity, int message_number) {
    td_Random random = td_random_fork(td_random_stream(actor->program->seed), actor->tick);
    random = td_random_fork(random, td_id(rule->name));
    random.counter = (uint64_t)actor->substep << 32 | message_number;
    random = td_random_fork(random, entity);
    return td_random_u64(&random);
}

// One call of the running rule. `count` is 0 where it has no `each`.
static void call(Tick *tick, const td_Entity *batch, int count, const Mail *message, int message_number) {
    ModelActor *actor = &tick->actor;
    const Rule *rule = &tick->rules[actor->rule];
    actor->batch = batch;
    actor->batch_count = count;
    for (int i = 0; i < (count ? count : 1); i++) {
        Visit visit = {count ? batch[i] : 0, message ? message->target : 0, count,
                       message ? message->player : -1};
        visit.dt =
            (float)((rule->real_clock ? 1 : actor->actor.scale) / TICK_RATE * rule->every / rule->substeps);
        visit.draw = draw(&actor->actor, rule, visit.entity, message_number);
        visit.message = message ? message->value : (Value){0};
        for (int t = 0; t < rule->each.count; t++)
            visit.present[t] = term_has_value(rule->each.terms[t]) &&
                               model_get(actor->model, visit.entity, rule->each.terms[t].kind, &visit.own[t]);
        actor->actor.population = actor->model->count;
        actor->outcome.digests[actor->rule] += script_visit(&actor->actor, actor->rule, &visit);
        for (int t = 0; t < rule->each.count && model_find(actor->model, visit.entity); t++)
            if (rule->each.terms[t].access == TD_CHANGED)
                actor->model->slots[slot_of(visit.entity)].unseen[rule->each.terms[t].kind] &=
                    ~BIT(actor->rule);
    }
}

static int phase(const Model *model, const Rule *rule) {
    return (rule->real_clock ? model->tick : model->unpaused_ticks) % rule->every;
}

static bool is_due(const Tick *tick, td_Entity entity) {
    const Model *model = tick->actor.model;
    const Rule *rule = &tick->rules[tick->actor.rule];
    for (const Term *term = rule->each.terms; term < rule->each.terms + rule->each.count; term++)
        if (term->access == TD_CHANGED &&
            !(model->slots[slot_of(entity)].unseen[term->kind] & BIT(tick->actor.rule)))
            return false;
    return model_matches(model, entity, &rule->each) && slot_of(entity) % rule->every == phase(model, rule) &&
           !has_despawned_itself(tick, entity);
}

static bool starts_block(const Tick *tick, td_Entity entity) {
    const Rule *rule = &tick->rules[tick->actor.rule];
    return !rule->alone && model_row(tick->actor.model, entity) % rule->batch_rows == 0;
}

// A batch is a run of due rows within a block, or for a rule that runs alone one row.
static void run_each(Tick *tick, const Mail *messages, int message_count) {
    const Model *model = tick->actor.model;
    const Rule *rule = &tick->rules[tick->actor.rule];
    int count = model->count;
    td_Entity order[MAX_SLOTS];
    bool due[MAX_SLOTS];
    for (int i = 0; i < count; i++) {
        order[i] = model->order[i];
        due[i] = is_due(tick, order[i]);
    }
    for (int first = 0, end; first < count; first = end) {
        end = first + 1;
        if (starts_block(tick, order[first]))
            gather_folds(tick);
        if (!due[first])
            continue;
        for (int i = 0; i < message_count; i++)
            if (messages[i].target == order[first] && is_due(tick, order[first]))
                call(tick, order + first, 1, &messages[i], i);
        if (rule->handler || !model_matches(model, order[first], &rule->each))
            continue;
        while (!rule->alone && end < count && due[end] && !starts_block(tick, order[end]))
            end++;
        call(tick, order + first, end - first, NULL, 0);
    }
}

// The running handler's messages: those that have landed, then those that earlier rules have queued.
static int collect(ModelActor *actor, Mail *messages) {
    MailList *letters = &actor->model->letters;
    Set handler = BIT(actor->rule);
    int count = 0;
    for (Mail *letter = letters->items; letter < letters->items + letters->count; letter++) {
        if (letter->unseen & handler)
            messages[count++] = *letter;
        letter->unseen &= ~handler;
    }
    for (Effect *effect = actor->effects; effect < actor->effects + actor->effect_count; effect++)
        if (model_is_message(effect, false) && effect->unseen & handler) {
            messages[count++] = (Mail){effect->action.kind, effect->action.entity, effect->action.value, -1};
            effect->unseen &= ~handler;
        }
    return count;
}

static void run_calls(Tick *tick, const Mail *messages, int message_count) {
    ModelActor *actor = &tick->actor;
    const Rule *rule = &tick->rules[actor->rule];
    if (rule->each.count && !rule->alone) {
        memcpy(tick->before, actor->model->slots, actor->model->slot_count * sizeof(Entity));
        actor->readable = tick->before;
    }
    if (rule->each.count)
        run_each(tick, messages, message_count);
    else if (!rule->handler && phase(actor->model, rule) == 0)
        call(tick, NULL, 0, NULL, 0);
    for (int i = 0; !rule->each.count && i < message_count; i++)
        call(tick, NULL, 0, &messages[i], i);
    actor->readable = actor->model->slots;
}

static void run_rule(Tick *tick, int number) {
    static Mail messages[MAX_MAIL + MAX_EFFECTS];
    ModelActor *actor = &tick->actor;
    const Rule *rule = &tick->rules[number];
    actor->rule = number;
    tick->awaited[number] = 0;
    for (int earlier = 0; earlier < number; earlier++)
        if (tick->since_landing & BIT(earlier) && must_wait(tick->rules, earlier, number))
            tick->awaited[number] |= BIT(earlier) | tick->awaited[earlier];
    tick->since_landing |= BIT(number);

    int message_count = collect(actor, messages);
    if ((actor->actor.scale == 0 && !rule->real_clock && !rule->handler) ||
        (rule->conditional && !script_condition(&actor->actor, number)))
        return;
    // A rule that runs alone may write the singleton meanwhile; it has one block, which comes last.
    Value *folded = &actor->model->singletons[GAUGE];
    gather_folds(tick);
    for (int i = 0; i < rule->fold_count; i++)
        tick->totals[i] = real_of(folded[i].number);
    run_calls(tick, messages, message_count);
    for (int i = 0; (rule->alone || !rule->each.count) && i < rule->fold_count; i++)
        tick->totals[i] = real_of(folded[i].number);
    gather_folds(tick);
    for (int i = 0; i < rule->fold_count; i++)
        folded[i].number = bits_of(tick->totals[i]);
}

// Runs the rules of one group, or one rule outside any.
static void run_group(Tick *tick, int group) {
    int substeps = tick->rules[group].substeps;
    if (substeps > 1)
        land(tick);
    for (int substep = 0; substep < substeps; substep++) {
        tick->actor.actor.substep = substep;
        for (int i = group; i < tick->actor.model->program->rule_count && tick->rules[i].group == group;
             i++) {
            if (tick->rules[i].alone)
                land(tick);
            run_rule(tick, i);
            if (tick->rules[i].alone)
                land(tick);
        }
        if (substeps > 1)
            land(tick);
    }
}

Outcome model_step(Model *model) {
    static const td_Stage stages[] = {TD_PRE_UPDATE, TD_UPDATE, TD_PHYSICS, TD_POST_UPDATE};
    static Tick tick;
    static Model start;
    start = *model;
    model->in_tick = true;
    model_begin_tick(model);
    model_actor_init(&tick.actor, model);
    tick.rules = model->program->rules;
    for (const td_Stage *stage = stages; stage < stages + TD_COUNT(stages); stage++) {
        for (int i = 0; (*stage == TD_PHYSICS || *stage == TD_POST_UPDATE) && i < model->count; i++)
            model_update_transform(model, model->order[i]);
        for (int i = 0; i < model->program->rule_count; i++)
            if (tick.rules[i].stage == *stage && tick.rules[i].group == i)
                run_group(&tick, i);
        land(&tick);
    }
    model->in_tick = false;
    if (tick.actor.outcome.failed) {
        *model = start;
        model->commands.count = 0;
    }
    return tick.actor.outcome;
}
