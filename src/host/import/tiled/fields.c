// Reading single members of Tiled's records, and reporting what is wrong with them.
#include "host/import/tiled/import.h"
#include "host/import/tiled/syntax.h"

#include <math.h>
#include <stdio.h>

#define MOST_ERRORS 20

bool tdi_tiled_has_given_up(const tdi_TiledImport *in) {
    return in->error_count >= MOST_ERRORS;
}

void tdi_tiled_give_up(tdi_TiledImport *in) {
    in->error_count = MOST_ERRORS;
}

bool tdi_tiled_report(tdi_TiledImport *in) {
    if (tdi_tiled_has_given_up(in))
        return false;
    for (const tdi_TiledReferral *by = in->referral; by; by = by->outer)
        td_error_set("%s (named at %s:%d)", td_error(), by->origin.file, by->origin.line);
    tdi_cooking_report(in->cooking);
    in->error_count++;
    return false;
}

bool tdi_tiled_fail(tdi_TiledImport *in, tdi_Origin origin, const char *format, ...) {
    char message[TD_MAX_ERROR];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    td_error_set("%s", message);
    tdi_origin_blame(origin);
    return tdi_tiled_report(in);
}

bool tdi_tiled_spend(tdi_TiledImport *in, tdi_Origin origin, int64_t count) {
    if ((in->work_left -= count) < 0) {
        tdi_tiled_fail(in, origin, "the map has more than %d tiles, points and properties in all",
                       TDI_TILED_MAX_THINGS);
        tdi_tiled_give_up(in);
    }
    return !tdi_tiled_has_given_up(in);
}

bool tdi_tiled_made(tdi_TiledImport *in, bool is_made) {
    if (!is_made) {
        tdi_tiled_fail(in, (tdi_Origin){in->path}, "%s", td_error());
        tdi_tiled_give_up(in);
    }
    return is_made;
}

void *tdi_tiled_allocate(tdi_TiledImport *in, int count, size_t size) {
    void *items = td_allocate(in->arena, (size_t)count * size + 1, 8);
    return tdi_tiled_made(in, items) ? memset(items, 0, (size_t)count * size) : NULL;
}

static const tdi_Node *member(const tdi_Node *record, const char *key) {
    const tdi_Node *node = tdi_node_get(record, key);
    return !node || node->kind == TD_DATA_NULL || (node->kind == TD_DATA_TEXT && !*node->text) ? NULL : node;
}

static bool expected(tdi_TiledImport *in, const tdi_Node *node, const char *what) {
    tdi_node_expected(node, node->key, "%s", what);
    return tdi_tiled_report(in);
}

bool tdi_tiled_parse_number(const tdi_Node *node, double *number) {
    if (tdi_node_is_number(node)) {
        *number = tdi_node_to_number(node);
        return true;
    }
    if (node->kind != TD_DATA_TEXT)
        return false;
    const char *at = node->text + strspn(node->text, " ");
    return tdi_parse_f64(&at, number) && !at[strspn(at, " ")] && isfinite(*number);
}

double tdi_tiled_number(tdi_TiledImport *in, const tdi_Node *record, const char *key, double otherwise) {
    const tdi_Node *node = member(record, key);
    double number;
    if (node && tdi_tiled_parse_number(node, &number) && fabs(number) <= TDI_TILED_MAX_PIXELS)
        return number;
    if (node)
        expected(in, node, "a number from -100000000 to 100000000");
    return otherwise;
}

float tdi_tiled_fraction(tdi_TiledImport *in, const tdi_Node *record, const char *key, float otherwise) {
    double number = tdi_tiled_number(in, record, key, otherwise);
    return number <= 0 ? 0 : number > 1 ? 1 : (float)number;
}

td_Vec2 tdi_tiled_pair(tdi_TiledImport *in, const tdi_Node *record, const char *x, const char *y,
                       td_Vec2 otherwise) {
    otherwise.x = (float)tdi_tiled_number(in, record, x, otherwise.x);
    otherwise.y = (float)tdi_tiled_number(in, record, y, otherwise.y);
    return otherwise;
}

int64_t tdi_tiled_integer(tdi_TiledImport *in, const tdi_Node *record, const char *key, int64_t least,
                          int64_t most, int64_t otherwise) {
    const tdi_Node *node = member(record, key);
    double number;
    if (!node && otherwise >= least)
        return otherwise;
    if (node && tdi_tiled_parse_number(node, &number) && number >= (double)least && number <= (double)most &&
        number == floor(number))
        return (int64_t)number;
    char range[80];
    snprintf(range, sizeof range, "a whole number from %lld to %lld", (long long)least, (long long)most);
    if (node)
        expected(in, node, range);
    else
        tdi_tiled_fail(in, record->origin, "%s is missing; expected %s", key, range);
    return otherwise;
}

bool tdi_tiled_flag(tdi_TiledImport *in, const tdi_Node *record, const char *key, bool otherwise) {
    const tdi_Node *node = member(record, key);
    double number;
    if (!node)
        return otherwise;
    if (node->kind == TD_DATA_BOOL)
        return node->flag;
    if (tdi_tiled_parse_number(node, &number))
        return number != 0;
    if (node->kind == TD_DATA_TEXT && (strcmp(node->text, "true") == 0 || strcmp(node->text, "false") == 0))
        return *node->text == 't';
    expected(in, node, "true or false, or 1 or 0");
    return otherwise;
}

