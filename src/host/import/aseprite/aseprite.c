// The rule: reading, the choice of layers, and what the sheet is told of them.
#include "host/import/aseprite/aseprite.h"

#include "host/import/aseprite/document.h"

#define MAX_CEL_DATA (1 << 24) // bytes

typedef enum Choice {
    UNNAMED,
    NAMED,
    HOLDS_NAMED
} Choice;

static const char *layer_path(const void *layers, int index) {
    return ((const tdi_AseLayer *)layers)[index].path;
}

// A pattern in game.json serves many files, so only a file's own settings must name layers that it has.
static bool mark_named(const tdi_AseDocument *document, const tdi_Node *name, uint8_t *choices) {
    const tdi_AseLayer *layers = document->layers.items;
    const char *path = document->sheet.origin.file;
    bool is_known = strncmp(name->origin.file, path, strlen(path)) != 0;
    for (int i = 0; i < document->layers.count; i++) {
        if (strcmp(name->text, layers[i].name) == 0 || strcmp(name->text, layers[i].path) == 0) {
            choices[i] = NAMED;
            is_known = true;
        }
    }
    if (is_known)
        return true;
    td_error_set("%s has no layer '%s'", path, name->text);
    tdi_error_add_choices_from(name->text, layer_path, layers, document->layers.count);
    return tdi_origin_blame(name->origin);
}

static bool read_choices(const tdi_AseDocument *document, const tdi_Node *names, const char *key,
                         uint8_t *choices) {
    if (names && (names->kind != TD_DATA_LIST || names->count > TDI_MAX_SHEET_NAMES))
        return tdi_node_expected(names, key, "a list of the names of layers");
    for (int i = 0; names && i < names->count; i++) {
        if (names->items[i]->kind != TD_DATA_TEXT)
            return tdi_node_expected(names->items[i], "a layer", "its name, such as \"arm\" or \"body/arm\"");
        if (!mark_named(document, names->items[i], choices))
            return false;
    }
    return true;
}

// What is named is shown, with the groups that hold it. Inside a named group, layers stay as they were saved.
static void show_only(tdi_AseLayer *layers, int count, uint8_t *choices) {
    for (int i = count - 1; i >= 0; i--)
        if (choices[i] && layers[i].parent >= 0 && !choices[layers[i].parent])
            choices[layers[i].parent] = HOLDS_NAMED;
    for (int i = 0, named_end = 0; i < count; i++) {
        layers[i].is_visible = choices[i] || (i < named_end && layers[i].is_visible);
        if (choices[i] == NAMED && layers[i].end > named_end)
            named_end = layers[i].end;
    }
}

static bool choose_layers(tdi_Cooking *cooking, tdi_AseDocument *document) {
    uint8_t shown[TDI_MAX_SHEET_NAMES] = {0}, hidden[TDI_MAX_SHEET_NAMES] = {0};
    const tdi_Node *only = tdi_cooking_setting(cooking, "layers");
    if (!read_choices(document, only, "layers", shown) ||
        !read_choices(document, tdi_cooking_setting(cooking, "hide_layers"), "hide_layers", hidden))
        return false;
    tdi_AseLayer *layers = document->layers.items;
    if (only)
        show_only(layers, document->layers.count, shown);
    for (int i = 0; i < document->layers.count; i++)
        layers[i].is_visible &= !hidden[i];
    return true;
}

// Sets (*holder)[group][key], making the records that are missing.
static bool file_under(const tdi_SheetDraft *sheet, tdi_Node **holder, const char *group, const char *key,
                       const tdi_Node *data) {
    if (!*holder && !(*holder = tdi_node(sheet->arena, sheet->origin, TD_DATA_RECORD)))
        return false;
    if (!tdi_node_get(*holder, group) &&
        !tdi_node_append(sheet->arena, *holder, group, tdi_node(sheet->arena, sheet->origin, TD_DATA_RECORD)))
        return false;
    return tdi_node_set(sheet->arena, tdi_node_get(*holder, group), key, tdi_node_copy(sheet->arena, data));
}

