// The view's own state. None of it is hashed, and none of it can reach the rules.
#pragma once

#include "swarm.h"

#define MAX_DISCS 32768
#define MAX_SPARKS 2048
#define MAX_HALOS 16
#define HAZE_WIDTH 80
#define HAZE_HEIGHT 45

#define INK ((td_Colour){0.92f, 0.94f, 1, 1})
#define DIM_INK ((td_Colour){0.55f, 0.58f, 0.74f, 1})
#define NIGHT ((td_Colour){0.016f, 0.018f, 0.045f, 1})

// A coarse picture of where the light is, which lingers and is drawn blurred behind everything.
typedef struct Haze {
    td_Texture texture;
    td_Vec3 fresh[HAZE_HEIGHT][HAZE_WIDTH], light[HAZE_HEIGHT][HAZE_WIDTH];
    uint8_t pixels[HAZE_HEIGHT][HAZE_WIDTH][4];
} Haze;

typedef struct Spark {
    td_Vec2 at, velocity;
    td_Colour colour;
    float life;
} Spark;

typedef struct Halo {
    Flash flash;
    float life;
} Halo;

// Both arrays are rings, where the newest replaces the oldest.
typedef struct Effects {
    Spark sparks[MAX_SPARKS];
    Halo halos[MAX_HALOS];
    int next_spark, next_halo;
    float shake;
    td_Random random;
} Effects;

typedef struct View {
    float time; // of the simulation, between its ticks
    Haze haze;
    Effects effects;
    td_DrawCircle discs[MAX_DISCS];
    int disc_count;
    float shown_score;
    bool hide_panels;
    float frame_time, graph_top, until_hash;
    uint64_t hash, hash_tick;
} View;

static inline td_Colour faded(td_Colour colour, float alpha) {
    return td_colour(colour.r, colour.g, colour.b, alpha);
}

static inline td_Colour flock_colour(int flock) {
    static const td_Colour colours[FLOCKS] = {{1, 0.27f, 0.56f, 1}, {1, 0.68f, 0.2f, 1}, {0.16f, 0.8f, 1, 1}};
    return flock == NO_FLOCK ? INK : colours[flock];
}

static inline void add_disc(View *view, td_Vec2 centre, float radius, td_Colour colour) {
    if (view->disc_count < MAX_DISCS)
        view->discs[view->disc_count++] = (td_DrawCircle){centre, radius, colour};
}

// haze.c
void haze_add(Haze *haze, td_Vec2 at, td_Colour colour, float amount);
td_Colour haze_at(const Haze *haze, td_Vec2 at);
void haze_draw(Haze *haze, td_Canvas *canvas, float dt);

// effects.c
void effects_update(View *view, const td_Frame *frame, float dt);
void effects_draw(const Effects *effects, td_Canvas *canvas);

// scene.c, scoreboard.c and panel.c
void scene_draw(View *view, const td_Frame *frame, td_Canvas *canvas, float dt);
void scoreboard_draw(View *view, const td_Frame *frame, td_Canvas *canvas);
void panel_draw(View *view, const td_Frame *frame, td_Canvas *canvas);
