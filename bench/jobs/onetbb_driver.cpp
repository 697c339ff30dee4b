#include "work.h"

#include <oneapi/tbb/flow_graph.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>
#include <oneapi/tbb/task_scheduler_observer.h>

#include <deque>

namespace {

struct Pinner : tbb::task_scheduler_observer {
    explicit Pinner(tbb::task_arena &arena) : task_scheduler_observer(arena) {
        observe(true);
    }
    ~Pinner() override {
        observe(false);
    }
    // A worker enters again whenever it has dozed off, and pinning is a system call.
    void on_scheduler_entry(bool is_worker) override {
        static thread_local bool pinned;
        if (is_worker && !pinned)
            bench_pin(tbb::this_task_arena::current_thread_index());
        pinned = true;
    }
};

template <typename Trial> double in_arena(Trial trial) {
    // oneTBB counts the cores of the thread that first calls it.
    bench_pin(-1);
    tbb::task_arena arena(THREADS);
    arena.initialize();
    Pinner pinner(arena);
    bench_pin(0);
    return arena.execute(trial);
}

double empty_trial(void *) {
    return in_arena([] {
        return work_time(work_time_empty, [] {
            tbb::task_group group;
            for (int i = 0; i < EMPTY_JOBS; i++)
                group.run([] { work_nothing(nullptr); });
            group.wait();
        });
    });
}

double loop_trial(void *) {
    return in_arena([] {
        tbb::task_group_context context;
        tbb::blocked_range<int> all(0, LOOP_FLOATS, LOOP_CHUNK);
        auto add = [](const tbb::blocked_range<int> &range) {
            work_add(range.begin(), range.end(), nullptr);
        };
        return work_time(work_time_loop, [&] {
            for (int call = 0; call < LOOP_CALLS; call++)
                tbb::parallel_for(all, add, tbb::simple_partitioner(), context);
        });
    });
}

double graph_trial(void *) {
    using tbb::flow::continue_msg;
    return in_arena([] {
        tbb::flow::graph graph;
        std::deque<tbb::flow::continue_node<continue_msg, tbb::flow::lightweight>> nodes;
        for (int node = 0; node < GRAPH_NODES; node++) {
            nodes.emplace_back(graph, [](const continue_msg &) noexcept { work_nothing(nullptr); });
            for (int which = 0; which < 2 && node >= GRAPH_WIDTH; which++)
                tbb::flow::make_edge(nodes[work_predecessor(node, which)], nodes[node]);
        }
        return work_time(work_time_graph, [&] {
            for (int node = 0; node < GRAPH_WIDTH; node++)
                nodes[node].try_put(continue_msg());
            graph.wait_for_all();
        });
    });
}

} // namespace

const Driver ONETBB_DRIVER = {{empty_trial, loop_trial, graph_trial}};
