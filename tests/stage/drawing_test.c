// What Lua's drawing functions put on the screen.
#include "stage.h"

#include <math.h>
#include <stdio.h>

// Shows one frame of a view whose draw function has this body.
static void draw(const char *body) {
    char view[2000];
    snprintf(view, sizeof view, "local v = td.vec2\ntd.draw(function(dt)\n%s\nend)", body);
    open_game("", view);
    show(0);
}

// From pixels to metres.
#define X ((x - WIDTH / 2.0) / 10)
#define Y ((HEIGHT / 2.0 - y) / 10)

static bool in_disc(double x, double y) {
    return hypot(X - 2, Y - 1) < 3;
}

static bool in_ring(double x, double y) {
    return fabs(hypot(X + 1, Y - 1) - 3) < 0.5;
}

static bool in_upper_arc(double x, double y) {
    return Y > 0 ? fabs(hypot(X, Y) - 3) < 0.5 : hypot(fabs(X) - 3, Y) < 0.5;
}

static bool in_line(double x, double y) {
    return hypot(X - fmax(-4, fmin(X, 1)), Y - 2) < 0.6;
}

static bool in_turned_box(double x, double y) {
    double along = (X - 1) * cos(0.5) + Y * sin(0.5), across = Y * cos(0.5) - (X - 1) * sin(0.5);
    return fabs(along) < 3 && fabs(across) < 1;
}

static bool in_rounded_frame(double x, double y) {
    double distance = hypot(fmax(fabs(X) - 2, 0), fmax(fabs(Y) - 1, 0));
    return distance > 0.5 && distance < 1;
}

TEST(shapes_cover_their_geometry) {
    static const struct {
        const char *call;
        Inside *inside;
    } cases[] = {
        {"td.circle(v(2, 1), 3)", in_disc},
        {"td.set_space('screen') td.circle(v(100, 50), 30, 'red')", in_disc},
        {"td.set_camera(v(10, 0), v(32, 18), math.pi / 2) td.circle(v(8, 4), 6)", in_disc},
        {"td.ring(v(-1, 1), 3, 1)", in_ring},
        {"td.arc(v(0, 0), 3, 1, 0, math.pi)", in_upper_arc},
        {"td.line(v(-4, 2), v(1, 2), 1.2)", in_line},
        {"td.box(v(1, 0), v(6, 2), 'white', 0.5)", in_turned_box},
        {"td.box(v(1, 0), v(6, 2), nil, { angle = 0.5 })", in_turned_box},
        {"td.box(v(0, 0), v(6, 4), 'white', { corner = 1, outline = 0.5 })", in_rounded_frame},
    };
    for (int i = 0; i < TD_COUNT(cases); i++) {
        draw(cases[i].call);
        assert_covers(cases[i].inside, 0.3);
    }
}

TEST(a_glow_fades_to_its_radius) {
    draw("td.glow(v(0, 0), 4, 'red')");
    assert_true(picture[60][80][0] > 245);
    assert_in_range(picture[60][100][0], 110, 140);
    assert_at(4, 0, 0, 0, 0);
}

TEST(colours_come_by_name_hex_value_or_list) {
    draw(
        "td.clear('navy')\n"
        "for i, colour in ipairs { 'gold', '#102030', td.colour(0, 1, 0.2), { 1, 0, 0.4 }, '#ffffff80' } do\n"
        "    td.circle(v(i, 0), 0.4, colour)\n"
        "end");
    assert_at(0, 0, 0, 0, 128);
    assert_at(1, 0, 255, 215, 0);
    assert_at(2, 0, 16, 32, 48);
    assert_at(3, 0, 0, 255, 51);
    assert_at(4, 0, 255, 0, 102);
    assert_at(5, 0, 128, 128, 192);
}

// Circles wait to be drawn in one go, which nothing may give away.
TEST(circles_keep_their_order_space_and_blend) {
    for (int count = 1; count <= 5000; count *= 5000) {
        char body[600];
        snprintf(body, sizeof body,
                 "local function circles(...) for _ = 1, %d do td.circle(...) end end\n"
                 "circles(v(0, 3), 1, 'white') td.clear('black')\n"
                 "circles(v(0, 0), 2, 'red') td.box(v(0, 0), v(2, 2), 'lime') circles(v(0, 0), 0.5, 'blue')\n"
                 "td.set_blend('add') circles(v(1.5, 0), 0.3, 'blue') td.set_blend('over')\n"
                 "td.set_space('screen') circles(v(10, 10), 5, 'white') td.set_space('world')\n"
                 "circles(v(-5, 0), 1, 'white') td.set_camera(v(100, 0))",
                 count);
        draw(body);
        assert_at(0, 3, 0, 0, 0);
        assert_at(-1.5, 0, 255, 0, 0);
        assert_at(0.8, 0, 0, 255, 0);
        assert_at(0, 0, 0, 0, 255);
        assert_at(1.5, 0, 255, 0, 255);
        assert_pixel(10, 10, 255, 255, 255);
        assert_at(-5, 0, 255, 255, 255);
    }
}

