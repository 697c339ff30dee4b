// Printed lines and debug shapes.
#include "world/kit.h"

#include "base/core/text.h"
#include "sim/world/remarks.h"
#include "tandem/debug.h"
#include "tandem/past.h"
#include "tandem/shape.h"

#include <math.h>

#define RED td_colour(1, 0, 0, 1)
#define MONSTERS 40

static tdi_TextBuilder printed, expected;
static uint64_t printed_tick;

static void keep_line(const char *line, size_t length, uint64_t tick, void *user) {
    assert_int_equal(line[length], '\0');
    tdi_text_append_n(user, line, length);
    tdi_text_append_char(user, '\n');
    printed_tick = tick;
}

static void forget_lines(void) {
    tdi_text_free(&printed);
    tdi_text_free(&expected);
    printed = expected = (tdi_TextBuilder){td_system_allocator()};
}

static void listen_to_monsters(td_World *world) {
    forget_lines();
    assert_ok(td_world_set_output(world, keep_line, &printed));
    for (int i = 0; i < MONSTERS; i++)
        assert_ok(td_add(world, td_spawn(world, 0), HEALTH, &(Health){i}));
}

static void assert_printed_as_expected(void) {
    assert_string_equal(tdi_text_string(&printed), tdi_text_string(&expected));
}

// With a `user`, the monster of 25 hit points fails the third tick.
SYSTEM(say_hp) {
    const Health *health = td_column(batch, HEALTH);
    for (int i = 0; i < batch->count; i++) {
        if (batch->user && td_tick(world) == 3 && health[i].hp >= 25)
            td_fail(world, "too strong");
        td_print(world, "hp %d", health[i].hp);
    }
}

SYSTEM(say_name) {
    td_print(world, "%s %d.%d", (const char *)batch->user, (int)td_tick(world), td_substep(world));
}

static bool ask_aloud(const td_World *world, void *user) {
    (void)user;
    return td_print(world, "when");
}

static void expect_monsters(int count) {
    for (int i = 0; i < count; i++)
        tdi_text_printf(&expected, "hp %d\n", i);
}

static void check_order(td_World *world) {
    listen_to_monsters(world);
    add_system(world, "first", say_name, "first", .reads = {SCORE});
    add_system(world, "each", say_hp, .each = {td_read(HEALTH)}, .batch_rows = 2, .when = ask_aloud);
    add_system(world, "once", say_name, "once", .reads = {SCORE});
    add_system(world, "alone", say_name, "alone", .substeps = 2);
    uint64_t hash = td_world_hash(world);
    assert_ok(td_print(world, "100%% %300s", "wide"));
    assert_int_equal(td_world_hash(world), hash);
    tdi_text_printf(&expected, "100%% %300s\n", "wide");
    for (int tick = 1; tick <= 3; tick++) {
        assert_printed_as_expected();
        step(world, 1);
        tdi_text_printf(&expected, "first %d.0\nwhen\n", tick);
        expect_monsters(MONSTERS);
        tdi_text_printf(&expected, "once %d.0\nalone %d.0\nalone %d.1\n", tick, tick, tick);
        assert_int_equal(printed_tick, tick);
    }
    assert_printed_as_expected();
}

TEST(lines_come_in_serial_order) {
    on_every_schedule(check_order);
}

static void check_failure(td_World *world) {
    listen_to_monsters(world);
    add_system(world, "each", say_hp, "fails", .each = {td_read(HEALTH)}, .batch_rows = 2);
    add_system(world, "later", say_name, "later", .reads = {SCORE});
    step(world, 2);
    forget_lines();
    for (int attempt = 0; attempt < 2; attempt++) {
        assert_tick_fails(world, "too strong");
        expect_monsters(25);
        assert_printed_as_expected();
        assert_int_equal(printed_tick, 3);
    }
}

TEST(a_failed_tick_prints_once_up_to_the_failure) {
    on_every_schedule(check_failure);
}

#define LONG_LINE (1 << 20)

SYSTEM(flood) {
    static const char zeros[LONG_LINE];
    for (int i = 0; td_tick(world) == 1 && i < batch->count; i++)
        tdi_print_text(world, zeros, LONG_LINE - ((const Health *)td_column(batch, HEALTH))[i].hp);
}

static void check_bytes_limit(td_World *world) {
    listen_to_monsters(world);
    add_system(world, "flood", flood, .each = {td_read(HEALTH)}, .batch_rows = 2);
    add_system(world, "later", say_name, "later");
    step(world, 2);
    size_t kept = 16 * (LONG_LINE + 1) - 15 * 16 / 2;
    assert_true(printed.length > kept);
    assert_string_equal(printed.data + kept,
                        "(tick 1 printed over 262144 lines or 16 MiB; the rest is left out)\nlater 2.0\n");
}

SYSTEM(chatter) {
    for (int i = 0; i < TD_MAX_DEBUG_ITEMS + 5; i++) {
        td_print(world, "x");
        td_debug_circle(world, td_vec2(0, 0), 1, RED);
    }
}