static int64_t weigh(const tdi_Node *node) {
    size_t letters =
        (node->key ? strlen(node->key) : 0) + (node->kind == TD_DATA_TEXT ? strlen(node->text) : 0);
    int64_t bytes = (int64_t)(sizeof *node + letters);
    for (int i = 0; i < node->count; i++)
        bytes += weigh(node->items[i]);
    return bytes;
}

// Linked cels repeat their user data, so a small file could ask for any amount.
static bool gather_user_data(tdi_AseDocument *document) {
    tdi_SheetDraft *sheet = &document->sheet;
    const tdi_AseLayer *layers = document->layers.items;
    for (int i = 0; i < document->layers.count; i++)
        if (layers[i].data && !file_under(sheet, &sheet->data, "layers", layers[i].path, layers[i].data))
            return false;
    int64_t bytes = 0;
    for (int i = 0; i < document->frames.count; i++) {
        const tdi_AseFrame *frame = td_array_at(&document->frames, i);
        tdi_DraftFrame *draft = td_array_at(&sheet->frames, i);
        for (int place = frame->first_cel; place < frame->first_cel + frame->cel_count; place++) {
            const tdi_AseCel *cel = td_array_at(&document->cels, place);
            const char *path = layers[cel->layer].path;
            if (cel->data && (bytes += weigh(cel->data) + (int64_t)strlen(path)) > MAX_CEL_DATA)
                return td_error_set("its cels have more than %d bytes of user data", MAX_CEL_DATA);
            if (cel->data && !file_under(sheet, &draft->data, "cels", path, cel->data))
                return false;
        }
    }
    return true;
}

static void warn_of_twins(tdi_Cooking *cooking, const tdi_SheetDraft *sheet) {
    const tdi_DraftTag *tags = sheet->tags.items;
    for (int i = 0; i < sheet->tags.count; i++) {
        for (int earlier = 0; earlier < i; earlier++) {
            if (strcmp(tags[i].name, tags[earlier].name) == 0) {
                tdi_cooking_warn(cooking, sheet->origin,
                                 "two tags are named '%s'; only the first can be played", tags[i].name);
                return;
            }
        }
    }
}

static bool compile(tdi_Cooking *cooking, const tdi_Input *input) {
    tdi_AseDocument document;
    if (!tdi_ase_read(tdi_cooking_arena(cooking), input, &document) || !gather_user_data(&document))
        return tdi_origin_blame(document.sheet.origin);
    if (!choose_layers(cooking, &document))
        return false;
    if (!tdi_ase_compose(&document))
        return tdi_origin_blame(document.sheet.origin);
    warn_of_twins(cooking, &document.sheet);
    return tdi_sheet_emit(cooking, &document.sheet);
}

bool tdi_aseprite_recognises(const tdi_Input *input) {
    return input->size >= 6 && memcmp(input->bytes + 4, "\xe0\xa5", 2) == 0;
}

bool tdi_aseprite_first_frame(td_Allocator *arena, const tdi_Input *input, tdi_Pixels *pixels) {
    tdi_AseDocument document;
    if (!tdi_ase_read(arena, input, &document) || !td_array_resize(&document.frames, 1) ||
        !tdi_ase_compose(&document))
        return tdi_origin_blame(document.sheet.origin);
    const tdi_DraftFrame *frame = document.sheet.frames.items;
    size_t stride = 4 * (size_t)document.sheet.width, size = stride * (size_t)document.sheet.height;
    *pixels = (tdi_Pixels){document.sheet.width, document.sheet.height, td_allocate(arena, size, 16)};
    if (!pixels->rgba)
        return false;
    memset(pixels->rgba, 0, size);
    size_t row = 4 * (size_t)frame->area.width;
    for (int y = 0; frame->rgba && y < frame->area.height; y++)
        memcpy(pixels->rgba + (size_t)(frame->area.y + y) * stride + 4 * (size_t)frame->area.x,
               frame->rgba + (size_t)y * row, row);
    return true;
}

const tdi_Rule tdi_aseprite_rule = {
    .name = "aseprite",
    .version = 1,
    .endings = (const char *const[]){".aseprite", ".ase", NULL},
    .settings = (const char *const[]){"layers", "hide_layers", TDI_IMAGE_SETTINGS, NULL},
    .compile = compile,
    .has_placeholder = true,
};
