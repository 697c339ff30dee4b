// Reading and editing cells, and where they lie.
#include "sim/tilemap/edits.h"
#include "support/fuzz.h"

#include "tilemap/kit.h"

#define INFINITE "orientation='orthogonal' tilewidth='16' tileheight='16' infinite='1'"
#define UNDER                                                                                 \
    "<group name='far'><layer name='hills' class='Scenery' width='3' height='2' offsetx='8'>" \
    "<data encoding='csv'>0,0,0,0,0,0</data></layer></group><objectgroup name='things'/>"

static const char small[] = "#c\\\n"
                            "c.#\n";

TEST(describes_a_map_and_its_layers_and_tiles) {
    start((Drawing){small, .before = UNDER});
    td_TileMapInfo info;
    assert_ok(td_tilemap_info(world, map, &info));
    assert_string_equal(info.orientation, "orthogonal");
    assert_true(info.cells.width == 3 && info.cells.height == 2 && info.layer_count == 3 &&
                !info.is_infinite);
    assert_true(info.low.x == 0 && info.low.y == -2 && info.high.x == 3 && info.high.y == 0);
    assert_string_equal(td_data_text(td_data_member(info.properties, "music"), ""), "calm");

    td_MapLayerInfo layer;
    assert_int_equal(td_tilemap_layer(world, map, "hills"), 0);
    assert_int_equal(td_tilemap_layer(world, map, "far/hills"), 0);
    assert_refused(td_tilemap_layer(world, map, "grond") + 1, "did you mean 'ground'");
    assert_ok(td_tilemap_show(world, map, 0, false) && td_tilemap_layer_info(world, map, 0, &layer));
    assert_string_equal(layer.kind, "Scenery");
    assert_true(layer.has_cells && !layer.is_visible);

    td_MapTileInfo tile;
    assert_int_equal(td_tilemap_get(world, map, 2, 2, 0), SLOPE | TD_CELL_FLIP_X);
    assert_ok(td_tilemap_tile_info(world, map, td_tilemap_get(world, map, 2, 1, 0), &tile));
    assert_true(tile.id == 7 && td_data_integer(td_data_member(tile.properties, "worth"), 0) == 5);
    assert_int_equal(td_tilemap_tile(world, map, tile.tileset, 7), COIN);
    assert_int_equal(td_tilemap_tile_of_kind(world, map, tile.kind), COIN);
}

TEST(refuses_what_makes_no_sense) {
    start((Drawing){small, INFINITE, .before = "<objectgroup name='things'/>"});
    assert_refused(td_tilemap_set(world, map, 0, 0, 0, WALL), "'things' holds objects");
    assert_refused(td_tilemap_set(world, map, 2, 0, 0, WALL), "the layer is 2; expected 0 to 1");
    assert_refused(td_tilemap_set(world, map, 1, 0, 0, 17), "no tile 17");
    assert_refused(td_tilemap_fill(world, map, 1, (td_CellRect){0, 0, -1, 1}, 0), "-1 by 1");
    assert_refused(td_tilemap_fill(world, map, 1, (td_CellRect){0, 0, INT32_MAX, 99}, 0), "at most 67108864");
    assert_refused(td_tilemap_tile(world, map, "terrain", 16), "no tile with the id 16");
    assert_refused(td_tilemap_tile(world, map, "terain", 0), "did you mean 'terrain'");
    assert_refused(td_tilemap_reset(world, td_spawn(world, 0)), "has no TileMap");
    ((td_TileMap *)td_get_mut(world, map, TD_TILE_MAP))->map = game_id(game, "assets/tiles.png");
    assert_refused(td_tilemap_reset(world, map), "assets/tiles.png");
    assert_refused(td_world_step(world), "assets/tiles.png");
}

#define SIDE 100 // of the model, about the origin

TEST(edits_agree_with_a_plain_grid) {
    start((Drawing){small, INFINITE});
    static uint32_t model[SIDE][SIDE];
    static td_FoundCell found[SIDE * SIDE];
    for (int i = 0; i < 6; i++)
        model[SIDE / 2 + i / 3][SIDE / 2 + i % 3] = td_tilemap_get(world, map, 0, i % 3, i / 3);
    td_Random random = td_random_stream(3);
    for (int edit = 0; edit < 400; edit++) {
        const int most = edit % 8 ? 1 : 45, x = (int)td_random_int(&random, 0, SIDE - most);
        const td_CellRect cells = {x - SIDE / 2, (int)td_random_int(&random, 0, SIDE - most) - SIDE / 2,
                                   (int)td_random_int(&random, 1, most),
                                   (int)td_random_int(&random, 1, most)};
        const uint32_t cell =
            (uint32_t[]){0, WALL, COIN, COIN | TD_CELL_DIAGONAL}[td_random_int(&random, 0, 3)];
        assert_ok(td_tilemap_fill(world, map, 0, cells, cell));
        for (int i = 0; i < cells.width * cells.height; i++)
            model[SIDE / 2 + cells.y + i / cells.width][x + i % cells.width] = cell;
    }
    int coins = 0, some = 0;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) {
            assert_int_equal(td_tilemap_get(world, map, 0, x - SIDE / 2, y - SIDE / 2), model[y][x]);
            coins += (model[y][x] & TD_CELL_TILE) == COIN;
            some += model[y][x] && x >= 10 && x < 55 && y >= 60;
        }
    assert_int_equal(
        td_tilemap_find(world, map, &(td_CellSearch){-1, .property = "worth"}, found, SIDE * SIDE), coins);
    for (int i = 0; i < coins; i++)
        assert_int_equal(found[i].cell, model[found[i].y + SIDE / 2][found[i].x + SIDE / 2]);
    assert_int_equal(td_tilemap_find(world, map, &(td_CellSearch){0, "Coin"}, found, 1), coins);
    assert_int_equal(td_tilemap_find(world, map, &(td_CellSearch){.within = {-40, 10, 45, 999}}, NULL, 0),
                     some);
}