const char *tdi_tiled_text(tdi_TiledImport *in, const tdi_Node *record, const char *key,
                           const char *otherwise) {
    const tdi_Node *node = member(record, key);
    return node && (node->kind == TD_DATA_TEXT || expected(in, node, "text")) ? node->text : otherwise;
}

int tdi_tiled_choice(tdi_TiledImport *in, const tdi_Node *record, const char *key, const char *const *names) {
    const char *name = tdi_tiled_text(in, record, key, names[0]);
    int count = 0;
    for (; names[count]; count++)
        if (strcmp(names[count], name) == 0)
            return count;
    char shown[TDI_DESCRIPTION_SIZE];
    td_error_set("%s is %s, which is not supported", key, tdi_describe_text(name, shown));
    tdi_error_add_choices(name, names, count);
    tdi_origin_blame(member(record, key)->origin);
    tdi_tiled_report(in);
    return 0;
}

bool tdi_tiled_parse_colour(const char *text, uint8_t rgba[4]) {
    text += *text == '#';
    size_t length = strspn(text, "0123456789abcdefABCDEF");
    if (text[length] || (length != 6 && length != 8))
        return false;
    uint32_t argb = 0xff;
    for (; *text; text++)
        argb = argb << 4 | (uint32_t)(*text <= '9' ? *text - '0' : (*text | 0x20) - 'a' + 10);
    rgba[0] = (uint8_t)(argb >> 16), rgba[1] = (uint8_t)(argb >> 8), rgba[2] = (uint8_t)argb;
    rgba[3] = (uint8_t)(argb >> 24);
    return true;
}

td_Colour tdi_tiled_colour(tdi_TiledImport *in, const tdi_Node *record, const char *key,
                           td_Colour otherwise) {
    const char *text = tdi_tiled_text(in, record, key, NULL);
    uint8_t rgba[4];
    if (text && *text == '#' && tdi_tiled_parse_colour(text, rgba))
        return td_colour((float)rgba[0] / 255, (float)rgba[1] / 255, (float)rgba[2] / 255,
                         (float)rgba[3] / 255);
    char shown[TDI_DESCRIPTION_SIZE];
    if (text)
        tdi_cooking_warn(in->cooking, member(record, key)->origin,
                         "%s is %s, which is ignored; expected #RRGGBB or #AARRGGBB", key,
                         tdi_describe_text(text, shown));
    return otherwise;
}

const tdi_Node *tdi_tiled_record(tdi_TiledImport *in, const tdi_Node *record, const char *key) {
    const tdi_Node *node = member(record, key);
    return node && (node->kind == TD_DATA_RECORD || expected(in, node, "an object")) ? node : NULL;
}

const tdi_Node *tdi_tiled_list(tdi_TiledImport *in, const tdi_Node *record, const char *key) {
    static const tdi_Node none = {TD_DATA_LIST};
    const tdi_Node *list = member(record, key);
    if (!list || (list->kind != TD_DATA_LIST && !expected(in, list, "a list")))
        return &none;
    for (int i = 0; i < list->count; i++) {
        if (list->items[i]->kind == TD_DATA_RECORD)
            continue;
        char what[80];
        snprintf(what, sizeof what, "%s[%d]", key, i);
        tdi_node_expected(list->items[i], what, "an object");
        tdi_tiled_report(in);
        return &none;
    }
    return list;
}

const char *tdi_tiled_kind(tdi_TiledImport *in, const tdi_Node *record, const char *otherwise) {
    return tdi_tiled_text(in, record, "class", tdi_tiled_text(in, record, "type", otherwise));
}

const tdi_Input *tdi_tiled_read(tdi_TiledImport *in, const tdi_Node *record, const char *key) {
    const char *path = tdi_tiled_text(in, record, key, NULL);
    if (!path)
        return NULL;
    const tdi_Input *input =
        tdi_cooking_read(in->cooking, (tdi_Mention){member(record, key)->origin, path, true});
    if (!input)
        tdi_tiled_report(in);
    return input;
}

const tdi_Node *tdi_tiled_parse(tdi_TiledImport *in, const tdi_Input *input) {
    const tdi_Node *root =
        (tdi_tiled_is_json(input) ? tdi_tiled_parse_json : tdi_tiled_parse_xml)(in->arena, input);
    if (root && (root->kind == TD_DATA_RECORD || tdi_node_expected(root, "the file", "an object")))
        return root;
    tdi_tiled_report(in);
    return NULL;
}

tdi_Slice tdi_tiled_write_text(tdi_TiledImport *in, const char *text) {
    if (!*text ||
        !tdi_tiled_spend(in, (tdi_Origin){in->path}, (int64_t)strlen(text) / TDI_TILED_TEXT_A_THING))
        return in->empty_text;
    return tdi_blob_add_text(&in->blob, text);
}
