// Files that are not what they should be. TANDEM_FUZZ_ROUNDS lengthens the random part.
#include "kit.h"
#include "support/fuzz.h"

#include "host/files/packed.h"
#include "host/saves/format.h"

#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#define SLOT "slot-a.tdsave"

static char file[4096];
static size_t file_size;

static void read_into_file(const char *path) {
    char *bytes = tdi_file_read(path, &file_size);
    assert_ok(bytes);
    assert_true(file_size < sizeof file - 1);
    memcpy(file, bytes, file_size);
    free(bytes);
}

static void open_with_a_save(void) {
    open_game();
    assert_string_equal(save("a"), "");
    read_into_file(IN_SCRATCH(SLOT));
    step(NULL);
}

static void expect_refusal(const char *part) {
    uint64_t hash = td_world_hash(game.world);
    const char *failure = load("a");
    assert_contains(failure, SLOT);
    assert_contains(failure, part);
    assert_int_equal(td_world_hash(game.world), hash);
}

static void expect_refusal_of(const void *bytes, size_t size, const char *part) {
    put_bytes(SLOT, bytes, size);
    expect_refusal(part);
}

// Gives changed bytes the checksums that they should have.
static void *seal(void *bytes, size_t size) {
    tdi_SaveHeader header;
    memcpy(&header, bytes, sizeof header);
    header.packed_checksum = XXH3_64bits((char *)bytes + sizeof header, size - sizeof header);
    header.checksum = XXH3_64bits(&header, sizeof header - 8);
    return memcpy(bytes, &header, sizeof header);
}

TEST(files_of_format_1_still_open) {
    read_into_file(FIXTURES "/slot-v1.tdsave");
    put_bytes(SLOT, file, file_size);
    read_into_file(FIXTURES "/progress-v1.tdsave");
    put_bytes("progress.tdsave", file, file_size);
    read_into_file(FIXTURES "/settings-v1.json");
    put_bytes("settings.json", file, file_size);
    open_game();
    assert_int_equal(run_state()->unlocked_at_start, 7);
    assert_string_equal(td_saves_list(game.saves).slots[0].note, "Café, day 2");
    assert_true(td_saves_list(game.saves).slots[0].time == 1.5);
    assert_string_equal(load("a"), "");
    assert_true(run_state()->ticks == 90 && td_tick(game.world) == 90);
    assert_true(td_setting_number(game.saves, "volume", 1) == 0.25);
    assert_string_equal(game.log, "");
}

TEST(every_cut_is_called_a_cut_and_every_flipped_bit_damage) {
    open_with_a_save();
    size_t size;
    for (size_t length = 0; length < file_size; length++)
        assert_refused(tdi_save_unpack(file, length, TDI_SAVE_SLOT, "kit", SIZE_MAX, &size), "is cut short");
    for (size_t bit = 0; bit < 8 * file_size; bit++) {
        file[bit / 8] = (char)(file[bit / 8] ^ 1 << bit % 8);
        assert_refused(tdi_save_unpack(file, file_size, TDI_SAVE_SLOT, "kit", SIZE_MAX, &size), "is damaged");
        file[bit / 8] = (char)(file[bit / 8] ^ 1 << bit % 8);
    }
    expect_refusal_of(file, 0, "is cut short: it is empty");
    expect_refusal_of(file, file_size - 3, "is cut short: it lacks the last 3");
    assert_contains(game.log, "cannot load 'a': ");
    expect_refusal_of(file, file_size + 1, "is damaged: 1 bytes follow its end");
    file[file_size - 1] ^= 1;
    expect_refusal_of(file, file_size, "is damaged: its checksum does not match");
}

static void list(td_World *world) {
    td_list_saves(world);
}

