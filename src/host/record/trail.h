// Where the recording of a run that failed without --record goes.
#pragma once

#include "host/record/recorder.h"

#define TDI_KEPT_TRAILS 10

// Names this run's file without making it, and removes the oldest others so that there is room for it.
bool tdi_trail_choose_path(const char *game_id, char path[TDI_MAX_PATH]);

// Writes the recorder's tapes, which nobody may change meanwhile, and returns errno or 0. Without a packer it
// is safe in a signal handler.
int tdi_trail_write(const tdi_Recorder *recorder, char *path, const tdi_Closing *closing,
                    tdi_BlockWriter *writer, tdi_Packer *packer);
