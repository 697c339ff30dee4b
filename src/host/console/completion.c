#include "host/console/completion.h"

#include <string.h>

tdi_Completion tdi_completion(void) {
    return (tdi_Completion){.candidates = td_array(td_system_allocator(), sizeof(tdi_Candidate))};
}

void tdi_completion_free(tdi_Completion *completion) {
    td_array_free(&completion->candidates);
    *completion = tdi_completion();
}

const tdi_Candidate *tdi_completion_at(const tdi_Completion *completion, int index) {
    return (const tdi_Candidate *)completion->candidates.items + index;
}

static int folded(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static size_t length_alike(const char *a, const char *b) {
    size_t length = 0;
    while (a[length] && folded(a[length]) == folded(b[length]))
        length++;
    return length;
}

static int compare(const char *a, const char *b) {
    size_t alike = length_alike(a, b);
    return a[alike] || b[alike] ? folded(a[alike]) - folded(b[alike]) : strcmp(a, b);
}

void tdi_completion_offer(tdi_Completion *completion, const char *text, const char *suffix) {
    int count = completion->candidates.count, place = 0;
    size_t length = strlen(text);
    if (completion->word[length_alike(completion->word, text)] || count == TDI_MAX_CANDIDATES ||
        length >= TDI_WORD_SIZE || !tdi_is_plain_text(text, length))
        return;
    while (place < count && compare(tdi_completion_at(completion, place)->text, text) < 0)
        place++;
    if (place < count && strcmp(tdi_completion_at(completion, place)->text, text) == 0)
        return;
    tdi_Candidate candidate = {.suffix = suffix};
    memcpy(candidate.text, text, length + 1);
    td_array_insert(&completion->candidates, place, &candidate);
}

size_t tdi_completion_shared_length(const tdi_Completion *completion) {
    const char *first = tdi_completion_at(completion, 0)->text;
    size_t length = strlen(first);
    for (int i = 1; i < completion->candidates.count; i++) {
        size_t alike = length_alike(first, tdi_completion_at(completion, i)->text);
        length = alike < length ? alike : length;
    }
    return tdi_utf8_valid_length(first, length);
}
