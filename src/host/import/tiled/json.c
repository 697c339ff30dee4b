// Tiled's JSON as nodes. A layer may have millions of cells, too many to make a value of each, so every
// "data" is lifted out of the text before that is parsed, leaving "[INDEX]" and its line ends.
#include "host/import/tiled/syntax.h"
#include "tandem/containers.h"

#define SPACE " \t\r\n"
#define MOST_MEMBERS 2048

bool tdi_tiled_is_json(const tdi_Input *input) {
    const char *text = (const char *)input->bytes;
    char first = text[strspn(text, "\xef\xbb\xbf" SPACE)];
    return first == '{' || first == '[';
}

// What follows the string that starts at `at`, or the end of the text.
static const char *skip_string(const char *at) {
    for (at++; *(at += strcspn(at, "\"\\")) == '\\';)
        at += at[1] ? 2 : 1;
    return at + (*at != '\0');
}

// The value, if the string from `start` to `end` is that key.
static const char *value_of(const char *key, const char *start, const char *end) {
    size_t length = strlen(key);
    if ((size_t)(end - start) != length + 2 || memcmp(start + 1, key, length) != 0)
        return NULL;
    end += strspn(end, SPACE);
    return *end == ':' ? end + 1 + strspn(end + 1, SPACE) : NULL;
}

bool tdi_tiled_json_is_map_or_tileset(const tdi_Input *input) {
    static const char *const marks[] = {"tilesets", "tilecount", "imagewidth", "tiledversion", "orientation"};
    bool has_grid = false, has_mark = false;
    int depth = 0;
    for (const char *at = (const char *)input->bytes; *(at += strcspn(at, "\"[]{}"));) {
        if (*at != '"') {
            depth += *at == '[' || *at == '{' ? 1 : -1;
            at++;
            continue;
        }
        const char *start = at;
        at = skip_string(at);
        if (depth != 1)
            continue;
        has_grid |= value_of("tilewidth", start, at) != NULL;
        for (size_t i = 0; i < sizeof marks / sizeof *marks; i++)
            has_mark |= value_of(marks[i], start, at) != NULL;
        const char *type = value_of("type", start, at);
        has_mark |= type && (strncmp(type, "\"tileset\"", 9) == 0 || strncmp(type, "\"map\"", 5) == 0);
        if (has_grid && has_mark)
            return true;
    }
    return false;
}

// The closing bracket or quote of a list of whole numbers or of base64; null for any other value.
static const char *end_of_data(const char *value) {
    if (*value == '[') {
        const char *end = value + 1 + strspn(value + 1, "0123456789," SPACE);
        return *end == ']' ? end : NULL;
    }
    if (*value != '"')
        return NULL;
    for (const char *at = value + 1;; at += 2) {
        at += strspn(at, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=");
        if (at[0] != '\\' || at[1] != '/')
            return *at == '"' ? at : NULL;
    }
}

// The text between the brackets or quotes. Its line ends are added to `rest`.
static char *copy_data(td_Allocator *arena, const char *value, const char *end, tdi_TextBuilder *rest) {
    char *copy = td_allocate(arena, (size_t)(end - value), 1), *out = copy;
    if (!copy)
        return NULL;
    for (const char *at = value + 1; at < end;) {
        size_t length = strcspn(at, "\\\r\n]\"");
        memcpy(out, at, length);
        out += length;
        at += length;
        if (*at == '\r' || *at == '\n')
            tdi_text_append_char(rest, *out++ = *at);
        at++;
    }
    *out = '\0';
    return copy;
}

static bool lift_data(td_Allocator *arena, const tdi_Input *input, tdi_TextBuilder *rest, td_Array *lifted) {
    const char *text = (const char *)input->bytes, *kept = text;
    for (const char *at = text; (at = strchr(at, '"'));) {
        const char *start = at;
        at = skip_string(at);
        const char *value = value_of("data", start, at), *end = value ? end_of_data(value) : NULL;
        if (!end)
            continue;
        tdi_text_append_n(rest, kept, (size_t)(value - kept));
        tdi_text_printf(rest, "[%d]", lifted->count);
        char *copy = copy_data(arena, value, end, rest);
        if (!copy || !td_array_push(lifted, &copy))
            return false;
        at = kept = end + 1;
    }
    tdi_text_append_n(rest, kept, input->size - (size_t)(kept - text));
    return !rest->failed;
}

static void restore_data(tdi_Node *node, const td_Array *lifted) {
    if (node->key && strcmp(node->key, "data") == 0 && node->kind == TD_DATA_LIST && node->count == 1) {
        const tdi_Node *index = node->items[0];
        if (index->kind == TD_DATA_INTEGER && index->integer >= 0 && index->integer < lifted->count)
            *node = (tdi_Node){TD_DATA_TEXT, node->origin, node->key,
                               .text = ((char **)lifted->items)[index->integer]};
    }
    for (int i = 0; i < node->count; i++)
        restore_data(node->items[i], lifted);
}

// Members are looked for one by one, except in the objects in which old tilesets list their tiles.
static bool has_few_members(const tdi_Node *node) {
    if (node->kind == TD_DATA_RECORD && node->count > MOST_MEMBERS &&
        !(node->key && (strcmp(node->key, "tiles") == 0 || strncmp(node->key, "tilepropert", 11) == 0))) {
        td_error_set("an object has %d members; expected at most %d", node->count, MOST_MEMBERS);
        return tdi_origin_blame(node->origin);
    }
    for (int i = 0; i < node->count; i++)
        if (!has_few_members(node->items[i]))
            return false;
    return true;
}

tdi_Node *tdi_tiled_parse_json(td_Allocator *arena, const tdi_Input *input) {
    tdi_TextBuilder rest = {td_system_allocator()};
    td_Array lifted = td_array(arena, sizeof(char *));
    tdi_Node *root = NULL;
    if (lift_data(arena, input, &rest, &lifted))
        root = tdi_node_parse(arena, input->path, tdi_text_string(&rest), rest.length);
    else
        tdi_origin_blame((tdi_Origin){input->path});
    tdi_text_free(&rest);
    if (!root || !has_few_members(root))
        return NULL;
    restore_data(root, &lifted);
    return root;
}
