#include "work.h"

#include <TaskScheduler.h>

#include <vector>

namespace {

struct Scheduler : enki::TaskScheduler {
    Scheduler() {
        enki::TaskSchedulerConfig config;
        config.numTaskThreadsToCreate = THREADS - 1;
        config.profilerCallbacks.threadStart = [](uint32_t thread) { bench_pin(int(thread)); };
        Initialize(config);
    }
};

struct Empty final : enki::ITaskSet {
    void ExecuteRange(enki::TaskSetPartition, uint32_t) override {
        work_nothing(nullptr);
    }
};

struct Add final : enki::ITaskSet {
    Add() : ITaskSet(LOOP_FLOATS, LOOP_CHUNK) {}
    void ExecuteRange(enki::TaskSetPartition range, uint32_t) override {
        work_add(int(range.start), int(range.end), nullptr);
    }
};

double empty_trial(void *) {
    std::vector<Empty> tasks(EMPTY_JOBS);
    Scheduler scheduler;
    return work_time(work_time_empty, [&] {
        for (Empty &task : tasks)
            scheduler.AddTaskSetToPipe(&task);
        scheduler.WaitforAll();
    });
}

double loop_trial(void *) {
    Add task;
    Scheduler scheduler;
    return work_time(work_time_loop, [&] {
        for (int call = 0; call < LOOP_CALLS; call++) {
            scheduler.AddTaskSetToPipe(&task);
            scheduler.WaitforTask(&task);
        }
    });
}

// A graph is started from one task and awaited through one, so it has a root and an end.
double graph_trial(void *) {
    std::vector<Empty> nodes(GRAPH_NODES);
    Empty root;
    enki::ICompletable end;
    std::vector<enki::Dependency> edges(2 * GRAPH_NODES);
    auto edge = edges.begin();
    for (int node = 0; node < GRAPH_NODES; node++) {
        if (node < GRAPH_WIDTH)
            nodes[node].SetDependency(*edge++, &root);
        for (int which = 0; which < 2 && node >= GRAPH_WIDTH; which++)
            nodes[node].SetDependency(*edge++, &nodes[work_predecessor(node, which)]);
        if (node >= GRAPH_NODES - GRAPH_WIDTH)
            end.SetDependency(*edge++, &nodes[node]);
    }
    Scheduler scheduler;
    return work_time(work_time_graph, [&] {
        scheduler.AddTaskSetToPipe(&root);
        scheduler.WaitforTask(&end);
    });
}

} // namespace

const Driver ENKITS_DRIVER = {{empty_trial, loop_trial, graph_trial}};
