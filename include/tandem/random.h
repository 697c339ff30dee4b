// Random streams and noise that give the same bits on every machine. Not for secrets.
//
// C leaves the order of a call's arguments open, so give each draw a statement of its own.
#pragma once

#include "tandem/maths.h"

/// A draw is a function of `key` and `counter`, and adds to `counter`. Plain data: copy, save or hash it.
/// One thread at a time may draw from a stream; a draw from null gives zero and a message.
typedef struct td_Random {
    uint64_t key, counter;
} td_Random;

/// Every seed gives another stream, and neighbouring seeds are unrelated.
TD_API td_Random td_random_stream(uint64_t seed);

/// A new stream that depends on `parent` as it stands (key and counter) and on `salt`.
TD_API td_Random td_random_fork(td_Random parent, uint64_t salt);

TD_API uint32_t td_random_u32(td_Random *random);
TD_API uint64_t td_random_u64(td_Random *random);

/// From 0 up to but not including 1.
TD_API float td_random_float(td_Random *random);
TD_API double td_random_double(td_Random *random);

/// From `low` to `high`, both included, without bias. If `high` is less, gives `low` and a message.
TD_API int td_random_int(td_Random *random, int low, int high);

/// From `low` up to but not including `high`, or `low` if they are equal. If `high` is less or either is not
/// finite, gives `low` and a message.
TD_API float td_random_range(td_Random *random, float low, float high);

/// True with the given probability, 0 to 1.
TD_API bool td_random_chance(td_Random *random, float probability);

/// Normally distributed, with mean 0 and standard deviation 1.
TD_API float td_random_normal(td_Random *random);

/// Of length 1, with every direction as likely.
TD_API td_Vec2 td_random_direction(td_Random *random);
TD_API td_Vec3 td_random_direction3(td_Random *random);

/// Smooth gradient noise from -1 to 1, with features about 1 apart. It is 0 at whole coordinates, and where
/// one is not finite. Any thread.
TD_API float td_noise1(uint64_t seed, float x);
TD_API float td_noise2(uint64_t seed, float x, float y);
TD_API float td_noise3(uint64_t seed, float x, float y, float z);

#define TD_MAX_OCTAVES 24

/// A sum of 1 to TD_MAX_OCTAVES layers of noise, scaled to stay from -1 to 1. Each has twice the frequency
/// of the last and `gain` times its strength (0 to 1; 0.5 is usual). Other values give 0 and a message.
TD_API float td_fractal_noise1(uint64_t seed, float x, int octaves, float gain);
TD_API float td_fractal_noise2(uint64_t seed, float x, float y, int octaves, float gain);
TD_API float td_fractal_noise3(uint64_t seed, float x, float y, float z, int octaves, float gain);
