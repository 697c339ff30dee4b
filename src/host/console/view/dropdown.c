// The dropdown's life and its keys.
#include "host/console/view/state.h"

#include "host/console/input/capture.h"
#include "host/run/view/overlays.h"

#include <stdlib.h>

#define ROWS_A_NOTCH 3

static void keep_output(tdi_Tone tone, const char *text, void *user) {
    tdi_scrollback_add(&((tdi_Dropdown *)user)->scrollback, tone, tdi_tone_prefix(tone), text);
}

static void keep_and_pass_on(tdi_Tone tone, const char *text, void *user) {
    keep_output(tone, text, user);
    tdi_capture_pass_on(tone, text);
}

// For the lines that were entered during steps.
static bool end_frame(tdi_Attachment *self, td_World *world) {
    (void)world;
    tdi_prompt_run(&((tdi_Dropdown *)self)->prompt);
    return true;
}

tdi_Dropdown *tdi_dropdown_create(tdi_Run *run) {
    tdi_Dropdown *dropdown = calloc(1, sizeof *dropdown);
    tdi_Console *console = dropdown ? tdi_console_create(run, keep_output, dropdown) : NULL;
    if (!console) {
        free(dropdown);
        td_error_set("no memory for the console");
        return NULL;
    }
    dropdown->attachment.after_frame = end_frame;
    dropdown->run = run;
    dropdown->console = console;
    tdi_prompt_open(&dropdown->prompt, console, tdi_game_id(run->game->manifest), keep_output, dropdown);
    tdi_engine_attach(run->engine, &dropdown->attachment);
    tdi_capture_begin(run, keep_and_pass_on, dropdown);
    tdi_window_take_text_after(TD_KEY_GRAVE);
    return dropdown;
}

void tdi_dropdown_destroy(tdi_Dropdown *dropdown) {
    if (!dropdown)
        return;
    tdi_window_take_text_after(0);
    tdi_capture_end(dropdown->run);
    tdi_engine_detach(dropdown->run->engine, &dropdown->attachment);
    tdi_prompt_close(&dropdown->prompt);
    tdi_console_destroy(dropdown->console);
    tdi_scrollback_clear(&dropdown->scrollback);
    free(dropdown);
}

static void set_open(tdi_Dropdown *dropdown, bool is_open) {
    dropdown->is_open = is_open;
    tdi_window_take_text(is_open);
    if (is_open)
        td_engine_feed_focus_lost(dropdown->run->engine);
}

static tdi_EditKey edit_key_of(const tdi_WindowEvent *event) {
    bool by_word = event->control || event->alt;
    switch (event->key) {
    case TD_KEY_LEFT:
        return by_word ? TDI_EDIT_WORD_LEFT : TDI_EDIT_LEFT;
    case TD_KEY_RIGHT:
        return by_word ? TDI_EDIT_WORD_RIGHT : TDI_EDIT_RIGHT;
    case TD_KEY_BACKSPACE:
        return by_word ? TDI_EDIT_ERASE_WORD_LEFT : TDI_EDIT_ERASE_LEFT;
    case TD_KEY_DELETE:
        return by_word ? TDI_EDIT_ERASE_WORD_RIGHT : TDI_EDIT_ERASE_RIGHT;
    case TD_KEY_HOME:
        return TDI_EDIT_HOME;
    case TD_KEY_END:
        return TDI_EDIT_END;
    case TD_KEY_UP:
        return TDI_EDIT_OLDER;
    case TD_KEY_DOWN:
        return TDI_EDIT_NEWER;
    case TD_KEY_TAB:
        return by_word ? TDI_EDIT_NONE : event->shift ? TDI_EDIT_COMPLETE_BACK : TDI_EDIT_COMPLETE;
    case TD_KEY_ENTER:
    case TD_KEY_KEYPAD_ENTER:
        return TDI_EDIT_ENTER;
    default:
        return event->control ? tdi_edit_key_with_control(event->letter)
               : event->alt   ? tdi_edit_key_with_alt(event->letter)
                              : TDI_EDIT_NONE;
    }
}

static void paste(tdi_Dropdown *dropdown) {
    char *text = tdi_window_clipboard();
    if (text)
        tdi_prompt_type(&dropdown->prompt, text, strlen(text));
    free(text);
}

static void press(tdi_Dropdown *dropdown, const tdi_WindowEvent *event) {
    tdi_Scroll *scroll = &dropdown->scroll;
    int letter = event->control ? event->letter : 0;
    if (event->key == TD_KEY_ESCAPE) {
        if (event->kind == TDI_WINDOW_KEY_DOWN && !tdi_prompt_cancel(&dropdown->prompt))
            set_open(dropdown, false);
    } else if (event->key == TD_KEY_PAGE_UP || event->key == TD_KEY_PAGE_DOWN) {
        scroll->wanted += (float)(event->key == TD_KEY_PAGE_UP ? scroll->page_rows : -scroll->page_rows);
    } else if (letter == 'v' || (event->shift && event->key == TD_KEY_INSERT)) {
        paste(dropdown);
    } else if (letter == 'c') {
        tdi_prompt_cancel(&dropdown->prompt);
    } else if (letter == 'l') {
        tdi_scrollback_clear(&dropdown->scrollback);
    } else {
        tdi_prompt_press(&dropdown->prompt, edit_key_of(event));
    }
    if (dropdown->prompt.waiting.length)
        scroll->is_held = false;
    tdi_prompt_run(&dropdown->prompt);
}

// The engine's own keys keep working.
static bool is_for_engine(int key) {
    return key >= TD_KEY_F3 && key <= TD_KEY_F8;
}

// With Shift, the key that opens and closes types its other character, which Lua's ~= needs.
static bool take_key(tdi_Dropdown *dropdown, const tdi_WindowEvent *event) {
    dropdown->skips_text = event->key == TD_KEY_GRAVE && !event->shift;
    dropdown->idle_seconds = 0;
    if (dropdown->skips_text && event->kind == TDI_WINDOW_KEY_DOWN)
        set_open(dropdown, !dropdown->is_open);
    if (dropdown->skips_text)
        return true;
    if (!dropdown->is_open || is_for_engine(event->key))
        return false;
    press(dropdown, event);
    return true;
}

// Releases pass, since another overlay may have seen the press.
static bool take_event(tdi_Run *run, const tdi_WindowEvent *event) {
    tdi_Dropdown *dropdown = run->dropdown;
    if (!dropdown)
        return false;
    if (event->kind == TDI_WINDOW_KEY_DOWN || event->kind == TDI_WINDOW_KEY_REPEAT)
        return take_key(dropdown, event);
    if (!dropdown->is_open)
        return false;
    if (event->kind == TDI_WINDOW_TEXT && !dropdown->skips_text)
        tdi_prompt_type(&dropdown->prompt, event->text, strlen(event->text));
    if (event->kind == TDI_WINDOW_TEXT || event->kind == TDI_WINDOW_KEY_UP)
        dropdown->skips_text = false;
    if (event->kind == TDI_WINDOW_WHEEL)
        dropdown->scroll.wanted += event->wheel.y * ROWS_A_NOTCH;
    return event->kind == TDI_WINDOW_TEXT || event->kind == TDI_WINDOW_WHEEL ||
           event->kind == TDI_WINDOW_BUTTON_DOWN;
}

static void draw(tdi_Run *run, const td_Frame *frame, td_Canvas *canvas) {
    if (run->dropdown)
        tdi_dropdown_draw(run->dropdown, frame, canvas);
}

const tdi_Overlay tdi_console_overlay = {take_event, draw};
