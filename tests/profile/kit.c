#include "profile/kit.h"

#include "tandem/simd.h"

void play_open(Play *play, const char *sim, tdi_RunOptions options, bool traces) {
    char path[TDI_MAX_PATH];
    assert_ok(tdi_folder_make_temporary("tandem-profile", play->folder));
    assert_ok(tdi_path_format(path, "%s/sim.lua", play->folder) && tdi_file_write(path, sim, strlen(sim)));
    assert_ok(tdi_path_format(play->trace, "%s/trace.json", play->folder));
    options.game = play->folder;
    options.headless = true;
    options.ticks = options.ticks ? options.ticks : UINT64_MAX;
    options.threads = options.threads ? options.threads : 1;
    options.simd = td_simd_best();
    options.profile = traces ? play->trace : options.profile;
    assert_ok(play->run = tdi_run_open(&options));
}

void play_close(Play *play) {
    tdi_run_close(play->run);
    assert_ok(tdi_folder_remove(play->folder));
}

Found find_spans(tdi_Profile *profile, const char *name) {
    tdi_profile_collect(profile, 0);
    Found found = {0};
    for (uint64_t i = tdi_profile_oldest(profile); i < profile->logged; i++) {
        const tdi_Span *span = tdi_profile_span(profile, i);
        if (strcmp(profile->names[span->name], name) != 0)
            continue;
        found.spans++;
        found.calls += span->kind == TDI_SPAN_TALLY ? (int)span->count : 1;
        found.deepest = span->depth > found.deepest ? span->depth : found.deepest;
        found.last = span;
    }
    return found;
}
