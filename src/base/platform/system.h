// What each system's folder and the portable files of this layer give one another.
#pragma once

#include "base/platform/file.h"

#include <stdio.h>

#define TDI_STACK_SIZE (8 << 20)

// From the system's folder.

// fopen() for a UTF-8 path, not inherited by other programs. With `create` it writes a file that must be
// new; otherwise it reads. A failure sets errno.
FILE *tdi_system_open(const char *path, bool create);

// Sends what has been written to the disk.
bool tdi_system_flush(FILE *file);

// As tdi_system_open(), for writing a file that may exist.
FILE *tdi_system_overwrite(const char *path);

// Makes one folder. False with a message if anything is already there.
bool tdi_system_make_folder(const char *path, bool only_for_user);

// Calls tdi_folder_list_add() for each entry.
bool tdi_system_list_folder(const char *path, tdi_FolderList *list);

// From the portable files.

// Ignores `.` and `..`.
bool tdi_folder_list_add(tdi_FolderList *list, const char *name, bool is_folder, bool is_link);

// tdi_file_write() with a draft of the caller's choosing.
bool tdi_file_write_through(const char *draft, const char *path, const void *data, size_t size);

// Reads to the end as tdi_file_read() does. A failure sets errno.
char *tdi_stream_read(FILE *stream, size_t *size);

// Appends fewer than `capacity` bytes to terminated text, dropping its start to make room.
void tdi_keep_tail(char *text, size_t capacity, size_t *length, const char *bytes, size_t size);

// Sets "cannot VERB PATH: REASON" from errno, and returns false.
bool tdi_errno_failure(const char *verb, const char *path);

// Whether tdi_thread_pin() can take `core`; if not, leaves a message.
bool tdi_check_core(int core);

// The end of tdi_environment_get(), given the variable's value or null.
bool tdi_environment_copy(const char *name, const char *found, char *value, size_t capacity);
