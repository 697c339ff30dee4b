// The assets of a run. They outlast its worlds, which come and go as the game reloads.
#pragma once

#include "host/assets/batch.h"

typedef struct tdi_Stock tdi_Stock;

// It has nothing mounted.
tdi_Stock *tdi_stock_create(const tdi_Manifest *manifest, const tdi_RunOptions *options);
// After all worlds that use it. Null is ignored, and this thread's message stays.
void tdi_stock_destroy(tdi_Stock *stock);

td_Assets *tdi_stock_assets(const tdi_Stock *stock);

// Takes over the batch, also after a failure. `changed` is as for tdi_assets_mount().
bool tdi_stock_mount(tdi_Stock *stock, tdi_Batch *batch, td_Array *changed);

// Mounts again what was there before, and gives the latest batch back. Null if it must stay.
tdi_Batch *tdi_stock_take_back(tdi_Stock *stock);

// For a headless run: cooks, logs all problems, and mounts unless there are errors.
bool tdi_stock_fill(tdi_Stock *stock, const tdi_Manifest *manifest, const tdi_RunOptions *options);
