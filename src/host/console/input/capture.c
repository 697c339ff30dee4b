#include "host/console/input/capture.h"

#include <stdio.h>

static struct {
    tdi_ConsoleOutput *output;
    void *user;
} capture;

static void take_print(const char *line, size_t length, uint64_t tick, void *user) {
    (void)length, (void)tick, (void)user;
    capture.output(TDI_TONE_PRINT, line, capture.user);
}

static void take_log(td_LogLevel level, const char *line, void *user) {
    (void)user;
    tdi_Tone tone = level == TD_LOG_ERROR     ? TDI_TONE_ERROR
                    : level == TD_LOG_WARNING ? TDI_TONE_WARNING
                                              : TDI_TONE_NOTE;
    capture.output(tone, line, capture.user);
}

static void capture_world(td_World *world, void *user) {
    (void)user;
    td_world_set_output(world, take_print, NULL);
}

// A game that has set a sink of its own keeps it.
void tdi_capture_begin(tdi_Run *run, tdi_ConsoleOutput *output, void *user) {
    capture.output = output;
    capture.user = user;
    run->options.prepare_world = capture_world;
    if (!run->game->world->foundation->output)
        capture_world(run->game->world, NULL);
    td_log_redirect(TD_LOG_INFO, take_log, NULL);
}

void tdi_capture_end(tdi_Run *run) {
    run->options.prepare_world = NULL;
    if (run->game->world->foundation->output == take_print)
        td_world_set_output(run->game->world, NULL, NULL);
    td_log_redirect(TD_LOG_INFO, NULL, NULL);
}

const char *tdi_tone_prefix(tdi_Tone tone) {
    return tone == TDI_TONE_ERROR ? "error: " : tone == TDI_TONE_WARNING ? "warning: " : "";
}

void tdi_capture_pass_on(tdi_Tone tone, const char *text) {
    FILE *stream = tone > TDI_TONE_PRINT ? stderr : stdout;
    fprintf(stream, "%s%s\n", tdi_tone_prefix(tone), text);
    fflush(stream);
}
