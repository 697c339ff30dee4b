// The path of a tweened number is a hash of the names that lead to it, from 0.
#pragma once

#include <stdint.h>

uint64_t tdi_path_extend(uint64_t path, const char *name);
