#include "host/compile/compile.h"

#include "base/core/id_literals.h"
#include "host/compile/build.h"
#include "host/compile/refusals.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// They follow $CC's own, and so win. Link-time optimisation would hide the imports. The errors are for what
// old compilers let through with a warning, to crash later. With DWARF 5, nm 2.40 names the wrong files.
#define FLAGS                                                            \
    "-std=gnu17 -O3 -gdwarf-4 -fPIC -fvisibility=hidden -fno-lto -Wall " \
    "-Werror=implicit-function-declaration "                             \
    "-Werror=incompatible-pointer-types -Werror=int-conversion -Werror=return-type " TANDEM_GAME_FLAGS

static bool find_tools(tdi_Build *build, const tdi_Manifest *manifest) {
    tdi_Tool *compiler = &build->compiler;
    *compiler = tdi_tool_find("CC", "cc");
    build->nm = tdi_tool_find("NM", "nm");
    tdi_ProcessResult version;
    if (!tdi_tool_run(compiler, (const char *[]){"--version", NULL}, &version))
        return false;
    tdi_cache_key_add(&build->compiler_key, version.output, version.output_size);
    if (version.status != 0)
        td_error_set("%s --version gave status %d; expected a C compiler, so install it or set CC\n%s",
                     compiler->words.data, version.status, version.output);
    free(version.output);
    if (version.status != 0)
        return false;

    tdi_TextBuilder flags = {.allocator = td_system_allocator()};
    tdi_text_append(&flags, FLAGS);
    tdi_refusal_flags(&flags);
    tdi_tool_add_words(compiler, tdi_text_string(&flags));
    const char *includes[] = {"-I", TANDEM_INCLUDE_FOLDER, "-iquote", manifest->folder};
    for (int i = 0; i < TD_COUNT(includes); i++)
        tdi_tool_add(compiler, includes[i]);
    tdi_cache_key_add(&build->compiler_key, compiler->words.data, compiler->words.length);
    // Another engine may refuse other imports.
    tdi_cache_key_add(&build->compiler_key, TANDEM_VERSION, sizeof TANDEM_VERSION);
    bool ok = !flags.failed;
    tdi_text_free(&flags);
    return ok;
}

// Hashes the preprocessed file, which holds every header, found as the compiler finds it now. If that
// fails the key is of the complaint, and compiling will report it.
static bool key_of(const tdi_Build *build, tdi_Unit *unit, tdi_CacheKey *key) {
    tdi_ProcessResult result;
    if (!tdi_tool_run(&build->compiler, (const char *[]){"-E", "-w", unit->source, NULL}, &result))
        return false;
    *key = build->compiler_key;
    tdi_cache_key_add(key, result.output, result.output_size);
    tdi_unit_list_files(unit, result.output);
    free(result.output);
    return true;
}

static bool identify(const tdi_Build *build, tdi_Unit *unit) {
    return key_of(build, unit, &unit->key) &&
           tdi_cache_path(build->cache.folder, unit->key, ".o", unit->object);
}

// Quotes the compiler's first error, for those who do not see the log.
static bool refuse_unit(const tdi_Unit *unit) {
    const char *line = strstr(unit->remarks, "error: ");
    if (!line)
        return td_error_set("%s does not compile", unit->source);
    while (line > unit->remarks && line[-1] != '\n')
        line--;
    return td_error_set("%s does not compile\n%.*s", unit->source, (int)strcspn(line, "\n"), line);
}

