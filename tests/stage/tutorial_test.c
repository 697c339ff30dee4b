// Follows docs/tutorial.md as a reader would, and plays the game after each step.
//
// A block is ```LANGUAGE FILE for the whole of a file, ```lua FILE + for its end, or ```diff FILE for a
// change.
#include "stage.h"

#include "sim/world/world.h"
#include "tandem/tandem.h"

#include <math.h>
#include <stdio.h>

#define PONG TANDEM_SOURCE_DIR "/examples/pong"
#define WORLD (stage.game->world)

static char *read_file(const char *folder, const char *name) {
    char path[TDI_MAX_PATH], *text;
    assert_ok(tdi_path_format(path, "%s/%s", folder, name) && (text = tdi_file_read(path, NULL)));
    return text;
}

// The lines of a diff that are not marked `left_out`, without their marks.
static tdi_TextBuilder side_of(const char *diff, char left_out) {
    tdi_TextBuilder side = {.allocator = td_system_allocator()};
    for (const char *line = diff; *line; line += strcspn(line, "\n") + 1) {
        const char *text = line + (*line != '\n');
        if (*line != left_out)
            tdi_text_append_n(&side, text, strcspn(text, "\n") + 1);
    }
    return side;
}

static void change_file(const char *name, const char *block, bool is_diff) {
    tdi_TextBuilder changed = {.allocator = td_system_allocator()};
    char *text = read_file(stage.folder, name);
    if (is_diff) {
        tdi_TextBuilder before = side_of(block, '+'), after = side_of(block, '-');
        const char *at = strstr(text, tdi_text_string(&before));
        if (!at || strstr(at + 1, tdi_text_string(&before)))
            fail_msg("%s does not have exactly one place for:\n%s", name, block);
        tdi_text_printf(&changed, "%.*s%s%s", (int)(at - text), text, tdi_text_string(&after),
                        at + before.length);
        tdi_text_free(&before);
        tdi_text_free(&after);
    } else {
        tdi_text_printf(&changed, "%s\n%s", text, block);
    }
    put_file(name, tdi_text_string(&changed));
    tdi_text_free(&changed);
    free(text);
}

// The example's own tests are run by `tandem test`, so those in the tutorial must be among them.
static void take_block(char *fence, const char *block) {
    char language[16], name[64], mark[2];
    int words = sscanf(fence, "```%15s %63s %1s", language, name, mark);
    if (words < 2) {
        assert_true(words == 1 && (strcmp(language, "sh") == 0 || strcmp(language, "text") == 0));
    } else if (strncmp(name, "tests/", 6) == 0) {
        char *tests = read_file(PONG, name);
        assert_contains(tests, block);
        free(tests);
    } else if (words == 3 || strcmp(language, "diff") == 0) {
        change_file(name, block, words == 2);
    } else {
        put_file(name, block);
    }
}

static void follow_to_the_end_of(int step) {
    char *text = read_file(TANDEM_SOURCE_DIR, "docs/tutorial.md"), heading[32];
    snprintf(heading, sizeof heading, "\n## %d. ", step);
    assert_contains(text, heading);
    char *next_step = strstr(strstr(text, heading) + 1, "\n## ");
    if (next_step)
        next_step[1] = '\0';
    for (char *fence = text; (fence = strstr(fence, "\n```"));) {
        char *block = strchr(fence + 1, '\n') + 1, *end = strstr(block, "\n```\n");
        assert_ok(end);
        block[-1] = end[1] = '\0';
        take_block(fence + 1, block);
        fence = end + 4;
    }
    free(text);
    assert_ok(try_open());
}

static double number_in(const char *type_name, const void *value, const char *field) {
    const TypeInfo *type = tdi_type(WORLD, td_type_find(WORLD, type_name));
    for (int i = 0; i < type->count; i++)
        if (strcmp(type->fields[i].name, field) == 0)
            return tdi_number_load(type->fields[i].type, (const char *)value + type->fields[i].offset);
    fail_msg("%s has no field %s", type_name, field);
    return 0;
}

// The `index`th entity that has the component, or 0.
static td_Entity find(const char *component, int index) {
    td_Query query = {{td_with(td_type_find(WORLD, component))}};
    td_Batch batch;
    return td_query_next(WORLD, &query, &batch) && index < batch.count ? batch.entities[index] : 0;
}

static td_Vec2 place_of(const char *component, int index) {
    const td_Transform *transform = td_get(WORLD, find(component, index), TD_TRANSFORM);
    assert_ok(transform);
    return transform->position;
}

static int score_of(int index) {
    return (int)number_in("Paddle", td_get(WORLD, find("Paddle", index), td_type_find(WORLD, "Paddle")),
                          "score");
}

static int winner(void) {
    return (int)number_in("Game", td_singleton_get(WORLD, td_type_find(WORLD, "Game")), "winner");
}

static void hold(td_Key key, int ticks) {
    td_engine_feed_key(stage.engine, key, true);
    run_frame(ticks);
    td_engine_feed_key(stage.engine, key, false);
    run_frame(0);
}

