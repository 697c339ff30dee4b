// What the window and the terminal share: keys and text in, and a line to show. It has the history and the
// completion, and runs the lines that are entered.
#pragma once

#include "host/console/input/history.h"
#include "host/console/input/line.h"

typedef struct tdi_Prompt {
    tdi_Console *console;
    tdi_ConsoleOutput *output;
    void *user;
    tdi_Line line;
    const char *flaw; // why the line is not what was typed or pasted, or null
    bool follows_return;

    tdi_LineHistory history;
    int recalled;          // how far back the line is from; 0 for a new one
    tdi_TextBuilder draft; // the new one meanwhile; only lines that begin with it are recalled

    tdi_Completion completion; // has candidates while they should be shown
    int chosen;                // of them, or -1

    tdi_TextBuilder waiting; // entered lines that have not run, each with its terminator
    size_t waiting_start;
} tdi_Prompt;

void tdi_prompt_open(tdi_Prompt *prompt, tdi_Console *console, const char *game_id, tdi_ConsoleOutput *output,
                     void *user);
void tdi_prompt_close(tdi_Prompt *prompt);

void tdi_prompt_press(tdi_Prompt *prompt, tdi_EditKey key);

// Typed or pasted text. A tab is a space, and a line's end enters it.
void tdi_prompt_type(tdi_Prompt *prompt, const char *text, size_t length);

// Runs the lines that have been entered, as far as the next that has to wait for steps.
void tdi_prompt_run(tdi_Prompt *prompt);

// Drops the line, and all that is under way. False if there was nothing.
bool tdi_prompt_cancel(tdi_Prompt *prompt);

// What stands before the line.
const char *tdi_prompt_label(const tdi_Prompt *prompt);