TEST(each_draw_function_starts_in_the_world_and_covers) {
    open_game("td.draw(function() td.clear('red') td.set_space('screen') td.set_blend('add') end)",
              "td.draw(function() td.text('a', 0, 0) td.circle(td.vec2(3, 0), 1, 'blue') end)");
    show(0);
    assert_at(3, 0, 0, 0, 255);
}

typedef struct Bounds {
    int left, top, right, bottom;
} Bounds;

static Bounds bounds_of_red(void) {
    Bounds bounds = {WIDTH, HEIGHT, 0, 0};
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            if (picture[y][x][0] > 127)
                bounds = (Bounds){x < bounds.left ? x : bounds.left, y < bounds.top ? y : bounds.top,
                                  x >= bounds.right ? x + 1 : bounds.right, y + 1};
    return bounds;
}

// text.h says that capitals are 0.56 of a line.
TEST(text_is_placed_sized_and_aligned) {
    draw("td.text('HH', 20, 30, { size = 50, colour = 'red' }) print(td.text_measure('HH', { size = 50 "
         "}):unpack())");
    Bounds left = bounds_of_red();
    char *rest;
    int width = (int)strtol(take_printed(), &rest, 10);
    assert_string_equal(rest, "\t50;");
    assert_in_range(left.left, 20, 26);
    assert_in_range(left.right, 20 + width - 6, 20 + width);
    assert_in_range(left.bottom - left.top, 27, 29);
    assert_true(left.top > 30 && left.bottom < 80);
    assert_pixel(left.left + 1, left.top + 5, 255, 0, 0);
    double regular = ink();

    draw("td.text('HH', v(140, 30), { size = 50, align = 'right' })");
    assert_int_equal(bounds_of_red().left, left.left + 120 - width);
    draw("td.text('HH', 80, 30, { size = 50, align = 'centre' })");
    assert_in_range(bounds_of_red().left + bounds_of_red().right, 158, 162);
    draw("td.text('HH', v(-6, 3), { size = 5, space = 'world' })");
    Bounds in_world = bounds_of_red();
    assert_memory_equal(&in_world, &left, sizeof left);
    draw("td.text('HH', 20, 30, { size = 50, bold = true })");
    assert_true(ink() > 1.2 * regular);
}

TEST(a_number_is_drawn_as_its_text) {
    draw("td.text('1.5', 5, 5)");
    double expected = ink();
    draw("td.text(3 / 2, 5, 5)");
    assert_true(expected > 0 && ink() == expected);
}

// Red and green above blue and white.
TEST(sprites_show_a_texture) {
    draw("local art = td.texture_create(2, 2, string.char(255, 0, 0, 255, 0, 255, 0, 255,\n"
         "    0, 0, 255, 255, 255, 255, 255, 255), 'nearest')\n"
         "assert(td.texture_size(art) == v(2, 2))\n"
         "td.sprite(art, v(-4, 0), v(4, 4))\n"
         "td.sprite(art, v(1, 0), v(4, 4), math.pi / 2)\n"
         "td.sprite(art, v(6, 0), v(2, 2), { source = v(1, 1), source_size = v(1, 1), tint = 'gold' })");
    assert_at(-5, 1, 255, 0, 0);
    assert_at(-3, 1, 0, 255, 0);
    assert_at(-5, -1, 0, 0, 255);
    assert_at(0, 1, 0, 255, 0);
    assert_at(0, -1, 255, 0, 0);
    assert_at(5.5, 0.5, 255, 215, 0);
}

TEST(textures_are_made_and_rewritten_from_strings) {
    draw("local dot = td.texture_create(1, 1, string.char(0, 255, 0, 255))\n"
         "td.sprite(dot, v(-2, 0), v(2, 2))\n"
         "td.texture_write(dot, string.char(0, 0, 255, 255))\n"
         "td.sprite(dot, v(2, 0), v(2, 2))\n"
         "td.texture_destroy(dot)");
    assert_at(-2, 0, 0, 255, 0);
    assert_at(2, 0, 0, 0, 255);
}

// Between them these make more textures than can live at once.
TEST(a_view_frees_its_textures) {
    open_game("", "for _ = 1, 3000 do td.texture_create(1, 1, 'rgba') end");
    for (int i = 0; i < 3; i++)
        assert_ok(tdi_game_view_reopen_lua(stage.game, stage.engine, screen));
}

