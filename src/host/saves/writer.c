#include "host/saves/writer.h"

#include "base/core/text.h"

#include <stdlib.h>
#include <string.h>

void tdi_keep_failure(char failure[TD_SAVE_FAILURE_SIZE]) {
    size_t length = strlen(td_error());
    if (length >= TD_SAVE_FAILURE_SIZE)
        length = tdi_utf8_valid_length(td_error(), TD_SAVE_FAILURE_SIZE - 1);
    memcpy(failure, td_error(), length);
    failure[length] = 0;
}

void *tdi_chore_copy(const void *bytes, size_t size) {
    void *copy = td_allocate(td_system_allocator(), size, 1);
    return copy ? memcpy(copy, bytes, size) : NULL;
}

static bool write_packed(tdi_Shelf *shelf, const tdi_Chore *chore) {
    size_t size = 0;
    void *file = tdi_save_pack(&chore->header, chore->bytes, chore->size, &size);
    bool written = file && tdi_shelf_write(shelf, chore->name, file, size);
    free(file);
    return written;
}

static bool read_progress_date(const tdi_Shelf *shelf, int64_t *date_ns) {
    tdi_SaveHeader header;
    uint64_t size = 0;
    if (tdi_shelf_is_in_memory(shelf) ||
        !tdi_shelf_peek(shelf, TDI_PROGRESS_FILE, &header, sizeof header, &size) || size < sizeof header)
        return false;
    *date_ns = header.date_ns;
    return true;
}

static bool write_progress(tdi_Writer *writer, tdi_Chore *chore) {
    int64_t date_ns;
    if (read_progress_date(writer->shelf, &date_ns) && date_ns != writer->progress_date_ns) {
        size_t size = 0;
        char *file = tdi_shelf_read(writer->shelf, TDI_PROGRESS_FILE, &size);
        chore->kept_others_progress =
            file && tdi_shelf_write(writer->shelf, TDI_OTHERS_PROGRESS_FILE, file, size);
        free(file);
        if (!chore->kept_others_progress)
            return false;
        writer->progress_date_ns = date_ns;
    }
    // A write can fail after the file has been replaced.
    bool written = write_packed(writer->shelf, chore);
    if (!written)
        tdi_keep_failure(chore->failure);
    if (written || (read_progress_date(writer->shelf, &date_ns) && date_ns == chore->header.date_ns))
        writer->progress_date_ns = chore->header.date_ns;
    return written || td_error_set("%s", chore->failure);
}

static void release_bytes(const tdi_Chore *chore) {
    td_release(td_system_allocator(), chore->bytes, chore->size, 1);
}

static void perform(tdi_Writer *writer, tdi_Chore *chore) {
    tdi_Shelf *shelf = writer->shelf;
    bool ok = strcmp(chore->name, TDI_PROGRESS_FILE) == 0 ? write_progress(writer, chore)
              : chore->kind <= TDI_CHORE_PROGRESS         ? write_packed(shelf, chore)
              : chore->kind <= TDI_CHORE_TEXT
                  ? tdi_shelf_write(shelf, chore->name, chore->bytes, chore->size)
                  : chore->kind == TDI_CHORE_LIST || tdi_shelf_remove(shelf, chore->name);
    if (!ok)
        tdi_keep_failure(chore->failure);
    release_bytes(chore);
    chore->bytes = NULL;
}

static void append(tdi_Chore **list, tdi_Chore *chore) {
    while (*list)
        list = &(*list)->next;
    chore->next = NULL;
    *list = chore;
}

// The next four need the lock.

static void announce_change(tdi_Writer *writer) {
    atomic_fetch_add(&writer->changes, 1);
    tdi_futex_wake_all(&writer->changes);
}

static void await_change(tdi_Writer *writer) {
    unsigned seen = atomic_load(&writer->changes);
    tdi_mutex_unlock(&writer->lock);
    tdi_futex_wait(&writer->changes, seen);
    tdi_mutex_lock(&writer->lock);
}

// The last that waits for the same file, unless a listing must see it first.
static tdi_Chore *find_outdated(const tdi_Writer *writer, const tdi_Chore *chore) {
    tdi_Chore *found = NULL;
    for (tdi_Chore *each = writer->waiting; each; each = each->next)
        if (strcmp(each->name, chore->name) == 0 || each->kind == TDI_CHORE_LIST ||
            chore->kind == TDI_CHORE_LIST)
            found = each;
    return found && found->kind == chore->kind ? found : NULL;
}

static void enqueue(tdi_Writer *writer, tdi_Chore *chore) {
    tdi_Chore *outdated = find_outdated(writer, chore);
    if (outdated) {
        writer->unfinished_bytes = writer->unfinished_bytes - outdated->size + chore->size;
        release_bytes(outdated);
        chore->count += outdated->count;
        chore->asked_at = outdated->asked_at;
        chore->next = outdated->next;
        *outdated = *chore;
        free(chore);
        return;
    }
    while (writer->unfinished >= TDI_WRITER_MAX_CHORES ||
           (writer->unfinished > 1 && writer->unfinished_bytes + chore->size > TDI_WRITER_MAX_BYTES))
        await_change(writer);
    writer->unfinished++;
    writer->unfinished_bytes += chore->size;
    append(&writer->waiting, chore);
    announce_change(writer);
}

static void work(void *user) {
    tdi_Writer *writer = user;
    tdi_thread_lower_priority();
    tdi_mutex_lock(&writer->lock);
    while (writer->waiting || !writer->ends) {
        tdi_Chore *chore = writer->waiting;
        if (!chore) {
            await_change(writer);
            continue;
        }
        writer->waiting = chore->next;
        tdi_mutex_unlock(&writer->lock);
        perform(writer, chore);
        tdi_mutex_lock(&writer->lock);
        writer->unfinished--;
        writer->unfinished_bytes -= chore->size;
        append(&writer->done, chore);
        announce_change(writer);
    }
    tdi_mutex_unlock(&writer->lock);
}

bool tdi_writer_submit(tdi_Writer *writer, const tdi_Chore *chore) {
    tdi_Chore *copy = malloc(sizeof *copy);
    if (!copy) {
        release_bytes(chore);
        return td_error_set("out of memory");
    }
    *copy = *chore;
    copy->count = 1;
    if (!writer->has_thread && !tdi_shelf_is_in_memory(writer->shelf))
        writer->has_thread = tdi_thread_start(&writer->thread, "saves", work, writer);
    if (!writer->has_thread) {
        perform(writer, copy);
        append(&writer->done, copy);
        return true;
    }
    tdi_mutex_lock(&writer->lock);
    enqueue(writer, copy);
    tdi_mutex_unlock(&writer->lock);
    return true;
}

void tdi_writer_wait(tdi_Writer *writer) {
    tdi_mutex_lock(&writer->lock);
    while (writer->unfinished > 0)
        await_change(writer);
    tdi_mutex_unlock(&writer->lock);
}

tdi_Chore *tdi_writer_take(tdi_Writer *writer) {
    tdi_mutex_lock(&writer->lock);
    tdi_Chore *chore = writer->done;
    writer->done = chore ? chore->next : NULL;
    tdi_mutex_unlock(&writer->lock);
    return chore;
}

void tdi_writer_close(tdi_Writer *writer) {
    if (writer->has_thread) {
        tdi_mutex_lock(&writer->lock);
        writer->ends = true;
        announce_change(writer);
        tdi_mutex_unlock(&writer->lock);
        tdi_thread_join(&writer->thread);
    }
    for (tdi_Chore *chore; (chore = tdi_writer_take(writer));)
        free(chore);
}
