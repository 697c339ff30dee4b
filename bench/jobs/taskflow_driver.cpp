#include "work.h"

#include <taskflow/taskflow.hpp>

#include <vector>

namespace {

struct Pinner : tf::WorkerInterface {
    void scheduler_prologue(tf::Worker &worker) override {
        bench_pin(int(worker.id()));
    }
    void scheduler_epilogue(tf::Worker &, std::exception_ptr) override {}
};

// Passes run on a worker, which helps while it waits. From outside, each would cost a sleep and a wake-up.
template <typename Pass> double time_on_worker(double (*timer)(WorkPass *, void *), Pass pass) {
    tf::Executor executor(THREADS, tf::make_worker_interface<Pinner>());
    return executor.async([&] { return work_time(timer, [&] { pass(executor); }); }).get();
}

double empty_trial(void *) {
    return time_on_worker(work_time_empty, [](tf::Executor &executor) {
        tf::TaskGroup group = executor.task_group();
        for (int i = 0; i < EMPTY_JOBS; i++)
            group.silent_async([] { work_nothing(nullptr); });
        group.corun();
    });
}

double loop_trial(void *) {
    tf::Taskflow flow;
    for (int begin = 0; begin < LOOP_FLOATS; begin += LOOP_CHUNK)
        flow.emplace([begin] { work_add(begin, begin + LOOP_CHUNK, nullptr); });
    return time_on_worker(work_time_loop, [&](tf::Executor &executor) {
        for (int call = 0; call < LOOP_CALLS; call++)
            executor.corun(flow);
    });
}

double graph_trial(void *) {
    tf::Taskflow flow;
    std::vector<tf::Task> nodes;
    for (int node = 0; node < GRAPH_NODES; node++) {
        nodes.push_back(flow.emplace([] { work_nothing(nullptr); }));
        for (int which = 0; which < 2 && node >= GRAPH_WIDTH; which++)
            nodes[work_predecessor(node, which)].precede(nodes[node]);
    }
    return time_on_worker(work_time_graph, [&](tf::Executor &executor) { executor.corun(flow); });
}

} // namespace

const Driver TASKFLOW_DRIVER = {{empty_trial, loop_trial, graph_trial}};
