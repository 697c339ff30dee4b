// Declaring a program to the engine.
#include "model/subject.h"
#include "support/test.h"
#include "tandem/messages.h"

static void run_task(td_World *world, const void *request, void *reply, void *user) {
    Kind task = ((const Binding *)user)->number;
    Value asked = stored_read(world, task, request), answer = reply_to(&asked);
    stored_write(world, reply_kind(task), reply, &answer);
}

static td_Type declare_type(Subject *subject, Kind kind) {
    td_World *world = subject->world;
    if (BIT(kind) & (BIT(CHILDREN) | BIT(PARENT) | BIT(TRANSFORM) | BIT(WORLD_TRANSFORM)))
        return td_type_find(world, kinds[kind].name);
    td_Field fields[6];
    td_TypeDef def = stored_def(world, kind, fields);
    if (BIT(kind) & TASKS) {
        subject->tasks[kind] = (Binding){subject, kind};
        return td_task(world,
                       &(td_TaskDef){def, subject->types[reply_kind(kind)], run_task, &subject->tasks[kind]});
    }
    return BIT(kind) & COMPONENTS   ? td_component(world, &def)
           : BIT(kind) & SINGLETONS ? td_singleton(world, &def)
           : BIT(kind) & MESSAGES   ? td_message(world, &def)
           : BIT(kind) & EVENTS     ? td_event(world, &def)
                                    : td_command(world, &def);
}

static void declare_types(Subject *subject, Set left, td_Random *dice) {
    while (left) {
        Kind kind = pick(dice, left);
        assert_ok(subject->types[kind] = declare_type(subject, kind));
        left &= ~BIT(kind);
    }
}

static void declare_prefab(Subject *subject, int number) {
    const Prefab *prefab = &subject->program->prefabs[number];
    Stored stored[COMPONENT_COUNT];
    td_Value values[COMPONENT_COUNT + 1] = {0};
    int count = 0;
    for (Kind kind = 0; kind < COMPONENT_COUNT; kind++) {
        if (!(prefab->components & BIT(kind)))
            continue;
        assert_ok(td_value_init(subject->world, subject->types[kind], &stored[count]));
        stored_write(subject->world, kind, &stored[count], &prefab->values[kind]);
        values[count] = (td_Value){subject->types[kind], &stored[count]};
        count++;
    }
    assert_ok(subject->prefabs[number] = td_prefab(subject->world, (char[]){'a' + number, 0}, values));
    while (count-- > 0)
        td_value_free(subject->world, values[count].type, &stored[count]);
}

static void list_types(const Subject *subject, Set set, td_Type *types) {
    for (; set; set &= set - 1)
        *types++ = subject->types[__builtin_ctz(set)];
}

static void list_rules(const Program *program, Set set, const char **names) {
    for (; set; set &= set - 1)
        *names++ = program->rules[__builtin_ctz(set)].name;
}

static void declare_rule(Subject *subject, int number) {
    static const char *const subsystems[] = {NULL, "second", "third"};
    const Program *program = subject->program;
    const Rule *rule = &program->rules[number];
    subject->rules[number] = (Binding){subject, number};
    td_SystemDef def = {
        .name = rule->name,
        .run = subject_run_rule,
        .user = &subject->rules[number],
        .stage = rule->stage,
        .alone = rule->alone && (rule->each.count || rule->fold_count),
        .on = rule->handler ? subject->types[rule->on] : 0,
        .when = rule->conditional ? subject_condition : NULL,
        .every = rule->every,
        .substeps = rule->substeps,
        .group = rule->substeps > 1 ? program->rules[rule->group].name : NULL,
        .real_clock = rule->real_clock,
        .batch_rows = rule->batch_rows,
        .subsystem = subsystems[rule->subsystem],
    };
    subject_terms(subject, &rule->each, def.each);
    if (!rule->alone) {
        list_types(subject, rule->reads, def.reads);
        list_types(subject, rule->writes, def.writes);
        list_types(subject, rule->sends, def.sends);
    }
    for (int i = 0; i < rule->fold_count; i++)
        def.folds[i] = (td_Fold){rule->folds[i], subject->types[GAUGE + i], "number"};
    list_rules(program, rule->before, def.before);
    list_rules(program, rule->after, def.after);
    assert_ok(td_system(subject->world, &def));
}

Subject *subject_create(const Program *program, const td_WorldOptions *options, td_Random *dice) {
    Subject *subject = calloc(1, sizeof *subject);
    assert_ok(subject);
    subject->program = program;
    assert_ok(subject->world = td_world_create(options));
    declare_types(subject, (BIT(KIND_COUNT) - 1) & ~TASKS, dice);
    declare_types(subject, TASKS, dice);
    for (int i = 1; i < PREFAB_COUNT; i++)
        declare_prefab(subject, i);
    for (int stage = 0; stage < 4; stage++)
        for (int turn = DECLARED_EARLY; turn <= DECLARED_LATE; turn++)
            for (int i = 0; i < program->rule_count; i++)
                if ((int)program->rules[i].stage == (stage + (int)(program->seed % 4)) % 4 &&
                    program->rules[i].declared == turn)
                    declare_rule(subject, i);
    assert_ok(subject->past = td_past_create(subject->world));
    for (Kind kind = 0; kind < STORED_COUNT; kind++)
        assert_ok(td_past_watch(subject->past, subject->types[kind]));
    assert_ok(td_past_publish(subject->past));
    return subject;
}

void subject_destroy(Subject *subject) {
    td_past_destroy(subject->past);
    td_world_destroy(subject->world);
    free(subject);
}
