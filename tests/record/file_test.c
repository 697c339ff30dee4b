// What is recorded comes back, and what is damaged is told apart.
#include "studio.h"
#include "support/fuzz.h"

#include "sim/types/encode.h"

#define TICKS 40

// It chooses each tick's input, and notes what came of it.
static struct {
    tdi_Attachment attachment;
    td_Random random;
    int ticks;
    td_PlayerInput input[TICKS + 1][TD_MAX_PLAYERS];
    uint64_t hashes[TICKS + 1];
} witness;

static int32_t pick(int32_t old, int32_t most) {
    int32_t choices[] = {0, most, -most, -most - 1, td_random_int(&witness.random, -300, 300)};
    int choice = td_random_int(&witness.random, 0, 24);
    return choice < TD_COUNT(choices) ? choices[choice] : old;
}

static bool feed(tdi_Attachment *self, td_World *world) {
    (void)self;
    int tick = ++witness.ticks;
    for (int player = 0; player < TD_MAX_PLAYERS; player += player ? 6 : 1) {
        td_PlayerInput *now = &witness.input[tick][player], *old = &witness.input[tick - 1][player];
        for (int i = 0; i < 2; i++)
            now->actions[i] = (td_ActionInput){(int16_t)pick(old->actions[i].x, INT16_MAX),
                                               (int16_t)pick(old->actions[i].y, INT16_MAX), pick(0, 1) & 1,
                                               (uint8_t)pick(0, 255)};
        now->pointer_x = pick(old->pointer_x, INT32_MAX);
        now->pointer_y = pick(old->pointer_y, INT32_MAX);
        if (player == 1 && tick % 4 < 2) {
            now->pointer_x = now[-1].pointer_x;
            now->pointer_y = now[-1].pointer_y;
        }
        now->heading = pick(old->heading, INT32_MAX);
        assert_ok(td_world_input(world, player, now));
    }
    td_Type say = td_type_find(world, "Say");
    _Alignas(16) char value[128];
    if (tick % 10 == 3) {
        assert_ok(td_value_init(world, say, value) &&
                  td_value_parse(world, say, "{text: \"%s \\\"é\\n\\xff\", n: 5}", value) &&
                  td_world_command(world, -1, say, value));
        td_value_free(world, say, value);
    }
    return true;
}

static bool note(tdi_Attachment *self, td_World *world) {
    (void)self;
    witness.hashes[witness.ticks] = td_world_hash(world);
    return true;
}

static void jump(tdi_Run *run, tdi_JumpKind kind, const char *text) {
    assert_ok(tdi_engine_jumped(run->engine, (tdi_Jump){kind, text}));
}

// Four blocks or so, with a load after 20 ticks and three steps of a rewind after 30.
static uint8_t *record_sample(size_t *size) {
    tdi_Run *run = begin_studio(IN_SCRATCH("a.tdr"));
    td_World *world = tdi_run_world(run);
    memset(&witness, 0, sizeof witness);
    witness.attachment = (tdi_Attachment){.feed = feed, .after_tick = note};
    witness.random = td_random_stream(7);
    tdi_engine_attach(run->engine, &witness.attachment);
    assert_ok(td_engine_advance(run->engine, 10));
    td_Snapshot *early = td_snapshot_create(world);
    for (int part = 1; part < 4; part++) {
        tdi_spool_drain(run->recorder->spool);
        for (int i = 0; i < (part - 1) * part / 2; i++) {
            assert_ok(td_world_restore(world, early));
            jump(run, part == 2 ? TDI_JUMP_LOAD : TDI_JUMP_REWIND, "slot");
        }
        assert_ok(td_engine_advance(run->engine, 10));
    }
    td_snapshot_destroy(early);
    end_studio(run);
    uint8_t *bytes = (uint8_t *)tdi_file_read(IN_SCRATCH("a.tdr"), size);
    assert_ok(bytes);
    return bytes;
}

// Returns how many ticks there are to the end.
static int expect_witnessed(tdi_Recording *recording) {
    int ticks = 0;
    for (tdi_RecordItem item; tdi_recording_next(recording, &item) && item.kind != TDI_ITEM_END;) {
        if (item.kind != TDI_ITEM_TICK)
            continue;
        ticks++;
        assert_int_equal(memcmp(item.input, witness.input[item.position + 1], sizeof witness.input[0]), 0);
        assert_true(item.hash.bits >= 7);
        assert_true(tdi_record_hash_matches(item.hash, witness.hashes[item.position + 1]));
    }
    return ticks;
}