static bool compile(const tdi_Build *build, tdi_Unit *unit) {
    char draft[TDI_MAX_PATH];
    tdi_ProcessResult result;
    if (!tdi_cache_path(build->cache.work, unit->key, ".draft.o", draft) ||
        !tdi_tool_run(&build->compiler, (const char *[]){"-c", unit->source, "-o", draft, NULL}, &result))
        return false;
    unit->remarks = result.output;
    if (result.status != 0)
        return refuse_unit(unit);
    tdi_CacheKey key;
    if (!key_of(build, unit, &key))
        return false;
    if (memcmp(&key, &unit->key, sizeof key) == 0)
        return tdi_file_rename(draft, unit->object);
    // It was edited meanwhile, or uses __TIME__. The object serves this run, and is not kept.
    unit->is_unstable = true;
    return tdi_path_format(unit->object, "%s", draft);
}

static bool provide_object(const tdi_Build *build, tdi_Unit *unit) {
    return (tdi_file_info(unit->object, NULL) || compile(build, unit)) && tdi_unit_list_symbols(build, unit);
}

typedef struct Pass {
    tdi_Build *build;
    bool (*run)(const tdi_Build *build, tdi_Unit *unit);
} Pass;

static void run_pass(int begin, int end, void *user) {
    const Pass *pass = user;
    for (tdi_Unit *unit = pass->build->units + begin; unit < pass->build->units + end; unit++)
        if (!pass->run(pass->build, unit))
            snprintf(unit->error, sizeof unit->error, "%s", td_error());
}

static void log_remarks(const char *remarks) {
    for (const char *line = remarks; line && *line; line += *line == '\n') {
        int length = (int)strcspn(line, "\n");
        td_log(TD_LOG_INFO, "%.*s", length, line);
        line += length;
    }
}

// Reports in the order of the files, and leaves the first one's error.
static bool for_each_unit(Pass pass, td_Jobs *jobs) {
    td_parallel_for(jobs, pass.build->unit_count, 1, run_pass, &pass);
    const char *error = NULL;
    for (int i = 0; i < pass.build->unit_count; i++) {
        const tdi_Unit *unit = &pass.build->units[i];
        log_remarks(unit->remarks);
        if (!error && unit->error[0])
            error = unit->error;
    }
    return !error || td_error_set("%s", error);
}

static bool link_objects(tdi_Build *build, const char *library) {
    for (int i = 0; i < build->unit_count; i++)
        tdi_tool_add(&build->compiler, build->units[i].object);
    tdi_ProcessResult result;
    if (!tdi_tool_run(&build->compiler, (const char *[]){"-shared", "-o", library, "-lm", NULL}, &result))
        return false;
    log_remarks(result.output);
    free(result.output);
    return result.status == 0 || td_error_set("the game's files do not link");
}

static bool open_library(tdi_Compiled *compiled, const char *path) {
    compiled->library = tdi_library_open(path);
    compiled->image = compiled->library ? tdi_file_read(path, &compiled->image_size) : NULL;
    return compiled->image && tdi_path_format(compiled->path, "%s", path);
}

static bool make_library(tdi_Build *build, td_Jobs *jobs, tdi_CacheKey key, const char *kept,
                         tdi_Compiled *compiled) {
    char draft[TDI_MAX_PATH];
    if (!for_each_unit((Pass){build, provide_object}, jobs) || !tdi_build_check_imports(build) ||
        !tdi_cache_path(build->cache.work, key, ".draft" TDI_LIBRARY_SUFFIX, draft) ||
        !link_objects(build, draft))
        return false;
    bool keep = true;
    for (int i = 0; i < build->unit_count; i++)
        keep &= !build->units[i].is_unstable;
    if (keep && !tdi_file_rename(draft, kept))
        return false;
    if (keep)
        tdi_cache_prune(&build->cache, kept);
    if (open_library(compiled, keep ? kept : draft))
        return true;
    tdi_build_explain_missing_symbol(build);
    return false;
}

