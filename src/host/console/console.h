// The console's interpreter: lines in, lines out. It draws nothing and reads nothing. Call it between frames,
// on the engine's thread. docs/console.md has the commands.
#pragma once

#include "host/console/completion.h"
#include "host/run/state.h"

#define TDI_CONSOLE_MAX_LINE 16384 // bytes

typedef enum tdi_Tone {
    TDI_TONE_ANSWER,
    TDI_TONE_ECHO,  // a line that the user entered
    TDI_TONE_PRINT, // the game's own, or the bus log's
    TDI_TONE_NOTE,
    TDI_TONE_WARNING,
    TDI_TONE_ERROR,
} tdi_Tone;

// `text` has no final newline, but may hold others. Two spaces or more line up a column.
typedef void tdi_ConsoleOutput(tdi_Tone tone, const char *text, void *user);

typedef struct tdi_Console tdi_Console;

// Attaches to the run's engine, which must outlive it, and serves the game from the next TDI_JUMP_START.
tdi_Console *tdi_console_create(tdi_Run *run, tdi_ConsoleOutput *output, void *user);
void tdi_console_destroy(tdi_Console *console);

// A line that fails changes nothing, and leaves a message instead of writing one.
bool tdi_console_run(tdi_Console *console, const char *line);

// Whether the line begins as one of the console's does, though the rest may be wrong.
bool tdi_console_knows_line(const tdi_Console *console, const char *line);
// Whether it is blank or a comment.
bool tdi_console_ignores_line(const char *line);

// Whether Lua has been begun that the next line must go on with.
bool tdi_console_is_unfinished(const tdi_Console *console);

// The ticks that `step` has asked for and the loop has yet to run. Hold further lines back meanwhile.
uint64_t tdi_console_steps_left(const tdi_Console *console);

// Whether `quit` has been entered.
bool tdi_console_has_quit(const tdi_Console *console);

// Drops unfinished Lua and the steps that are left.
void tdi_console_cancel(tdi_Console *console);

// Finds what the word that ends `line` may become.
void tdi_console_complete(tdi_Console *console, const char *line, tdi_Completion *completion);

// Refuses text that is too long, is not UTF-8, or holds control characters other than tabs.
bool tdi_console_check_line(const char *line, size_t length);