TEST(input_commands_and_jumps_come_back) {
    size_t size;
    free(record_sample(&size));
    tdi_Recording *recording = tdi_recording_open(IN_SCRATCH("a.tdr"));
    assert_ok(recording);
    const tdi_RecordingInfo *info = tdi_recording_info(recording);
    assert_true(info->seed == 42 && info->tick_rate == 60 && info->first == 0 && info->last == TICKS);
    assert_true(info->ending == TDI_ENDING_WHOLE && info->keyframe_count == 4);
    assert_string_equal(info->identity->relative_folder, "./game");
    assert_int_equal(expect_witnessed(recording), TICKS);
    for (int position = 0; position <= TICKS + 1; position++) {
        int from = position < 20 ? 0 : position < 30 ? 20 : position < TICKS ? 30 : TICKS;
        assert_int_equal(tdi_recording_seek(recording, position), from);
        assert_int_equal(expect_witnessed(recording), TICKS - from);
    }
    put_text("game/game.json", "{\"actions\": {\"new\": {\"button\": \"n\"}, \"trip\": {\"button\": \"t\"}, "
                               "\"walk\": {\"negative\": \"a\", \"positive\": \"d\"}}}");
    uint64_t hash;
    tdi_recording_rewind(recording);
    assert_int_equal(play_back(recording, &hash).hash.bits, 64);
    assert_int_equal(hash, witness.hashes[TICKS]);
    tdi_recording_close(recording);
}

TEST(a_file_cut_at_any_byte_plays_to_its_last_whole_tick) {
    size_t size;
    uint8_t *bytes = record_sample(&size);
    int ticks = -1;
    for (size_t cut = 0; cut < size; cut++) {
        tdi_Recording *recording = tdi_recording_open_bytes("cut", bytes, cut);
        assert_true(recording || ticks < 0);
        assert_contains(recording ? tdi_recording_info(recording)->ending_text : td_error(), "cut short");
        if (!recording)
            continue;
        // A tick ends with a byte of its own, so a byte more gives at most a tick more.
        int now = expect_witnessed(recording);
        assert_in_range(now - ticks, 0, 1);
        assert_int_equal(tdi_recording_info(recording)->ending, TDI_ENDING_CUT);
        ticks = now;
        tdi_recording_close(recording);
    }
    assert_int_equal(ticks, TICKS);
    free(bytes);
}

TEST(a_change_of_any_byte_is_corruption_and_what_came_before_plays) {
    size_t size;
    uint8_t *bytes = record_sample(&size);
    int most = 0;
    for (size_t at = 8; at < size; at++) {
        bytes[at] ^= 1 << at % 8;
        tdi_Recording *recording = tdi_recording_open_bytes("bad", bytes, size);
        bytes[at] ^= 1 << at % 8;
        const char *text = recording ? tdi_recording_info(recording)->ending_text : td_error();
        assert_contains(text, "is corrupt");
        assert_contains(text, "the block at byte");
        most = recording ? expect_witnessed(recording) : 0;
        tdi_recording_close(recording);
    }
    assert_in_range(most, 30, TICKS);
    free(bytes);
}

TEST(other_files_are_named_for_what_they_are) {
    assert_refused(tdi_recording_open_bytes("f", "TDRC\2\0\0\0", 8),
                   "f: the recording is from a newer tandem");
    assert_refused(tdi_recording_open_bytes("f", "TDWS\1\0\0\0", 8), "not a recording, but a save");
    assert_refused(tdi_recording_open_bytes("f", "TDSAVE\r\n", 8), "not a recording, but a save");
    assert_refused(tdi_recording_open(SCRATCH_FILE("t", "some text")), "not a recording; expected");
    assert_refused(tdi_recording_open(scratch), "but a folder");
    assert_refused(tdi_recording_open("/dev/zero"), "not a recording");
    assert_refused(tdi_recording_open(IN_SCRATCH("none")), "cannot find");
}

// One block, made by the rules of docs/recordings.md.
static tdi_Recording *open_stream(const uint8_t *stream, size_t size) {
    static uint8_t file[1 << 16] = "TDRC\1";
    memcpy(file + 8, (uint16_t[]){(uint16_t)size, (uint16_t)~size}, 4);
    memcpy(file + 12, stream, size);
    memcpy(file + 12 + size, &(uint32_t){(uint32_t)tdi_hash_bytes(file + 8, 4 + size) + 8}, 4);
    return tdi_recording_open_bytes("fuzz", file, 16 + size);
}

