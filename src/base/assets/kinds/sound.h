// A sound. Loaded, it is int16_t samples, with the channels of each frame side by side.
#pragma once

#include "base/assets/asset.h"

#define TDI_SOUND_VERSION 1
#define TDI_MAX_SOUND_CHANNELS 8
#define TDI_MAX_SOUND_RATE 384000

typedef struct tdi_SoundNote {
    uint32_t version;
    uint32_t rate, channels, frames;
    uint8_t spare[32];
} tdi_SoundNote;

_Static_assert(sizeof(tdi_SoundNote) == TDI_ASSET_NOTE_SIZE, "");

static inline const tdi_SoundNote *tdi_sound_note(const tdi_AssetEntry *entry) {
    return (const tdi_SoundNote *)entry->note;
}

// What stands in for a missing sound: 80 ms of a tone of 1 kHz.
extern const tdi_SoundNote tdi_beep_note;
extern const int16_t tdi_beep[];

extern const tdi_AssetLoader tdi_sound_loader;
