// An allocator that fails on demand, and checks that each block comes back as it was asked for.
#pragma once

#include "tandem/memory.h"
#include "tandem/random.h"

typedef struct ScarceAllocator {
    td_Allocator allocator;
    td_Random random;
    float failure_chance;
    int blocks, failures;
} ScarceAllocator;

ScarceAllocator scarce_allocator(float failure_chance);
