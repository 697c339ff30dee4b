// Maps drawn as text, cooked, and placed in a world. A cell is a metre, and cell <x, y> spans <x, -y - 1> to
// <x + 1, -y>.
//
//   .  empty          #  a Wall, solid by a property   r  a whole rectangle    h  its lower half
//   /  a slope        \  the same, flipped             o  an ellipse           _  a line across its middle
//   -  one-way        c  a Coin, which is not solid    a  animated
#pragma once

#include "cook/kit.h"
#include "tandem/tandem.h"

#define MAP "assets/map.tmx"

// As they are numbered while "terrain" is the first tileset.
enum {
    WALL = 1,
    RECTANGLE,
    SLOPE,
    ELLIPSE,
    PLATFORM,
    LINE,
    HALF,
    COIN,
    ANIMATED,
};

extern TestGame *game;
extern td_World *world;
extern td_Entity map;

typedef struct Drawing {
    const char *rows;       // of the layer "ground", each ended by '\n'
    const char *attributes; // of the map, in place of those of an orthogonal one
    const char *inside;     // of that layer, before its cells
    const char *before;     // layers under it
    int earlier_tiles;      // in a tileset before "terrain"
} Drawing;

int open_game(void **state);
int close_game(void **state);

// Writes MAP and mounts it. A world that is open stays so.
void cook_drawing(Drawing drawing);

// With physics, and `map` at the origin. The second makes them `world` and `map`.
td_World *make_world(const td_WorldOptions *options, td_Entity *entity);
void start(Drawing drawing);

// The colour of a quarter of a tile, from 0 at the top left, row by row.
uint32_t tile_colour(int tile, int quarter);

void step(td_World *stepped, int ticks);
size_t saved_size(const td_World *saved);
void copy_by_save(td_World *to, const td_World *from);
