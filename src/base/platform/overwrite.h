// Writing a file in place, which unlike tdi_file_write() also suits a device or a pipe.
#pragma once

#include "tandem/core.h"

#include <stdio.h>

// Makes or empties the file. A failure leaves a message with the path.
FILE *tdi_file_overwrite(const char *path);

// Closes it, straight after the last write. `written` says whether all of them succeeded.
bool tdi_file_close(FILE *file, const char *path, bool written);