TEST(edits_cost_little_and_undoing_them_gives_it_back) {
    start((Drawing){small, INFINITE});
    const size_t untouched = saved_size(world);
    assert_ok(td_tilemap_set(world, map, 0, -1000000, 1000000, COIN));
    assert_in_range(saved_size(world) - untouched, 1, 20);
    assert_int_equal(td_tilemap_find(world, map, &(td_CellSearch){0, "Coin"}, NULL, 0), 3);
    assert_ok(td_tilemap_set(world, map, 0, -1000000, 1000000, 0));
    assert_int_equal(saved_size(world), untouched);
    assert_ok(td_tilemap_fill(world, map, 0, (td_CellRect){-128, 0, 256, 256}, WALL));
    assert_in_range(saved_size(world) - untouched, 1, 64 * 20);
    assert_ok(td_tilemap_reset(world, map));
    assert_int_equal(saved_size(world), untouched);
}

TEST(edits_keep_their_meaning_in_saves_and_in_a_changed_map) {
    start((Drawing){small, .earlier_tiles = 2});
    td_Snapshot *before = td_snapshot_create(world);
    assert_ok(td_tilemap_set(world, map, 0, 1, 1, (SLOPE + 2) | TD_CELL_FLIP_Y) &&
              td_tilemap_set(world, map, 0, 0, 0, 2));
    assert_ok(td_tilemap_set(world, map, 0, 3, 0, 1) && td_tilemap_show(world, map, 0, false));
    assert_int_equal(td_tilemap_get(world, map, 0, 3, 0), 0);

    cook_drawing((Drawing){"ccc\nccc\n", .before = UNDER, .earlier_tiles = 8});
    td_World *later = make_world(NULL, &map);
    copy_by_save(later, world);
    td_MapLayerInfo layer;
    assert_int_equal(td_tilemap_get(later, map, 2, 1, 1), (SLOPE + 8) | TD_CELL_FLIP_Y);
    assert_int_equal(td_tilemap_get(later, map, 2, 0, 0), 2);
    assert_int_equal(td_tilemap_get(later, map, 2, 2, 1), COIN + 8);
    assert_int_equal(td_tilemap_get(later, map, 0, 1, 1), 0);
    assert_true(td_tilemap_layer_info(later, map, 2, &layer) && !layer.is_visible);
    assert_ok(td_world_restore(later, before));
    assert_int_equal(td_tilemap_get(later, map, 2, 1, 1), COIN + 8);
    assert_ok(td_snapshot_update(before, world) && td_world_restore(later, before)); // as a reload does
    assert_int_equal(td_tilemap_get(later, map, 2, 1, 1), (SLOPE + 8) | TD_CELL_FLIP_Y);
    td_snapshot_destroy(before);
    td_world_destroy(later);
}

static void damage(td_Random *random) {
    tdi_TileEdits *edits = tdi_store_get_mut(world->store, map, tdi_tile_edits_type(world));
    uint8_t *parts[] = {edits->runs.items, (uint8_t *)&edits->reach};
    const int sizes[] = {edits->runs.count * (int)sizeof(tdi_TileRun), 2 * sizeof(tdi_CellBox)};
    for (int i = 0; i < 8; i++)
        parts[!i][td_random_int(random, 0, sizes[!i] - 1)] = (uint8_t)td_random_u32(random);
    edits->print++;
}

TEST(damaged_edits_do_no_harm) {
    td_Random random = td_random_stream(5);
    start((Drawing){small, INFINITE});
    for (long round = fuzz_rounds(100); round > 0; round--) {
        assert_ok(td_tilemap_reset(world, map) &&
                  td_tilemap_fill(world, map, 0, (td_CellRect){-3, -3, 9, 7}, WALL));
        damage(&random);
        td_Found found;
        assert_true(td_tilemap_find(world, map, &(td_CellSearch){0}, NULL, 0) >= 0);
        assert_ok(td_cast_ray(world, td_vec2(-9, 9), td_vec2(9, -9), NULL, &found, 1) >= 0);
        assert_ok(td_tilemap_fill(world, map, 0, (td_CellRect){-1, -1, 2, 2}, COIN) && td_world_step(world));
        assert_in_range(td_tilemap_get(world, map, 0, 0, 0) & TD_CELL_TILE, 0, 16);
    }
}

