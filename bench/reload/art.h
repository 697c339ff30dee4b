// Adds art to the generated game: a picture, a sheet and a map side by side, and many more pictures.
#pragma once

#include "tandem/maths.h"

#define ART_VERSIONS 12

typedef enum Art {
    ART_PICTURE,
    ART_SHEET,
    ART_MAP,
    ART_PHOTOGRAPH, // saved over the picture
    ART_KINDS,
} Art;

void generate_art(const char *folder, int pictures);

// Saves one of them again, so that all of it has the red of art_red().
void generate_art_edit(const char *folder, Art art, int version);

int art_red(int version);

// Where it is, in parts of the screen.
td_Vec2 art_place(Art art);
