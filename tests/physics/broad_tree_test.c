// The tree against a test of every leaf, in doubles. TANDEM_FUZZ_ROUNDS lengthens the random part.
#include "support/fuzz.h"
#include "support/test.h"

#include "sim/physics/broad/tree_nodes.h"
#include "tandem/random.h"

#include <math.h>

enum {
    MOST = 3000
};

static tdi_Tree *tree;
static td_Random stream;
static tdi_Bounds leaves[MOST];
static bool present[MOST];

typedef struct Search {
    tdi_Bounds bounds;
    td_Vec2 path;
    bool casting, narrows;
    double best;
    int visits, stop_at;
    uint8_t seen[MOST];
} Search;

static void begin(uint64_t seed) {
    tdi_tree_destroy(tree);
    assert_ok(tree = tdi_tree_create(td_system_allocator()));
    stream = td_random_stream(seed);
    memset(present, 0, sizeof present);
}

static void put(int leaf, tdi_Bounds bounds) {
    assert_ok(tdi_tree_put(tree, leaf, bounds));
    leaves[leaf] = bounds;
    present[leaf] = true;
}

static int below(int end) {
    return td_random_int(&stream, 0, end - 1);
}

static td_Vec2 within(float reach) {
    const float x = td_random_range(&stream, -reach, reach);
    return td_vec2(x, td_random_range(&stream, -reach, reach));
}

static tdi_Bounds box(td_Vec2 corner, float width, float height) {
    return (tdi_Bounds){corner, {corner.x + width, corner.y + height}};
}

static tdi_Bounds random_box(float reach) {
    const td_Vec2 corner = within(reach), size = within(below(40) ? 2 : reach);
    return box(corner, td_absf(size.x), below(10) ? td_absf(size.y) : 0);
}

static void clip(double low, double high, double travel, double *enter, double *leave) {
    if (travel != 0) {
        *enter = fmax(*enter, fmin(low / travel, high / travel));
        *leave = fmin(*leave, fmax(low / travel, high / travel));
    } else if (low > 0 || high < 0) {
        *leave = -1;
    }
}

// The fraction at which a cast meets a leaf, or the distance to it.
static double measure(const Search *search, int leaf) {
    const tdi_Bounds from = search->bounds, to = leaves[leaf];
    const double left = (double)to.min.x - from.max.x, right = (double)to.max.x - from.min.x;
    const double bottom = (double)to.min.y - from.max.y, top = (double)to.max.y - from.min.y;
    if (!search->casting) {
        const double x = fmax(fmax(left, -right), 0), y = fmax(fmax(bottom, -top), 0);
        return sqrt(x * x + y * y);
    }
    double enter = 0, leave = 1;
    clip(left, right, search->path.x, &enter, &leave);
    clip(bottom, top, search->path.y, &enter, &leave);
    return enter <= leave ? enter : INFINITY;
}

static bool note(uint32_t leaf, void *user) {
    Search *search = user;
    assert_true(present[leaf] && !search->seen[leaf]++);
    return ++search->visits != search->stop_at;
}

static float narrow(uint32_t leaf, void *user) {
    Search *search = user;
    if (search->narrows)
        search->best = fmin(search->best, measure(search, (int)leaf));
    return note(leaf, user) ? (float)search->best : -1;
}

static void run(Search *search) {
    if (search->casting)
        tdi_tree_cast(tree, search->bounds, search->path, narrow, search);
    else
        tdi_tree_near(tree, search->bounds.min, (float)search->best, narrow, search);
}

static void check(float reach) {
    assert_ok(tdi_tree_commit(tree));
    Search overlap = {.bounds = below(4) ? random_box(reach) : leaves[below(MOST)]};
    tdi_tree_overlap(tree, overlap.bounds, note, &overlap);
    Search cast = {.bounds = random_box(reach), .casting = true, .best = 1};
    cast.path = within(reach);
    cast.path.x *= (float)below(3);
    cast.narrows = below(2);
    run(&cast);
    Search nearby = {.bounds = box(within(reach), 0, 0), .best = reach / 4};
    nearby.narrows = below(2);
    run(&nearby);
    for (int leaf = 0; leaf < MOST; leaf++) {
        if (!present[leaf])
            continue;
        assert_true(overlap.seen[leaf] == tdi_bounds_overlap(overlap.bounds, leaves[leaf]));
        assert_true(cast.seen[leaf] || measure(&cast, leaf) > cast.best);
        assert_true(nearby.seen[leaf] || measure(&nearby, leaf) > nearby.best);
    }
}

