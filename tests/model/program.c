#include "model/program.h"

#include <stdio.h>
#include <string.h>

const KindInfo kinds[KIND_COUNT] = {
    [APPLE] = {"Apple", FORM_PLAIN},
    [BAG] = {"Bag", FORM_FULL},
    [CHILDREN] = {"td.Children", FORM_TAG},
    [MARK] = {"Mark", FORM_TAG},
    [MOOD] = {"Mood", FORM_PLAIN},
    [PARENT] = {"td.Parent", FORM_LINK},
    [SACK] = {"Sack", FORM_FULL},
    [TRANSFORM] = {"td.Transform", FORM_PLACE},
    [WORLD_TRANSFORM] = {"td.WorldTransform", FORM_PLACE},
    [ZEST] = {"zest", FORM_PLAIN},
    [GAUGE] = {"Gauge", FORM_REAL},
    [METER] = {"Meter", FORM_REAL},
    [HOARD] = {"Hoard", FORM_FULL},
    [SCORE] = {"Score", FORM_PLAIN},
    [JOB] = {"Job", FORM_FULL},
    [NOTE] = {"Note", FORM_PLAIN},
    [PARCEL] = {"Parcel", FORM_FULL},
    [PING] = {"Ping", FORM_TAG},
    [WORK] = {"Work", FORM_PLAIN},
    [ORDER] = {"Order", FORM_FULL},
    [FLASH] = {"Flash", FORM_PLAIN},
    [STORY] = {"Story", FORM_FULL},
};

bool term_has_value(Term term) {
    return term.access != TD_WITH && term.access != TD_WITHOUT;
}

int roll(td_Random *dice, int count) {
    return td_random_int(dice, 0, count - 1);
}

bool one_in(td_Random *dice, int count) {
    return roll(dice, count) == 0;
}

int pick(td_Random *dice, Set set) {
    for (int skipped = roll(dice, __builtin_popcount(set)); skipped > 0; skipped--)
        set &= set - 1;
    return __builtin_ctz(set);
}

double real_of(uint64_t bits) {
    double real;
    memcpy(&real, &bits, sizeof real);
    return real;
}

uint64_t bits_of(double real) {
    uint64_t bits;
    memcpy(&bits, &real, sizeof bits);
    return bits;
}

static void take_out(uint64_t *items, int index) {
    memmove(items + index, items + index + 1, (MAX_ITEMS - 1 - index) * sizeof *items);
    items[MAX_ITEMS - 1] = 0;
}

static void stir_collections(Value *value, td_Random *dice, td_Entity entity) {
    int index = roll(dice, MAX_ITEMS + 1);
    if (index < value->list_count) {
        take_out(value->list, index);
        value->list_count--;
    } else if (value->list_count < MAX_ITEMS) {
        value->list[value->list_count++] = entity;
    }
    uint64_t key = roll(dice, 5);
    for (index = 0; index < value->map_count && value->keys[index] != key;)
        index++;
    if (index < value->map_count) {
        take_out(value->keys, index);
        take_out(value->mapped, index);
        value->map_count--;
    } else if (index < MAX_ITEMS) {
        value->keys[index] = key;
        value->mapped[value->map_count++] = entity;
    }
}

void value_stir(Value *value, Kind kind, td_Random *dice, td_Entity entity) {
    Form form = kinds[kind].form;
    if (form == FORM_PLACE)
        value->number = roll(dice, 1024);
    if (form == FORM_REAL)
        value->number = bits_of(1 + roll(dice, 1000));
    if (form >= FORM_PLAIN && !one_in(dice, 4))
        value->number = td_random_u64(dice);
    if (form >= FORM_PLAIN && one_in(dice, 2))
        value->link = entity;
    if (form == FORM_FULL)
        stir_collections(value, dice, entity);
}

Kind reply_kind(Kind task) {
    return task == JOB ? PARCEL : NOTE;
}

Value reply_to(const Value *request) {
    Value reply = *request;
    reply.number ^= 0xff00;
    return reply;
}

static Set some_of(td_Random *dice, Set set, int most) {
    Set some = 0;
    for (int count = set ? roll(dice, most + 1) : 0; count > 0; count--)
        some |= BIT(pick(dice, set));
    return some;
}

static void choose_terms(Rule *rule, td_Random *dice) {
    static const td_Access accesses[] = {TD_READ, TD_WRITE, TD_WRITE, TD_WITH, TD_WITHOUT, TD_CHANGED};
    Set used = 0;
    for (int count = 1 + roll(dice, MAX_TERMS - 1); count > 0; count--) {
        Term term = {.access = accesses[roll(dice, TD_COUNT(accesses) - rule->handler)]};
        Set fitting = term.access == TD_READ      ? READABLE
                      : term.access == TD_WRITE   ? WRITABLE
                      : term.access == TD_CHANGED ? TRACKED
                                                  : COMPONENTS;
        if (!(fitting & ~used))
            continue;
        term.kind = pick(dice, fitting & ~used);
        term.optional = term.access <= TD_WRITE && one_in(dice, 3);
        used |= BIT(term.kind);
        rule->each.terms[rule->each.count++] = term;
        if (term.access == TD_CHANGED && count == 1 && one_in(dice, 2))
            rule->each.terms[rule->each.count++] = (Term){term.kind, TD_WRITE, false};
        if (term.access == TD_WRITE && one_in(dice, 3))
            rule->reads |= BIT(term.kind);
    }
}

