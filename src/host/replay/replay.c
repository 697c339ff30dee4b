// Opening a recording, and one walk through it for the marks and the stretches.
#include "host/replay/replay.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_MARKS 100000

void tdi_copy_printable(char *out, size_t capacity, const char *text, bool keeps_lines) {
    size_t used = 0;
    for (size_t left = strlen(text); left > 0 && (keeps_lines || *text != '\n');) {
        uint32_t code = 0;
        size_t size = (size_t)tdi_utf8_decode(text, left, &code);
        bool is_safe = code == '\n' || code == '\t' || (code >= ' ' && (code < 0x7f || code > 0x9f));
        size_t written = size && is_safe ? size : 1;
        if (used + written >= capacity)
            break;
        memcpy(out + used, size && is_safe ? text : "?", written);
        used += written;
        text += size ? size : 1;
        left -= size ? size : 1;
    }
    out[used] = '\0';
}

static bool add_mark(tdi_Replay *replay, tdi_MarkKind kind, uint64_t position, const char *name,
                     const char *text) {
    if (replay->marks.count == MAX_MARKS)
        return true;
    tdi_Mark mark = {kind, position};
    size_t used = (size_t)snprintf(mark.label, sizeof mark.label, "%s%s", name, text[0] ? ": " : "");
    tdi_copy_printable(mark.label + used, sizeof mark.label - used, text, false);
    return td_array_push(&replay->marks, &mark);
}

static bool note_jump(tdi_Replay *replay, const tdi_RecordItem *item) {
    static const char *const names[] = {
        [TDI_JUMP_START] = "new start", [TDI_JUMP_RELOAD] = "reload", [TDI_JUMP_RESTART] = "restart",
        [TDI_JUMP_LOAD] = "load",       [TDI_JUMP_REWIND] = "rewind", [TDI_JUMP_SEEK] = "seek",
        [TDI_JUMP_EDIT] = "console",    [TDI_JUMP_SCRIPT] = "console"};
    const char *text = item->jump.text;
    replay->ends_badly = false;
    return add_mark(replay, TDI_MARK_JUMP, item->position, names[item->jump.kind],
                    item->jump.kind == TDI_JUMP_RELOAD ? tdi_path_last_part(text) : text);
}

static bool note_tick(tdi_Replay *replay, const tdi_RecordItem *item) {
    replay->commands += (uint64_t)item->command_count;
    replay->ends_badly = item->failure || item->is_fatal;
    if (!replay->ends_badly)
        return true;
    replay->ends_in_crash = !item->failure;
    tdi_copy_printable(replay->failure, sizeof replay->failure, item->failure ? item->failure : "", true);
    return add_mark(replay, item->failure ? TDI_MARK_FAILURE : TDI_MARK_CRASH, item->position,
                    item->failure ? "failure" : "crash", replay->failure);
}

static bool note_first(tdi_Replay *replay, const tdi_RecordItem *item) {
    replay->begins_with_start = !item->has_state;
    if (item->has_state || !item->progress)
        return true;
    if (item->progress_size > INT_MAX)
        return td_error_set("%s is corrupt: its progress takes %zu bytes", replay->path, item->progress_size);
    if (!td_array_resize(&replay->progress, (int)item->progress_size))
        return false;
    memcpy(replay->progress.items, item->progress, item->progress_size);
    return true;
}

static bool note(tdi_Replay *replay, const tdi_RecordItem *item, bool is_first) {
    replay->hashes += item->hash.bits > 0;
    if (is_first)
        return note_first(replay, item);
    return item->kind == TDI_ITEM_TICK ? note_tick(replay, item)
                                       : item->kind != TDI_ITEM_JUMP || note_jump(replay, item);
}

static bool survey(tdi_Replay *replay) {
    tdi_Stretch stretch = {0};
    for (tdi_RecordItem item; tdi_recording_next(replay->recording, &item);) {
        if (item.kind == TDI_ITEM_END)
            return true;
        bool is_first = !stretch.identity;
        if (item.identity != stretch.identity) {
            bool has_changed = !is_first && !tdi_identity_equal(stretch.identity, item.identity);
            stretch = (tdi_Stretch){item.position, item.identity, stretch.version + has_changed};
            if (!td_array_push(&replay->stretches, &stretch))
                return false;
        }
        if (!note(replay, &item, is_first))
            return false;
    }
    return false;
}

tdi_Replay *tdi_replay_open(const char *path) {
    tdi_Replay *replay = calloc(1, sizeof *replay);
    if (!replay) {
        td_error_set("%s: out of memory", path);
        return NULL;
    }
    replay->path = path;
    replay->marks = td_array(td_system_allocator(), sizeof(tdi_Mark));
    replay->stretches = td_array(td_system_allocator(), sizeof(tdi_Stretch));
    replay->progress = td_array(td_system_allocator(), 1);
    replay->recording = tdi_recording_open(path);
    if (!replay->recording || !survey(replay)) {
        tdi_replay_close(replay);
        return NULL;
    }
    replay->info = tdi_recording_info(replay->recording);
    replay->from = replay->info->first;
    return replay;
}

void tdi_replay_close(tdi_Replay *replay) {
    if (!replay)
        return;
    tdi_recording_close(replay->recording);
    td_array_free(&replay->marks);
    td_array_free(&replay->stretches);
    td_array_free(&replay->progress);
    td_snapshot_destroy(replay->unstarted);
    free(replay);
}

int tdi_replay_stretch_at(const tdi_Replay *replay, uint64_t position) {
    const tdi_Stretch *stretches = replay->stretches.items;
    int index = replay->stretches.count - 1;
    while (index > 0 && stretches[index].first > position)
        index--;
    return index;
}
