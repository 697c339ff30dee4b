// The pair search against a test of every two pieces. TANDEM_FUZZ_ROUNDS lengthens the random part.
#include "support/fuzz.h"
#include "support/test.h"

#include "sim/physics/broad/pairs.h"
#include "sim/physics/limits.h"
#include "tandem/random.h"

#include <stdio.h>

enum {
    MOST = 4400,
    CREWS = IS_SLOW ? 3 : 6,
};

typedef struct Scene {
    td_Memory *memory;
    td_Random random;
    tdi_Crew crews[CREWS];
    tdi_PairSearch *searches[CREWS];
    int count;
    uint32_t serial;
    bool long_keys;
    tdi_Piece pieces[MOST];
    tdi_Bounds bounds[MOST];
    tdi_Still fixed;
    uint32_t lists[MOST]; // of the fixed pieces, one each
    int list_count;
} Scene;

static Scene scene;
static td_Jobs *pools[3];

static void begin(uint64_t seed) {
    td_memory_destroy(scene.memory);
    memset(&scene, 0, sizeof scene);
    scene.memory = td_memory_create(512 << 20);
    scene.long_keys = seed % 3 == 0;
    scene.random = td_random_stream(seed);
    td_Allocator *allocator = td_memory_allocator(scene.memory, "pairs");
    assert_ok(scene.fixed.tree = tdi_tree_create(allocator));
    td_Simd simd = TD_SIMD_SCALAR;
    for (int i = 0; i < CREWS; i++) {
        scene.crews[i] = (tdi_Crew){allocator, pools[(i + seed) % 3], simd};
        assert_ok(scene.searches[i] = tdi_pair_search_create(allocator));
        do
            simd = (simd + 1) % (TD_SIMD_NEON + 1);
        while (!td_simd_supported(simd));
    }
}

static float between(float low, float high) {
    return td_random_range(&scene.random, low, high);
}

static int below(int end) {
    return td_random_int(&scene.random, 0, end - 1);
}

static td_Vec2 within(float reach) {
    const float x = between(-reach, reach);
    return td_vec2(x, between(-reach, reach));
}

// Keys are unique and in no order, and every four pieces share an entity.
static tdi_Piece next_piece(td_Vec2 position, td_Vec2 half, uint32_t flags) {
    const uint32_t serial = scene.serial++;
    const td_Entity entity =
        tdi_handle((serial / 4 + 1) * 0x9E3779B9u & (scene.long_keys ? UINT32_MAX : 0xFFFFF), 1);
    return (tdi_Piece){.convex = {position, {1, 0}, half, 0, TDI_BOX},
                       .entity = entity,
                       .root = tdi_handle(serial + 1, 1),
                       .layer = 1,
                       .mask = UINT64_MAX,
                       .number = serial % 4 * 0x5A5A5B & (scene.long_keys ? 0xFFFFFF : 7),
                       .flags = flags};
}

static void place(int i, tdi_Piece piece) {
    scene.pieces[i] = piece;
    scene.bounds[i] = tdi_convex_bounds(&piece.convex, 0);
}

static void add_awake(td_Vec2 position, td_Vec2 half) {
    place(scene.count++, next_piece(position, half, TDI_PIECE_DYNAMIC));
}

static void add_fixed(tdi_Piece piece) {
    assert_ok(
        tdi_still_add(&scene.fixed, scene.crews[0].allocator, &piece, &scene.lists[scene.list_count++]));
}

static const tdi_Piece *piece_of(tdi_PieceId id) {
    return id & TDI_FIXED_PIECE ? &scene.fixed.pieces.at[id - TDI_FIXED_PIECE] : &scene.pieces[id];
}

static int by_key(const void *a, const void *b) {
    const uint64_t first = tdi_piece_key(piece_of(*(const tdi_PieceId *)a));
    const uint64_t second = tdi_piece_key(piece_of(*(const tdi_PieceId *)b));
    return (first > second) - (first < second);
}

