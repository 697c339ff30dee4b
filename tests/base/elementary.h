// The elementary functions behind one signature, and seeded arguments that reach all their hard places.
#pragma once

#include "tandem/random.h"

typedef enum Elementary {
    SIN,
    COS,
    TAN,
    ASIN,
    ACOS,
    ATAN,
    ATAN2,
    EXP,
    LN,
    POW,
    ELEMENTARY_COUNT
} Elementary;

extern const char *const elementary_names[ELEMENTARY_COUNT];

// A function of one argument ignores `b`.
typedef struct Arguments {
    double a, b;
} Arguments;

// With `single`, the float function; its arguments must then be floats.
double elementary_call(Elementary function, bool single, Arguments arguments);

// The first cases are every pair of special values; the rest are drawn from `random`.
Arguments elementary_case(Elementary function, bool single, int index, td_Random *random);
