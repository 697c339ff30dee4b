#include "base/assets/path.h"

#include "base/core/text.h"

#include <string.h>

enum {
    FIRST_MARK = 0x300
};

// A byte that is not UTF-8 stands for itself, beyond all characters.
static uint32_t take(const char **text) {
    uint32_t character;
    int size = tdi_utf8_decode(*text, strnlen(*text, 4), &character);
    if (size == 0)
        return 0x110000u + (uint8_t) * (*text)++;
    *text += size;
    return character;
}

void tdi_asset_path_compose(char *text) {
    char *out = text, *last = text;
    uint32_t previous = 0;
    for (const char *in = text; *in;) {
        const char *start = in;
        uint32_t character = take(&in);
        uint32_t both = character >= FIRST_MARK ? tdi_unicode_compose(previous, character) : 0;
        if (both) {
            out = last + tdi_utf8_encode(both, last);
        } else {
            last = memmove(out, start, (size_t)(in - start));
            out += in - start;
        }
        previous = both ? both : character;
    }
    *out = 0;
}

static uint32_t lower(uint32_t letter) {
    // With a step of 2, capitals and small letters alternate.
    static const struct {
        uint16_t first, last, step, distance;
    } capitals[] = {
        {'A', 'Z', 1, 32},     {0xc0, 0xd6, 1, 32},    {0xd8, 0xde, 1, 32},    {0x100, 0x136, 2, 1},
        {0x139, 0x147, 2, 1},  {0x14a, 0x176, 2, 1},   {0x179, 0x17d, 2, 1},   {0x218, 0x21e, 2, 1},
        {0x386, 0x386, 1, 38}, {0x388, 0x38a, 1, 37},  {0x391, 0x3ab, 1, 32},  {0x3c2, 0x3c2, 1, 1},
        {0x400, 0x40f, 1, 80}, {0x410, 0x42f, 1, 32},  {0x48a, 0x4be, 2, 1},   {0x4d0, 0x52e, 2, 1},
        {0x531, 0x556, 1, 48}, {0x1e00, 0x1e94, 2, 1}, {0x1ea0, 0x1efe, 2, 1},
    };
    for (int i = 0; i < TD_COUNT(capitals) && letter >= capitals[i].first; i++)
        if (letter <= capitals[i].last && (letter - capitals[i].first) % capitals[i].step == 0)
            return letter + capitals[i].distance;
    return letter;
}

bool tdi_asset_paths_are_alike(const char *a, const char *b) {
    while (*a && *b)
        if (lower(take(&a)) != lower(take(&b)))
            return false;
    return *a == *b;
}

bool tdi_asset_path_leaves(const char *path) {
    return path[0] == '.' && path[1] == '.' && (path[2] == '/' || !path[2]);
}

static bool check_text(const char *text) {
    size_t length = strlen(text);
    if (tdi_utf8_valid_length(text, length) < length)
        return td_error_set("a path is not valid text; expected UTF-8");
    for (const char *at = text; *at; at++)
        if ((uint8_t)*at < ' ')
            return td_error_set("the path that starts \"%.*s\" has the control character %d; expected `/` "
                                "between folders, since a backslash may start an escape",
                                (int)(at - text), text, *at);
    bool has_drive = (text[0] | 0x20) >= 'a' && (text[0] | 0x20) <= 'z' && text[1] == ':';
    if (text[0] == '/' || text[0] == '\\' || has_drive || strstr(text, "://"))
        return td_error_set("\"%.900s\" is an absolute path; expected a relative one, to a file in the "
                            "game's folder",
                            text);
    return true;
}

// The offset of the last part of the `length` bytes.
static size_t last_part(const char *path, size_t length) {
    while (length > 0 && path[length - 1] != '/')
        length--;
    return length;
}

bool tdi_asset_path_tidy(const char *beside, const char *text, char path[TD_MAX_ASSET_PATH]) {
    path[0] = 0;
    if (!check_text(text))
        return false;
    size_t length = beside ? last_part(beside, strnlen(beside, TD_MAX_ASSET_PATH - 1)) : 0;
    if (length > 0)
        memcpy(path, beside, --length);
    path[length] = 0;
    for (const char *part = text; *part; part += strspn(part, "/\\")) {
        size_t size = strcspn(part, "/\\"), last = last_part(path, length);
        if (size == 2 && memcmp(part, "..", 2) == 0 && length > 0 && strcmp(path + last, "..") != 0) {
            length = last > 0 ? last - 1 : 0;
        } else if (size != 1 || part[0] != '.') {
            if (length + 1 + size >= TD_MAX_ASSET_PATH)
                return td_error_set("the path \"%.60s...\" is too long; expected at most %d bytes", text,
                                    TD_MAX_ASSET_PATH - 2);
            if (length > 0)
                path[length++] = '/';
            memcpy(path + length, part, size);
            length += size;
        }
        path[length] = 0;
        part += size;
    }
    tdi_asset_path_compose(path);
    return true;
}
