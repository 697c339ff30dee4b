// A random game, as plain data that both the model and the engine can run.
#pragma once

#include "tandem/system.h"

#define TICK_RATE 64
#define MAX_RULES 16
#define MAX_TERMS 4
#define MAX_ITEMS 3
#define MAX_SLOTS 256
#define MAX_TICKS 256
#define PREFAB_COUNT 4

// The types of every program. Components come in the order of their names, and so does mail.
typedef enum Kind {
    APPLE,
    BAG,
    MARK,
    MOOD,
    SACK,
    CHILDREN,
    PARENT,
    TRANSFORM,
    WORLD_TRANSFORM,
    ZEST,
    COMPONENT_COUNT,
    GAUGE = COMPONENT_COUNT,
    METER,
    HOARD,
    SCORE,
    STORED_COUNT,
    JOB = STORED_COUNT,
    NOTE,
    PARCEL,
    PING,
    WORK,
    ORDER,
    FLASH,
    STORY,
    KIND_COUNT,
} Kind;

// A set of kinds, or of rules.
typedef uint32_t Set;

#define BIT(member) ((Set)1 << (member))
#define TRACKED (BIT(MOOD) | BIT(SACK))
#define WRITABLE (BIT(APPLE) | BIT(BAG) | TRACKED | BIT(TRANSFORM) | BIT(ZEST))
#define ADDABLE (WRITABLE | BIT(MARK))
#define READABLE (WRITABLE | BIT(PARENT) | BIT(WORLD_TRANSFORM))
#define COMPONENTS (BIT(COMPONENT_COUNT) - 1)
#define SINGLETONS (BIT(GAUGE) | BIT(METER) | BIT(HOARD) | BIT(SCORE))
#define MESSAGES (BIT(NOTE) | BIT(PARCEL) | BIT(PING))
#define TASKS (BIT(JOB) | BIT(WORK))
#define EVENTS (BIT(FLASH) | BIT(STORY))

// Which members of a Value a type has.
typedef enum Form {
    FORM_TAG,   // none
    FORM_LINK,  // link
    FORM_PLACE, // number, below 1024
    FORM_REAL,  // number, which holds the bits of a double
    FORM_PLAIN, // number and link
    FORM_FULL,  // all
} Form;

typedef struct KindInfo {
    const char *name;
    Form form;
} KindInfo;

extern const KindInfo kinds[KIND_COUNT];

// Whatever is not in use is zero, so values can be compared as bytes.
typedef struct Value {
    uint64_t number;
    td_Entity link;
    int32_t list_count, map_count;
    td_Entity list[MAX_ITEMS];
    uint64_t keys[MAX_ITEMS];
    td_Entity mapped[MAX_ITEMS];
} Value;

typedef struct Term {
    Kind kind;
    td_Access access;
    bool optional;
} Term;

typedef struct Filter {
    int count;
    Term terms[MAX_TERMS];
} Filter;

typedef enum Declared {
    DECLARED_EARLY = -1,
    DECLARED_IN_PLACE,
    DECLARED_LATE,
} Declared;

// A system. What it does is in script.c.
typedef struct Rule {
    char name[8];
    td_Stage stage;
    Filter each;
    Set reads, writes, sends;
    int fold_count; // into GAUGE, then METER
    td_FoldKind folds[2];
    bool alone, handler, conditional, real_clock;
    bool calm; // it moves no rows: no spawn, despawn, add, remove or change of parent
    Kind on;
    Set before, after;
    Declared declared;
    int every, substeps, batch_rows, subsystem;
    int group; // the number of its first rule
} Rule;

typedef struct Prefab {
    Set components;
    Value values[COMPONENT_COUNT];
} Prefab;

typedef struct Program {
    uint64_t seed;
    int crowd; // rules spawn only while there are fewer entities
    int rule_count;
    Rule rules[MAX_RULES];        // in serial order
    Prefab prefabs[PREFAB_COUNT]; // the first is empty
    int failures[MAX_TICKS];      // of each tick so far: it changes the dice, so that a retry can succeed
} Program;

void program_generate(Program *program, uint64_t seed);

bool term_has_value(Term term);

// From 0 to `count` - 1.
int roll(td_Random *dice, int count);
bool one_in(td_Random *dice, int count);
// A member of a set that is not empty.
int pick(td_Random *dice, Set set);

double real_of(uint64_t bits);
uint64_t bits_of(double real);

// Changes a value at random within its form, storing `entity` in it.
void value_stir(Value *value, Kind kind, td_Random *dice, td_Entity entity);

// What the background tasks answer, and with what.
Kind reply_kind(Kind task);
Value reply_to(const Value *request);
