// A game's own rules: a program turns the source into a file that one of the engine's rules can read.
#include "base/assets/path.h"
#include "base/platform/limited.h"
#include "base/platform/stamp.h"
#include "host/cook/cooking.h"

#include "host/cook/pattern.h"
#include "host/files/text_file.h"

#include <stdio.h>
#include <stdlib.h>

#define MAX_LIST_SIZE (UINT64_C(16) << 20)

typedef struct Export {
    tdi_Cooking *cooking;
    const tdi_Exporter *exporter;
    char game[TDI_MAX_PATH], work[TDI_MAX_PATH]; // absolute
    char input[TDI_MAX_PATH], output[TDI_MAX_PATH], list[TDI_MAX_PATH];
    tdi_LimitedRun run;
    tdi_FileInfo start; // of the folder, made just before the run
} Export;

static bool fail(const Export *export, const char *what) {
    const char *said = export->run.output;
    while ((*said & 0xc0) == 0x80)
        said++; // the start was cut off
    size_t length = strlen(said);
    while (length && (said[length - 1] == '\n' || said[length - 1] == '\r'))
        length--;
    tdi_Origin rule = export->exporter->whole->origin;
    return td_error_set("%s: %s, the exporter at %s:%d, %s%s%.*s", export->cooking->unit->path,
                        export->exporter->run->items[0]->text, rule.file, rule.line, what, length ? "\n" : "",
                        (int)length, said);
}

static bool find_places(Export *export) {
    const tdi_Cook *cook = export->cooking->cook;
    char cache[TDI_MAX_PATH], source[TDI_MAX_PATH];
    // The input is given from the game's folder, so that what the program makes does not depend on where that
    // is.
    if (!tdi_path_absolute(cook->options.folder, export->game) ||
        !tdi_path_absolute(cook->options.cache, cache) ||
        !tdi_sources_locate(cook->sources, export->cooking->unit->path, source))
        return false;
    const char *input = source + strlen(export->game) + 1;
    return tdi_path_format(export->input, "%s%s", input[0] == '-' ? "./" : "", input) &&
           tdi_path_format(export->work, "%s/" TDI_WORK_FOLDER "/%llx", cache,
                           (unsigned long long)export->cooking->unit->id) &&
           tdi_path_format(export->output, "%s/output%s", export->work, export->exporter->output) &&
           tdi_path_format(export->list, "%s/inputs", export->work);
}

static const char *expand(const Export *export, const char *argument) {
    const char *const names[] = {"{input}", "{output}", "{inputs}"};
    const char *const values[] = {export->input, export->output, export->list};
    tdi_TextBuilder text = {&export->cooking->arena.allocator};
    while (*argument) {
        int i = 0;
        while (i < TD_COUNT(names) && strncmp(argument, names[i], strlen(names[i])) != 0)
            i++;
        if (i < TD_COUNT(names))
            tdi_text_append(&text, values[i]);
        else
            tdi_text_append_char(&text, *argument);
        argument += i < TD_COUNT(names) ? strlen(names[i]) : 1;
    }
    return text.failed ? NULL : tdi_text_string(&text);
}

// Any argument that names a file of the game is an input, such as the exporter's own script.
static void note_argument(Export *export, const char *argument) {
    char path[TD_MAX_ASSET_PATH];
    if (!strchr(argument, '{') && tdi_asset_path_tidy(NULL, argument, path) && path[0] &&
        !tdi_asset_path_leaves(path))
        tdi_cooking_ask(export->cooking, TDI_ASK_TOOL, (tdi_Mention){export->exporter->run->origin, path});
}

static bool note_declared_inputs(Export *export) {
    const tdi_Node *run = export->exporter->run, *inputs = export->exporter->inputs;
    for (int i = 0; i < run->count; i++)
        note_argument(export, run->items[i]->text);
    for (int i = 0; inputs && i < inputs->count; i++) {
        tdi_Mention mention = {inputs->items[i]->origin, inputs->items[i]->text};
        if (!tdi_pattern_check(mention.text))
            return tdi_origin_blame(mention.origin);
        if (!tdi_cooking_ask(export->cooking, TDI_ASK_TOOLS, mention) && !strpbrk(mention.text, "*?")) {
            td_error_set("cannot find the input \"%s\"", mention.text);
            return tdi_origin_blame(mention.origin);
        }
    }
    return true;
}

