// A Lua game and its changed successor, in migration/. `tandem test` plays the successor's own tests.
#include "script/kit.h"
#include "support/fuzz.h"

#include "sim/store/saved.h"
#include "sim/world/persistent.h"
#include "tandem/snapshot.h"
#include "tandem/system.h"
#include "tandem/world.h"

#define GAMES TANDEM_SOURCE_DIR "/tests/script/migration"

static void open_game(Game *game, const char *folder, int ticks) {
    assert_ok(game_open(game, &(GameSetup){.folder = folder, .no_jit = IS_EMULATED}) &&
              game_step(game, ticks));
}

static const char *singleton_text(td_World *world, const char *name) {
    static char text[512];
    td_Type type = td_type_find(world, name);
    assert_ok(type && td_value_format(world, type, td_singleton_get(world, type), text, sizeof text) > 0);
    return text;
}

// It runs first, while the process has seen none of the game's strings.
TEST(a_save_brings_the_names_of_its_string_ids) {
    Game game;
    size_t size;
    char *save = tdi_file_read(GAMES "/after/tests/v1.save", &size);
    assert_ok(save && game_open(&game, &(GameSetup){"td.component('Life', { name = td.string_id() })"}));
    assert_null(td_id_text(td_id_hash("Ada", 3)));
    assert_ok(td_world_load(game.world, save, size));
    assert_string_equal(td_id_text(td_id_hash("Ada", 3)), "Ada");
    free(save);
    game_close(&game);
}

TEST(reloads_and_progress_migrate_as_saves_do) {
    Game before, after;
    open_game(&before, GAMES "/before", 10);
    open_game(&after, GAMES "/after", 0);
    size_t size;
    void *progress = tdi_persistent_save(before.world, NULL, 0, td_system_allocator(), &size);
    assert_ok(progress && tdi_persistent_load(after.world, progress, size, NULL));
    assert_string_equal(singleton_text(after.world, "Progress"), "{levels: {\"cave\": true}}");
    assert_contains(singleton_text(after.world, "sim__G"), "roll: 0,");
    td_release(td_system_allocator(), progress, size, 1);

    td_Snapshot *snapshot = td_snapshot_create(before.world);
    assert_ok(snapshot && td_world_restore(after.world, snapshot) && game_step(&after, 25));
    assert_contains(singleton_text(after.world, "sim__G"), "alpha: 1, heard: 5,");
    assert_contains(singleton_text(after.world, "sim__G"), "steps: 11}");

    // The migration to version 2 refuses a negative score.
    td_Type old_state = td_type_find(before.world, "sim__S");
    assert_ok(
        td_value_parse(before.world, old_state, "{score: -1}", td_singleton_mut(before.world, old_state)) &&
        td_snapshot_update(snapshot, before.world));
    uint64_t hash = td_world_hash(after.world);
    assert_refused(td_world_restore(after.world, snapshot), "the migration to version 2 failed");
    assert_contains(td_error(), "a negative score");
    assert_int_equal(td_world_hash(after.world), hash);
    assert_ok(game_step(&after, 2));
    td_snapshot_destroy(snapshot);
    game_close(&before);
    game_close(&after);
}

TEST(mistakes_name_their_line) {
#define TYPES "local A, B = td.component('A', { x = 0, y = 0 }), td.component('B')\n"
    assert_game_fails(TYPES "td.renamed(A, { xx = 'w' })", 2, "A has no field 'xx'; did you mean 'x'?");
    assert_game_fails(TYPES "td.renamed(A, { x = 'w', y = 'w' })", 2, "'w' is already a former name of A.x");
    assert_game_fails(TYPES "td.renamed(A, { x = 'y' })", 2, "since A.y still is");
    assert_game_fails(TYPES "td.renamed(A, 'B')", 2, "since a type still is");
    assert_game_fails(TYPES "td.renamed(A, 'C')\ntd.message('C')", 3, "'C' is a former name of A");
    assert_game_fails(TYPES "td.renamed(A, {})", 2, "expected a string");
    assert_game_fails("td.migration(2)\ntd.migration(2)", 2, "already a migration to version 2");
    assert_game_fails("td.state({ by = td.set_of(td.entity) }, { persistent = true })", 1,
                      "its field 'by' holds an entity");
}

typedef struct Fuzz {
    td_Random random;
    const uint8_t *save;
    size_t size;
    Saved saved;
    td_Array columns; // of SavedColumn, for all that have bytes
} Fuzz;

static int pick(Fuzz *fuzz, size_t count) {
    return td_random_int(&fuzz->random, 0, (int)count - 1);
}

static void list_columns(Fuzz *fuzz, const SavedTable *table) {
    for (int i = 0; i < table->column_count; i++)
        if (table->columns[i].end > table->columns[i].values)
            assert_ok(td_array_push(&fuzz->columns, &table->columns[i]));
}