static void read_cell(td_World *own, const td_Batch *batch) {
    *(uint32_t *)batch->user = td_tilemap_get(own, map, 0, 1, 1);
}

static void write_cell(td_World *own, const td_Batch *batch) {
    (void)batch;
    td_tilemap_set(own, map, 0, 1, 1, COIN);
}

TEST(systems_declare_their_access) {
    uint32_t seen = 0;
    start((Drawing){small});
    assert_ok(td_system(world, &(td_SystemDef){"write", write_cell, .writes = {TD_TILE_MAP}}));
    assert_ok(td_system(world, &(td_SystemDef){"read", read_cell, &seen, .reads = {TD_TILE_MAP}}));
    step(world, 1);
    assert_int_equal(seen, COIN);
    start((Drawing){small});
    assert_ok(td_system(world, &(td_SystemDef){"write", write_cell, .reads = {TD_TILE_MAP}}));
    assert_refused(td_world_step(world), "TileMap");
    assert_int_equal(td_tilemap_get(world, map, 0, 1, 1), 0);
    start((Drawing){small});
    assert_ok(td_system(world, &(td_SystemDef){"read", read_cell, &seen, .reads = {TD_TRANSFORM}}));
    assert_refused(td_world_step(world), "TileMap");
}

TEST(finds_cells_under_a_transform) {
    start((Drawing){small, .before = UNDER});
    *(td_Transform *)td_get_mut(world, map, TD_TRANSFORM) =
        (td_Transform){.position = {10, 20}, .angle = TD_PIF / 2, .scale = {2, 3}};
    td_Vec2 centre;
    int x, y;
    assert_ok(td_tilemap_centre(world, map, 0, 2, -1, &centre));
    assert_true(td_vec2_distance(centre, td_vec2(10 - 1.5f, 20 + 6)) < 1e-4f);
    assert_ok(td_tilemap_cell_at(world, map, 0, td_vec2(8, 26.5f), &x, &y) && x == 2 && y == -1);
    assert_ok(td_tilemap_cell_at(world, map, -1, td_vec2(8, 26.5f), &x, &y) && x == 3 && y == -1);
}

static void check_grid(const tdi_Map *grid) {
    td_Vec2 outline[6];
    const int corners = tdi_map_cell_outline(grid, outline);
    const td_Vec2 middle = td_vec2_scale(tdi_map_cell_size(grid), 0.5f);
    td_Vec2 last = {-1e9f, -1e9f};
    int visited = 0, x, y;
    for (tdi_CellWalk walk = tdi_map_walk(grid, (tdi_CellBox){-3, -2, 4, 3}); tdi_map_walk_next(&walk);
         visited++) {
        const td_Vec2 corner = tdi_map_cell_corner(grid, walk.x, walk.y);
        assert_true(corner.y > last.y || (corner.y == last.y && corner.x > last.x));
        last = corner;
        for (int i = 0; i < corners; i++) {
            const td_Vec2 edge = td_vec2_lerp(outline[i], outline[(i + 1) % corners], 0.2f);
            tdi_map_cell_at(grid, td_vec2_add(corner, td_vec2_lerp(middle, edge, 0.97f)), &x, &y);
            assert_true(x == walk.x && y == walk.y);
            tdi_map_cell_at(grid, td_vec2_add(corner, td_vec2_lerp(middle, edge, 1.03f)), &x, &y);
            assert_false(x == walk.x && y == walk.y);
        }
    }
    assert_int_equal(visited, 7 * 5);
}

TEST(every_grid_is_walked_in_reading_order_and_its_cells_hold_their_outlines) {
    for (int way = 0; way < 16; way++)
        check_grid(&(tdi_Map){.orientation = (uint8_t)(way / 4),
                              .staggers_x = way & 1,
                              .staggers_even = way >> 1 & 1,
                              .tile_width = 40,
                              .tile_height = 24,
                              .hex_side = 10,
                              .height = 3});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(describes_a_map_and_its_layers_and_tiles),
        cmocka_unit_test(refuses_what_makes_no_sense),
        cmocka_unit_test(edits_agree_with_a_plain_grid),
        cmocka_unit_test(edits_cost_little_and_undoing_them_gives_it_back),
        cmocka_unit_test(edits_keep_their_meaning_in_saves_and_in_a_changed_map),
        cmocka_unit_test(damaged_edits_do_no_harm),
        cmocka_unit_test(systems_declare_their_access),
        cmocka_unit_test(finds_cells_under_a_transform),
        cmocka_unit_test(every_grid_is_walked_in_reading_order_and_its_cells_hold_their_outlines),
    };
    return cmocka_run_group_tests(tests, open_game, close_game);
}