static bool run_program(Export *export) {
    const tdi_Node *run = export->exporter->run;
    const char **arguments =
        tdi_arena_zeroed(&export->cooking->arena, (size_t)run->count + 1, sizeof *arguments);
    for (int i = 0; i < run->count; i++)
        if (!arguments || !(arguments[i] = expand(export, run->items[i]->text)))
            return false;
    char program[TDI_MAX_PATH], what[TD_MAX_ERROR];
    if (strchr(arguments[0], '/') && tdi_path_format(program, "%s/%s", export->game, arguments[0]) &&
        tdi_file_info(program, NULL))
        arguments[0] = program;
    export->run = (tdi_LimitedRun){arguments, export->game, export->exporter->timeout_ms};
    if (!tdi_process_run_limited(&export->run))
        snprintf(what, sizeof what, "cannot be run%s", strrchr(td_error(), ':'));
    else if (export->run.has_timed_out)
        snprintf(what, sizeof what, "was stopped after %s s; give it a longer \"timeout\" if it needs one",
                 TDI_F64_TEXT(export->run.milliseconds / 1000.0));
    else if (export->run.status != 0)
        tdi_child_describe_status(export->run.status, what + snprintf(what, sizeof what, "failed with "),
                                  128);
    else
        return true;
    return fail(export, what);
}

static const tdi_Input *read_written(const Export *export, const char *path, uint64_t most) {
    tdi_Arena *arena = &export->cooking->arena;
    tdi_FileStamp stamp;
    uint64_t size;
    if (!tdi_file_stamp(path, &stamp) || !stamp.is_regular || stamp.size > most)
        return NULL;
    uint8_t *bytes = tdi_arena_zeroed(arena, 1, stamp.size + 1);
    if (!bytes || !tdi_file_peek(path, bytes, stamp.size, &size))
        return NULL;
    tdi_TextBuilder name = {&arena->allocator};
    tdi_text_printf(&name, "%s%s", export->cooking->unit->path, export->exporter->output);
    return name.failed ? NULL
                       : tdi_arena_copy(arena, &(tdi_Input){name.data, bytes, stamp.size}, sizeof(tdi_Input));
}

// These are hashed only after the run, which may have read an earlier version of one that was saved
// meanwhile. Its answer is spoilt, so that the next cook runs the program again.
static void distrust_fresh_inputs(const Export *export, int first) {
    const td_Array *questions = &export->cooking->outcome.questions;
    tdi_FileInfo end, info;
    if (!tdi_file_remove(export->list) || !tdi_file_info(export->work, &end))
        return;
    for (int i = first; i < questions->count; i++) {
        tdi_Question *question = td_array_at(questions, i);
        char path[TDI_MAX_PATH];
        if (tdi_sources_locate(export->cooking->cook->sources, question->mention.text, path) &&
            tdi_file_info(path, &info) && info.modified_ns > export->start.modified_ns &&
            info.modified_ns <= end.modified_ns)
            question->answer++;
    }
}

// Files outside the game, such as the program's own libraries, are passed over.
static bool note_discovered_inputs(Export *export) {
    if (tdi_file_is_absent(export->list))
        return true;
    const tdi_Input *list = read_written(export, export->list, MAX_LIST_SIZE);
    char *text = list ? tdi_text_decode("{inputs}", list->bytes, list->size) : NULL;
    if (!text)
        return fail(export, "wrote {inputs} that cannot be read; expected text with a path on each line");
    size_t prefix = strlen(export->game);
    int first = export->cooking->outcome.questions.count;
    for (char *line = text, *next; *line; line = next) {
        next = line + strcspn(line, "\n");
        if (*next)
            *next++ = 0;
        for (char *slash = line; (slash = strchr(slash, '\\'));)
            *slash = '/';
        note_argument(export, strncmp(line, export->game, prefix) == 0 && line[prefix] == '/'
                                  ? line + prefix + 1
                                  : line);
    }
    free(text);
    distrust_fresh_inputs(export, first);
    return true;
}

const tdi_Input *tdi_cooking_export(tdi_Cooking *cooking, const tdi_Exporter *exporter) {
    Export *export = tdi_arena_zeroed(&cooking->arena, 1, sizeof *export);
    if (!export)
        return NULL;
    export->cooking = cooking;
    export->exporter = exporter;
    if (!note_declared_inputs(export) || !find_places(export) || !tdi_folder_make(export->work) ||
        !tdi_file_info(export->work, &export->start))
        return NULL;
    bool has_run = run_program(export);
    char message[TD_MAX_ERROR];
    snprintf(message, sizeof message, "%s", td_error());
    // Also after a failure, so that mending one of them is noticed.
    bool ok = note_discovered_inputs(export) && has_run;
    const tdi_Input *input = ok ? read_written(export, export->output, TDI_MAX_SOURCE_SIZE) : NULL;
    if (ok && !input)
        fail(export, "wrote no file of up to 1 GB at {output}");
    if (has_run)
        snprintf(message, sizeof message, "%s", td_error());
    tdi_folder_remove(export->work);
    td_error_set("%s", message);
    return input;
}
