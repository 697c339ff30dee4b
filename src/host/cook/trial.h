// Compiles single files with no cache and no pack, to try rules on many inputs.
#pragma once

#include "host/cook/cook.h"

typedef struct tdi_Trial tdi_Trial;

// The roots and the cache are not used.
tdi_Trial *tdi_trial_open(const tdi_CookOptions *options);
void tdi_trial_close(tdi_Trial *trial);

// Is given each product as the pack would hold it. False, with a message, fails the cooking.
typedef bool tdi_TrialVisit(const tdi_AssetEntry *entry, const void *bytes, size_t size, void *user);

// Compiles the file at `path`, reading `stand_in` in place of the file with its path; that and `visit` may be
// null. False with the first error.
bool tdi_trial_run(tdi_Trial *trial, const char *path, const tdi_Input *stand_in, tdi_TrialVisit *visit,
                   void *user);
