#include "host/record/spool.h"

#include "base/platform/signals.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define LONGEST_TAPE ((size_t)64 << 20)
// How many of the thread's rounds an interrupted run has for ending by itself. Its tick may hang.
#define ROUNDS_OF_PATIENCE 3

struct tdi_Spool {
    tdi_Recorder *recorder;
    const char *path;
    tdi_Thread thread;
    atomic_uint is_closing;
    atomic_int error;

    tdi_Mutex lock; // for the rest; it is taken before the recorder's
    tdi_Output output;
    bool has_begun;
    tdi_Tape taken;
    tdi_Packer packer;
    tdi_BlockWriter writer;
};

static void begin(tdi_Spool *spool) {
    if (!spool->has_begun)
        tdi_blocks_begin(&spool->writer, spool->output);
    spool->has_begun = true;
}

static void drain(tdi_Spool *spool, const tdi_Closing *closing) {
    tdi_Recorder *recorder = spool->recorder;
    tdi_mutex_lock(&spool->lock);
    tdi_mutex_lock(&recorder->lock);
    bool is_due = recorder->has_played || closing, is_lost = recorder->has_lost_track;
    if (is_due) {
        tdi_Tape empty = spool->taken;
        spool->taken = recorder->tape;
        recorder->tape = empty;
        recorder->tape.bytes.failed = is_lost;
    }
    tdi_mutex_unlock(&recorder->lock);
    if (is_due) {
        begin(spool);
        tdi_tape_store(&spool->taken, &spool->writer, &spool->packer);
        if (closing && !is_lost)
            tdi_closing_write(closing, &spool->writer);
        tdi_blocks_flush(&spool->writer);
        tdi_tape_clear(&spool->taken);
        atomic_store(&spool->error, spool->writer.error ? spool->writer.error : is_lost ? ENOMEM : 0);
    }
    tdi_mutex_unlock(&spool->lock);
}

void tdi_spool_drain(tdi_Spool *spool) {
    drain(spool, NULL);
}

void tdi_spool_keep_up(tdi_Spool *spool) {
    tdi_mutex_lock(&spool->recorder->lock);
    bool is_behind =
        spool->recorder->tape.states.count > 1 && spool->recorder->tape.bytes.length > LONGEST_TAPE;
    tdi_mutex_unlock(&spool->recorder->lock);
    if (is_behind)
        drain(spool, NULL);
}

bool tdi_spool_abandon(tdi_Spool *spool, const char *fault) {
    tdi_Recorder *recorder = spool->recorder;
    if (!tdi_seize(&spool->lock) || !tdi_seize(&recorder->lock) || !recorder->has_played)
        return false;
    begin(spool);
    tdi_tape_store(&recorder->tape, &spool->writer, NULL);
    if (!recorder->has_lost_track)
        tdi_closing_write(&(tdi_Closing){fault, fault && recorder->is_in_tick, fault ? fault : ""},
                          &spool->writer);
    tdi_blocks_flush(&spool->writer);
    return !spool->writer.error && !recorder->has_lost_track;
}

static void run_spool(void *user) {
    tdi_Spool *spool = user;
    for (int patience = ROUNDS_OF_PATIENCE;; patience -= tdi_interrupt_has_come()) {
        tdi_futex_wait_for(&spool->is_closing, false, TDI_SPOOL_MS);
        if (atomic_load(&spool->is_closing))
            return;
        drain(spool, NULL);
        if (patience == 0) {
            tdi_spool_abandon(spool, NULL);
            tdi_interrupt_obey();
        }
    }
}

static bool check_replaceable(const char *path) {
    tdi_FileInfo info;
    if (!tdi_file_info(path, &info) || info.is_folder || info.size == 0)
        return true;
    char start[sizeof TDI_RECORDING_MAGIC - 1];
    size_t size = sizeof start;
    return tdi_file_read_start(path, start, &size) &&
           (memcmp(start, TDI_RECORDING_MAGIC, size) == 0 ||
            td_error_set("%s exists and is not a recording, so it is left alone; choose another name", path));
}

static void release(tdi_Spool *spool) {
    if (!spool->has_begun && spool->output.is_new)
        tdi_file_remove(spool->path);
    tdi_packer_free(&spool->packer);
    free(spool);
}

tdi_Spool *tdi_spool_open(tdi_Recorder *recorder, const char *path) {
    tdi_Spool *spool = calloc(1, sizeof *spool);
    if (!spool) {
        td_error_set("%s: out of memory", path);
        return NULL;
    }
    spool->recorder = recorder;
    spool->path = path;
    spool->taken = tdi_tape(recorder->allocator);
    if (check_replaceable(path) && tdi_output_open(&spool->output, path)) {
        tdi_interrupts_catch(false);
        if (tdi_thread_start(&spool->thread, "record", run_spool, spool))
            return spool;
        tdi_interrupts_release();
        tdi_output_close(&spool->output);
    }
    release(spool);
    return NULL;
}

bool tdi_spool_close(tdi_Spool *spool, const tdi_Closing *closing) {
    atomic_store(&spool->is_closing, true);
    tdi_futex_wake_one(&spool->is_closing);
    tdi_thread_join(&spool->thread);
    drain(spool, closing);
    if (!tdi_output_close(&spool->output) && !tdi_spool_has_failed(spool))
        atomic_store(&spool->error, errno);
    tdi_interrupts_release();
    bool ok = !tdi_spool_has_failed(spool) ||
              td_error_set("the recording %s is incomplete: %s", spool->path, tdi_spool_failure(spool));
    release(spool);
    return ok;
}

bool tdi_spool_has_failed(const tdi_Spool *spool) {
    return atomic_load_explicit(&spool->error, memory_order_relaxed);
}

const char *tdi_spool_failure(const tdi_Spool *spool) {
    return strerror(atomic_load(&spool->error));
}
