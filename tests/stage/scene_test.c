// Shapes, looks and debug shapes, as a game in C has them.
#include "stage.h"

#include "tandem/tandem.h"

#include <math.h>

#define WORLD (stage.game->world)

static td_Shape disc(float radius, td_Colour colour, int layer) {
    return (td_Shape){TD_SHAPE_CIRCLE, radius, .colour = colour, .layer = layer};
}

static td_Entity place(float x, float y, td_Shape shape) {
    td_Entity entity = td_spawn(WORLD, 0);
    td_Transform transform = td_transform_at(td_vec2(x, y));
    assert_ok(td_add(WORLD, entity, TD_TRANSFORM, &transform) && td_add(WORLD, entity, TD_SHAPE, &shape));
    return entity;
}

static bool in_turned_box(double x, double y) {
    double east = (x - WIDTH / 2.0) / 10 - 1, north = (HEIGHT / 2.0 - y) / 10 - 2;
    return fabs(east * cos(0.5) + north * sin(0.5)) < 3 && fabs(north * cos(0.5) - east * sin(0.5)) < 1;
}

static bool in_disc(double x, double y) {
    return hypot(x - 100, y - 50) < 30;
}

TEST(a_shape_follows_its_transform_and_its_look) {
    open_game("", NULL);
    td_Entity box = place(1, 2, (td_Shape){TD_SHAPE_BOX, .size = {2, 4}, .colour = RED});
    assert_ok(td_add(WORLD, box, TD_TRANSFORM, &(td_Transform){{1, 2}, 0.5f, {-3, 0.5f}}));
    show(0);
    assert_covers(in_turned_box, 0.3);

    assert_ok(td_add(WORLD, box, TD_TRANSFORM, &(td_Transform){{3, 1}, 0.2f, {1.5f, 1}}));
    assert_ok(td_look_set(screen, box, (td_Look){.offset = {-2, 1}, .scale = {2, 0.5f}, 0.3f, .opacity = 1}));
    show(0);
    assert_covers(in_turned_box, 0.3);
}

TEST(a_child_is_drawn_where_it_is_in_the_world) {
    open_game("", NULL);
    td_Entity parent = td_spawn(WORLD, 0), child = place(1, 0, disc(1.5f, RED, 0));
    assert_ok(td_add(WORLD, parent, TD_TRANSFORM, &(td_Transform){{2, -1}, TD_PIF / 2, {2, 2}}));
    assert_ok(td_set_parent(WORLD, child, parent));
    show(1);
    assert_covers(in_disc, 0.3);
}

TEST(a_shape_is_drawn_between_its_ticks) {
    open_game("", NULL);
    td_Entity entity = place(-2, 1, disc(3, RED, 0));
    assert_ok(td_add(WORLD, entity, TD_VELOCITY, &(td_Velocity){{16 * 60, 0}}));
    assert_ok(td_engine_frame(stage.engine, TICK_NS + TICK_NS / 4) && td_engine_frame(stage.engine, 0));
    assert_covers(in_disc, 0.3);
}

// The reference paints each pixel's column by hand.
TEST(layers_and_then_slots_decide_what_is_on_top) {
    open_game("", NULL);
    td_Random random = td_random_stream(7);
    int top_layer[15], top_red[15] = {0};
    td_Entity entities[600];
    for (int i = 0; i < TD_COUNT(entities); i++) {
        static const int layers[] = {INT32_MIN, -70000, -1, 0, 1, 255, 256, 70000, INT32_MAX};
        int column = i % 15, layer = layers[td_random_int(&random, 0, column % TD_COUNT(layers))];
        int red = i / 15 * 6;
        td_Shape shape = disc(0.4f, td_colour((float)red / 255, 0, 0, 1), layer);
        shape.kind = i % 7 ? TD_SHAPE_CIRCLE : TD_SHAPE_BOX;
        shape.size = td_vec2(0.8f, 0.8f);
        entities[i] = place((float)column - 7, 0, shape);
        if (i < 15 || layer >= top_layer[column]) {
            top_layer[column] = layer;
            top_red[column] = red;
        }
    }
    for (int i = 0; i < TD_COUNT(entities); i += 4)
        assert_ok(td_add(WORLD, entities[i], TD_KINEMATIC, NULL));
    show(0);
    for (int column = 0; column < 15; column++)
        assert_at(column - 7, 0, top_red[column], 0, 0);
}

TEST(a_halo_reaches_as_far_as_the_glow) {
    open_game("", NULL);
    td_Shape shape = disc(1, RED, 0);
    shape.glow = 2;
    place(0, 0, shape);
    show(0);
    assert_at(0, 0, 255, 0, 0);
    assert_true(picture[60][92][0] > picture[60][102][0] && picture[60][102][0] > 0);
    assert_at(3, 0, 0, 0, 0);
}

static td_Entity hero;

static void draw_around_the_hero(const td_Frame *frame) {
    (void)frame;
    td_canvas_set_camera(screen, (td_Camera){{50, 0}, {16, 9}});
    td_draw_clear(screen, td_colour(0.2f, 0.2f, 0.2f, 1));
    td_canvas_set_background(screen, true);
    td_draw_circle(screen, td_vec2(50, 0), 4, BLUE);
    td_canvas_set_background(screen, false);
    td_Look look = td_look(screen, hero);
    look.tint = td_colour(0, 1, 0, 0.2f);
    td_look_set(screen, hero, look);
    td_canvas_set_space(screen, TD_SPACE_SCREEN);
    td_canvas_set_blend(screen, TD_BLEND_ADD);
    td_draw_circle(screen, td_vec2(80, 60), 10, BLUE);
}