TEST(the_camera_converts_points) {
    draw("assert(td.screen_size() == v(160, 120) and td.screen_density() == 1 and td.camera_scale() == 10)\n"
         "td.set_camera(v(1, 2), v(8, 6))\n"
         "td.set_camera(v(3, 2))\n"
         "print(td.camera())\n"
         "print(td.to_screen(v(4, 3)), td.to_world(v(0, 0)))");
    assert_string_equal(take_printed(), "<3, 2>\t<8, 6>\t0;<100, 40>\t<-1, 5>;");
}

TEST(counts_are_of_the_last_frame) {
    draw("print(td.draw_counts()) td.ring(v(0, 0), 1, 1) td.ring(v(1, 0), 1, 1) td.ring(v(99, 0), 1, 1)");
    take_printed();
    show(0);
    assert_string_equal(take_printed(), "1\t2\t1;");
}

TEST(bad_arguments_name_their_line) {
    static const char *const cases[][2] = {
        {"td.circle(1, 2, 3)", "td.circle: 'centre' must be a vec2, not 1"},
        {"td.circle(v(0, 0), -1)", "td.circle: radius is -1; expected"},
        {"td.circle(v(0 / 0, 0), 1)", "td.circle: centre.x is nan"},
        {"td.circle(v(0, 0), 1, 'skyblu')", "did you mean 'skyblue'?"},
        {"td.cirle(v(0, 0), 1)", "did you mean 'circle'?"},
        {"td.line(v(0, 0), v(1, 1))", "td.line: 'thickness' must be"},
        {"td.box(v(0, 0), v(-1, 1))", "td.box: size.x is -1"},
        {"td.box(v(0, 0), v(1, 1), 'red', { conrer = 1 })", "did you mean 'corner'?"},
        {"td.text(nil, 0, 0)", "td.text: 'text' must be"},
        {"td.text('a', 0, 0, 'red')", "must be a table with any of size, colour"},
        {"td.text('a', 0, 0, { color = 'red' })", "did you mean 'colour'?"},
        {"td.text('a', 0, 0, { align = 'middle' })", "left, right"},
        {"td.text_measure('a', { size = -1 })", "td.text_measure: "},
        {"td.set_blend('plus')", "add, over"},
        {"td.set_camera(v(0, 0), 0)", "td.set_camera((td.pose(e)))"},
        {"td.set_camera(v(0, 0), v(0, 9))", "td.set_camera: "},
        {"td.sprite(true, v(0, 0), v(1, 1))", "a texture"},
        {"td.texture_create(2, 2, 'rgba')", "has 4 bytes; expected 16"},
        {"td.texture_write(td.texture_create(2, 1, 'rgbargba'), 'rgba')", "has 4 bytes; expected 8"},
        {"local t = td.texture_create(1, 1, 'rgba') td.texture_destroy(t) td.sprite(t, v(0, 0), v(1, 1))",
         "destroyed"},
        {"td.draw(print)", "only at the top level"},
        {"td.key_down('spce')", "did you mean 'space'?"},
        {"td.set_speed(100)", "td.set_speed: "},
        {"td.look(1).tnit = 'red'", "did you mean 'tint'?"},
        {"td.look(1).scale = 0 / 0", "td.look: scale.x is nan"},
        {"while true do end", "endless loop"},
    };
    for (int i = 0; i < TD_COUNT(cases); i++) {
        char view[400];
        snprintf(view, sizeof view, "local v = td.vec2\ntd.draw(function()\n%s\nend)", cases[i][0]);
        assert_fails("", view, "view.lua:3:", cases[i][1]);
    }
    assert_fails("", "td.draw(3)", "view.lua:1:", "must be a function");
    assert_fails("", "td.circle(td.vec2(), 1)", "view.lua:1:", "inside td.draw");
    assert_fails("", "td.pose(1)", "view.lua:1:", "inside td.draw");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(shapes_cover_their_geometry),
        STAGE_TEST(a_glow_fades_to_its_radius),
        STAGE_TEST(colours_come_by_name_hex_value_or_list),
        STAGE_TEST(circles_keep_their_order_space_and_blend),
        STAGE_TEST(each_draw_function_starts_in_the_world_and_covers),
        STAGE_TEST(text_is_placed_sized_and_aligned),
        STAGE_TEST(a_number_is_drawn_as_its_text),
        STAGE_TEST(sprites_show_a_texture),
        STAGE_TEST(textures_are_made_and_rewritten_from_strings),
        STAGE_TEST(a_view_frees_its_textures),
        STAGE_TEST(the_camera_converts_points),
        STAGE_TEST(counts_are_of_the_last_frame),
        STAGE_TEST(bad_arguments_name_their_line),
    };
    return cmocka_run_group_tests(tests, open_canvas, close_canvas);
}
