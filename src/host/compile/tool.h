// A program with its first arguments, such as the C compiler with its flags.
#pragma once

#include "base/core/text.h"
#include "base/platform/process.h"

typedef struct tdi_Tool {
    const char *variable;
    tdi_TextBuilder words; // each ends with a zero byte
} tdi_Tool;

// Takes the command from an environment variable, else `fallback`. End it with tdi_text_free(&tool.words).
tdi_Tool tdi_tool_find(const char *variable, const char *fallback);

void tdi_tool_add(tdi_Tool *tool, const char *word);

// Splits at spaces, except within single or double quotes.
void tdi_tool_add_words(tdi_Tool *tool, const char *words);

// As tdi_process_run(), with `more`, which ends with null, after the tool's own words. Any thread.
bool tdi_tool_run(const tdi_Tool *tool, const char *const *more, tdi_ProcessResult *result);