TEST(entities_lie_between_the_background_and_the_rest) {
    open_game("", NULL);
    stage.draw_in_c = draw_around_the_hero;
    hero = place(50, 0, disc(2, RED, 0));
    assert_ok(td_debug_line(WORLD, td_vec2(40, 0.5f), td_vec2(60, 0.5f), WHITE));
    show(0);
    assert_at(5, 0, 51, 51, 51);
    assert_at(3, 0, 0, 0, 255);
    assert_at(1.5, 0, 204, 51, 0);
    assert_at(0, 0, 204, 51, 255);
    assert_at(0, 0.5, 255, 255, 255);
}

TEST(a_look_lasts_until_its_entity_dies_or_the_world_is_restored) {
    open_game("", NULL);
    td_Entity faint = place(-2, 0, disc(1, RED, 0)), unseen = place(2, 0, disc(1, RED, 0));
    td_Snapshot *snapshot = td_snapshot_create(WORLD);
    assert_ok(td_look_set(screen, faint, (td_Look){.scale = {1, 1}, .opacity = 0.2f}));
    assert_ok(td_look_set(screen, unseen, (td_Look){.scale = {1, 1}, .opacity = 1, .hidden = true}));
    show(3);
    assert_at(-2, 0, 51, 0, 0);
    assert_at(2, 0, 0, 0, 0);

    assert_ok(td_despawn(WORLD, unseen));
    show(0);
    assert_false(td_look(screen, unseen).hidden);
    assert_at(-2, 0, 51, 0, 0);

    assert_ok(td_world_restore(WORLD, snapshot));
    td_snapshot_destroy(snapshot);
    show(0);
    assert_at(-2, 0, 255, 0, 0);
    assert_refused(td_look_set(screen, faint, (td_Look){.angle = NAN}), "td_look_set: angle is nan");
}

TEST(one_bad_shape_does_not_hide_the_others) {
    open_game("", NULL);
    for (int i = 0; i < 100; i++)
        place(2, 1, disc(3, RED, 0));
    ((td_Shape *)td_get_mut(WORLD, place(0, 0, disc(1, RED, 0)), TD_SHAPE))->radius = NAN;
    show(0);
    assert_at(2, 1, 255, 0, 0);
}

TEST(transforms_are_copied_only_once_there_is_a_shape) {
    open_game("", NULL);
    td_Entity entity = td_spawn(WORLD, 0);
    assert_ok(td_add(WORLD, entity, TD_TRANSFORM, NULL));
    show(1);
    assert_refused(td_get(td_past_latest(td_engine_past(stage.engine)), entity, TD_TRANSFORM),
                   "does not hold");
    assert_ok(td_add(WORLD, entity, TD_SHAPE, NULL));
    show(0);
    assert_at(0, 0, 255, 255, 255);
}

// Lines are two pixels wide.
static bool on_debug_outlines(double x, double y) {
    double box = fmax(fabs(x - 120) - 20, fabs(y - 60) - 10);
    return fabs(hypot(x - 40, y - 60) - 20) < 1 || fabs(box) < 1;
}

TEST(debug_shapes_are_outlines_that_last_for_a_tick) {
    open_game("", NULL);
    assert_ok(td_debug_circle(WORLD, td_vec2(-4, 0), 2, RED));
    assert_ok(td_debug_box(WORLD, td_vec2(4, 0), td_vec2(2, 4), TD_PIF / 2, RED));
    show(0);
    assert_covers(on_debug_outlines, 0.3);
    show(1);
    assert_true(ink() == 0);

    assert_ok(td_debug_arrow(WORLD, td_vec2(-4, 0), td_vec2(4, 0), RED));
    show(0);
    assert_at(0, 0, 255, 0, 0);
    assert_true(picture[56][112][0] > 200 && picture[63][112][0] > 200);
    assert_pixel(47, 56, 0, 0, 0);

    run_frame(1);
    assert_ok(td_debug_text(WORLD, "I", td_vec2(3, 2), RED));
    show(0);
    assert_true(picture[40][109][0] + picture[40][110][0] > 200);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_shape_follows_its_transform_and_its_look),
        STAGE_TEST(a_child_is_drawn_where_it_is_in_the_world),
        STAGE_TEST(a_shape_is_drawn_between_its_ticks),
        STAGE_TEST(layers_and_then_slots_decide_what_is_on_top),
        STAGE_TEST(a_halo_reaches_as_far_as_the_glow),
        STAGE_TEST(entities_lie_between_the_background_and_the_rest),
        STAGE_TEST(a_look_lasts_until_its_entity_dies_or_the_world_is_restored),
        STAGE_TEST(one_bad_shape_does_not_hide_the_others),
        STAGE_TEST(transforms_are_copied_only_once_there_is_a_shape),
        STAGE_TEST(debug_shapes_are_outlines_that_last_for_a_tick),
    };
    return cmocka_run_group_tests(tests, open_canvas, close_canvas);
}