// Most changes are to the start of some field, which leaves the structure readable.
static size_t pick_place(Fuzz *fuzz) {
    if (!pick(fuzz, 5))
        return 16 + pick(fuzz, fuzz->size - 16);
    const SavedColumn *column = td_array_at(&fuzz->columns, pick(fuzz, fuzz->columns.count));
    Reader reader = {column->values, column->end};
    for (const StoredType *type = column->type; type && type->kind > KIND_ENUM;) {
        int width;
        if (type->kind == KIND_RECORD) {
            int field = pick(fuzz, type->count);
            for (int i = 0; i < field; i++)
                tdi_skip_values(&reader, type->fields[i].type, 1);
            type = type->fields[field].type;
        } else if (!pick(fuzz, 10) || !tdi_read_extent(&reader, type, &width)) {
            break;
        } else if (type->kind == KIND_MAP && pick(fuzz, 3)) {
            tdi_skip_values(&reader, type->key, 1);
            type = type->element;
        } else {
            type = type->key ? type->key : type->element;
        }
    }
    return reader.at - fuzz->save;
}

static void mutate(Fuzz *fuzz, uint8_t *copy) {
    static const uint64_t odd[] = {
        0,
        1,
        2,
        9,
        0xff,
        0x7fffffff,
        0x80000000,
        0x7fc00000,
        0x7f800000,
        0x7f7fffff,
        UINT64_MAX,
        INT64_MAX,
        0x100000000,
        0x100000001,
        0x7ff0000000000000,
        0xfff9000000001000,
        0x7fefffffffffffff,
        0xbff0000000000000,
    };
    size_t at = pick_place(fuzz), length = (size_t)1 << pick(fuzz, 4);
    uint64_t value = odd[pick(fuzz, TD_COUNT(odd))];
    if (!pick(fuzz, 4))
        memcpy(&value, fuzz->save + pick_place(fuzz) % (fuzz->size - sizeof value), sizeof value);
    if (at + sizeof value <= fuzz->size)
        memcpy(copy + at, &value, pick(fuzz, 2) ? sizeof value : length);
}

// A tick may fail on such state, as it may on any. But nothing crashes or hangs, and what loads saves again.
static bool try_save(Game *game, const uint8_t *bytes, size_t size) {
    uint64_t hash = td_world_hash(game->world);
    if (!td_world_load(game->world, bytes, size)) {
        assert_int_equal(td_world_hash(game->world), hash);
        return false;
    }
    for (int tick = 0; tick < 4 && td_world_step(game->world);)
        tick++;
    void *again = td_world_save(game->world, td_system_allocator(), &size);
    hash = td_world_hash(game->world);
    assert_ok(again && td_world_load(game->world, again, size));
    assert_int_equal(td_world_hash(game->world), hash);
    td_release(td_system_allocator(), again, size, 1);
    return true;
}

TEST(changed_saves_with_mended_checksums_are_refused_or_run) {
    int rounds = fuzz_rounds(IS_EMULATED ? 40 : 400), loaded = 0;
    Game games[2];
    open_game(&games[0], GAMES "/before", 28); // its timers, tweens and scripts are about to end
    open_game(&games[1], GAMES "/after", 0);
    Fuzz fuzz = {td_random_stream(rounds), .columns = td_array(td_system_allocator(), sizeof(SavedColumn))};
    uint8_t *save = td_world_save(games[0].world, td_system_allocator(), &fuzz.size),
            *copy = malloc(fuzz.size);
    td_FrameMemory *memory = td_frame_memory_create(td_world_memory(games[0].world), "test", 1, 1 << 20);
    fuzz.save = save;
    assert_ok(save && copy && memory &&
              tdi_saved_open(&fuzz.saved, td_frame_memory_allocator(memory, 0), save, fuzz.size));
    list_columns(&fuzz, &fuzz.saved.singletons);
    for (const SavedTable *table = fuzz.saved.tables; table; table = table->next)
        list_columns(&fuzz, table);
    for (int round = 0; round < rounds; round++) {
        memcpy(copy, save, fuzz.size);
        for (int changes = pick(&fuzz, 3); changes >= 0; changes--)
            mutate(&fuzz, copy);
        uint64_t checksum = tdi_hash_bytes(copy, fuzz.size - sizeof checksum);
        memcpy(copy + fuzz.size - sizeof checksum, &checksum, sizeof checksum);
        loaded += try_save(&games[round % 2], copy, fuzz.size);
    }
    assert_in_range(loaded, rounds / 8, rounds - rounds / 8);
    free(copy);
    td_array_free(&fuzz.columns);
    td_frame_memory_destroy(memory);
    td_release(td_system_allocator(), save, fuzz.size, 1);
    game_close(&games[0]);
    game_close(&games[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_save_brings_the_names_of_its_string_ids),
        cmocka_unit_test(reloads_and_progress_migrate_as_saves_do),
        cmocka_unit_test(mistakes_name_their_line),
        cmocka_unit_test(changed_saves_with_mended_checksums_are_refused_or_run),
    };
    td_log_redirect(TD_LOG_ERROR, NULL, NULL);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
