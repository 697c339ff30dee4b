// Writers share a lock on the folder, which ends with their process. Whoever has it alone knows that every
// draft is a leftover.
#include "base/platform/commit.h"

#include "base/platform/system.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

static bool write_all(int file, const char *data, size_t size) {
    while (size > 0) {
        ssize_t written = write(file, data, size);
        if (written < 0 && errno == EINTR)
            continue;
        if (written == 0)
            errno = ENOSPC;
        if (written <= 0)
            return false;
        data += written;
        size -= (size_t)written;
    }
    return true;
}

// Some file systems cannot be asked to.
static bool send_to_disk(int file) {
    int result;
    do
        result = fsync(file);
    while (result != 0 && errno == EINTR);
    return result == 0 || errno == EINVAL;
}

static bool replace(const char *draft, const char *path, const void *data, size_t size) {
    int file = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0)
        return tdi_errno_failure("write", path);
    bool ok = (write_all(file, data, size) && send_to_disk(file)) || tdi_errno_failure("write", path);
    if (close(file) != 0 && ok)
        ok = tdi_errno_failure("write", path);
    ok = ok && (rename(draft, path) == 0 || tdi_errno_failure("write", path));
    if (!ok)
        unlink(draft);
    return ok;
}

bool tdi_file_commit(const char *folder, const char *name, const void *data, size_t size) {
    char path[TDI_MAX_PATH], draft[TDI_MAX_PATH];
    if (!tdi_path_format(path, "%s/%s", folder, name) || !tdi_draft_path(draft, folder))
        return false;
    int parent = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (parent < 0)
        return tdi_errno_failure("write", path);
    while (flock(parent, LOCK_SH) != 0 && errno == EINTR) {
    }
    bool ok = replace(draft, path, data, size) && (send_to_disk(parent) || tdi_errno_failure("secure", path));
    close(parent);
    return ok;
}

void tdi_folder_remove_drafts(const char *folder) {
    int parent = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (parent < 0)
        return;
    tdi_FolderList list = {0};
    if (flock(parent, LOCK_EX | LOCK_NB) == 0 && tdi_folder_list(folder, &list))
        for (int i = 0; i < list.count; i++)
            if (tdi_is_draft(list.entries[i].name))
                unlinkat(parent, list.entries[i].name, 0);
    tdi_folder_list_free(&list);
    flock(parent, LOCK_UN); // a program being started may share the descriptor
    close(parent);
}
