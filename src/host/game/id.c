// The id that names a game's data folder. It is a file name that every system takes.
#include "host/game/manifest.h"

#include <stdio.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#define ID_CHARACTERS "abcdefghijklmnopqrstuvwxyz0123456789-_"
#define MAX_READABLE_PART 40

// Windows takes these for devices, in any folder.
static bool is_device(const char *id) {
    static const char *const devices[] = {"con", "prn", "aux", "nul"};
    for (int i = 0; i < TD_COUNT(devices); i++)
        if (strcmp(id, devices[i]) == 0)
            return true;
    return strlen(id) == 4 && (strncmp(id, "com", 3) == 0 || strncmp(id, "lpt", 3) == 0) && id[3] >= '0' &&
           id[3] <= '9';
}

bool tdi_game_id_is_valid(const char *id) {
    size_t length = strlen(id);
    return length > 0 && length < TDI_MAX_GAME_ID && strspn(id, ID_CHARACTERS) == length && id[0] != '-' &&
           !is_device(id);
}

// Where more than letter case and spaces are lost, a hash of the name keeps it apart from others.
static void derive_id(const char *name, char id[TDI_MAX_GAME_ID]) {
    size_t length = 0;
    bool is_whole = true;
    for (const char *at = name; *at; at++) {
        char letter = (char)(*at >= 'A' && *at <= 'Z' ? *at - 'A' + 'a' : *at == ' ' ? '-' : *at);
        if (strchr(ID_CHARACTERS, letter) && length < MAX_READABLE_PART && (length > 0 || letter != '-'))
            id[length++] = letter;
        else
            is_whole = false;
    }
    id[length] = 0;
    if (!is_whole || !tdi_game_id_is_valid(id))
        snprintf(id + length, TDI_MAX_GAME_ID - length, "%s-%08x", length ? "" : "game",
                 (unsigned)XXH3_64bits(name, strlen(name)));
}

bool tdi_manifest_read_id(tdi_Manifest *manifest, const tdi_Json *root) {
    tdi_Json json = tdi_json_member(root, "id");
    const char *id = NULL;
    if (!tdi_json_text(&json, &id))
        return false;
    manifest->has_id = id;
    if (!id)
        derive_id(manifest->name, manifest->id);
    else if (tdi_game_id_is_valid(id))
        snprintf(manifest->id, sizeof manifest->id, "%s", id);
    else
        return tdi_json_expected(&json, TDI_GAME_ID_RULE);
    return true;
}

const char *tdi_game_id(const tdi_Manifest *manifest) {
    return manifest->id;
}
