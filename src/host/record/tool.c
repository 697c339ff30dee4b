#include "host/record/tool.h"

#include "base/platform/signals.h"
#include "host/files/argument.h"
#include "host/loop/engine.h"
#include "host/record/spool.h"
#include "host/record/trail.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Tool {
    tdi_Recorder recorder;
    char path[TDI_MAX_PATH]; // empty if a trail has nowhere to go
    tdi_TextBuilder hint;    // made beforehand, since a fault's handler can format nothing
    bool is_failing, has_told_of_disk;
    uint64_t failed_at; // the position of the latest failure
    tdi_BlockWriter writer;
} Tool;

static void say(const char *text) {
    tdi_output_write(TDI_STANDARD_ERROR, text, strlen(text));
}

static void say_number(uint64_t number) {
    char digits[TDI_NUMBER_SIZE], *first = digits + sizeof digits - 1;
    *first = '\0';
    do
        *--first = (char)('0' + number % 10);
    while (number /= 10);
    say(first);
}

static bool abandon_trail(Tool *tool, const char *fault) {
    tdi_Recorder *recorder = &tool->recorder;
    return tool->path[0] && tdi_seize(&recorder->lock) && recorder->has_played &&
           !tdi_trail_write(recorder, tool->path, &(tdi_Closing){true, recorder->is_in_tick, fault},
                            &tool->writer, NULL);
}

static void on_fault(const char *fault, void *user) {
    Tool *tool = user;
    tdi_Recorder *recorder = &tool->recorder;
    bool is_kept = recorder->spool ? tdi_spool_abandon(recorder->spool, fault) : abandon_trail(tool, fault);
    say("error: the game crashed (");
    say(fault);
    if (!is_kept) {
        say("), and no recording of that could be written\n");
        return;
    }
    say(recorder->is_in_tick ? ") in tick " : ") after tick ");
    say_number(recorder->tick + recorder->is_in_tick);
    say("\n");
    say(tdi_text_string(&tool->hint));
    say("\n");
}

static bool keep_trail(Tool *tool, const char *failure) {
    tdi_Recorder *recorder = &tool->recorder;
    tdi_TextBuilder text = {.allocator = td_system_allocator()};
    tdi_put_text(&text, failure, TDI_TEXT_MESSAGE);
    tdi_Packer *packer = calloc(1, sizeof *packer);
    tdi_mutex_lock(&recorder->lock);
    int error = tdi_trail_write(recorder, tool->path, &(tdi_Closing){.text = tdi_text_string(&text)},
                                &tool->writer, packer);
    tdi_mutex_unlock(&recorder->lock);
    if (packer)
        tdi_packer_free(packer);
    free(packer);
    tdi_text_free(&text);
    return !error || td_error_set("cannot write %s: %s", tool->path, strerror(error));
}

// The failure itself is reported after the frame, so the line that says where waits its turn.
static void keep_failure(Tool *tool, td_World *world, const char *failure) {
    tdi_Recorder *recorder = &tool->recorder;
    tdi_mutex_lock(&recorder->lock);
    recorder->has_played = true;
    tdi_mutex_unlock(&recorder->lock);
    tdi_recorder_settle(recorder, world);
    if (recorder->spool) {
        tdi_spool_drain(recorder->spool);
        if (tdi_spool_has_failed(recorder->spool))
            return;
    }
    bool is_kept = recorder->spool ||
                   (tool->path[0] ? keep_trail(tool, failure) : td_error_set("the user has no data folder"));
    if (!is_kept)
        td_error_set("no recording of this was kept: %s", td_error());
    free(recorder->run->last_word);
    recorder->run->last_word = strdup(is_kept ? tdi_text_string(&tool->hint) : td_error());
}

