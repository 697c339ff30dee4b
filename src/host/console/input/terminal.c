#include "host/console/input/terminal.h"

#include "base/platform/terminal.h"
#include "host/console/input/capture.h"
#include "host/console/input/keys.h"
#include "host/console/input/prompt.h"

#include <stdio.h>
#include <stdlib.h>

#define ERASE_ROW "\r\033[K"
#define MOST_LISTED 120
#define ESCAPE_ALONE_MS 50

struct tdi_Terminal {
    tdi_Run *run;
    tdi_Prompt prompt;
    char bytes[4096]; // that have been read, and not yet made into keys
    size_t byte_count;
    bool in_paste, has_ended;

    tdi_Mutex lock; // for the screen
    bool shows_prompt;
};

static void hide_prompt(tdi_Terminal *terminal) {
    if (terminal->shows_prompt && tdi_terminal_is_taken()) {
        fputs(ERASE_ROW, stdout);
        fflush(stdout);
    }
    terminal->shows_prompt = false;
}

void tdi_terminal_write(tdi_Tone tone, const char *text, void *user) {
    tdi_Terminal *terminal = user;
    tdi_mutex_lock(&terminal->lock);
    hide_prompt(terminal);
    tdi_capture_pass_on(tone, text);
    tdi_mutex_unlock(&terminal->lock);
}

// East Asian scripts and emoji take two.
static int columns_at(const tdi_Line *line, size_t offset) {
    static const uint32_t wide[][2] = {{0x1100, 0x115f},   {0x2e80, 0xa4cf},  {0xac00, 0xd7a3},
                                       {0xf900, 0xfaff},   {0xfe30, 0xfe6f},  {0xff00, 0xff60},
                                       {0x1f300, 0x1faff}, {0x20000, 0x3fffd}};
    uint32_t code = 0;
    tdi_utf8_decode(line->text + offset, line->length - offset, &code);
    for (int i = 0; i < TD_COUNT(wide); i++)
        if (code >= wide[i][0] && code <= wide[i][1])
            return 2;
    return 1;
}

// A line that is wider than the terminal scrolls, so that the cursor is in sight.
static void draw_prompt(const tdi_Prompt *prompt) {
    const tdi_Line *line = &prompt->line;
    const char *label = tdi_prompt_label(prompt);
    int width = tdi_terminal_width() - 1, column = (int)strlen(label);
    size_t first = line->cursor, end = line->cursor;
    for (; first > 0 && column + 2 < width; column += columns_at(line, first))
        first = tdi_line_before(line, first);
    for (int used = column; end < line->length && (used += columns_at(line, end)) <= width;)
        end = tdi_line_after(line, end);
    printf(ERASE_ROW "%s%.*s\r\033[%dC", label, (int)(end - first), line->text + first, column);
    fflush(stdout);
}

static void show_prompt(tdi_Terminal *terminal, bool has_changed) {
    tdi_mutex_lock(&terminal->lock);
    if ((has_changed || !terminal->shows_prompt) && tdi_terminal_is_taken()) {
        draw_prompt(&terminal->prompt);
        terminal->shows_prompt = true;
    }
    tdi_mutex_unlock(&terminal->lock);
}

static void list_candidates(tdi_Terminal *terminal) {
    const tdi_Completion *completion = &terminal->prompt.completion;
    int count = completion->candidates.count, shown = count < MOST_LISTED ? count : MOST_LISTED, widest = 0;
    for (int i = 0; i < shown; i++) {
        int length = (int)strlen(tdi_completion_at(completion, i)->text);
        widest = length > widest ? length : widest;
    }
    int across = tdi_terminal_width() / (widest + 2);
    tdi_TextBuilder text = {.allocator = td_system_allocator()};
    for (int i = 0; i < shown; i++)
        tdi_text_printf(&text, "%s%-*s", i && (!across || i % across == 0) ? "\n" : "", widest + 2,
                        tdi_completion_at(completion, i)->text);
    if (count > shown)
        tdi_text_append(&text, "\nand more");
    tdi_terminal_write(TDI_TONE_ANSWER, tdi_text_string(&text), terminal);
    tdi_text_free(&text);
}

static void obey(tdi_Terminal *terminal, tdi_Stroke stroke, const char *bytes) {
    tdi_Prompt *prompt = &terminal->prompt;
    switch (stroke.kind) {
    case TDI_STROKE_KEY:
        tdi_prompt_press(prompt, stroke.key);
        if (prompt->completion.candidates.count && prompt->chosen < 0)
            list_candidates(terminal);
        break;
    case TDI_STROKE_TEXT:
        tdi_prompt_type(prompt, bytes, stroke.size);
        tdi_prompt_run(prompt);
        break;
    case TDI_STROKE_CONTROL_D:
        terminal->has_ended |= !prompt->line.length;
        tdi_prompt_press(prompt, TDI_EDIT_ERASE_RIGHT);
        break;
    case TDI_STROKE_CLEAR:
        fputs("\033[H\033[2J", stdout);
        break;
    default:
        terminal->in_paste = stroke.kind == TDI_STROKE_PASTE_BEGINS;
    }
}

static void read_keys(tdi_Terminal *terminal) {
    char *bytes = terminal->bytes;
    int count =
        tdi_input_read(bytes + terminal->byte_count, (int)(sizeof terminal->bytes - terminal->byte_count));
    terminal->has_ended |= count == 0;
    size_t size = terminal->byte_count + (count > 0 ? (size_t)count : 0), at = 0;
    for (tdi_Stroke stroke;
         at < size && (stroke = tdi_stroke_decode(bytes + at, size - at, terminal->in_paste)).size;
         at += stroke.size)
        obey(terminal, stroke, bytes + at);
    // The Escape key by itself does nothing, and must not swallow the next.
    if (size - at == 1 && bytes[at] == '\033' && !terminal->in_paste && !tdi_input_wait(ESCAPE_ALONE_MS))
        at = size;
    terminal->byte_count = size - at;
    memmove(bytes, bytes + at, terminal->byte_count);
}

bool tdi_terminal_serve(tdi_Terminal *terminal, int milliseconds) {
    tdi_Prompt *prompt = &terminal->prompt;
    bool is_interrupted = tdi_terminal_take_interrupt();
    if (is_interrupted && !tdi_prompt_cancel(prompt))
        tdi_terminal_pass_interrupt();
    if (prompt->waiting.length || is_interrupted) {
        tdi_prompt_run(prompt);
        milliseconds = 0;
    }
    if (terminal->has_ended)
        return tdi_console_steps_left(prompt->console) > 0;
    bool is_fresh = false;
    tdi_terminal_take(&is_fresh);
    show_prompt(terminal, is_fresh || is_interrupted);
    if (tdi_input_wait(milliseconds) && tdi_terminal_take(&is_fresh)) {
        read_keys(terminal);
        show_prompt(terminal, true);
    }
    return true;
}

tdi_Terminal *tdi_terminal_open(tdi_Run *run, tdi_Console *console) {
    tdi_Terminal *terminal = calloc(1, sizeof *terminal);
    if (!terminal) {
        td_error_set("no memory for the console");
        return NULL;
    }
    terminal->run = run;
    tdi_prompt_open(&terminal->prompt, console, tdi_game_id(run->game->manifest), tdi_terminal_write,
                    terminal);
    tdi_capture_begin(run, tdi_terminal_write, terminal);
    return terminal;
}

void tdi_terminal_close(tdi_Terminal *terminal) {
    if (!terminal)
        return;
    tdi_terminal_release();
    tdi_capture_end(terminal->run);
    tdi_prompt_close(&terminal->prompt);
    free(terminal);
}
