// Lua's patterns, matched within a number of steps, so that one which backtracks without end can be stopped.
// lua/library/patterns.lua repeats these declarations.
#pragma once

#include <stdint.h>

#define TDI_PATTERN_CAPTURES 32

// The lengths of a capture whose `)` was not reached, and of the capture `()`.
#define TDI_PATTERN_OPEN (-1)
#define TDI_PATTERN_POSITION (-2)

typedef enum tdi_PatternMode {
    TDI_PATTERN_SEARCH,     // a leading `^` anchors
    TDI_PATTERN_UNANCHORED, // a leading `^` is a character, as for gmatch
    TDI_PATTERN_PLAIN,      // no character is special
} tdi_PatternMode;

typedef enum tdi_PatternOutcome {
    TDI_PATTERN_ABSENT,
    TDI_PATTERN_FOUND,
    TDI_PATTERN_MALFORMED, // `fault` says how
    TDI_PATTERN_TOO_SLOW,
} tdi_PatternOutcome;

// Offsets start at 0.
typedef struct tdi_PatternMatch {
    double steps; // the most that may be taken; afterwards, those that were
    const char *fault;
    int32_t start, stop, capture_count;
    int32_t capture_start[TDI_PATTERN_CAPTURES], capture_length[TDI_PATTERN_CAPTURES];
} tdi_PatternMatch;

// Looks for the first match at or after `from`, which is at most `length`. Returns a tdi_PatternOutcome.
int tdi_pattern_find(tdi_PatternMatch *match, const char *text, int32_t length, int32_t from,
                     const char *pattern, int32_t pattern_length, int mode);
