#include "steady.h"

#include "host/run/state.h"
#include "tandem/query.h"

static bool look(const td_Frame *frame, void *user) {
    (void)user;
    return td_query_count(frame->world, &(td_Query){{td_read(TD_TRANSFORM)}}) > 0;
}

bool steady_open(Steady *steady, td_Schedule schedule, int warm_frames) {
    tdi_RunOptions options = {.game = TANDEM_SOURCE_DIR "/examples/swarm",
                              .headless = true,
                              .ticks = UINT64_MAX,
                              .threads = 2,
                              .schedule = schedule,
                              .simd = td_simd_best(),
                              .random_input = true};
    steady->run = tdi_run_open(&options);
    steady->engine = steady->run && tdi_run_begin(steady->run, look) ? steady->run->engine : NULL;
    HeapCalls warming;
    return steady->engine && td_engine_watch(steady->engine, TD_TRANSFORM) &&
           steady_play(steady, warm_frames, &warming);
}

void steady_close(Steady *steady) {
    tdi_run_end(steady->run, true);
    tdi_run_close(steady->run);
}

bool steady_play(Steady *steady, int frames, HeapCalls *calls) {
    HeapCalls before = heap_calls();
    bool ok = true;
    for (int i = 0; ok && i < frames; i++)
        ok = td_engine_frame(steady->engine, 1000000000 / 60 + 1);
    HeapCalls after = heap_calls();
    *calls = (HeapCalls){after.allocations - before.allocations, after.mappings - before.mappings,
                         after.commits - before.commits};
    return ok;
}
