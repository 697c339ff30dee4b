#include "host/import/sound/sound.h"

#include "base/assets/kinds/sound.h"
#include "base/platform/thread.h"
#include "host/import/sound/samples.h"
#include "tandem/maths.h"

#include <sndfile.h>
#include <stdio.h>

#define MAX_SAMPLES (1 << 27) // 23 minutes of stereo at 48 kHz

typedef struct Stream {
    const tdi_Input *input;
    sf_count_t at;
} Stream;

static sf_count_t stream_size(void *user) {
    return (sf_count_t)((Stream *)user)->input->size;
}

static sf_count_t stream_tell(void *user) {
    return ((Stream *)user)->at;
}

static sf_count_t stream_seek(sf_count_t offset, int whence, void *user) {
    Stream *stream = user;
    offset += whence == SEEK_CUR ? stream->at : whence == SEEK_END ? stream_size(user) : 0;
    return offset < 0 ? -1 : (stream->at = offset);
}

static sf_count_t stream_read(void *to, sf_count_t count, void *user) {
    Stream *stream = user;
    sf_count_t left = stream_size(user) - stream->at;
    count = count < left ? count : left;
    if (count <= 0)
        return 0;
    memcpy(to, stream->input->bytes + stream->at, (size_t)count);
    stream->at += count;
    return count;
}

// libsndfile keeps the reason why a file did not open in a global.
static SNDFILE *open_sound(Stream *stream, SF_INFO *info) {
    static tdi_Mutex lock;
    static SF_VIRTUAL_IO calls = {stream_size, stream_seek, stream_read, NULL, stream_tell};
    tdi_mutex_lock(&lock);
    SNDFILE *file = sf_open_virtual(&calls, SFM_READ, info, stream);
    if (!file)
        td_error_set("%s: it cannot be read as a sound: %s", stream->input->path, sf_strerror(NULL));
    tdi_mutex_unlock(&lock);
    return file;
}

// libsndfile reads what there is of a WAV or AIFF file without complaint.
static bool is_cut_short(const tdi_Input *input) {
    bool is_riff = input->size >= 8 && memcmp(input->bytes, "RIFF", 4) == 0;
    if (!is_riff && (input->size < 8 || memcmp(input->bytes, "FORM", 4) != 0))
        return false;
    uint32_t stated = 0;
    for (int i = 0; i < 4; i++)
        stated = stated << 8 | input->bytes[is_riff ? 7 - i : 4 + i];
    return stated > input->size && stated < 0x7fff0000; // programs that write to a pipe state a huge size
}

static bool read_samples(td_Allocator *arena, const tdi_Input *input, SNDFILE *file, const SF_INFO *info,
                         tdi_Samples *samples) {
    const char *path = input->path;
    if (info->channels < 1 || info->channels > TDI_MAX_SOUND_CHANNELS)
        return td_error_set("%s: it has %d channels; expected 1 to %d", path, info->channels,
                            TDI_MAX_SOUND_CHANNELS);
    if (info->samplerate < 1 || info->samplerate > TDI_MAX_SOUND_RATE)
        return td_error_set("%s: its rate is %d; expected 1 to %d", path, info->samplerate,
                            TDI_MAX_SOUND_RATE);
    if (info->frames == SF_COUNT_MAX || is_cut_short(input))
        return td_error_set("%s: the file ends too soon", path);
    if (info->frames < 0 || info->frames > MAX_SAMPLES / info->channels)
        return td_error_set("%s: it has more than %d samples", path, MAX_SAMPLES);
    size_t count = (size_t)info->frames * (size_t)info->channels;
    float *values = td_allocate(arena, (count + 1) * sizeof(float), _Alignof(float));
    if (!values)
        return false;
    sf_count_t frames = sf_readf_float(file, values, info->frames);
    bool is_estimate = (info->format & SF_FORMAT_TYPEMASK) == SF_FORMAT_MPEG;
    if (frames < 0 || (frames < info->frames && !is_estimate))
        return td_error_set("%s: it is damaged, or ends too soon, after %lld of %lld frames", path,
                            (long long)frames, (long long)info->frames);
    *samples = (tdi_Samples){info->samplerate, info->channels, (size_t)frames, values};
    return true;
}

static int16_t quantise(float value) {
    float scaled = td_clampf(value == value ? value * 32768 : 0, INT16_MIN, INT16_MAX);
    return (int16_t)(scaled + (scaled < 0 ? -0.5f : 0.5f));
}

static bool compile(tdi_Cooking *cooking, const tdi_Input *input) {
    td_Allocator *arena = tdi_cooking_arena(cooking);
    Stream stream = {input};
    SF_INFO info = {0};
    SNDFILE *file = open_sound(&stream, &info);
    if (!file)
        return false;
    tdi_Samples samples = {0};
    bool read = read_samples(arena, input, file, &info, &samples);
    sf_close(file);
    if (!read)
        return false;
    const tdi_Profile *profile = tdi_cooking_profile(cooking);
    tdi_samples_mix_down(&samples, profile->sound_channels);
    if (!tdi_samples_lower_rate(arena, &samples, profile->sound_rate))
        return false;
    size_t count = samples.frames * (size_t)samples.channels;
    int16_t *stored = td_allocate(arena, (count + 1) * sizeof *stored, _Alignof(int16_t));
    for (size_t i = 0; stored && i < count; i++)
        stored[i] = quantise(samples.values[i]);
    tdi_SoundNote note = {TDI_SOUND_VERSION, (uint32_t)samples.rate, (uint32_t)samples.channels,
                          (uint32_t)samples.frames};
    return stored && tdi_cooking_emit(cooking, &(tdi_Product){NULL, TD_ASSET_SOUND, stored,
                                                              count * sizeof *stored, &note});
}

const tdi_Rule tdi_sound_rule = {
    "sound",
    1,
    (const char *const[]){".wav", ".ogg", ".opus", ".flac", ".mp3", ".aif", ".aiff", NULL},
    .settings = (const char *const[]){NULL},
    .compile = compile,
    .has_placeholder = true};