TEST(damage_with_a_right_checksum_does_no_harm) {
    size_t size;
    uint8_t *stream = record_sample(&size), changed[1 << 14];
    size = tdi_blocks_unwrap(stream, size).size;
    assert_true(size < sizeof changed);
    tdi_RunOptions options = studio_options(NULL);
    tdi_Run *run = open_studio(&options);
    td_Random random = td_random_stream(1);
    int endings[4] = {0};
    for (long round = fuzz_rounds(500); round > 0; round--) {
        memcpy(changed, stream, size);
        for (int i = td_random_int(&random, 1, 3); i > 0; i--) {
            int at = td_random_int(&random, 0, (int)size - 10);
            memset(changed + at, td_random_int(&random, 0, 255),
                   round % 8 ? 1 : td_random_int(&random, 2, 10));
        }
        tdi_Recording *recording = open_stream(changed, size);
        if (!recording)
            continue;
        const tdi_RecordingInfo *info = tdi_recording_info(recording);
        endings[info->ending]++;
        tdi_recording_seek(recording, round % TICKS);
        tdi_RecordItem item = {0};
        while (item.kind != TDI_ITEM_END) {
            assert_ok(tdi_recording_next(recording, &item));
            if (item.has_state && !tdi_recording_state(recording, &(size_t){0}))
                assert_contains(td_error(), "corrupt");
            if (item.kind == TDI_ITEM_TICK && !tdi_record_feed(&item, tdi_run_world(run)))
                assert_contains(td_error(), "command");
        }
        assert_int_equal(item.position, info->last);
        tdi_recording_close(recording);
    }
    assert_true(endings[TDI_ENDING_WHOLE] > 0 && endings[TDI_ENDING_CORRUPT] > 0);
    tdi_run_close(run);
    free(stream);
}

TEST(a_world_under_a_mebibyte_is_hashed_each_tick_and_its_states_come_back) {
    tdi_Run *run = begin_studio(IN_SCRATCH("a.tdr"));
    td_World *world = tdi_run_world(run);
    for (int i = 0; i < 15001; i++) {
        td_Transform at = td_transform_at(td_vec2((float)i, 1));
        assert_ok(td_add(world, td_spawn(world, 0), TD_TRANSFORM, &at));
    }
    jump(run, TDI_JUMP_SCRIPT, "");
    assert_ok(td_engine_advance(run->engine, 13));
    uint64_t expected = td_world_hash(world), hash;
    end_studio(run);
    tdi_Recording *recording = tdi_recording_open(IN_SCRATCH("a.tdr"));
    assert_ok(recording);
    int hashed = 0;
    for (tdi_RecordItem item; tdi_recording_next(recording, &item) && item.kind != TDI_ITEM_END;)
        hashed += item.kind == TDI_ITEM_TICK && item.hash.bits > 0;
    assert_int_equal(hashed, 13);
    tdi_recording_rewind(recording);
    play_back(recording, &hash);
    assert_int_equal(hash, expected);
    tdi_recording_close(recording);
}

TEST(a_small_world_has_a_keyframe_each_minute) {
    tdi_Run *run = begin_studio(IN_SCRATCH("a.tdr"));
    assert_ok(td_engine_advance(run->engine, 3610));
    trip(run);
    uint64_t expected = td_world_hash(tdi_run_world(run)), hash;
    end_studio(run);
    tdi_Recording *recording = tdi_recording_open(IN_SCRATCH("a.tdr"));
    assert_ok(recording);
    assert_in_range(tdi_recording_seek(recording, 3610), 600, 3610);
    const char *failure = play_back(recording, &hash).failure;
    assert_ok(failure);
    assert_contains(failure, "tripped ?[2J over");
    assert_int_equal(hash, expected);
    tdi_recording_close(recording);
}

// Made by: tandem run examples/pong --headless --seed 5 --ticks 4000 --input SCRIPT --record pong-1.tdr,
// where the script is "10 set paddle 1" and "20 tap serve".
TEST(format_1_opens) {
    tdi_Recording *recording = tdi_recording_open(TANDEM_SOURCE_DIR "/tests/record/fixtures/pong-1.tdr");
    assert_ok(recording);
    const tdi_RecordingInfo *info = tdi_recording_info(recording);
    assert_true(info->seed == 5 && info->last == 4000 && info->ending == TDI_ENDING_WHOLE);
    assert_string_equal(info->identity->name, "Pong");
    tdi_RecordItem item;
    while (tdi_recording_next(recording, &item) && item.position < 19)
        assert_true(!item.input || item.input[0].actions[0].x == (item.position < 9 ? 0 : TD_AXIS_ONE));
    assert_string_equal(item.actions[1], "serve");
    assert_true(item.input[0].actions[1].presses == 1 && item.input[0].actions[1].releases == 1);
    assert_true(tdi_recording_seek(recording, 4000) > 0);
    assert_ok(tdi_recording_next(recording, &item));
    assert_memory_equal(tdi_recording_state(recording, &(size_t){0}), "TDWS", 4);
    tdi_recording_close(recording);
}

int main(void) {
    td_log_redirect(TD_LOG_WARNING, NULL, NULL);
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(input_commands_and_jumps_come_back),
        SCRATCH_TEST(a_file_cut_at_any_byte_plays_to_its_last_whole_tick),
        SCRATCH_TEST(a_change_of_any_byte_is_corruption_and_what_came_before_plays),
        SCRATCH_TEST(other_files_are_named_for_what_they_are),
        SCRATCH_TEST(damage_with_a_right_checksum_does_no_harm),
        SCRATCH_TEST(a_world_under_a_mebibyte_is_hashed_each_tick_and_its_states_come_back),
        SCRATCH_TEST(a_small_world_has_a_keyframe_each_minute),
        cmocka_unit_test(format_1_opens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
