// Text files as people save them.
#pragma once

#include "tandem/core.h"

// Returns valid UTF-8 without a byte order mark, in which every line ends with '\n' alone; free() it.
char *tdi_text_file_read(const char *path);

// The same for a file that has been read, which may also be UTF-16 with a byte order mark.
char *tdi_text_decode(const char *path, const void *bytes, size_t size);

// The line, from 1, that holds `place`.
int tdi_text_line(const char *text, const char *place);
