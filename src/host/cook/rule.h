// What a compiler of one type of file is given. It runs on any thread, and reaches the outside only through
// these calls, so that the cook knows all that its result depends on.
#pragma once

#include "base/assets/asset.h"
#include "host/cook/node.h"

typedef struct tdi_Cooking tdi_Cooking;

typedef struct tdi_Input {
    const char *path;     // from the game's folder, with `/`
    const uint8_t *bytes; // followed by a zero byte; they last as long as the cooking
    size_t size;
} tdi_Input;

typedef struct tdi_Rule {
    const char *name;
    int version;                            // another one compiles all again, as does each new build
    const char *const *endings;             // in lower case, such as ".png"; the longest wins; ends with null
    bool (*claims)(const tdi_Input *input); // where rules share an ending; null for the last resort
    const char *const *settings;            // the keys that it takes; ends with null
    // False leaves a message that starts with the file, and the line where there is one.
    bool (*compile)(tdi_Cooking *cooking, const tdi_Input *input);
    bool has_placeholder; // a game can run without such a file
} tdi_Rule;

// All that is allocated from it goes when the cooking ends; releasing does nothing. It refuses more than
// TDI_MAX_COOKING_MEMORY.
#define TDI_MAX_COOKING_MEMORY (UINT64_C(2) << 30)
td_Allocator *tdi_cooking_arena(tdi_Cooking *cooking);

// The id of the file's main product.
td_Asset tdi_cooking_id(const tdi_Cooking *cooking);

// From the file beside the source, else from game.json. Null if neither has it.
const tdi_Node *tdi_cooking_setting(tdi_Cooking *cooking, const char *key);

// The setting that every rule takes: how many pixels of art make a metre.
float tdi_cooking_pixels_per_metre(tdi_Cooking *cooking);

typedef struct tdi_Profile {
    const char *name;
    float texture_scale; // above 0, up to 1
    int max_texture_size;
    int sound_rate;     // the most samples a second
    int sound_channels; // the most
    int compression;    // zstd's level; 0 for none
} tdi_Profile;

// Only pictures and sounds may depend on it. Emit the other products first: if one comes later, the file is
// compiled twice to prove that.
const tdi_Profile *tdi_cooking_profile(tdi_Cooking *cooking);

// A place where one file names another.
typedef struct tdi_Mention {
    tdi_Origin origin;
    const char *text; // as it is written, perhaps with backslashes and ".."
    bool is_relative; // to the folder of origin.file; otherwise to the game's
} tdi_Mention;

// Reads a file whose contents go into the products, such as a tileset. Null with a message that starts with
// the origin: it is missing, spelt in another case, or outside the game's folder. A moved file is followed.
const tdi_Input *tdi_cooking_read(tdi_Cooking *cooking, tdi_Mention mention);

typedef enum tdi_Bond {
    TDI_BOND_NEEDS, // it is loaded with the main product, for the view
    TDI_BOND_SHIPS, // it is only included in the pack
} tdi_Bond;

// Includes another asset, and gives its id. The text may end in "#PART". A file that cannot be found is
// reported as an error of the cook, but this cooking goes on, with an id that no pack has.
td_Asset tdi_cooking_refer(tdi_Cooking *cooking, tdi_Mention mention, tdi_Bond bond);

// For text that may or may not be a path from the game's folder, as in a table. If it names a file, that is
// included, and its id given. If it only looks like an asset's path, the cook reports that. Otherwise 0.
td_Asset tdi_cooking_refer_if_path(tdi_Cooking *cooking, tdi_Origin origin, const char *text);

// For a path that goes into a product as text. If it or its holder has moved, there is a warning, and this
// gives where it leads now, from the game's folder. Otherwise null. It includes nothing.
const char *tdi_cooking_follow_move(tdi_Cooking *cooking, tdi_Mention mention);

typedef struct tdi_Product {
    const char *part; // null for the main product, which every cooking emits once
    td_AssetKind kind;
    const void *bytes; // copied, as is the rest
    size_t size;
    const void *note; // TDI_ASSET_NOTE_SIZE bytes, or null
    // Beside those of TDI_BOND_NEEDS. A product needs no part of its own file unless it is listed here.
    const td_Asset *needs;
    int need_count;
    bool is_compressed; // already, so the pack need not try
} tdi_Product;

// Its id, or 0 with a message.
td_Asset tdi_cooking_emit(tdi_Cooking *cooking, const tdi_Product *product);

void tdi_cooking_warn(tdi_Cooking *cooking, tdi_Origin origin, const char *format, ...) TD_PRINTF(3);

// Reports this thread's message as an error and goes on, so that one mistake does not hide the next. The
// cooking has then failed, whatever it returns; to add nothing more, clear the message and return false.
void tdi_cooking_report(tdi_Cooking *cooking);

// The linker's step for one kind. It is given all the entries of that kind in a pack, in the order of their
// paths, and may rewrite their notes. The profile is null for a simulated kind.
typedef bool tdi_Linker(tdi_AssetEntry *const *entries, int count, const tdi_Profile *profile);
