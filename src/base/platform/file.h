// Files and folders. Paths are UTF-8, and those returned use `/`. A failure leaves a message with the path.
#pragma once

#include "tandem/core.h"

// The longest path in bytes, with its terminator.
#define TDI_MAX_PATH 4096

// What may divide the parts of a path that comes from outside.
#ifdef _WIN32
#define TDI_PATH_SEPARATORS "/\\"
#else
#define TDI_PATH_SEPARATORS "/"
#endif

// Returns the contents, followed by a zero byte that `size` does not count; free() them. `size` may be null.
char *tdi_file_read(const char *path, size_t *size);

// Reads no more than the first `capacity` bytes, and gives the size of the whole.
bool tdi_file_peek(const char *path, void *start, size_t capacity, uint64_t *size);

// Replaces the file in one step: a reader sees all of the old contents or all of the new.
bool tdi_file_write(const char *path, const void *data, size_t size);

// Moves a file, in one step, over any that is at `to`. Both must be on one volume.
bool tdi_file_rename(const char *from, const char *to);

typedef struct tdi_FileInfo {
    bool is_folder;
    uint64_t size;
    int64_t modified_ns; // since 1970
    uint64_t serial;     // tells a file from another that has taken its place
} tdi_FileInfo;

// Follows links. `info` may be null, to ask only whether the path exists.
bool tdi_file_info(const char *path, tdi_FileInfo *info);

// Whether the system says that nothing is there, rather than that it cannot look. It leaves no message.
bool tdi_file_is_absent(const char *path);

// Whether some program has the file open for writing. False where the system will not say.
bool tdi_file_is_being_written(const char *path);

// Removes a file, a link or an empty folder.
bool tdi_file_remove(const char *path);

// Makes the folder and those above it. One that exists is no error.
bool tdi_folder_make(const char *path);

// Removes a folder with all that it holds. Links are removed, not followed.
bool tdi_folder_remove(const char *path);

typedef struct tdi_FolderEntry {
    char *name;
    bool is_folder; // false for a link to one
    bool is_link;
} tdi_FolderEntry;

typedef struct tdi_FolderList {
    tdi_FolderEntry *entries;
    int count;
} tdi_FolderList;

// Lists a folder without `.` and `..`, sorted by the bytes of the names. After a failure the list is empty.
bool tdi_folder_list(const char *path, tdi_FolderList *list);
void tdi_folder_list_free(tdi_FolderList *list);

// Formats a path, and fails if it is too long. `path` must not be among the arguments.
bool tdi_path_format(char path[TDI_MAX_PATH], const char *format, ...) TD_PRINTF(2);

// What follows the last separator.
const char *tdi_path_last_part(const char *path);

// The absolute form of a path that exists.
bool tdi_path_absolute(const char *path, char absolute[TDI_MAX_PATH]);

// The running program's file.
bool tdi_path_executable(char path[TDI_MAX_PATH]);

// The folder for this user's caches, shared with other programs. It may not exist yet.
bool tdi_path_user_cache(char path[TDI_MAX_PATH]);

// The folder for what this user's programs must keep, such as saves. It may not exist yet.
bool tdi_path_user_data(char path[TDI_MAX_PATH]);

// The system's folder for temporary files.
bool tdi_path_temporary(char path[TDI_MAX_PATH]);

// Makes a new, empty folder in tdi_path_temporary() whose name starts with `prefix`.
bool tdi_folder_make_temporary(const char *prefix, char path[TDI_MAX_PATH]);