// Rules tend to handle what the last one sends, so that messages often pass within one landing.
static void choose_access(Rule *rule, Set just_sent, td_Random *dice) {
    rule->alone = one_in(dice, 6);
    rule->handler = one_in(dice, just_sent ? 2 : 5);
    rule->on = pick(dice, just_sent && !one_in(dice, 3) ? just_sent : MESSAGES | BIT(ORDER));
    if (!one_in(dice, 4) && !(rule->handler && rule->on == ORDER))
        choose_terms(rule, dice);
    rule->reads |= some_of(dice, READABLE | SINGLETONS, 2);
    rule->sends = some_of(dice, MESSAGES, 2);
    if (!rule->each.count)
        rule->writes = BIT(pick(dice, WRITABLE | SINGLETONS));
    if (rule->alone) {
        rule->reads = READABLE | SINGLETONS;
        rule->writes = WRITABLE | SINGLETONS;
        rule->sends = MESSAGES;
    }
    rule->fold_count = one_in(dice, 3) ? 1 + roll(dice, 2) : 0;
    for (int i = 0; i < rule->fold_count; i++)
        rule->folds[i] = one_in(dice, 2) ? TD_SUM : roll(dice, 3);
}

static void choose_timing(Rule *rules, int number, td_Random *dice) {
    Rule *rule = &rules[number];
    rule->conditional = one_in(dice, 5);
    rule->real_clock = one_in(dice, 4);
    rule->every = !rule->handler && one_in(dice, 4) ? 2 + roll(dice, 3) : 1;
    rule->batch_rows = one_in(dice, 8) ? 256 : 1 + roll(dice, 5);
    rule->subsystem = roll(dice, 3);
    rule->substeps = one_in(dice, 8) ? 2 + roll(dice, 2) : 1;
    rule->group = number;
    if (number && rule[-1].stage == rule->stage && rule[-1].substeps > 1 && !one_in(dice, 3)) {
        rule->substeps = rule[-1].substeps;
        rule->group = rule[-1].group;
    }
}

// The serial order is fixed first. Some rules are then declared out of turn, and tied to a neighbour that is
// not; further constraints agree with the order, and only make rules wait.
static void choose_constraints(Program *program, td_Random *dice) {
    Rule *rules = program->rules;
    Set in_place = BIT(program->rule_count) - 1;
    for (int i = 1; i + 1 < program->rule_count; i++) {
        if (rules[i - 1].declared || rules[i].substeps > 1 || rules[i - 1].stage != rules[i + 1].stage ||
            !one_in(dice, 3))
            continue;
        rules[i].declared = one_in(dice, 2) ? DECLARED_EARLY : DECLARED_LATE;
        if (rules[i].declared == DECLARED_EARLY)
            rules[i].after = BIT(i - 1);
        else
            rules[i].before = BIT(i + 1);
        in_place &= ~BIT(i);
    }
    for (int i = 0; i < program->rule_count; i++) {
        rules[i].after |= some_of(dice, BIT(i) - 1, 1);
        rules[i].before |= some_of(dice, in_place & ~(BIT(i + 1) - 1), 1);
    }
}

void program_generate(Program *program, uint64_t seed) {
    static const td_Stage stages[] = {TD_PRE_UPDATE, TD_UPDATE, TD_PHYSICS, TD_POST_UPDATE};
    td_Random dice = td_random_stream(seed);
    *program = (Program){.seed = seed};
    program->crowd = 10 + roll(&dice, 50);
    // Copies take short cuts while no row moves.
    bool all_calm = one_in(&dice, 5);
    program->rule_count = 3 + roll(&dice, MAX_RULES - 2);
    for (int i = 0, stage = roll(&dice, 2); i < program->rule_count; i++) {
        Rule *rule = &program->rules[i];
        stage += stage + 1 < TD_COUNT(stages) && one_in(&dice, 4);
        rule->stage = stages[stage];
        snprintf(rule->name, sizeof rule->name, "rule_%c", 'a' + i);
        choose_access(rule, i ? rule[-1].sends : 0, &dice);
        rule->calm = all_calm || one_in(&dice, rule->handler ? 2 : 5);
        choose_timing(program->rules, i, &dice);
    }
    choose_constraints(program, &dice);
    for (Prefab *prefab = program->prefabs + 1; prefab < program->prefabs + PREFAB_COUNT; prefab++)
        for (Kind kind = 0; kind < COMPONENT_COUNT; kind++)
            if (ADDABLE & BIT(kind) && !one_in(&dice, 3)) {
                prefab->components |= BIT(kind);
                value_stir(&prefab->values[kind], kind, &dice, 0);
            }
}
