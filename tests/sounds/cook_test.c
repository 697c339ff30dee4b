// Sounds as each profile cooks them, against the formulas of their tones.
#include "base/assets/kinds/sound.h"
#include "cook/kit.h"
#include "support/fuzz.h"

#include <math.h>
#include <stdio.h>

#define RATE 44100
#define FRAMES 4410
#define CORPUS TANDEM_SOURCE_DIR "/../shared/corpus/audio"

static struct Wave {
    char riff[4];
    uint32_t size;
    char wave[8];
    uint32_t format_size;
    uint16_t format, channels;
    uint32_t rate, bytes_a_second;
    uint16_t frame_size, bits;
    char data[4];
    uint32_t data_size;
    int16_t samples[FRAMES][2];
} wave = {"RIFF", sizeof wave - 8, "WAVEfmt ", 16, 1, 2, RATE, 4 * RATE, 4, 16, "data", 4 * FRAMES};

static double tone(double hertz, double seconds) {
    return 16000 * sin(2 * M_PI * hertz * seconds);
}

// The left channel is a low tone, and the right one too high for half the rate.
static TestGame *game_with_wave(void) {
    for (int i = 0; i < FRAMES; i++)
        for (int channel = 0; channel < 2; channel++)
            wave.samples[i][channel] = (int16_t)lround(tone(channel ? 14000 : 1000, (double)i / RATE));
    TestGame *game = game_create();
    game_write_bytes(game, "a.WAV", &wave, sizeof wave);
    return game;
}

TEST(the_default_profile_keeps_every_sample) {
    TestGame *game = game_with_wave();
    assert_cooks(game, "a.WAV");
    const tdi_Asset *sound = game_asset(game, "a.WAV", TD_ASSET_SOUND);
    assert_int_equal(tdi_sound_note(sound->entry)->rate, RATE);
    assert_int_equal(sound->size, sizeof wave.samples);
    assert_memory_equal(sound->bytes, wave.samples, sizeof wave.samples);
    game_destroy(game);
}

TEST(a_lower_rate_keeps_low_tones_and_folds_no_high_ones_back) {
    TestGame *game = game_with_wave();
    assert_cooks(game, "a.WAV");
    uint64_t simulated = tdi_assets_simulated_hash(game->assets);
    game_set_settings(game, "{\"profiles\": {\"small\": {\"sound_rate\": 16000, \"sound_channels\": 1}}}");
    game->options.profile = "small";
    assert_cooks(game, "a.WAV");
    const tdi_Asset *sound = game_asset(game, "a.WAV", TD_ASSET_SOUND);
    const tdi_SoundNote *note = tdi_sound_note(sound->entry);
    assert_true(note->rate == 16000 && note->channels == 1 && note->frames == 1600);
    for (int i = 50; i < 1550; i++)
        assert_true(fabs(((const int16_t *)sound->bytes)[i] - tone(1000, i / 16000.0) / 2) < 3);
    assert_int_equal(tdi_assets_simulated_hash(game->assets), simulated);
    game_destroy(game);
}

TEST(damaged_sounds_are_refused) {
    TestGame *game = game_with_wave();
    assert_refused(game_try(game, "a.WAV", "a.WAV", &wave, sizeof wave / 2), "a.WAV: the file ends too soon");
    assert_refused(game_try(game, "a.WAV", "a.WAV", "no sound at all", 15),
                   "a.WAV: it cannot be read as a sound");
    td_Random random = td_random_stream(2);
    for (int round = fuzz_rounds(100); round > 0; round--) {
        struct Wave damaged = wave;
        fuzz_damage(&random, &damaged, offsetof(struct Wave, samples), 0, NULL);
        if (!game_try(game, "a.WAV", "a.WAV", &damaged, sizeof damaged))
            assert_contains(td_error(), "a.WAV: ");
    }
    game_destroy(game);
}

// The figures are those of each file's own header.
TEST(real_files_cook) {
    if (!tdi_file_info(CORPUS, NULL)) {
        puts("there is no corpus at " CORPUS);
        skip();
    }
    static const struct {
        const char *path;
        uint32_t rate, channels, frames;
    } files[] = {{"flac/60 - mono audio.flac", 44100, 1, 227247},
                 {"kenney-platformer/coin.ogg", 44100, 2, 12643},
                 {"kenney-interface/click_002.wav", 44100, 1, 512}};
    TestGame *game = game_open(CORPUS);
    for (int i = 0; i < TD_COUNT(files); i++) {
        assert_cooks(game, files[i].path);
        const tdi_SoundNote *note = tdi_sound_note(game_asset(game, files[i].path, TD_ASSET_SOUND)->entry);
        assert_int_equal(note->rate, files[i].rate);
        assert_int_equal(note->channels, files[i].channels);
        assert_int_equal(note->frames, files[i].frames);
    }
    game_destroy(game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_profile_keeps_every_sample),
        cmocka_unit_test(a_lower_rate_keeps_low_tones_and_folds_no_high_ones_back),
        cmocka_unit_test(damaged_sounds_are_refused),
        cmocka_unit_test(real_files_cook),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
