// Each guard by itself. The cases are in the Lua files of the same names.
#include "rewrite/engine_lua.h"

TEST(arithmetic) {
    run_engine_lua("arithmetic", "");
}

TEST(sealing) {
    run_engine_lua("sealing", "");
}

TEST(forms) {
    run_engine_lua("forms", "");
}

TEST(limits) {
    run_engine_lua("limits", "");
}

TEST(traces) {
    run_engine_lua("traces", "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arithmetic), cmocka_unit_test(sealing), cmocka_unit_test(forms),
        cmocka_unit_test(limits),     cmocka_unit_test(traces),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
