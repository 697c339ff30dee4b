#include "host/console/input/prompt.h"

#include <string.h>

void tdi_prompt_open(tdi_Prompt *prompt, tdi_Console *console, const char *game_id, tdi_ConsoleOutput *output,
                     void *user) {
    tdi_TextBuilder empty = {.allocator = td_system_allocator()};
    *prompt =
        (tdi_Prompt){console, output, user, .draft = empty, .completion = tdi_completion(), .waiting = empty};
    tdi_line_history_open(&prompt->history, game_id);
}

void tdi_prompt_close(tdi_Prompt *prompt) {
    tdi_line_history_close(&prompt->history);
    tdi_completion_free(&prompt->completion);
    tdi_text_free(&prompt->draft);
    tdi_text_free(&prompt->waiting);
}

static void note_change(tdi_Prompt *prompt) {
    tdi_completion_free(&prompt->completion);
    prompt->recalled = 0;
    if (!prompt->line.length)
        prompt->flaw = NULL;
}

static void recall(tdi_Prompt *prompt, int direction) {
    const tdi_LineHistory *history = &prompt->history;
    tdi_completion_free(&prompt->completion);
    if (!prompt->recalled) {
        tdi_text_clear(&prompt->draft);
        tdi_text_append(&prompt->draft, prompt->line.text);
    }
    const char *draft = tdi_text_string(&prompt->draft);
    for (int back = prompt->recalled + direction; back >= 0 && back <= history->lines.count;
         back += direction) {
        const char *line = back ? tdi_line_history_at(history, history->lines.count - back) : draft;
        if (strncmp(line, draft, prompt->draft.length) == 0) {
            tdi_line_set(&prompt->line, line);
            prompt->recalled = back;
            return;
        }
    }
}

static void choose(tdi_Prompt *prompt, int direction) {
    const tdi_Completion *completion = &prompt->completion;
    int count = completion->candidates.count;
    prompt->chosen =
        prompt->chosen < 0 && direction < 0 ? count - 1 : (prompt->chosen + direction + count) % count;
    const char *text = tdi_completion_at(completion, prompt->chosen)->text;
    tdi_line_replace(&prompt->line, completion->start, text, strlen(text));
}

static void complete(tdi_Prompt *prompt) {
    tdi_Line *line = &prompt->line;
    tdi_Completion *completion = &prompt->completion;
    char next = line->text[line->cursor];
    line->text[line->cursor] = '\0';
    tdi_console_complete(prompt->console, line->text, completion);
    line->text[line->cursor] = next;
    prompt->chosen = -1;
    prompt->recalled = 0;
    if (!completion->candidates.count)
        return;
    const tdi_Candidate *first = tdi_completion_at(completion, 0);
    size_t shared = tdi_completion_shared_length(completion);
    if (completion->candidates.count == 1 || shared > strlen(completion->word))
        tdi_line_replace(line, completion->start, first->text, shared);
    if (completion->candidates.count > 1)
        return;
    if (next != first->suffix[0])
        tdi_line_replace(line, line->cursor, first->suffix, strlen(first->suffix));
    tdi_completion_free(completion);
}

static void enter(tdi_Prompt *prompt) {
    const char *text = prompt->line.text;
    if (prompt->flaw) {
        prompt->output(TDI_TONE_ERROR, prompt->flaw, prompt->user);
    } else {
        tdi_text_append_n(&prompt->waiting, text, prompt->line.length + 1);
        if (!tdi_at_end(&text))
            tdi_line_history_add(&prompt->history, prompt->line.text);
    }
    tdi_line_set(&prompt->line, "");
    note_change(prompt);
}

void tdi_prompt_press(tdi_Prompt *prompt, tdi_EditKey key) {
    if (key == TDI_EDIT_OLDER || key == TDI_EDIT_NEWER) {
        recall(prompt, key == TDI_EDIT_OLDER ? 1 : -1);
    } else if (key == TDI_EDIT_COMPLETE || key == TDI_EDIT_COMPLETE_BACK) {
        if (prompt->completion.candidates.count)
            choose(prompt, key == TDI_EDIT_COMPLETE ? 1 : -1);
        else
            complete(prompt);
    } else if (key == TDI_EDIT_ENTER) {
        enter(prompt);
    } else if (key != TDI_EDIT_NONE) {
        tdi_line_edit(&prompt->line, key);
        if (key >= TDI_EDIT_ERASE_LEFT)
            note_change(prompt);
        tdi_completion_free(&prompt->completion);
    }
}

void tdi_prompt_type(tdi_Prompt *prompt, const char *text, size_t length) {
    tdi_Line *line = &prompt->line;
    for (size_t at = 0, size; at < length; at += size ? size : 1) {
        size = tdi_plain_character_size(text + at, length - at);
        if (text[at] == '\r' || (text[at] == '\n' && !prompt->follows_return))
            enter(prompt);
        else if (!size && text[at] != '\n')
            prompt->flaw = "the line was not run, since some of it was not text in UTF-8";
        else if (size && !tdi_line_replace(line, line->cursor, text[at] == '\t' ? " " : text + at, size))
            prompt->flaw = "the line was not run, since it was too long";
        prompt->follows_return = text[at] == '\r';
    }
    tdi_completion_free(&prompt->completion);
    prompt->recalled = 0;
}

const char *tdi_prompt_label(const tdi_Prompt *prompt) {
    return tdi_console_steps_left(prompt->console)      ? "stepping > "
           : tdi_console_is_unfinished(prompt->console) ? ">> "
                                                        : "> ";
}

void tdi_prompt_run(tdi_Prompt *prompt) {
    tdi_TextBuilder *waiting = &prompt->waiting;
    while (prompt->waiting_start < waiting->length) {
        if (tdi_console_steps_left(prompt->console) || tdi_console_has_quit(prompt->console))
            return;
        const char *line = waiting->data + prompt->waiting_start;
        prompt->waiting_start += strlen(line) + 1;
        tdi_TextBuilder echo = {.allocator = td_system_allocator()};
        tdi_text_printf(&echo, "%s%s", tdi_prompt_label(prompt), line);
        prompt->output(TDI_TONE_ECHO, tdi_text_string(&echo), prompt->user);
        tdi_text_free(&echo);
        if (!tdi_console_run(prompt->console, line))
            prompt->output(TDI_TONE_ERROR, td_error(), prompt->user);
    }
    tdi_text_clear(waiting);
    prompt->waiting_start = 0;
}

bool tdi_prompt_cancel(tdi_Prompt *prompt) {
    bool any = prompt->line.length || tdi_console_steps_left(prompt->console) ||
               tdi_console_is_unfinished(prompt->console);
    tdi_line_set(&prompt->line, "");
    note_change(prompt);
    tdi_text_clear(&prompt->waiting);
    prompt->waiting_start = 0;
    tdi_console_cancel(prompt->console);
    return any;
}
