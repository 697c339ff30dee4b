// From the roots outwards, in waves. The files of a wave are cooked in parallel, and then what they lead to
// is added in order, so that the way to each file is a shortest one and the same every time.
#include "host/cook/hash.h"
#include "host/cook/state.h"

typedef struct Wave Wave;
struct Wave {
    tdi_Cook *cook;
    void (*work)(Wave *wave, int index, tdi_Lane *lane);
    atomic_int next;
    int end;
    tdi_Mutex progress_lock;
    int done;
};

int tdi_cook_index(const td_HashMap *by_path, const char *path) {
    uint64_t key = tdi_cook_hash_text(0, path);
    const int *index = td_hash_map_get(by_path, &key);
    return index ? *index : -1;
}

static void work_in_lane(int begin, int end, void *user) {
    Wave *wave = user;
    (void)end;
    for (int index; (index = atomic_fetch_add(&wave->next, 1)) < wave->end;)
        wave->work(wave, index, &wave->cook->lanes[begin]);
}

// Files differ so much in cost that each thread takes one at a time.
static void run_wave(Wave wave) {
    td_Jobs *jobs = wave.cook->options.jobs;
    int left = wave.end - wave.next, threads = td_jobs_thread_count(jobs);
    td_parallel_for(jobs, left < threads ? left : threads, 1, work_in_lane, &wave);
}

static void find_root(Wave *wave, int index, tdi_Lane *lane) {
    tdi_Cook *cook = wave->cook;
    tdi_Edge *edge = td_array_at(&cook->root_edges, index);
    td_Asset id;
    *edge = tdi_cook_edge(cook, cook->options.roots[index].mention, &lane->arena.allocator, &id);
    edge->is_warning |=
        edge->absent && cook->options.forgives_missing && cook->options.roots[index].may_be_absent;
}

// Asks the outcome's questions again, and says whether all the answers are as they were. With `to_the_end` it
// goes on after one that is not, and skips those that give no edge.
static bool review(tdi_Cook *cook, const tdi_Unit *unit, const tdi_Outcome *outcome, td_Array *edges,
                   bool to_the_end) {
    const tdi_Question *questions = outcome->questions.items;
    td_array_resize(edges, 0);
    for (int i = 0; i < outcome->questions.count; i++)
        if (!(to_the_end && questions[i].topic == TDI_ASK_SOURCE) &&
            tdi_cook_answer(cook, unit, &questions[i], edges) != questions[i].answer && !to_the_end)
            return false;
    return true;
}

static void bring_up_to_date(tdi_Cook *cook, tdi_Unit *unit, tdi_Lane *lane) {
    unit->edges = unit->former_edges = td_array(&lane->arena.allocator, sizeof(tdi_Edge));
    unit->outcome = unit->good = tdi_cook_recall(cook, unit->path);
    if (unit->good && review(cook, unit, unit->good, &unit->edges, false))
        return;
    unit->was_compiled = true;
    if (tdi_database_has_failed(cook->database) || !(unit->outcome = tdi_cook_compile(cook, unit, lane)))
        return;
    review(cook, unit, unit->outcome, &unit->edges, true);
    if (!unit->outcome->has_failed)
        unit->good = unit->outcome;
    else if (unit->good)
        review(cook, unit, unit->good, &unit->former_edges, true);
}

static void cook_unit(Wave *wave, int index, tdi_Lane *lane) {
    tdi_Cook *cook = wave->cook;
    tdi_Unit *unit = td_array_at(&cook->units, index);
    bring_up_to_date(cook, unit, lane);
    if (!cook->options.progress)
        return;
    tdi_mutex_lock(&wave->progress_lock);
    cook->options.progress(++wave->done, wave->end, unit->path, cook->options.user);
    tdi_mutex_unlock(&wave->progress_lock);
}

// Gives the index of the item with that path, which is `item` if there was none.
static int add_once(tdi_Cook *cook, td_Array *items, td_HashMap *by_path, const char *path,
                    const void *item) {
    int index = tdi_cook_index(by_path, path);
    uint64_t key = tdi_cook_hash_text(0, path);
    if (index >= 0 || !tdi_cook_got(cook, td_array_push(items, item)))
        return index;
    index = items->count - 1;
    tdi_cook_got(cook, td_hash_map_put(by_path, &key, &index));
    return index;
}

static void add_unit(tdi_Cook *cook, const tdi_Edge *edge, int link) {
    if (edge->path && !edge->is_read)
        add_once(cook, &cook->units, &cook->unit_by_path, edge->path,
                 &(tdi_Unit){edge->path, edge->id, link});
}

static void follow(tdi_Cook *cook, const tdi_Edge *edge, int from, const char *reason) {
    if (!edge->path)
        return;
    // The mention may be in a file that the cooked one has read, such as a map's tileset.
    int holder = from >= 0 ? tdi_cook_index(&cook->link_by_path, edge->origin.file) : -1;
    tdi_CookLink fresh = {edge->path, holder >= 0 ? holder : from, edge->origin, reason, true};
    int link = add_once(cook, &cook->links, &cook->link_by_path, edge->path, &fresh);
    if (link >= 0)
        ((tdi_CookLink *)cook->links.items)[link].is_only_read &= edge->is_read;
    add_unit(cook, edge, link);
}

static void add_all_units(tdi_Cook *cook, td_Array edges) {
    for (int i = 0; i < edges.count; i++)
        add_unit(cook, td_array_at(&edges, i), -1);
}

static void spread(tdi_Cook *cook, int begin) {
    for (int end; (end = cook->units.count) > begin; begin = end) {
        run_wave((Wave){cook, cook_unit, begin, end, .done = begin});
        for (int i = begin; i < end; i++) {
            tdi_Unit unit = *(tdi_Unit *)td_array_at(&cook->units, i);
            for (int k = 0; unit.link >= 0 && k < unit.edges.count; k++)
                follow(cook, td_array_at(&unit.edges, k), unit.link, NULL);
            if (unit.link < 0) {
                add_all_units(cook, unit.edges);
                add_all_units(cook, unit.former_edges);
            }
        }
    }
}

static const char *keep(tdi_Cook *cook, const char *text) {
    return text ? tdi_cook_got(cook, tdi_arena_text(&cook->arena, text)) : NULL;
}

void tdi_cook_reach(tdi_Cook *cook) {
    int count = cook->options.root_count;
    if (!tdi_cook_got(cook, td_array_resize(&cook->root_edges, count) ? cook : NULL))
        return;
    run_wave((Wave){cook, find_root, 0, count});
    for (int i = 0; i < count; i++) {
        tdi_Edge *edge = td_array_at(&cook->root_edges, i);
        edge->origin.file = keep(cook, edge->origin.file); // the result may outlast the roots
        follow(cook, edge, -1, keep(cook, cook->options.roots[i].reason));
    }
    spread(cook, 0);
    // The last good version of a broken file still needs what it led to.
    int reached = cook->units.count;
    for (int i = 0; i < reached; i++) {
        const tdi_Unit *unit = td_array_at(&cook->units, i);
        cook->result.compiled_count += unit->was_compiled;
        add_all_units(cook, unit->former_edges);
    }
    spread(cook, reached);
    cook->result.asset_count = reached;
    cook->result.links = cook->links.items;
    cook->result.link_count = cook->links.count;
}
