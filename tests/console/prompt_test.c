#include "console/desk.h"
#include "host/console/input/keys.h"
#include "host/console/input/prompt.h"
#include "host/console/scrollback.h"

#define HISTORY_FILE "tandem/console/shop.txt"

static tdi_Prompt prompt;

static void open_prompt(void) {
    tdi_prompt_open(&prompt, desk.console, "shop", keep_said, NULL);
}

// Sends bytes as a terminal does, and returns the line with a bar for the cursor.
static const char *type(const char *bytes) {
    static char shown[256];
    for (tdi_Stroke stroke; *bytes; bytes += stroke.size) {
        stroke = tdi_stroke_decode(bytes, strlen(bytes), false);
        assert_true(stroke.size > 0);
        for (size_t part = 1; part < stroke.size; part++)
            assert_int_equal(tdi_stroke_decode(bytes, part, false).size, 0);
        if (stroke.kind == TDI_STROKE_TEXT)
            tdi_prompt_type(&prompt, bytes, stroke.size);
        else
            tdi_prompt_press(&prompt, stroke.key);
    }
    tdi_prompt_run(&prompt);
    snprintf(shown, sizeof shown, "%.*s|%.100s", (int)prompt.line.cursor, prompt.line.text,
             prompt.line.text + prompt.line.cursor);
    return shown;
}

#define UP "\033[A"
#define DOWN "\033[B"
#define LEFT "\033[D"
#define WORD_LEFT "\033[1;5D"

TEST(keys_edit_whole_characters_and_words) {
    open_prompt();
    assert_string_equal(type("one.två 試e\xcc\x81" LEFT), "one.två 試|e\xcc\x81");
    assert_string_equal(type("\177\033[3~"), "one.två |");
    assert_string_equal(type(WORD_LEFT), "one.|två ");
    assert_string_equal(type("\027"), "|två ");
    assert_string_equal(type("\033fx\033OH"), "|tvåx ");
    assert_string_equal(type("\033[C\013"), "t|");
    assert_string_equal(type("wo\001\005" LEFT "\025"), "|o");
    tdi_prompt_close(&prompt);
}

TEST(tab_completes_and_then_cycles) {
    open_prompt();
    assert_string_equal(type("desp\t"), "despawn |");
    assert_string_equal(type("\025set ga\t.b\t"), "set Game.bo|");
    assert_int_equal(prompt.completion.candidates.count, 2);
    assert_string_equal(type("\t"), "set Game.board|");
    assert_string_equal(type("\t"), "set Game.boss|");
    assert_string_equal(type(" {m\t"), "set Game.boss {might: |");
    tdi_prompt_close(&prompt);
}

TEST(lines_wait_for_steps_and_spoilt_ones_never_run) {
    open_prompt();
    type("step 3\r\nset Game.score 4\r\n");
    assert_string_equal(desk.said, "> step 3");
    while (tdi_console_steps_left(desk.console))
        pass_frame();
    type("set Game.score 5\xff\r");
    static char long_line[TDI_CONSOLE_MAX_LINE + 32];
    snprintf(long_line, sizeof long_line, "set Game.score 6%*s", TDI_CONSOLE_MAX_LINE, "7\r");
    type(long_line);
    assert_string_equal(
        desk.said, "> step 3\ntick 3\nerror: the line was not run, since some of it was not text in UTF-8\n"
                   "> set Game.score 4\nGame.score = 4\n"
                   "error: the line was not run, since it was too long");
    tdi_prompt_close(&prompt);
}

TEST(history_lasts_between_runs) {
    char *fixture = tdi_file_read(TANDEM_SOURCE_DIR "/tests/console/history_1.txt", NULL);
    assert_ok(fixture);
    put_text(HISTORY_FILE, fixture);
    free(fixture);
    open_prompt();
    assert_string_equal(type(UP UP), "= \"hé\"|");
    assert_string_equal(type(DOWN DOWN "g" UP), "get Game.score|");
    type("\rtick\r");
    tdi_prompt_close(&prompt);
    open_prompt();
    assert_string_equal(type(UP UP), "get Game.score|");
    assert_int_equal(prompt.history.lines.count, 4);
    tdi_prompt_close(&prompt);
}

TEST(a_newer_history_is_left_alone) {
    put_text(HISTORY_FILE, "tandem console history 2\nsomething\n");
    open_prompt();
    assert_string_equal(type("tick\r" UP UP), "tick|");
    tdi_prompt_close(&prompt);
    char *text = tdi_file_read(IN_SCRATCH(HISTORY_FILE), NULL);
    assert_string_equal(text, "tandem console history 2\nsomething\n");
    free(text);
}

static void flood(void *scrollback) {
    for (int i = 0; i < TDI_SCROLLBACK_LINES; i++)
        tdi_scrollback_add(scrollback, TDI_TONE_PRINT, "", "one\ntwo");
}

TEST(the_scrollback_is_bounded_and_safe) {
    static tdi_Scrollback scrollback;
    static char text[TDI_SCROLLBACK_LINE_SIZE], long_line[2 * TDI_SCROLLBACK_LINE_SIZE];
    tdi_Thread thread;
    assert_ok(tdi_thread_start(&thread, "flood", flood, &scrollback));
    flood(&scrollback);
    tdi_thread_join(&thread);
    tdi_scrollback_add(&scrollback, TDI_TONE_ERROR, "error: ", "a\033\xff");
    tdi_scrollback_add(&scrollback, TDI_TONE_NOTE, "", memset(long_line, 'x', sizeof long_line - 1));
    uint64_t first, end = tdi_scrollback_span(&scrollback, &first);
    assert_true(end == 4 * TDI_SCROLLBACK_LINES + 2 && first == end - TDI_SCROLLBACK_LINES);
    tdi_Tone tone;
    assert_false(tdi_scrollback_copy(&scrollback, first - 1, text, &tone));
    assert_true(tdi_scrollback_copy(&scrollback, end - 2, text, &tone) && tone == TDI_TONE_ERROR);
    assert_string_equal(text, "error: a\xef\xbf\xbd\xef\xbf\xbd");
    assert_true(tdi_scrollback_copy(&scrollback, end - 1, text, &tone));
    assert_contains(text, "xxx...");
    tdi_scrollback_clear(&scrollback);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DESK_TEST(keys_edit_whole_characters_and_words),
        DESK_TEST(tab_completes_and_then_cycles),
        DESK_TEST(lines_wait_for_steps_and_spoilt_ones_never_run),
        DESK_TEST(history_lasts_between_runs),
        DESK_TEST(a_newer_history_is_left_alone),
        cmocka_unit_test(the_scrollback_is_bounded_and_safe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