static void notice_failure(Tool *tool, td_World *world) {
    const tdi_Recorder *recorder = &tool->recorder;
    const td_Engine *engine = recorder->run->engine;
    bool is_failing = recorder->identity && (engine->job.failed || engine->has_view_failed);
    if (is_failing && (!tool->is_failing || tool->failed_at != recorder->position)) {
        tool->failed_at = recorder->position;
        keep_failure(tool, world, engine->failure);
    }
    tool->is_failing = is_failing;
}

static bool after_frame(tdi_Attachment *self, td_World *world) {
    Tool *tool = (Tool *)self;
    tdi_Run *run = tool->recorder.run;
    const tdi_Spool *spool = tool->recorder.spool;
    if (run->last_word)
        td_log(TD_LOG_INFO, "%s", run->last_word);
    free(run->last_word);
    run->last_word = NULL;

    tdi_recorder_end_frame(&tool->recorder);
    notice_failure(tool, world);
    if (!spool || td_engine_quitting(run->engine))
        return true;
    if (tdi_spool_has_failed(spool) && !tool->has_told_of_disk) {
        tool->has_told_of_disk = true;
        td_log(TD_LOG_WARNING, "the game goes on, but the recording has stopped: cannot write %s: %s",
               tool->path, tdi_spool_failure(spool));
    }
    if (!tdi_interrupt_has_come())
        return true;
    td_engine_quit(run->engine);
    return !run->options.headless || run->options.ticks == UINT64_MAX || td_error_set("interrupted");
}

static void destroy(Tool *tool) {
    tool->recorder.run->recorder = NULL;
    tdi_recorder_free(&tool->recorder);
    tdi_text_free(&tool->hint);
    free(tool);
}

static bool open_tool(tdi_Run *run) {
    const tdi_RunOptions *options = &run->options;
    if (!options->record && !options->keeps_failures)
        return true;
    Tool *tool = calloc(1, sizeof *tool);
    if (!tool || !tdi_recorder_init(&tool->recorder, run)) {
        free(tool);
        return !options->record || td_error_set("%s: out of memory", options->record);
    }
    tdi_Recorder *recorder = run->recorder = &tool->recorder;
    if (options->record) {
        if (tdi_path_format(tool->path, "%s", options->record))
            recorder->spool = tdi_spool_open(recorder, tool->path);
        if (!recorder->spool) {
            destroy(tool);
            return td_error_set("--record: %s", td_error());
        }
    } else if (!tdi_trail_choose_path(tdi_game_id(run->game->manifest), tool->path)) {
        tool->path[0] = '\0';
    }
    tool->hint.allocator = td_system_allocator();
    tdi_text_append(&tool->hint, "this run was recorded; to see it again: tandem replay ");
    tdi_argument_append(&tool->hint, tool->path);
    tdi_text_append(&tool->hint, options->headless ? " --headless" : "");
    recorder->attachment.after_frame = after_frame;
    tdi_engine_attach(run->engine, &recorder->attachment);
    tdi_faults_catch(on_fault, tool);
    return true;
}

static bool close_spool(tdi_Recorder *recorder, const char *failure) {
    tdi_TextBuilder text = {.allocator = td_system_allocator()};
    tdi_put_text(&text, failure ? failure : "", TDI_TEXT_MESSAGE);
    bool has_loaded = recorder->has_played || (recorder->identity && !failure);
    bool ok =
        tdi_spool_close(recorder->spool, has_loaded ? &(tdi_Closing){.text = tdi_text_string(&text)} : NULL);
    tdi_text_free(&text);
    return ok;
}

static bool close_tool(tdi_Run *run, const char *failure) {
    tdi_Recorder *recorder = run->recorder;
    if (!recorder)
        return true;
    if (recorder->spool)
        tdi_recorder_finish(recorder, run->engine->world);
    tdi_faults_release();
    tdi_engine_detach(run->engine, &recorder->attachment);
    bool ok = !recorder->spool || close_spool(recorder, failure);
    destroy((Tool *)recorder);
    return ok;
}

const tdi_Tool tdi_record_tool = {open_tool, close_tool};