// Moves the left paddle to just below the ball, so that it returns at an angle. Gives the ball's x.
static float follow_the_ball(void) {
    td_Vec2 ball = find("Ball", 0) ? place_of("Ball", 0) : td_vec2(0, 0);
    float gap = ball.y - place_of("Paddle", 0).y - 0.4f;
    td_engine_feed_key(stage.engine, TD_KEY_W, gap > 0.2f);
    td_engine_feed_key(stage.engine, TD_KEY_S, gap < -0.2f);
    run_frame(1);
    return ball.x;
}

TEST(step_1_moves_a_circle) {
    follow_to_the_end_of(1);
    hold(TD_KEY_RIGHT, 30);
    assert_at(3, 0, 135, 206, 235);
    assert_at(0, 0, 0, 0, 0);
}

TEST(step_2_has_a_paddle_for_each_player) {
    follow_to_the_end_of(2);
    hold(TD_KEY_W, 12);
    hold(TD_KEY_DOWN, 60);
    assert_at(-7, 2, 0, 191, 255);
    assert_at(7, -3.3, 255, 105, 180);
    assert_float_equal(place_of("Paddle", 1).y, -3.3, 1e-6);
}

TEST(step_3_serves_a_ball_that_comes_back) {
    follow_to_the_end_of(3);
    run_frame(30);
    assert_false(find("Ball", 0));
    hold(TD_KEY_SPACE, 2);
    float leftmost = 0, x = 0;
    for (int tick = 0; tick < 150 && x <= 0; tick++)
        leftmost = fminf(leftmost, x = follow_the_ball());
    assert_float_equal(leftmost, -6.75, 1e-6);
    assert_true(x > 0);
}

TEST(step_4_plays_to_five) {
    follow_to_the_end_of(4);
    hold(TD_KEY_W, 30);
    hold(TD_KEY_UP, 30);
    uint8_t before[HEIGHT][WIDTH][4];
    memcpy(before, picture, sizeof before);
    hold(TD_KEY_SPACE, 2);
    show(60 * 60);
    assert_true(winner() && score_of(winner() - 1) == 5 && score_of(2 - winner()) < 5 && !find("Ball", 0));
    assert_memory_not_equal(before, picture, sizeof before);
    hold(TD_KEY_SPACE, 2);
    assert_true(score_of(0) + score_of(1) == 0 && find("Ball", 0));
}

TEST(step_5_has_a_computer_that_gives_way) {
    follow_to_the_end_of(5);
    hold(TD_KEY_SPACE, 2);
    float strayed = 0, rightmost = 0;
    for (int tick = 0; tick < 200; tick++) {
        rightmost = fmaxf(rightmost, follow_the_ball());
        strayed = fmaxf(strayed, fabsf(place_of("Paddle", 1).y));
    }
    assert_true(strayed > 1);
    assert_float_equal(rightmost, 6.75, 1e-6);
    hold(TD_KEY_UP, 1);
    float y = place_of("Paddle", 1).y;
    run_frame(200);
    assert_true(place_of("Paddle", 1).y == y);
}

static const uint8_t *pixel_at(td_Vec2 point) {
    td_Vec2 pixel = td_camera_to_screen(td_canvas_camera(screen), td_canvas_size(screen), point);
    return picture[(int)pixel.y][(int)pixel.x];
}

TEST(step_6_flashes_shakes_and_trails) {
    follow_to_the_end_of(6);
    hold(TD_KEY_SPACE, 2);
    assert_int_equal(pixel_at(place_of("Paddle", 0))[0], 0);
    for (int tick = 0; tick < 100 && follow_the_ball() > -6.74f; tick++)
        continue;
    assert_true(pixel_at(place_of("Paddle", 0))[0] > 200);
    assert_true(td_vec2_length(td_canvas_camera(screen).centre) > 0.05f);
    for (int tick = 0; tick < 25; tick++)
        follow_the_ball();
    td_Vec2 earlier = place_of("Ball", 0);
    for (int tick = 0; tick < 5; tick++)
        follow_the_ball();
    assert_true(pixel_at(earlier)[2] > 150 && pixel_at(earlier)[0] < 100);
    assert_int_equal(pixel_at(place_of("Paddle", 0))[0], 0);
}

static uint64_t hash_of_a_match(void) {
    hold(TD_KEY_SPACE, 2);
    hold(TD_KEY_W, 5);
    run_frame(1000);
    assert_true(score_of(0) + score_of(1) > 1);
    return td_world_hash(WORLD);
}

TEST(step_8_changes_no_result_and_is_the_example) {
    follow_to_the_end_of(7);
    uint64_t alone = hash_of_a_match();
    follow_to_the_end_of(8);
    assert_true(hash_of_a_match() == alone);
    static const char *const names[] = {"game.json", "sim.lua", "view.lua"};
    for (int i = 0; i < TD_COUNT(names); i++) {
        char *built = read_file(stage.folder, names[i]), *example = read_file(PONG, names[i]);
        assert_string_equal(built, example);
        free(built);
        free(example);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(step_1_moves_a_circle),
        STAGE_TEST(step_2_has_a_paddle_for_each_player),
        STAGE_TEST(step_3_serves_a_ball_that_comes_back),
        STAGE_TEST(step_4_plays_to_five),
        STAGE_TEST(step_5_has_a_computer_that_gives_way),
        STAGE_TEST(step_6_flashes_shakes_and_trails),
        STAGE_TEST(step_8_changes_no_result_and_is_the_example),
    };
    return cmocka_run_group_tests(tests, open_canvas, close_canvas);
}
