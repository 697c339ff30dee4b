#include "cook/kit.h"

TEST(any_other_file_ships_as_it_is) {
    TestGame *game = game_create();
    game_write(game, "assets/a.txt", "hello");
    assert_cooks(game, "assets/a.txt");
    assert_string_equal(game_asset(game, "assets/a.txt", TD_ASSET_BYTES)->bytes, "hello");
    assert_cooks(game, "assets/a.txt");
    assert_int_equal(game->result->compiled_count, 0);
    assert_cook_fails(game, "assets/b.txt", "sim.lua:1: ");
    assert_ok(game_try(game, "x.txt", "x.txt", "abc", 3));
    game_destroy(game);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_other_file_ships_as_it_is)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