static uint32_t partners_of(int i, tdi_PieceId *partners) {
    const tdi_Piece *piece = &scene.pieces[i];
    uint32_t count = 0;
    for (int k = 0; k < scene.count; k++)
        if (tdi_bounds_overlap(scene.bounds[i], scene.bounds[k]) &&
            tdi_pieces_may_meet(piece, &scene.pieces[k]) && tdi_piece_owns_pair(piece, &scene.pieces[k]))
            partners[count++] = k;
    for (uint32_t k = 0; k < scene.fixed.end; k++)
        if (tdi_bounds_overlap(scene.bounds[i], scene.fixed.bounds.at[k]) &&
            scene.fixed.pieces.at[k].entity && tdi_pieces_may_meet(piece, &scene.fixed.pieces.at[k]))
            partners[count++] = k | TDI_FIXED_PIECE;
    qsort(partners, count, sizeof *partners, by_key);
    return count;
}

static bool find(int crew, tdi_Pairs *pairs) {
    assert_ok(tdi_tree_commit(scene.fixed.tree));
    return tdi_pairs_find(scene.searches[crew], &scene.crews[crew], scene.pieces, scene.bounds, scene.count,
                          &scene.fixed, pairs);
}

// Gives the number of pairs. The second of two steps in which nothing changes is apt to leave candidates.
static uint32_t check(int steps) {
    tdi_Pairs found[CREWS];
    for (int crew = 0; crew < CREWS; crew++)
        for (int step = 0; step < (crew % 2 ? steps : 1); step++)
            assert_ok(find(crew, &found[crew]));
    uint32_t total = 0;
    for (int i = 0; i < scene.count; i++) {
        static tdi_PieceId expected[2 * MOST];
        const uint32_t count = partners_of(i, expected);
        for (int crew = 0; crew < CREWS; crew++)
            if (found[crew].starts[i] != total || found[crew].starts[i + 1] != total + count ||
                memcmp(found[crew].partners + total, expected, count * sizeof *expected) != 0)
                fail_msg("piece %d of %d lacks its %u partners with crew %d", i, scene.count, count, crew);
        total += count;
    }
    assert_int_equal(found[0].starts[scene.count], total);
    return total;
}

TEST(every_small_count) {
    begin(1);
    for (int count = 0; count < 70; count++) {
        check(1 + count % 3);
        add_awake(within(3), td_vec2(0.5f, 0.5f));
    }
    assert_true(check(1) > 70);
}

TEST(boxes_that_just_touch_pair_across_bands) {
    begin(2);
    for (int x = 0; x < 40; x++)
        for (int y = 0; y < 40; y++)
            add_awake(td_vec2((float)x, (float)y), td_vec2(0.5f, 0.5f));
    assert_int_equal(check(3), 2 * 40 * 39 + 2 * 39 * 39);
}

TEST(one_pair_parts_and_meets_again_in_a_resting_row) {
    begin(12);
    for (int i = 0; i < 600; i++)
        add_awake(td_vec2((float)i, 0), td_vec2(0.5f, 0.5f));
    assert_int_equal(check(2), 599);
    for (int step = 0; step < 4; step++) {
        scene.pieces[0].convex.position.x = step % 2 ? 0 : -0.01f;
        place(0, scene.pieces[0]);
        assert_int_equal(check(1), 598 + step % 2);
    }
}

TEST(a_row_and_a_column) {
    for (int upright = 0; upright < 2; upright++) {
        begin(3 + upright);
        for (int i = 0; i < 900; i++)
            add_awake(upright ? td_vec2(7, (float)-i) : td_vec2((float)i, 7), td_vec2(0.5f, 0.5f));
        assert_int_equal(check(2), 899);
    }
}

