// The picture of physics, and the shapes that Lua draws bodies with. A metre is 10 pixels.
#include "stage.h"

#include "tandem/tandem.h"
#include "view/scene/scene.h"

#define SCENE                                                                                          \
    "local function put(x, y, parts)\n"                                                                \
    "    parts.Transform = { position = td.vec2(x, y) }\n"                                             \
    "    return td.spawn(parts)\n"                                                                     \
    "end\n"                                                                                            \
    "td.start(function()\n"                                                                            \
    "    put(0, -4, { Collider = td.collider_box(14, 2) })\n"                                          \
    "    put(-4, -1.5, { Collider = td.collider_box(3, 3), td.Velocity })\n"                           \
    "    put(5, 3, { Collider = td.collider_circle(1.5), td.Velocity, td.Kinematic })\n"               \
    "    put(0, 3, { Collider = td.collider_box(2, 2), td.Sensor })\n"                                 \
    "    put(2, -2, { Collider = td.collider 'polygon',\n"                                             \
    "        Outline = td.outline { { 0, 0 }, { 4, 0 }, { 4, 1 }, { 1, 1 }, { 1, 3 }, { 0, 3 } } })\n" \
    "    put(500, 0, { Collider = td.collider_box(1, 1) })\n"                                          \
    "end)\n"

static const uint8_t *pixel_at(double x, double y) {
    return picture[(int)(HEIGHT / 2.0 - 10 * y)][(int)(WIDTH / 2.0 + 10 * x)];
}

// A quarter of each colour that docs/debugging.md names, and an eighth for a sensor.
TEST(colliders_have_the_colour_of_their_kind_and_sleep) {
    open_game(SCENE, "td.draw(function() td.draw_physics 'colliders' end)");
    show(2);
    assert_at(0, -4, 29, 54, 32);
    assert_at(-4, -1.5, 64, 40, 19);
    assert_at(4.5, 3.5, 22, 41, 64);
    assert_at(0, 3, 32, 29, 10);
    assert_at(5.2, -1.4, 29, 54, 32);
    assert_at(4, 0, 0, 0, 0);
    assert_int_equal(td_canvas_counts(screen).culled, 0); // the far box never reaches the canvas
    uint64_t hash = td_world_hash(stage.game->world);
    show(0);
    assert_int_equal(td_world_hash(stage.game->world), hash);
    show(60);
    assert_at(-4, -1.5, 38, 40, 43);
}

TEST(contacts_centres_joints_and_bounds_are_where_they_belong) {
    open_game(SCENE
              "td.start(function()\n"
              "    local bob = put(-4, 3, { Collider = td.collider_circle(1), td.Velocity })\n"
              "    td.spawn { Joint = { b = bob, anchor_a = td.vec2(-4, 5), anchor_b = td.vec2(0, 2) } }\n"
              "end)",
              NULL);
    tdi_scene_show_physics(screen, TD_SHOW_CONTACTS);
    show(2);
    assert_at(-5.6, -3.1, 255, 64, 64);
    assert_at(-2.5, -3.1, 255, 64, 64);
    assert_true(pixel_at(-2.5, -2.2)[1] + pixel_at(-2.6, -2.2)[1] > 150); // the normal, out of the ground
    assert_at(-4, -1.5, 0, 0, 0);

    tdi_scene_show_physics(screen, TD_SHOW_CENTRES | TD_SHOW_JOINTS);
    show(0);
    assert_true(pixel_at(-4, -1.5)[0] > 100);
    assert_at(-4, 5, 76, 242, 242);
    assert_at(-2.5, -3.1, 0, 0, 0);

    tdi_scene_show_physics(screen, TD_SHOW_BOUNDS);
    show(0);
    assert_true(pixel_at(6.45, 4.45)[0] > 20);
    assert_at(5, 3, 0, 0, 0);
    tdi_scene_show_physics(screen, 0);
}

TEST(lua_draws_outlines_and_capsules) {
    open_game(
        SCENE,
        "td.draw(function()\n"
        "    for e, outline in td.query(td.Outline) do td.polygon(outline.points, 'red', td.pose(e)) end\n"
        "    td.polygon({ td.vec2(0, 0), td.vec2(3, 0), td.vec2(0, 3) }, 'blue', nil, math.pi)\n"
        "    td.capsule(td.vec2(-4, 3), 1, 6, 'lime', math.pi / 2)\n"
        "end)");
    show(0);
    assert_at(5, -1.5, 255, 0, 0);
    assert_at(4, 0, 0, 0, 0);
    assert_at(-1, -1, 0, 0, 255);
    assert_at(-6.5, 3, 0, 255, 0);
    assert_at(-6.95, 3.95, 0, 0, 0);
}

TEST(mistakes_have_their_line) {
    assert_fails("", "td.draw(function()\n td.draw_physics 'joint' end)",
                 "view.lua:2:", "did you mean 'joints'");
    assert_fails("", "td.draw(function()\n td.polygon { 1, 2, 3 } end)",
                 "view.lua:2:", "'points[1]' must be");
    assert_fails("", "td.draw(function()\n td.polygon {} end)", "view.lua:2:", "td.polygon: it has 0 points");
    assert_fails("", "td.draw(function()\n td.capsule(td.vec2(), -1, 2) end)",
                 "view.lua:2:", "'radius' must be");
    assert_fails("td.system('s', function()\n td.draw_physics() end)", "",
                 "sim.lua:2:", "belongs to the view");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(colliders_have_the_colour_of_their_kind_and_sleep),
        STAGE_TEST(contacts_centres_joints_and_bounds_are_where_they_belong),
        STAGE_TEST(lua_draws_outlines_and_capsules),
        STAGE_TEST(mistakes_have_their_line),
    };
    return cmocka_run_group_tests(tests, open_canvas, close_canvas);
}
