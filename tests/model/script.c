#include "model/script.h"

// A message counts in its low bits how many handlers led to it, so that chains of them end.
#define HOP_BITS UINT64_C(3)
#define MAX_HOPS 2

typedef struct Script {
    Actor *actor;
    const Rule *rule;
    td_Random dice;
    bool between_ticks;
    uint64_t hops;
    int known_count;
    td_Entity known[16]; // living, dead, null and provisional handles that it has come across
} Script;

static void absorb(Script *script, uint64_t number) {
    script->dice = td_random_fork(script->dice, number);
}

// The bits of a provisional handle may differ between runs, so only living handles are absorbed.
static void meet(Script *script, td_Entity entity) {
    absorb(script, script->actor->alive(script->actor, entity) ? entity : entity != 0);
    if (entity && script->known_count < TD_COUNT(script->known))
        script->known[script->known_count++] = entity;
}

static void absorb_value(Script *script, const Value *value) {
    absorb(script, value->number);
    meet(script, value->link);
    for (int i = 0; i < value->list_count; i++)
        meet(script, value->list[i]);
    for (int i = 0; i < value->map_count; i++) {
        absorb(script, value->keys[i]);
        meet(script, value->mapped[i]);
    }
}

static td_Entity somebody(Script *script) {
    return script->known_count ? script->known[roll(&script->dice, script->known_count)] : 0;
}

static Set written_by_terms(const Rule *rule) {
    Set written = 0;
    for (int i = 0; i < rule->each.count; i++)
        written |= rule->each.terms[i].access == TD_WRITE ? BIT(rule->each.terms[i].kind) : 0;
    return written;
}

static void look_around(Script *script) {
    td_Random *dice = &script->dice;
    Filter filter = {0};
    Set readable = script->rule->reads & COMPONENTS;
    if (readable && one_in(dice, 2)) {
        Kind kind = pick(dice, readable);
        bool changed = BIT(kind) & TRACKED & ~written_by_terms(script->rule) && one_in(dice, 2);
        filter.terms[filter.count++] = (Term){kind, changed ? TD_CHANGED : TD_READ, false};
    }
    if (one_in(dice, 4))
        filter.terms[filter.count++] = (Term){MARK, one_in(dice, 2) ? TD_WITH : TD_WITHOUT, false};
    Listing listing;
    script->actor->list(script->actor, &filter, &listing);
    uint64_t digest = 0;
    for (int i = 0; i < listing.count; i++)
        digest = (digest * 31 + listing.entities[i]) * 31 + listing.numbers[i];
    absorb(script, digest);
    for (int i = 0; listing.count && i < 2; i++)
        meet(script, listing.entities[roll(dice, listing.count)]);
}

static void read_declared(Script *script) {
    Set reads = script->rule->reads;
    for (int i = 0; reads && i < 2; i++) {
        Kind kind = pick(&script->dice, reads);
        Value value;
        if (script->actor->get(script->actor, somebody(script), kind, &value))
            absorb_value(script, &value);
    }
}

static void perform(Script *script, const Action *action) {
    uint64_t result = script->actor->act(script->actor, action);
    if (action->verb != SPAWN) {
        absorb(script, result);
        return;
    }
    // What comes next is likely to be about the new entity.
    script->known_count = script->known_count > 2 ? 2 : script->known_count;
    meet(script, result);
}

static void choose_value(Script *script, Action *action, Set choices) {
    action->kind = pick(&script->dice, choices);
    if (!one_in(&script->dice, 8))
        value_stir(&action->value, action->kind, &script->dice, somebody(script));
    if (BIT(action->kind) & (MESSAGES | TASKS) && kinds[action->kind].form != FORM_TAG)
        action->value.number = (action->value.number & ~HOP_BITS) | script->hops;
}

// These three fill in an action, and say whether to take it.

static bool choose_change(Script *script, Action *action) {
    td_Random *dice = &script->dice;
    const Actor *actor = script->actor;
    switch (action->verb) {
    case SPAWN:
        action->prefab = roll(dice, PREFAB_COUNT);
        action->amount = one_in(dice, 4) ? 2 + roll(dice, 2) : 1;
        return actor->population < actor->program->crowd;
    case DESPAWN:
        return actor->population > actor->program->crowd / 2;
    case SET_PARENT:
        action->value.link = one_in(dice, 5) ? 0 : somebody(script);
        return action->value.link != action->entity;
    default:
        choose_value(script, action, ADDABLE);
        return true;
    }
}

static bool choose_write(Script *script, Action *action) {
    if (!script->rule->writes)
        return false;
    action->kind = pick(&script->dice, script->rule->writes);
    if (script->actor->get(script->actor, action->entity, action->kind, &action->value) &&
        !one_in(&script->dice, 4))
        value_stir(&action->value, action->kind, &script->dice, somebody(script));
    return true;
}

static bool choose_mail(Script *script, Action *action) {
    td_Random *dice = &script->dice;
    Verb verb = action->verb;
    Set choices = verb == SEND ? script->rule->sends : verb == REQUEST ? TASKS : MESSAGES;
    // A Ping has nowhere to count its hops.
    choices &= script->hops ? ~BIT(PING) : ~(Set)0;
    if (!choices || script->hops > MAX_HOPS)
        return false;
    choose_value(script, action, choices);
    action->amount = 1 + roll(dice, verb == SEND_AFTER || verb == SEND_EVERY ? 16 : 4);
    action->amount += verb == SEND_AT ? script->actor->tick : 0;
    if (one_in(dice, 8))
        action->entity = 0;
    return verb != SEND_EVERY || (!script->hops && one_in(dice, 8));
}

