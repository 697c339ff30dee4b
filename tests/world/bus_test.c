// The log of messages, events and commands.
#include "world/kit.h"

#include "base/core/text.h"
#include "tandem/debug.h"

static tdi_TextBuilder logged;
static td_Type SQUARE;

static void keep_line(const char *line, size_t length, uint64_t tick, void *user) {
    (void)tick;
    tdi_text_append_n(user, line, length);
    tdi_text_append_char(user, '\n');
}

static void listen(td_World *world, const char *filter) {
    tdi_text_free(&logged);
    logged = (tdi_TextBuilder){td_system_allocator()};
    assert_ok(td_world_set_output(world, keep_line, &logged) && td_world_log_bus(world, filter));
}

SYSTEM(hurt) {
    for (int i = 0; i < batch->count; i++) {
        td_send(world, batch->entities[i], DAMAGE, &(Damage){(int)td_tick(world)});
        td_print(world, "between");
        td_emit(world, DIED, NULL);
    }
}

SYSTEM(breed) {
    td_send(world, td_spawn(world, 0), PING, NULL);
    if (td_tick(world) == 2)
        td_fail(world, "no more");
}

static void check_order(td_World *world) {
    spawn_monsters(world, 2, NULL);
    add_system(world, "hurt", hurt, .each = {td_read(HEALTH)}, .sends = {DAMAGE}, .batch_rows = 1);
    add_system(world, "breed", breed, .reads = {SCORE}, .sends = {PING});
    listen(world, "all");
    assert_ok(td_world_command(world, 3, ORDER, &(Damage){7}) && td_world_command(world, -1, ORDER, NULL));
    step(world, 1);
    assert_string_equal(tdi_text_string(&logged),
                        "tick 1 command Order {amount: 7} from slot 3\n"
                        "tick 1 command Order {amount: 1} from outside\n"
                        "tick 1 message Damage {amount: 1} to #0.1 from system hurt\n"
                        "between\n"
                        "tick 1 event Died {amount: 1} from system hurt\n"
                        "tick 1 message Damage {amount: 1} to #1.1 from system hurt\n"
                        "between\n"
                        "tick 1 event Died {amount: 1} from system hurt\n"
                        "tick 1 message Ping to #2.1 from system breed\n");
    // Undoing a failed tick runs the earlier ones again, which must not be logged again.
    listen(world, "Damage #1.1");
    assert_tick_fails(world, "no more");
    assert_string_equal(tdi_text_string(&logged),
                        "between\ntick 2 message Damage {amount: 2} to #1.1 from system hurt\nbetween\n");
}

TEST(passages_come_in_serial_order_among_printed_lines) {
    on_every_schedule(check_order);
}

static void square(td_World *world, const void *request, void *reply, void *user) {
    (void)world, (void)user;
    ((Damage *)reply)->amount = *(const int32_t *)request * *(const int32_t *)request;
}

TEST(what_waits_is_logged_when_it_sets_out) {
    td_World *world = kit_world(NULL);
    SQUARE = td_task(
        world, &(td_TaskDef){{"Square", 0, (td_Field[]){{"number", .type = TD_I32}, {0}}}, DAMAGE, square});
    listen(world, "messages");
    assert_ok(td_send(world, 0, PING, NULL) && td_send_at(world, 2, 0, DAMAGE, &(Damage){4}) &&
              td_request(world, 3, 0, SQUARE, &(int32_t){5}));
    step(world, 3);
    assert_string_equal(tdi_text_string(&logged), "tick 0 message Ping from outside\n"
                                                  "tick 2 message Damage {amount: 4} from a timer\n"
                                                  "tick 3 message Damage {amount: 25} from task Square\n");
    td_world_destroy(world);
}

SYSTEM(send_all) {
    td_send(world, 0, DAMAGE, NULL);
    td_send(world, 0, PING, NULL);
    td_emit(world, DIED, NULL);
}

// Returns the initials of the types that a tick logs: Order, Damage, Ping and died.
static const char *passed_by(td_World *world, const char *filter) {
    static char initials[5];
    listen(world, filter);
    assert_ok(td_world_command(world, 0, ORDER, NULL));
    step(world, 1);
    const char *const names[] = {"Order", "Damage", "Ping", "Died"};
    int count = 0;
    for (int i = 0; i < TD_COUNT(names); i++)
        if (strstr(tdi_text_string(&logged), names[i]))
            initials[count++] = "ODPd"[i];
    initials[count] = '\0';
    return initials;
}

TEST(a_filter_is_read_from_left_to_right_and_changes_no_state) {
    td_World *world = kit_world(NULL), *unlogged = kit_world(NULL);
    add_system(world, "all", send_all);
    add_system(unlogged, "all", send_all);
    const char *const cases[][2] = {{"all", "ODPd"},
                                    {"messages", "DP"},
                                    {"events,commands", "Od"},
                                    {"D*", "Dd"},
                                    {"*i*, Order", "OPd"},
                                    {"-Ping", "ODd"},
                                    {"all -D* Died", "OPd"},
                                    {" , ", ""},
                                    {"#5.1", ""},
                                    {"PlayerJoined", ""},
                                    {NULL, ""}};
    for (int i = 0; i < TD_COUNT(cases); i++) {
        assert_string_equal(passed_by(world, cases[i][0]), cases[i][1]);
        assert_ok(td_world_command(unlogged, 0, ORDER, NULL) && td_world_step(unlogged));
        assert_int_equal(td_world_hash(world), td_world_hash(unlogged));
    }
    td_world_destroy(world);
    td_world_destroy(unlogged);
}

TEST(a_bad_filter_is_refused_and_leaves_the_old_one) {
    td_World *world = kit_world(NULL);
    listen(world, "Ping");
    assert_refused(td_world_log_bus(world, "events Damge"), "did you mean 'Damage'");
    assert_refused(td_world_log_bus(world, "Health"), "Health is a component");
    assert_refused(td_world_log_bus(world, "Z*"), "'Z*' is not all");
    assert_refused(td_world_log_bus(world, "-"), "'' is not all");
    assert_refused(td_world_log_bus(world, "#one"), "'#one' is no entity");
    char endless[600] = "";
    memset(endless, '*', sizeof endless - 1);
    assert_refused(td_world_log_bus(world, endless), "over 511 bytes");
    assert_ok(td_send(world, 0, PING, NULL));
    assert_string_equal(tdi_text_string(&logged), "tick 0 message Ping from outside\n");
    td_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(passages_come_in_serial_order_among_printed_lines),
        cmocka_unit_test(what_waits_is_logged_when_it_sets_out),
        cmocka_unit_test(a_filter_is_read_from_left_to_right_and_changes_no_state),
        cmocka_unit_test(a_bad_filter_is_refused_and_leaves_the_old_one),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    tdi_text_free(&logged);
    return failures;
}
