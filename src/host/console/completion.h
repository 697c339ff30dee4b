// The candidates for a word that has been begun.
#pragma once

#include "host/console/words.h"
#include "tandem/containers.h"

#define TDI_MAX_CANDIDATES 1000

typedef struct tdi_Candidate {
    char text[TDI_WORD_SIZE];
    const char *suffix; // follows it if it is the only one
} tdi_Candidate;

typedef struct tdi_Completion {
    size_t start; // of the word, in its line
    char word[TDI_WORD_SIZE];
    td_Array candidates; // in alphabetical order
} tdi_Completion;

tdi_Completion tdi_completion(void);
void tdi_completion_free(tdi_Completion *completion);

// Keeps `text` if it begins with the word, in either case. `suffix` is not copied.
void tdi_completion_offer(tdi_Completion *completion, const char *text, const char *suffix);

const tdi_Candidate *tdi_completion_at(const tdi_Completion *completion, int index);

// The bytes with which all candidates begin.
size_t tdi_completion_shared_length(const tdi_Completion *completion);
