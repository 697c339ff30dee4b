// What `tandem replay --info` prints.
#include "host/replay/replay.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define LISTED_MARKS 40

char *tdi_replay_format_time(const tdi_Replay *replay, uint64_t ticks, char out[TDI_NUMBER_SIZE]) {
    uint64_t rate = (uint64_t)replay->info->tick_rate, seconds = ticks / rate;
    int hundredths = (int)(ticks % rate * 100 / rate), second = (int)(seconds % 60);
    int minute = (int)(seconds / 60 % 60);
    if (seconds < 3600)
        snprintf(out, TDI_NUMBER_SIZE, "%d:%02d.%02d", minute, second, hundredths);
    else
        snprintf(out, TDI_NUMBER_SIZE, "%" PRIu64 ":%02d:%02d.%02d", seconds / 3600, minute, second,
                 hundredths);
    return out;
}

static void describe_facts(const tdi_Identity *identity, tdi_TextBuilder *text) {
    int counts[TDI_FACT_KINDS] = {0};
    for (const tdi_Fact *fact = identity->facts; fact < identity->facts + identity->fact_count; fact++) {
        counts[fact->kind]++;
        if (fact->kind == TDI_FACT_ENGINE)
            tdi_text_printf(text, "engine     %s %s\n", fact->name, fact->value);
    }
    tdi_text_printf(text, "rules      files %d, types %d, systems %d\n", counts[TDI_FACT_FILE],
                    counts[TDI_FACT_TYPE], counts[TDI_FACT_SYSTEM]);
}

static void describe_ending(const tdi_Replay *replay, tdi_TextBuilder *text) {
    const tdi_RecordingInfo *info = replay->info;
    const char *name = "", *reason = info->ending_text;
    size_t path_length = strlen(replay->path);
    if (info->ending == TDI_ENDING_WHOLE && replay->ends_badly && !replay->ends_in_crash) {
        name = "a failed tick: ";
        reason = replay->failure;
    } else if (info->ending == TDI_ENDING_WHOLE) {
        name = reason[0] ? "whole: " : "whole";
    } else if (strncmp(reason, replay->path, path_length) == 0) {
        reason += path_length + strlen(": ");
    }
    char printable[TD_MAX_ERROR];
    tdi_copy_printable(printable, sizeof printable, reason, false);
    tdi_text_printf(text, "ending     %s%s\n", name, printable);
}

void tdi_replay_describe(const tdi_Replay *replay, tdi_TextBuilder *text) {
    const tdi_RecordingInfo *info = replay->info;
    char time[TDI_NUMBER_SIZE];
    tdi_text_printf(text, "game       %s (id %s)\nfolder     %s\n", info->identity->name, info->identity->id,
                    info->identity->folder);
    describe_facts(info->identity, text);
    tdi_text_printf(text, "seed       %" PRIu64 "\n", info->seed);
    tdi_text_printf(text, "positions  %" PRIu64 " to %" PRIu64 " (%s at %d ticks a second)\n", info->first,
                    info->last, tdi_replay_format_time(replay, info->last - info->first, time),
                    info->tick_rate);
    tdi_text_printf(text, "holds      keyframes %d, hashes %" PRIu64 ", commands %" PRIu64 "\n",
                    info->keyframe_count, replay->hashes, replay->commands);
    describe_ending(replay, text);
    const tdi_Mark *marks = replay->marks.items;
    for (int i = 0; i < replay->marks.count && i < LISTED_MARKS; i++)
        tdi_text_printf(text, "at %-7" PRIu64 " %s\n", marks[i].position, marks[i].label);
    if (replay->marks.count > LISTED_MARKS)
        tdi_text_printf(text, "and %d more\n", replay->marks.count - LISTED_MARKS);
}