TEST(a_tick_keeps_only_so_much) {
    on_every_schedule(check_bytes_limit);
    td_World *world = kit_world(NULL);
    listen_to_monsters(world);
    add_system(world, "chatter", chatter);
    step(world, 1);
    assert_contains(printed.data + (size_t)2 * TD_MAX_DEBUG_ITEMS - 2, "x\n(tick 1 printed over");
    assert_int_equal(td_debug_shapes(world).count, TD_MAX_DEBUG_ITEMS);
    td_world_destroy(world);
}

SYSTEM(label) {
    const Health *health = td_column(batch, HEALTH);
    for (int i = 0; i < batch->count; i++) {
        td_Vec2 at = {(float)health[i].hp, (float)td_tick(world)};
        td_debug_arrow(world, at, td_vec2(0, 0), RED);
        td_debug_text(world, TDI_F32_TEXT(at.x), at, RED);
    }
}

SYSTEM(frame_or_fail) {
    td_debug_box(world, td_vec2(0, (float)td_tick(world)), td_vec2(td_tick(world) == 6 ? -1 : 2, 3), 1, RED);
}

static void assert_shapes(const td_World *world, int labelled_in, int framed_in) {
    td_DebugShapes drawn = td_debug_shapes(world);
    assert_int_equal(drawn.count, 2 * MONSTERS + 1);
    const td_DebugShape *shape = drawn.shapes;
    for (int i = 0; i < MONSTERS; i++, shape += 2) {
        assert_true(shape[0].kind == TD_DEBUG_ARROW && !shape[0].text && shape[1].kind == TD_DEBUG_TEXT);
        assert_true(shape[0].position.x == (float)i && shape[0].position.y == (float)labelled_in);
        assert_string_equal(shape[1].text, TDI_F32_TEXT((float)i));
    }
    assert_true(shape->kind == TD_DEBUG_BOX && shape->size.y == 3 && shape->position.y == (float)framed_in);
}

static void check_shapes(td_World *world) {
    listen_to_monsters(world);
    add_system(world, "label", label, .each = {td_read(HEALTH)}, .batch_rows = 2);
    add_system(world, "frame", frame_or_fail, .reads = {SCORE}, .real_clock = true);
    td_Past *past = td_past_create(world);
    td_Snapshot *snapshot = td_snapshot_create(world);
    uint64_t hash = td_world_hash(world);
    assert_ok(td_debug_line(world, td_vec2(0, 0), td_vec2(1, 1), RED) && td_past_publish(past));
    assert_int_equal(td_world_hash(world), hash);
    assert_int_equal(td_debug_shapes(td_past_latest(past)).count, 1);

    step(world, 2);
    assert_int_equal(td_debug_shapes(td_past_latest(past)).count, 1);
    for (int frame = 0; frame < 2; frame++) {
        assert_ok(td_past_publish(past));
        assert_shapes(td_past_latest(past), 2, 2);
    }
    assert_ok(td_clock_set_scale(world, 0));
    step(world, 3);
    assert_shapes(world, 2, 5);
    assert_tick_fails(world, "td_debug_box: the width is -1; expected a finite number, 0 or more");
    assert_shapes(world, 2, 5);

    assert_ok(td_world_restore(world, snapshot) && td_past_publish(past));
    assert_int_equal(td_debug_shapes(td_past_latest(past)).count, 0);
    td_snapshot_destroy(snapshot);
    td_past_destroy(past);
}

TEST(shapes_come_in_serial_order_and_stay_until_replaced) {
    on_every_schedule(check_shapes);
}

TEST(misuse_is_refused) {
    td_World *world = kit_world(NULL);
    listen_to_monsters(world);
    td_Past *past = td_past_create(world);
    assert_refused(td_debug_circle(world, td_vec2(NAN, 0), 1, RED), "td_debug_circle: x is nan");
    assert_refused(td_debug_text(world, NULL, td_vec2(0, 0), RED), "text is null");
    assert_refused(td_debug_circle(td_past_latest(past), td_vec2(0, 0), 1, RED), "on the past");
    assert_refused(td_print(NULL, "lost"), "world is null");
    assert_ok(td_print(td_past_latest(past), "from the view"));
    assert_string_equal(printed.data, "from the view\n");
    td_past_destroy(past);
    td_world_destroy(world);
}

TEST(a_shape_is_a_white_circle_by_default) {
    td_World *world = kit_world(NULL);
    td_Entity entity = td_spawn(world, 0);
    assert_ok(td_add(world, entity, TD_SHAPE, NULL));
    const td_Shape *shape = td_get(world, entity, TD_SHAPE);
    assert_true(shape->kind == TD_SHAPE_CIRCLE && shape->radius == 0.5F && shape->size.y == 1);
    assert_true(shape->colour.g == 1 && shape->colour.a == 1);
    assert_refused(td_add(world, entity, TD_SHAPE, &(td_Shape){.glow = -1}), "Shape.glow is -1");
    td_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_come_in_serial_order),
        cmocka_unit_test(a_failed_tick_prints_once_up_to_the_failure),
        cmocka_unit_test(a_tick_keeps_only_so_much),
        cmocka_unit_test(shapes_come_in_serial_order_and_stay_until_replaced),
        cmocka_unit_test(misuse_is_refused),
        cmocka_unit_test(a_shape_is_a_white_circle_by_default),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    forget_lines();
    return failures;
}
