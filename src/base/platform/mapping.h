// Files that are read as memory.
#pragma once

#include "tandem/core.h"

typedef struct tdi_Mapping {
    const uint8_t *bytes; // null for an empty file
    size_t size;
    intptr_t file;
} tdi_Mapping;

// The mapping goes on showing this file when another is moved to its path, or when it is removed.
bool tdi_mapping_open(tdi_Mapping *mapping, const char *path);
void tdi_mapping_close(tdi_Mapping *mapping);

// False once another program has cut the file short, after which reading past its end is a fault.
bool tdi_mapping_is_whole(const tdi_Mapping *mapping);

// Takes its pages out of the process's resident memory. Other threads may be reading it.
void tdi_mapping_forget_pages(const tdi_Mapping *mapping);