TEST(newer_and_foreign_files_say_what_they_are) {
    open_with_a_save();
    expect_refusal_of("\x89PNG\r\n", 6, "is not a Tandem save");
    expect_refusal_of("TDRC\1\0\0\0", 8, "is a recording");
    expect_refusal_of("TDSAVE\r\n\2\0\0\0", 12, "is from a newer Tandem: it has format 2");
    memcpy(file + offsetof(tdi_SaveHeader, game), "other", 6);
    expect_refusal_of(seal(file, file_size), file_size, "is of another game, 'other'; this is 'kit'");
    step(list);
    assert_string_equal(step(NULL), "slots;");
    assert_contains(td_saves_list(game.saves).slots[0].failure, "is of another game");
    memcpy(file + offsetof(tdi_SaveHeader, game), "\033[2J", 5);
    expect_refusal_of(seal(file, file_size), file_size, "is damaged: its header holds impossible values");
    read_into_file(FIXTURES "/progress-v1.tdsave");
    expect_refusal_of(file, file_size, "holds the game's progress, not a save");

    tdi_SaveHeader header = tdi_save_header(TDI_SAVE_SLOT, "kit");
    char *no_world = tdi_save_pack(&header, "nothing like a saved world", 26, &file_size);
    expect_refusal_of(no_world, file_size, "not a saved Tandem world");
    free(no_world);
    // Reading all of this would take 50 GiB.
    put_bytes(SLOT, "film", 4);
    assert_int_equal(truncate(IN_SCRATCH(SLOT), (off_t)50 << 30), 0);
    expect_refusal("is not a Tandem save");
    assert_ok(tdi_file_remove(IN_SCRATCH(SLOT)) && tdi_folder_make(IN_SCRATCH(SLOT)));
    expect_refusal("cannot read");
}

// The frames are written by hand, after RFC 8878: magic, a descriptor for one segment with a size of four
// bytes, that size, and a last block that repeats one byte.
TEST(sizes_are_checked_before_memory_is_taken) {
    static const char thousand[] = "\x28\xb5\x2f\xfd\xa0\xe8\x03\0\0\x43\x1f\0z";
    static const char liar[] = "\x28\xb5\x2f\xfd\xa0\xff\xff\xff\xff\x43\x1f\0z";
    size_t size = 0;
    char *bytes = tdi_unpack(thousand, sizeof thousand - 1, 1000, &size);
    assert_ok(bytes);
    assert_true(size == 1000 && bytes[0] == 'z' && bytes[999] == 'z');
    free(bytes);
    assert_refused(tdi_unpack(thousand, sizeof thousand - 1, 999, &size), "1000 bytes; expected at most 999");
    assert_refused(tdi_unpack(thousand, sizeof thousand, 1000, &size), "not one whole zstd frame");
    assert_refused(tdi_unpack(liar, sizeof liar - 1, SIZE_MAX, &size), "cannot hold the 4294967295");

    open_with_a_save();
    memcpy(file + offsetof(tdi_SaveHeader, state_size), &(uint64_t){UINT64_C(1) << 40}, 8);
    expect_refusal_of(seal(file, file_size), file_size, "is too large: it holds 1099511627776 bytes");
    memcpy(file + offsetof(tdi_SaveHeader, state_size), &(uint64_t){10}, 8);
    expect_refusal_of(seal(file, file_size), file_size, "expected at most 10");
}

// With the checksums mended, so that the damage gets past them.
TEST(random_damage_loads_or_changes_nothing) {
    long rounds = fuzz_rounds(300), refused = 0;
    td_Random random = td_random_stream(4);
    open_with_a_save();
    for (long round = 0; round < rounds; round++) {
        char copy[sizeof file];
        memcpy(copy, file, file_size);
        for (int left = td_random_int(&random, 1, 4); left > 0; left--)
            copy[td_random_int(&random, 0, (int)file_size - 1)] = (char)td_random_u32(&random);
        put_bytes(SLOT, seal(copy, file_size), file_size);
        uint64_t hash = td_world_hash(game.world);
        if (load("a")[0]) {
            assert_int_equal(td_world_hash(game.world), hash);
            refused++;
        }
        step(NULL);
    }
    assert_true(refused > rounds / 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GAME_TEST(files_of_format_1_still_open),
        GAME_TEST(every_cut_is_called_a_cut_and_every_flipped_bit_damage),
        GAME_TEST(newer_and_foreign_files_say_what_they_are),
        GAME_TEST(sizes_are_checked_before_memory_is_taken),
        GAME_TEST(random_damage_loads_or_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
