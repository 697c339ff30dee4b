#include "host/import/sound/samples.h"

#include "tandem/maths.h"

// The filter is a sinc in a Blackman window, kept as a table.
#define CROSSINGS 24    // on each side
#define STEPS 128       // of the table between two crossings
#define PASSED_BAND 0.9 // of the highest tone that the new rate can hold
#define PI 3.14159265358979323846

void tdi_samples_mix_down(tdi_Samples *samples, int channels) {
    int old = samples->channels;
    if (old <= channels)
        return;
    for (size_t frame = 0; frame < samples->frames; frame++) {
        const float *from = samples->values + frame * (size_t)old;
        for (int channel = 0; channel < channels; channel++) {
            float sum = 0, count = 0;
            for (int source = channel; source < old; source += channels, count++)
                sum += from[source];
            samples->values[frame * (size_t)channels + (size_t)channel] = sum / count;
        }
    }
    samples->channels = channels;
}

static void fill_filter(float *filter) {
    filter[0] = 1;
    for (int i = 1; i <= CROSSINGS * STEPS + 1; i++) {
        double x = PI * i / STEPS, along = x / CROSSINGS;
        double window = 0.42 + 0.5 * td_cos(along) + 0.08 * td_cos(2 * along);
        filter[i] = i < CROSSINGS * STEPS ? (float)(td_sin(x) / x * window) : 0;
    }
}

// `scale` is crossings an old frame.
static void filter_frame(const tdi_Samples *old, const float *filter, double centre, double scale,
                         float *out) {
    double reach = CROSSINGS / scale;
    size_t first = centre < reach ? 0 : (size_t)(centre - reach) + 1, last = (size_t)(centre + reach);
    for (int channel = 0; channel < old->channels; channel++)
        out[channel] = 0;
    for (size_t frame = first; frame <= last && frame < old->frames; frame++) {
        float place = td_absf((float)(((double)frame - centre) * scale * STEPS));
        int step = (int)place;
        float weight = td_lerpf(filter[step], filter[step + 1], place - (float)step) * (float)scale;
        for (int channel = 0; channel < old->channels; channel++)
            out[channel] += weight * old->values[frame * (size_t)old->channels + (size_t)channel];
    }
}

bool tdi_samples_lower_rate(td_Allocator *arena, tdi_Samples *samples, int rate) {
    if (samples->rate <= rate)
        return true;
    size_t frames = (size_t)(((uint64_t)samples->frames * (uint64_t)rate + (uint64_t)samples->rate / 2) /
                             (uint64_t)samples->rate);
    size_t channels = (size_t)samples->channels;
    float *values = td_allocate(arena, (frames * channels + 1) * sizeof(float), _Alignof(float));
    if (!values)
        return false;
    float filter[CROSSINGS * STEPS + 2];
    fill_filter(filter);
    double stride = (double)samples->rate / rate;
    for (size_t frame = 0; frame < frames; frame++)
        filter_frame(samples, filter, (double)frame * stride, PASSED_BAND / stride,
                     values + frame * channels);
    *samples = (tdi_Samples){rate, samples->channels, frames, values};
    return true;
}