static void shift(int leaf, float reach) {
    const td_Vec2 by = within(reach);
    put(leaf, (tdi_Bounds){td_vec2_add(leaves[leaf].min, by), td_vec2_add(leaves[leaf].max, by)});
}

static void change(int range, float reach) {
    const int kind = below(40);
    if (kind == 0) {
        tdi_tree_clear(tree);
        memset(present, 0, sizeof present);
    }
    for (int leaf = 0; kind % 8 == 1 && leaf < range; leaf++)
        if (present[leaf])
            shift(leaf, kind == 1 ? reach : 0.5f);
    for (int left = kind < 3 ? range : below(range / 16 + 3); left; left--) {
        const int leaf = below(range);
        if (below(3)) {
            put(leaf, random_box(reach));
        } else {
            tdi_tree_remove(tree, leaf);
            present[leaf] = false;
        }
    }
}

TEST(searches_follow_random_changes) {
    const int rounds = fuzz_rounds(12);
    for (int round = 0; round < rounds; round++) {
        begin(round);
        const int range = (int[]){3, 14, 90, 700}[round % 4];
        const float reach = round % 3 ? 20 : 1e4f;
        for (int step = 0; step < 150; step++) {
            check(reach);
            change(range, reach);
        }
    }
}

// Nodes that are at least half full hold 3,000 leaves in six levels.
TEST(sorted_and_identical_leaves_make_a_shallow_tree) {
    for (int kind = 0; kind < 6; kind++) {
        begin(kind);
        for (int leaf = 0; leaf < MOST; leaf++) {
            const float x = kind / 2 == 0 ? 5 : kind / 2 == 1 ? (float)leaf : ldexpf(1, leaf % 40 - 24);
            put(leaf, box(td_vec2(x, 0), 1, 1));
            if (kind % 2)
                assert_ok(tdi_tree_commit(tree));
        }
        check(10);
        assert_in_range(tree->nodes.at[tree->root].height, 3, 5);
    }
}

static void fill_lattice(void) {
    begin(1);
    for (int y = 0; y < 32; y++)
        for (int x = 0; x < 32; x++)
            put((y * 32 + x) * 77 % 1024, box(td_vec2((float)x * 2, (float)y * 2), 1, 1));
    assert_ok(tdi_tree_commit(tree));
}

// Eight cells in a row on a Hilbert curve make a block of 2 by 4.
TEST(a_build_keeps_neighbours_together) {
    fill_lattice();
    for (uint32_t node = 1; node <= 1024 / TDI_NODE_SLOTS; node++)
        assert_float_equal(tdi_bounds_girth(tdi_node_bounds(&tree->nodes.at[node])), 3 + 7, 0.01);
}

TEST(narrowing_spares_far_leaves) {
    fill_lattice();
    Search cast = {.bounds = box(td_vec2(80, 20.5f), 0, 0), .path = {-100, 0}, true, true, 1};
    run(&cast);
    assert_float_equal(cast.best, 0.17, 1e-6);
    assert_int_equal(cast.visits, 1);
    Search nearby = {.bounds = box(td_vec2(30.5f, 31.25f), 0, 0), .narrows = true, .best = INFINITY};
    run(&nearby);
    assert_float_equal(nearby.best, 0.25, 1e-6);
    assert_in_range(nearby.visits, 1, 4);
}

TEST(a_visitor_can_end_a_search) {
    fill_lattice();
    Search searches[] = {
        {.bounds = {{-INFINITY, -INFINITY}, {INFINITY, INFINITY}}, .stop_at = 11},
        {.bounds = box(td_vec2(0, 0), 5, 5), .path = {50, 50}, true, .best = 1, .stop_at = 11},
        {.best = 100, .stop_at = 11}};
    tdi_tree_overlap(tree, searches[0].bounds, note, &searches[0]);
    run(&searches[1]);
    run(&searches[2]);
    for (int i = 0; i < TD_COUNT(searches); i++)
        assert_int_equal(searches[i].visits, 11);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(searches_follow_random_changes),
        cmocka_unit_test(sorted_and_identical_leaves_make_a_shallow_tree),
        cmocka_unit_test(a_build_keeps_neighbours_together),
        cmocka_unit_test(narrowing_spares_far_leaves),
        cmocka_unit_test(a_visitor_can_end_a_search),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    tdi_tree_destroy(tree);
    return failures;
}
