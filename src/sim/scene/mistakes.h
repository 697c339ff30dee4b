#pragma once

#include "sim/scene/bound.h"
#include "sim/scene/tools.h"

typedef struct tdi_Mistakes {
    tdi_SceneReport *report; // may be null
    void *user;
    int count;
} tdi_Mistakes;

// Returns how many there are now.
int tdi_mistakes_add(tdi_Mistakes *mistakes, const char *message);
void tdi_mistakes_add_all(tdi_Mistakes *mistakes, const Bound *bound);
