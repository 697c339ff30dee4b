// Random play, edits, loads, reloads and seeks, against a plain list of the hash at each position.
#include "support/fuzz.h"
#include "world/kit.h"

#include "sim/history/history.h"
#include "tandem/input.h"

#include <stdio.h>

#define MOVES 160
#define MOST_POSITIONS (MOVES * 12 + 1)

typedef struct Chest {
    td_Text name;
    td_Map shelves; // from text to a list of int32_t
    TD_OPTIONAL(td_List) spare;
    td_Grid floor; // of uint8_t
    td_Set keys;   // of int16_t
    td_Text labels[2];
} Chest;

static td_Type CHEST, LETTER;

static void rummage(td_World *world, Chest *chest, td_Random *random) {
    char word[16];
    snprintf(word, sizeof word, "w%d", td_random_int(random, 0, 5));
    td_Text key = {word, (int32_t)strlen(word)};
    int16_t number = (int16_t)td_random_int(random, 0, 9);
    switch (td_random_int(random, 0, 7)) {
    case 0:
        td_text_set(world, &chest->name, number < 3 ? "" : word);
        break;
    case 1:
        td_list_push(world, td_map_put(world, &chest->shelves, &key, NULL), &(int32_t){number});
        break;
    case 2:
        td_map_remove(world, &chest->shelves, &key);
        break;
    case 3:
        chest->spare.present = number > 3;
        td_list_resize(world, &chest->spare.value, 0);
        td_list_resize(world, &chest->spare.value, number);
        break;
    case 4:
        td_grid_resize(world, &chest->floor, number * 15, td_random_int(random, 0, 90));
        for (int i = 0; i < chest->floor.count; i += 97)
            ((uint8_t *)chest->floor.cells)[i] = (uint8_t)td_random_u32(random);
        break;
    case 5:
        if (!td_map_remove(world, &chest->keys, &number))
            td_map_put(world, &chest->keys, &number, NULL);
        break;
    default:
        td_text_append(world, &chest->labels[number % 2], word);
    }
}

SYSTEM(churn) {
    td_Random random = td_random_fork(td_random_for(world, 0), td_input_presses(world, 1, TD_ID("fire")));
    Score *score = td_singleton_mut(world, SCORE);
    score->total += td_input_pointer(world, 1).x + td_input_down(world, 1, TD_ID("fire"));
    td_Entity entities[64];
    int count = 0;
    td_Query query = {{td_with(HEALTH)}};
    for (td_Batch rows; td_query_next(world, &query, &rows);)
        for (int i = 0; i < rows.count && count < TD_COUNT(entities); i++)
            entities[count++] = rows.entities[i];
    td_Entity entity = count ? entities[td_random_int(&random, 0, count - 1)] : 0;
    int choice = entity ? td_random_int(&random, count < 20 ? 0 : 1, 11) : 0;
    if (choice == 0)
        td_add(world, td_spawn(world, MONSTER), CHEST, NULL);
    else if (choice == 1)
        td_despawn(world, entity);
    else if (choice == 2 && td_has(world, entity, HEAT))
        td_remove(world, entity, HEAT);
    else if (choice == 2)
        td_add(world, entity, HEAT, NULL);
    else if (choice == 3)
        td_send_after(world, 0.2, entity, DAMAGE, NULL);
    else if (choice < 10)
        rummage(world, td_get_mut(world, entity, CHEST), &random);
}

SYSTEM(hurt) {
    ((Health *)td_column_mut(batch, HEALTH))->hp -= ((const Damage *)batch->message)->amount;
}

SYSTEM(count_changes) {
    td_fold(world, 0, batch->count);
}

SYSTEM(read_letter) {
    const td_Text *text = batch->message;
    Score *score = td_singleton_mut(world, SCORE);
    score->count = score->count * 3 + text->length + text->chars[text->length - 1] + batch->player;
}

static td_World *make_world(td_WorldOptions options) {
    td_World *world = kit_world(&options);
    td_Type numbers = td_list_of(world, TD_I32);
    CHEST = td_component(
        world, &(td_TypeDef){TD_STRUCT(Chest, TD_FIELD(Chest, name, TD_TEXT, .initial = "\"chest\""),
                                       TD_FIELD(Chest, shelves, td_map_of(world, TD_TEXT, numbers)),
                                       TD_FIELD(Chest, spare, td_optional_of(world, numbers)),
                                       TD_FIELD(Chest, floor, td_grid_of(world, TD_U8)),
                                       TD_FIELD(Chest, keys, td_set_of(world, TD_I16)),
                                       TD_FIELD(Chest, labels, td_array_of(world, TD_TEXT, 2)))});
    LETTER = td_command(world, &(td_TypeDef){"Letter", 0, (td_Field[]){{"text", .type = TD_TEXT}, {0}}});
    assert_ok(CHEST && LETTER && td_action(world, "fire") == 0);
    add_system(world, "churn", churn);
    add_system(world, "hurt", hurt, .on = DAMAGE, .each = {td_write(HEALTH)});
    add_system(world, "changes", count_changes, .each = {td_changed(HEAT)},
               .folds = {{TD_SUM, SCORE, "total"}});
    add_system(world, "letters", read_letter, .on = LETTER, .writes = {SCORE});
    return world;
}

typedef struct Trial {
    td_WorldOptions options;
    td_World *world;
    td_History *history;
    size_t budget;
    td_Random random;
    uint64_t position, newest;
    uint64_t last_jump, last_reload; // from here on, nothing but ticks; no other code
    uint64_t hashes[MOST_POSITIONS];
    uint64_t seeds[MOST_POSITIONS]; // of the input that leads on from each position
    int exact_seeks, lossy_seeks;
} Trial;

