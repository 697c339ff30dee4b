#include "base/assets/kinds/sound.h"

#define WAVE 0, 5657, 8000, 5657, 0, -5657, -8000, -5657
#define TEN_WAVES WAVE, WAVE, WAVE, WAVE, WAVE, WAVE, WAVE, WAVE, WAVE, WAVE

const int16_t tdi_beep[] = {TEN_WAVES, TEN_WAVES, TEN_WAVES, TEN_WAVES,
                            TEN_WAVES, TEN_WAVES, TEN_WAVES, TEN_WAVES};
const tdi_SoundNote tdi_beep_note = {TDI_SOUND_VERSION, 8000, 1, TD_COUNT(tdi_beep)};

static bool check(const tdi_AssetEntry *entry, const void *bytes, size_t size) {
    (void)bytes;
    const tdi_SoundNote *note = tdi_sound_note(entry);
    if (note->version != TDI_SOUND_VERSION)
        return td_error_set("it is of format %u; this engine reads %d", note->version, TDI_SOUND_VERSION);
    return (note->rate >= 1 && note->rate <= TDI_MAX_SOUND_RATE && note->channels >= 1 &&
            note->channels <= TDI_MAX_SOUND_CHANNELS &&
            (uint64_t)note->frames * note->channels * sizeof(int16_t) == size) ||
           td_error_set("its samples are damaged");
}

const tdi_AssetLoader tdi_sound_loader = {"sound", check};
