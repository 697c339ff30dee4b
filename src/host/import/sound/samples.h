// Sounds while they are cooked.
#pragma once

#include "tandem/memory.h"

typedef struct tdi_Samples {
    int rate, channels;
    size_t frames;
    float *values; // from -1 to 1, with the channels of each frame side by side
} tdi_Samples;

// Averages channels in place, down to at most `channels`. With two, even ones go left and odd ones right.
void tdi_samples_mix_down(tdi_Samples *samples, int channels);

// Lowers the rate to at most `rate`, and removes the tones that the new one cannot hold.
bool tdi_samples_lower_rate(td_Allocator *arena, tdi_Samples *samples, int rate);