static bool provide_library(tdi_Build *build, td_Jobs *jobs, tdi_Compiled *compiled) {
    if (!for_each_unit((Pass){build, identify}, jobs))
        return false;
    tdi_CacheKey key = {0};
    for (int i = 0; i < build->unit_count; i++) {
        tdi_cache_key_add(&key, &build->units[i].key, sizeof(tdi_CacheKey));
        tdi_cache_key_add(&key, &build->units[i].is_view, sizeof(bool));
    }
    char kept[TDI_MAX_PATH];
    if (!tdi_cache_path(build->cache.folder, key, TDI_LIBRARY_SUFFIX, kept))
        return false;
    // A library is kept only once its imports have passed.
    return open_library(compiled, kept) ||
           (!compiled->library && make_library(build, jobs, key, kept, compiled));
}

// Gives the game's TD_ID("...") literals their text, for messages.
static void remember_ids(const char *path) {
    char *source = tdi_file_read(path, NULL);
    if (source)
        tdi_id_remember_literals(source);
    free(source);
}

static bool run_build(tdi_Build *build, const tdi_Manifest *manifest, int threads, tdi_Compiled *compiled) {
    for (int i = 0; i < build->unit_count; i++) {
        build->units[i].is_view = manifest->sources[i].is_view;
        build->units[i].files.allocator = td_system_allocator();
        if (!tdi_manifest_source_path(manifest, i, build->units[i].source))
            return false;
        remember_ids(build->units[i].source);
    }
    if (!find_tools(build, manifest) || !tdi_cache_open(&build->cache))
        return false;
    td_Jobs *jobs = threads != 1 && build->unit_count > 1 ? td_jobs_create(threads) : NULL;
    bool ok = provide_library(build, jobs, compiled);
    td_jobs_destroy(jobs);
    tdi_cache_close(&build->cache);
    return ok;
}

bool tdi_compile_game(const tdi_Manifest *manifest, bool with_view, int threads, tdi_Compiled *compiled) {
    *compiled = (tdi_Compiled){.files = {.allocator = td_system_allocator()}};
    int count = 0;
    while (count < manifest->source_count && (with_view || !manifest->sources[count].is_view))
        count++;
    if (count == 0)
        return true;
    tdi_Build *build = calloc(1, sizeof *build + count * sizeof(tdi_Unit));
    if (!build)
        return td_error_set("%s: out of memory", manifest->path);
    build->unit_count = count;
    bool ok = run_build(build, manifest, threads, compiled);
    for (tdi_Unit *unit = build->units; unit < build->units + count; unit++) {
        tdi_text_append_n(&compiled->files, tdi_text_string(&unit->files), unit->files.length);
        if (!unit->is_view)
            compiled->sim_length = compiled->files.length;
        tdi_text_free(&unit->files);
        free(unit->symbols);
        free(unit->remarks);
    }
    tdi_text_free(&build->compiler.words);
    tdi_text_free(&build->nm.words);
    free(build);
    return ok;
}

bool tdi_compiled_open(const tdi_Manifest *manifest, const char *path, tdi_Compiled *compiled) {
    *compiled = (tdi_Compiled){.files = {.allocator = td_system_allocator()}};
    char source[TDI_MAX_PATH];
    for (int i = 0; i < manifest->source_count; i++)
        if (!manifest->sources[i].is_view && tdi_manifest_source_path(manifest, i, source))
            remember_ids(source);
    return open_library(compiled, path);
}

tdi_Library *tdi_compiled_open_copy(const tdi_Compiled *compiled) {
    tdi_Cache cache;
    char path[TDI_MAX_PATH];
    if (!tdi_cache_open(&cache))
        return NULL;
    bool written = tdi_path_format(path, "%s/copy" TDI_LIBRARY_SUFFIX, cache.work) &&
                   tdi_file_write(path, compiled->image, compiled->image_size);
    tdi_Library *library = written ? tdi_library_open(path) : NULL;
    tdi_cache_close(&cache);
    return library;
}

void tdi_compiled_free(tdi_Compiled *compiled) {
    tdi_library_close(compiled->library);
    free(compiled->image);
    tdi_text_free(&compiled->files);
    *compiled = (tdi_Compiled){0};
}