static void play(Trial *trial, uint64_t seed) {
    static char paper[6000];
    memset(paper, 'a' + (char)(seed % 26), sizeof paper);
    td_Random random = td_random_stream(seed);
    td_PlayerInput input = {.pointer_x = td_random_int(&random, 0, 3) * 1000};
    input.actions[0].x = td_random_chance(&random, 0.5f) ? TD_AXIS_ONE : 0;
    input.actions[0].presses = (uint8_t)td_random_int(&random, 0, 2);
    assert_ok(td_world_input(trial->world, 1, &input));
    for (int left = td_random_int(&random, -8, 2); left > 0; left--) {
        td_Text text = {paper, td_random_int(&random, 1, left == 2 ? (int)sizeof paper : 9)};
        assert_ok(td_world_command(trial->world, left, LETTER, &text));
    }
    assert_ok(td_history_step(trial->history, trial->world));
    trial->seeds[trial->position++] = seed;
    trial->hashes[trial->newest = trial->position] = td_world_hash(trial->world);
    td_HistorySpan span = td_history_span(trial->history);
    assert_true(span.position == trial->position && span.newest == span.position &&
                span.used <= trial->budget);
}

static void note_jump(Trial *trial) {
    trial->hashes[trial->last_jump = trial->newest = trial->position] = td_world_hash(trial->world);
    if (trial->last_reload > trial->position)
        trial->last_reload = trial->position;
}

// Returns whether it landed where it aimed.
static bool seek(Trial *trial) {
    assert_ok(td_history_seek(trial->history, trial->world, trial->position));
    td_HistorySpan span = td_history_span(trial->history);
    uint64_t aim = span.oldest + td_random_u32(&trial->random) % (span.newest - span.oldest + 1);
    if (td_random_chance(&trial->random, 0.8f) && aim + 30 < span.newest)
        aim = span.newest - aim % 30;
    assert_ok(td_history_seek(trial->history, trial->world, aim));
    trial->position = td_history_span(trial->history).position;
    if (aim % 3 == 0)
        assert_ok(tdi_history_prepare(trial->history, trial->world, 2));
    assert_true(trial->position <= aim && td_history_span(trial->history).used <= trial->budget);
    assert_int_equal(td_world_hash(trial->world), trial->hashes[trial->position]);
    bool has_room = trial->budget > (size_t)64 << 20;
    if (aim >= trial->last_reload && (has_room || !trial->last_jump))
        assert_int_equal(trial->position, aim);
    return trial->position == aim;
}

static void play_the_same_again(Trial *trial) {
    uint64_t end = trial->newest, hash = trial->hashes[end];
    while (trial->position < end)
        play(trial, trial->seeds[trial->position]);
    assert_int_equal(td_world_hash(trial->world), hash);
}

static void jump(Trial *trial, int kind, td_Snapshot **kept) {
    if (kind == 0) {
        td_Entity entity = td_spawn(trial->world, MONSTER);
        assert_ok(td_add(trial->world, entity, CHEST, NULL));
    } else if (kind == 1) {
        ((Score *)td_singleton_mut(trial->world, SCORE))->count += 5;
    } else if (kind == 2 && *kept) {
        assert_ok(td_world_restore(trial->world, *kept));
    } else {
        td_snapshot_destroy(*kept);
        assert_ok(*kept = td_snapshot_create(trial->world));
        td_world_destroy(trial->world);
        trial->world = make_world(trial->options);
        assert_ok(td_world_restore(trial->world, *kept));
        trial->last_reload = trial->position;
    }
    note_jump(trial);
}

static void run_trial(Trial *trial, bool jumps) {
    td_Snapshot *kept = NULL;
    trial->hashes[0] = td_world_hash(trial->world);
    for (int move = 0; move < MOVES; move++) {
        int choice = move ? td_random_int(&trial->random, 0, jumps ? 19 : 17) : 0;
        if (choice < 13) {
            if (trial->position < trial->last_reload)
                note_jump(trial);
            for (int left = td_random_int(&trial->random, 1, 12); left > 0; left--)
                play(trial, td_random_u64(&trial->random));
        } else if (choice < 18) {
            bool exact = seek(trial);
            trial->exact_seeks += exact;
            trial->lossy_seeks += !exact;
            if (choice < 15 && trial->position >= trial->last_jump && trial->newest - trial->position < 40)
                play_the_same_again(trial);
        } else {
            jump(trial, td_random_int(&trial->random, 0, 3), &kept);
        }
    }
    td_snapshot_destroy(kept);
}

TEST(every_seek_gives_the_state_that_was_there) {
    int rounds = fuzz_rounds(12), exact = 0, lossy = 0;
    td_Jobs *jobs = td_jobs_create(2);
    td_log_redirect(TD_LOG_ERROR, NULL, NULL);
    for (int round = 0; round < rounds; round++) {
        static Trial trial;
        trial = (Trial){td_world_defaults(), .random = td_random_stream(round)};
        trial.options.seed = round;
        trial.options.jobs = round % 12 == 7 ? jobs : NULL;
        trial.options.split_seed = 1;
        trial.options.undo_interval = round % 5 ? 64 : 0;
        trial.budget = (size_t)(int[]){1, 256, 4}[round % 3] << 20;
        trial.world = make_world(trial.options);
        trial.history = td_history_create(&(td_HistoryOptions){trial.budget, round / 6 % 2 * (round % 23)});
        assert_ok(trial.history);
        run_trial(&trial, round % 2);
        exact += trial.exact_seeks;
        lossy += trial.lossy_seeks;
        td_world_destroy(trial.world);
        td_history_destroy(trial.history);
    }
    td_jobs_destroy(jobs);
    assert_true(exact > 10 * rounds && lossy > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_seek_gives_the_state_that_was_there)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