TEST(huge_pieces_among_small_ones) {
    begin(5);
    for (int i = 0; i < 1500; i++)
        add_awake(within(40), i % 500 ? td_vec2(0.3f, 0.3f) : td_vec2(100, 100));
    add_fixed(next_piece(td_vec2(0, 0), td_vec2(1, 1000), 0));
    add_fixed(next_piece(td_vec2(0, 0), td_vec2(1000, 0), 0));
    assert_true(check(2) > 3 * 1497);
}

TEST(clusters_far_apart) {
    begin(6);
    for (int i = 0; i < 1200; i++)
        add_awake(td_vec2_add(within(2), td_vec2((float)(i % 3 - 1) * 9e4f, (float)(i % 2) * -9e4f)),
                  td_vec2(0.1f, 0.1f));
    assert_true(check(2) > 500);
}

TEST(a_heap_on_one_spot) {
    begin(7);
    for (int i = 0; i < 250; i++)
        add_awake(td_vec2(3, 3), td_vec2(1, 1));
    assert_int_equal(check(2), 250 * 249 / 2);
}

TEST(a_heap_that_ignores_itself_still_meets_others) {
    begin(8);
    for (int i = 0; i < 1000; i++) {
        add_awake(within(0.9f), td_vec2(1, 1));
        scene.pieces[i].layer = i % 300 ? 2 : 1;
        scene.pieces[i].mask = i % 300 ? 1 : 3;
    }
    assert_int_equal(check(2), 4 * 996 + 6);
}

TEST(pieces_that_meet_nothing_awake_still_find_many_fixed_ones) {
    begin(11);
    for (int i = 0; i < 2000; i++)
        add_fixed(next_piece(td_vec2((float)i, 0), td_vec2(0.5f, 0.5f), 0));
    for (int i = 0; i < 3; i++) {
        add_awake(td_vec2(1000, 0), td_vec2(300, 1));
        scene.pieces[i].layer = 2;
        scene.pieces[i].mask = 1;
    }
    assert_int_equal(check(3), 3 * 601);
}

TEST(too_many_pairs_are_refused_alike_by_every_crew) {
    begin(9);
    for (int i = 0; i < 1000; i++)
        add_awake(td_vec2((float)i * 3, 50), td_vec2(1, 1));
    while (scene.count < 1000 + 2897) // the fewest with more than 2^22 pairs
        add_awake(td_vec2(12.5f, -3), td_vec2(1, 1));
    tdi_Pairs pairs;
    char message[400];
    assert_refused(find(1, &pairs), "at <12.5, -3> overlaps 2896 others");
    snprintf(message, sizeof message, "%s", td_error());
    scene.crews[1].jobs = pools[2];
    assert_refused(find(1, &pairs), message);
    scene.count = 1100;
    assert_int_equal(check(1), 100 * 99 / 2);
}

TEST(running_out_of_memory_is_an_error) {
    begin(10);
    for (int i = 0; i < 1000; i++)
        add_awake(td_vec2(0, 0), td_vec2(1, 1));
    td_Memory *little = td_memory_create(4 << 20);
    scene.crews[1].allocator = td_memory_allocator(little, "pairs");
    tdi_Pairs pairs;
    assert_refused(find(1, &pairs), "out of memory");
    scene.count = 10;
    assert_int_equal(check(3), 45);
    td_memory_destroy(little);
}

static void refilter(tdi_Piece *piece, bool fixed) {
    static const uint64_t layers[] = {1, 1, 2, 3, UINT64_C(1) << 32, UINT64_C(1) << 63, 0};
    switch (below(4)) {
    case 0:
        piece->layer = layers[below(TD_COUNT(layers))];
        break;
    case 1:
        piece->mask = ~layers[below(TD_COUNT(layers))];
        break;
    case 2:
        piece->root = tdi_handle(1, 1);
        break;
    default:
        piece->flags = below(2) ? TDI_PIECE_SENSOR : 0;
        piece->flags |= fixed ? 0 : below(2) ? TDI_PIECE_DYNAMIC : TDI_PIECE_KINEMATIC;
    }
}

