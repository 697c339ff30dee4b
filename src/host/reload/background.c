#include "host/reload/background.h"

#include <stdio.h>

static void run(void *user) {
    tdi_BackgroundCompile *compile = user;
    compile->ok = tdi_compile_game(compile->manifest, TANDEM_HAS_VIEW, compile->threads, &compile->result);
    snprintf(compile->error, sizeof compile->error, "%s", td_error());
    atomic_store(&compile->is_done, true);
}

bool tdi_background_compile_start(tdi_BackgroundCompile *compile, tdi_Manifest *manifest, int threads) {
    compile->manifest = manifest;
    compile->threads = threads;
    atomic_store(&compile->is_done, false);
    if (tdi_thread_start(&compile->thread, "compile", run, compile))
        return true;
    tdi_manifest_free(manifest);
    compile->manifest = NULL;
    return false;
}

bool tdi_background_compile_finish(tdi_BackgroundCompile *compile, tdi_Compiled *compiled) {
    tdi_thread_join(&compile->thread);
    tdi_manifest_free(compile->manifest);
    compile->manifest = NULL;
    *compiled = compile->result;
    return compile->ok || td_error_set("%s", compile->error);
}
