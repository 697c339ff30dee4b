// Random programs give the same bits with the JIT on and off, on 1 and 3 threads, and on every machine.
//
//   TANDEM_LUA_SEEDS=N, TANDEM_LUA_SEED=FIRST   a longer run
//   --digests FIRST COUNT jit|no-jit            prints the results of one way, to compare between machines
//   --source SEED                               prints a program's game
#include "script/kit.h"
#include "script/random_programs.h"

#include "base/platform/process.h"

#include <stdio.h>

// Of what the first PINNED_SEEDS programs print, and the sweep. Only the grammar or Lua's meaning changes
// them.
#define PINNED_HASH 0x35a87d21168fba87ULL
#define PINNED_SWEEP_HASH 0x40e97096935b1751ULL

#define EMPTY_HASH 0xcbf29ce484222325ULL

enum {
    PINNED_SEEDS = 60,
    SEEDS_A_GAME = 10,
    TICKS = 2
};

static uint32_t to_number(const char *text) {
    return (uint32_t)strtoul(text, NULL, 10);
}

static uint32_t setting(const char *name, uint32_t otherwise) {
    char value[32];
    return tdi_environment_get(name, value, sizeof value) ? to_number(value) : otherwise;
}

static tdi_TextBuilder game_of(uint32_t first_seed, int count) {
    tdi_TextBuilder sim = {.allocator = td_system_allocator()};
    write_random_game(&sim, first_seed, count);
    return sim;
}

// FNV-1a.
static uint64_t hash_text(uint64_t hash, const char *text) {
    for (; *text; text++)
        hash = (hash ^ (uint8_t)*text) * 0x100000001b3ULL;
    return hash;
}

static void programs_give_the_pinned_hash(void **state) {
    (void)state;
    uint64_t hash = EMPTY_HASH;
    for (uint32_t seed = 0; seed < PINNED_SEEDS; seed += SEEDS_A_GAME) {
        tdi_TextBuilder sim = game_of(seed, SEEDS_A_GAME);
        Game game;
        GameSetup setup = {sim.data, .no_jit = IS_EMULATED && seed > 0};
        assert_ok(game_open(&game, &setup) && game_step(&game, TICKS));
        hash = hash_text(hash, game_printed(&game));
        game_close(&game);
        tdi_text_free(&sim);
    }
    assert_int_equal(hash, PINNED_HASH);
}

static void every_operation_gives_the_pinned_hash_on_awkward_numbers(void **state) {
    (void)state;
    tdi_TextBuilder sim = {.allocator = td_system_allocator()};
    write_sweep_game(&sim);
    for (int no_jit = 0; no_jit < 2; no_jit++) {
        Game game;
        assert_ok(game_open(&game, &(GameSetup){sim.data, .no_jit = no_jit}) && game_step(&game, 1));
        assert_int_equal(hash_text(EMPTY_HASH, game_printed(&game)), PINNED_SWEEP_HASH);
        game_close(&game);
    }
    tdi_text_free(&sim);
}

static void programs_play_alike_in_every_way(void **state) {
    (void)state;
    uint32_t first = setting("TANDEM_LUA_SEED", PINNED_SEEDS);
    uint32_t count = setting("TANDEM_LUA_SEEDS", IS_EMULATED ? 0 : 2 * SEEDS_A_GAME);
    if (count == 0)
        skip();
    for (uint32_t done = 0; done < count; done += SEEDS_A_GAME) {
        tdi_TextBuilder sim = game_of(first + done, SEEDS_A_GAME);
        assert_plays_alike(&(GameSetup){sim.data}, TICKS, NULL);
        tdi_text_free(&sim);
    }
}

static int print_digests(uint32_t first, uint32_t count, bool no_jit) {
    for (uint32_t done = 0; done < count; done += SEEDS_A_GAME) {
        tdi_TextBuilder sim = game_of(first + done, SEEDS_A_GAME);
        Game game;
        if (game_open(&game, &(GameSetup){sim.data, .no_jit = no_jit}) && game_step(&game, TICKS))
            printf("%shash %016llx\n", game_printed(&game), (unsigned long long)td_world_hash(game.world));
        else
            printf("from seed %u: %s\n", (unsigned)(first + done), td_error());
        fflush(stdout);
        game_close(&game);
        tdi_text_free(&sim);
    }
    return 0;
}

int main(int count, char **arguments) {
    if (count == 5 && strcmp(arguments[1], "--digests") == 0)
        return print_digests(to_number(arguments[2]), to_number(arguments[3]),
                             strcmp(arguments[4], "jit") != 0);
    if (count == 3 && strcmp(arguments[1], "--source") == 0) {
        tdi_TextBuilder sim = game_of(to_number(arguments[2]), 1);
        fputs(sim.data, stdout);
        tdi_text_free(&sim);
        return 0;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(programs_give_the_pinned_hash),
        cmocka_unit_test(every_operation_gives_the_pinned_hash_on_awkward_numbers),
        cmocka_unit_test(programs_play_alike_in_every_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
