#include "host/import/table/table.h"

#include "host/files/text_file.h"
#include "host/import/table/csv.h"

#include <stdlib.h>

static void include_paths(tdi_Cooking *cooking, const tdi_Node *node) {
    if (node->kind == TD_DATA_TEXT)
        tdi_cooking_refer_if_path(cooking, node->origin, node->text);
    for (int i = 0; i < node->count; i++)
        include_paths(cooking, node->items[i]);
}

static bool emit(tdi_Cooking *cooking, const tdi_Node *root) {
    if (!root)
        return false;
    include_paths(cooking, root);
    tdi_TextBuilder blob = {td_system_allocator()};
    bool emitted = tdi_node_write(root, &blob, &(tdi_Slice){0}) &&
                   tdi_cooking_emit(cooking, &(tdi_Product){NULL, TD_ASSET_TABLE, blob.data, blob.length});
    tdi_text_free(&blob);
    return emitted;
}

static bool compile_json(tdi_Cooking *cooking, const tdi_Input *input) {
    return emit(cooking, tdi_node_parse(tdi_cooking_arena(cooking), input->path, input->bytes, input->size));
}

static bool compile_csv(tdi_Cooking *cooking, const tdi_Input *input) {
    tdi_CsvSettings settings = {.separator = tdi_cooking_setting(cooking, "separator"),
                                .decimal = tdi_cooking_setting(cooking, "decimal"),
                                .header_line = tdi_cooking_setting(cooking, "header_line"),
                                .key = tdi_cooking_setting(cooking, "key"),
                                .columns = tdi_cooking_setting(cooking, "columns")};
    char *text = tdi_text_decode(input->path, input->bytes, input->size);
    bool emitted =
        text && emit(cooking, tdi_csv_table(tdi_cooking_arena(cooking), input->path, text, &settings));
    free(text);
    return emitted;
}

const tdi_Rule tdi_json_table_rule = {"JSON table", 1, (const char *const[]){".json", NULL},
                                      .settings = (const char *const[]){NULL}, .compile = compile_json};

const tdi_Rule tdi_csv_table_rule = {
    "CSV table", 1, (const char *const[]){".csv", ".tsv", NULL},
    .settings = (const char *const[]){"separator", "decimal", "header_line", "key", "columns", NULL},
    .compile = compile_csv};