static tdi_Piece random_piece(float reach, bool fixed) {
    const td_Vec2 position = within(reach);
    const float size = below(50) ? 0.5f : reach / 2, width = between(0.1f, 1) * size;
    tdi_Piece piece =
        next_piece(position, td_vec2(width, between(0, 1) * size), fixed ? 0 : TDI_PIECE_DYNAMIC);
    while (below(2))
        refilter(&piece, fixed);
    return piece;
}

// One edit at a time, so that each must be noticed for itself.
static void edit(float reach) {
    const int i = below(scene.count), other = below(scene.count);
    tdi_Piece piece = scene.pieces[i];
    switch (below(10)) {
    case 0:
        piece.convex.position = within(reach);
        break;
    case 1:
        piece.convex.half.y += 2;
        break;
    case 2:
        piece.entity = next_piece(td_vec2(0, 0), td_vec2(0, 0), 0).root + 0x100000;
        break;
    case 3:
        place(scene.count++, random_piece(reach, false));
        break;
    case 4:
        add_fixed(random_piece(reach, true));
        break;
    case 5:
        tdi_still_remove(&scene.fixed, &scene.lists[below(scene.list_count + 1)]);
        break;
    case 6:
        piece = scene.pieces[other];
        place(other, scene.pieces[i]);
        break;
    case 7:
        piece = scene.pieces[scene.count -= scene.count > 1];
        break;
    default:
        refilter(&piece, false);
    }
    place(i, piece);
}

static void tremble(void) {
    for (int i = 0; i < scene.count; i++) {
        tdi_Convex *convex = &scene.pieces[i].convex;
        convex->position =
            td_vec2_add(convex->position, within(0.08f * td_minf(convex->half.x, convex->half.y)));
        place(i, scene.pieces[i]);
    }
}

TEST(random_scenes_through_random_edits) {
    const int rounds = fuzz_rounds(IS_SLOW ? 4 : 12);
    for (int round = 0; round < rounds; round++) {
        begin(100 + round);
        const int awake = round % 6 ? 20 + below(100) : 500 + below(300),
                  fixed = below(2) ? below(40) : below(1000);
        const float reach = td_sqrtf((float)(awake + fixed)) * between(0.1f, 0.5f);
        while (scene.count < awake)
            place(scene.count++, random_piece(reach, false));
        while (scene.list_count < fixed)
            add_fixed(random_piece(reach, true));
        uint32_t total = 0;
        for (int step = 0; step < (awake < 500 ? 30 : 8); step++) {
            if (step % 2)
                edit(reach);
            else
                tremble();
            total += check(1 + 3 * below(2));
        }
        assert_true(total > 0);
    }
}

int main(void) {
    pools[1] = td_jobs_create(2);
    pools[2] = td_jobs_create(5);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_small_count),
        cmocka_unit_test(boxes_that_just_touch_pair_across_bands),
        cmocka_unit_test(one_pair_parts_and_meets_again_in_a_resting_row),
        cmocka_unit_test(a_row_and_a_column),
        cmocka_unit_test(huge_pieces_among_small_ones),
        cmocka_unit_test(clusters_far_apart),
        cmocka_unit_test(a_heap_on_one_spot),
        cmocka_unit_test(a_heap_that_ignores_itself_still_meets_others),
        cmocka_unit_test(pieces_that_meet_nothing_awake_still_find_many_fixed_ones),
        cmocka_unit_test(too_many_pairs_are_refused_alike_by_every_crew),
        cmocka_unit_test(running_out_of_memory_is_an_error),
        cmocka_unit_test(random_scenes_through_random_edits),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    td_memory_destroy(scene.memory);
    td_jobs_destroy(pools[2]);
    td_jobs_destroy(pools[1]);
    return failures;
}
