// Taking a console line apart. A cursor is a pointer into the line, which these functions move on.
#pragma once

#include "base/core/text.h"

#define TDI_WORD_SIZE 128

void tdi_skip_space(const char **at);

// The letters, digits and '_' that start the text.
size_t tdi_name_length(const char *text);

// Takes a name where the cursor stands, with the "td." of one of the engine's. It may be empty; a long one is
// cut.
void tdi_take_name(const char **at, char name[TDI_WORD_SIZE]);

// These skip space first.

// Takes everything up to the next space.
void tdi_take_word(const char **at, char word[TDI_WORD_SIZE]);
bool tdi_accept_mark(const char **at, char mark);
bool tdi_accept_word(const char **at, const char *word);
bool tdi_at_end(const char **at);

// These leave a message if they fail. `what` is as in "a number of ticks".

// Says what stands at the cursor, and returns false.
bool tdi_expected(const char *at, const char *what);
bool tdi_expect_end(const char *at);
bool tdi_take_whole(const char **at, const char *what, int64_t least, int64_t most, int64_t *number);
bool tdi_take_number(const char **at, const char *what, double *number);
// Appends the rest of the line, without the space around it or the double quotes around all of it.
bool tdi_take_rest(const char *at, const char *what, tdi_TextBuilder *rest);

// The length of the value in text form that starts the text, judged by its quotes and brackets alone.
size_t tdi_value_length(const char *text);

// The size of the character that starts the text, or 0 if it is broken or a control character. A tab is none.
int tdi_plain_character_size(const char *text, size_t length);
bool tdi_is_plain_text(const char *text, size_t length);