static bool choose(Script *script, Action *action) {
    static const int scales[] = {0, 1, 2, 4, 4, 4, 4, 9};
    switch (action->verb) {
    case WRITE:
        return choose_write(script, action);
    case EMIT:
        action->verb = script->between_ticks ? COMMAND : EMIT;
        action->amount = roll(&script->dice, 3) - 1;
        choose_value(script, action, script->between_ticks ? BIT(ORDER) : EVENTS);
        return true;
    case SET_SCALE:
        action->amount = scales[roll(&script->dice, TD_COUNT(scales))];
        return script->between_ticks || one_in(&script->dice, 16);
    default:
        if (action->verb > SET_PARENT)
            return choose_mail(script, action);
        return !script->rule->calm && choose_change(script, action);
    }
}

static void act_at_random(Script *script, int count) {
    static const Verb verbs[] = {SPAWN,      SPAWN,      DESPAWN, DESPAWN, ADD,    ADD,  ADD,  REMOVE,
                                 SET_PARENT, WRITE,      WRITE,   WRITE,   SEND,   SEND, SEND, SEND,
                                 SEND_AFTER, SEND_EVERY, SEND_AT, REQUEST, CANCEL, EMIT, EMIT, SET_SCALE};
    for (int i = 0; i < count; i++) {
        Action action = {.verb = verbs[roll(&script->dice, TD_COUNT(verbs))]};
        action.entity = somebody(script);
        if (choose(script, &action))
            perform(script, &action);
    }
}

// Gives handlers many messages at once, and handles that are still provisional.
static void announce_birth(Script *script) {
    Action birth = {SPAWN};
    td_Entity born = choose(script, &birth) ? script->actor->act(script->actor, &birth) : 0;
    for (int i = 0; i < 3; i++)
        look_around(script);
    for (int i = 0; i < 6; i++) {
        Action news = {SEND, somebody(script)};
        if (!choose(script, &news))
            continue;
        news.value.link = news.kind == PING ? 0 : born;
        perform(script, &news);
    }
}

static void write_own(Script *script, const Visit *visit) {
    for (int i = 0; i < script->rule->each.count; i++) {
        Term term = script->rule->each.terms[i];
        if (term.access != TD_WRITE || !visit->present[i])
            continue;
        Action action = {WRITE_OWN, visit->entity, term.kind, .value = visit->own[i]};
        if (one_in(&script->dice, 2))
            value_stir(&action.value, term.kind, &script->dice, somebody(script));
        perform(script, &action);
    }
}

static td_Random dice_of_tick(const Actor *actor) {
    td_Random dice = td_random_fork(td_random_stream(actor->program->seed), actor->tick);
    return td_random_fork(dice, actor->program->failures[actor->tick]);
}

static Script begin(Actor *actor, int rule) {
    Script script = {actor, &actor->program->rules[rule], dice_of_tick(actor)};
    absorb(&script, rule);
    absorb(&script, actor->substep);
    absorb(&script, bits_of(actor->time));
    absorb(&script, bits_of(actor->scale));
    return script;
}

static void absorb_visit(Script *script, const Visit *visit) {
    absorb(script, visit->batch_count);
    absorb(script, visit->player);
    absorb(script, bits_of(visit->dt));
    absorb(script, visit->draw);
    meet(script, visit->entity);
    meet(script, visit->target);
    absorb_value(script, &visit->message);
    for (int i = 0; i < MAX_TERMS; i++)
        if (visit->present[i])
            absorb_value(script, &visit->own[i]);
    if (script->rule->handler)
        script->hops = 1 + (script->rule->on == PING ? 1 : visit->message.number & HOP_BITS);
}

uint64_t script_visit(Actor *actor, int rule, const Visit *visit) {
    Script script = begin(actor, rule);
    td_Random *dice = &script.dice, fuse = dice_of_tick(actor);
    absorb_visit(&script, visit);
    if (!visit->entity || one_in(dice, 4))
        look_around(&script);
    read_declared(&script);
    if (one_in(&fuse, 12) && one_in(dice, 16))
        perform(&script, &(Action){FAIL, .amount = roll(dice, 1000000)});

    // The changes of a rule that runs alone end the life of its columns; others may store what they spawn.
    if (script.rule->alone)
        write_own(&script, visit);
    bool called_often = visit->entity || script.rule->handler;
    if (!called_often || one_in(dice, 4))
        act_at_random(&script, 1 + roll(dice, called_often ? 3 : 8));
    if (!script.rule->handler && one_in(dice, called_often ? 50 : 2))
        announce_birth(&script);
    if (!script.rule->alone)
        write_own(&script, visit);
    if (visit->entity && !script.rule->calm && one_in(dice, script.rule->handler ? 12 : 60))
        perform(&script, &(Action){DESPAWN, visit->entity});

    // Sevenths round, so the order of a sum shows.
    for (int i = 0; i < script.rule->fold_count; i++)
        perform(&script, &(Action){FOLD, .amount = i, .value = {bits_of((roll(dice, 99999) - 49999) / 7.0)}});
    return td_random_u64(dice);
}

uint64_t script_edit(Actor *actor, td_Random dice, int count) {
    static const Rule editor = {
        .reads = READABLE | SINGLETONS, .writes = WRITABLE | SINGLETONS, .sends = MESSAGES};
    Script script = {actor, &editor, dice, .between_ticks = true};
    if (actor->population < actor->program->crowd / 2)
        for (int prefab = 0; prefab < PREFAB_COUNT; prefab++)
            perform(&script, &(Action){SPAWN, .amount = actor->program->crowd / 5, .prefab = prefab});
    look_around(&script);
    read_declared(&script);
    act_at_random(&script, count);
    return td_random_u64(&script.dice);
}

bool script_condition(Actor *actor, int rule) {
    Script script = begin(actor, rule);
    read_declared(&script);
    return !one_in(&script.dice, 3);
}
