// Swarm: three rivers of light circle a core. Carry each colour to its own well before the time runs out.
//
// This is the state that the rules keep and the view reads. Lengths are in metres and times in seconds.
#pragma once

#include <tandem/tandem.h>

#define FLOCKS 3
#define NO_FLOCK (-1)
#define ARENA_WIDTH 160.0f
#define ARENA_HEIGHT 90.0f
#define CORE_RADIUS 7.5f
#define LURE_REACH 11.0f
#define WELL_RADIUS 4.5f
#define WELL_CAPACITY 1200
#define WAVE_SPEED 60.0f
#define ROUND_TIME 45.0f
#define STREAK_A_COMBO 500.0f
#define MAX_COMBO 9

// Components. Shard is a tag on the riders that are boxes; all other riders are motes.

typedef struct Rider {
    int32_t flock; // whose river it rides
    float lane;    // across the river, about -1 to 1
    float pace;    // metres a second
} Rider;

typedef struct Well {
    int32_t flock;
    int32_t fill; // at WELL_CAPACITY it bursts, and rests a while
} Well;

typedef struct Wave {
    td_Vec2 centre;
    float radius;
    float reach; // the radius at which it ends
} Wave;

// Singletons.

typedef enum Phase {
    PHASE_DEMO,
    PHASE_PLAY,
    PHASE_OVER,
} Phase;

typedef struct Round {
    int32_t phase;
    float time_left;
    int32_t score, best;
    float streak; // grows with each right mote, and ebbs
} Round;

typedef enum Stir {
    STIR_NONE,
    STIR_GATHER,
    STIR_SCATTER,
    STIR_SWIRL,
} Stir;

// The player's hand in the arena.
typedef struct Lure {
    td_Vec2 at, velocity;
    int32_t stir;
    int32_t flock; // the colour that it has taken on
    float ball;    // the radius that its catch needs
    float charge;  // of the shockwave, 0 to 1
} Lure;

// How many motes of each flock are within the lure's reach.
typedef struct Catch {
    int32_t rose, gold, aqua;
} Catch;

// Messages. Shattered (to nobody) and Reopen (to a well) have no fields.

// To a well.
typedef struct Swallowed {
    int32_t flock; // NO_FLOCK for a shard
} Swallowed;

// The event that tells the view of anything worth a flash.

typedef enum FlashKind {
    FLASH_BUMP,
    FLASH_SHATTER,
    FLASH_BURST,
    FLASH_SPOIL,
} FlashKind;

typedef struct Flash {
    td_Vec2 at;
    int32_t kind;
    int32_t flock;
    int32_t points;
} Flash;

// The numbers of the types. They are the same in every world, so they are not state.
extern struct Types {
    td_Type rider, shard, well, wave;
    td_Type round, lure, catch;
    td_Type swallowed, shattered, reopen;
    td_Type flash;
} types;

static inline int round_combo(const Round *round) {
    return 1 + (int)(round->streak / STREAK_A_COMBO);
}

static inline bool well_is_open(const Well *well) {
    return well->fill < WELL_CAPACITY;
}

// arena.c
td_Affine river_shape(int flock); // takes the unit circle to the middle of the river
td_Vec2 well_place(int flock);

// crowd.c, lure.c and rules.c
bool declare_crowd(td_World *world);
bool declare_lure(td_World *world);
bool declare_rules(td_World *world);
void start_wave(td_World *world, td_Vec2 centre, float reach);
