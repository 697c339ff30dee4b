// The parser's messages, and what its tree says about names.
#include "support/test.h"

#include "host/script/rewrite/rewrite.h"
#include "host/script/rewrite/syntax.h"

static bool parse(tdi_LuaTree *tree, const char *source) {
    return tdi_lua_parse(tree, td_system_allocator(), "t.lua", source, strlen(source));
}

TEST(mistakes_are_named_with_their_line) {
    static const char *const cases[][2] = {
        {"\nif a != b then end", "t.lua:2: 'then' expected near '!'; 'not equal' is written '~='"},
        {"if a = b then end", "a comparison is written '=='"},
        {"if a && b then end", "write 'and'"},
        {"x = !y", "negation is written 'not'"},
        {"x += 1", "t.lua:1: '=' or a call expected near '+'; Lua has no '+='"},
        {"x++", "Lua has no '++'"},
        {"s ..= 'a'", "Lua has no '..='"},
        {"x = a // b", "math.floor(a / b)"},
        {"// note", "start a comment with '--'"},
        {"x = a << 2", "bit.lshift"},
        {"while a do continue end", "Lua has no 'continue'"},
        {"local x <const> = 1", "no attributes"},
        {"\nwhile a do\nb()\n",
         "t.lua:3: 'end' (to close 'while' at line 2) expected at the end of the file"},
        {"function f()\n  if a then\n    b()\nend\nf()", "it is the 'if' at line 2 that lacks one"},
        {"f()\nend", "t.lua:2: the end of the file expected near 'end', which closes nothing"},
        {"t = {\na = 1\nb = 2 }",
         "t.lua:3: '}' (to close '{' at line 1) expected near 'b'; is a ',' missing?"},
        {"t.end = 1", "a name expected near 'end', which is a reserved word"},
        {"return 1\nf()", "t.lua:2: after 'return', the end of the block expected"},
        {"f()\n(g)()", "t.lua:2: ambiguous syntax"},
        {"f(), a = 1", "t.lua:1: a statement expected near ','"},
        {"a, f() = 1", "only a variable or a field can be assigned to"},
        {"break", "no loop to break"},
        {"while a do f(function() break end) end", "no loop to break"},
        {"do ::a:: end\ngoto a", "t.lua:2: undefined label 'a'"},
        {"::a::\n::a::", "t.lua:2: duplicate label 'a': the first is at line 1"},
        {"goto a local b ::a:: f()", "'goto a' jumps into the scope of local 'b'"},
        {"function f() return ... end", "cannot use '...'"},
        {"\r\n\r\rx = 'a\nb'", "t.lua:4: unfinished string"},
        {"\nx = [==[ ]] \n\n", "t.lua:2: unfinished long string"},
        {"\n--[[ \n\n", "t.lua:2: unfinished long comment"},
        {"x = 'C:\\games'", "invalid escape sequence '\\g'"},
        {"x = '%s%n' 'a'", "near ''a''"},
        {"x = 1.2.3", "malformed number '1.2.3'"},
        {"x = 1LL", "64-bit integers such as '1LL' are not available"},
        {"x = 0xffULL", "64-bit integers such as '0xffULL'"},
        {"x = 2.5i", "imaginary numbers such as '2.5i'"},
        {"\033LJ\002", "t.lua:1: this is bytecode"},
        {"\xef\xbb\xbf#!lua\n\033LJ\002", "t.lua:2: this is bytecode"},
        {"x = \001", "unexpected control character 1"},
    };
    tdi_LuaTree tree;
    for (int i = 0; i < TD_COUNT(cases); i++)
        assert_refused(parse(&tree, cases[i][0]), cases[i][1]);
}

// The NAME that a token became.
static const tdi_LuaNode *name_at(const tdi_LuaNode *node, int token) {
    while (node->kind != TDI_LUA_NAME) {
        node = node->child;
        while (node->last < token)
            node = node->next;
    }
    assert_int_equal(node->first, token);
    return node;
}

TEST(names_know_their_declarations) {
    tdi_LuaTree tree;
    //                      0     1 2 3 4     5 6 7 8     9        10 11 12 13 14 15 16 17 18
    assert_ok(parse(&tree, "local a = a local a = a local function f  (  b  )  a  =  b  +  f end"));
    const tdi_LuaVariable *first = name_at(tree.root, 1)->variable, *second = name_at(tree.root, 5)->variable;
    assert_int_equal(name_at(tree.root, 3)->scope, TDI_LUA_GLOBAL);
    assert_ptr_equal(name_at(tree.root, 7)->variable, first);
    assert_ptr_equal(name_at(tree.root, 14)->variable, second);
    assert_int_equal(name_at(tree.root, 14)->scope, TDI_LUA_UPVALUE);
    assert_int_equal(name_at(tree.root, 16)->scope, TDI_LUA_OWN_LOCAL);
    assert_ptr_equal(name_at(tree.root, 18)->variable->declaration, name_at(tree.root, 10));
    assert_false(first->is_assigned || first->is_captured);
    assert_true(second->is_assigned && second->is_captured && second->is_assigned_above);
    assert_int_equal(name_at(tree.root, 16)->variable->owner->upvalue_count, 2);
    assert_int_equal(tree.root->function->most_locals, 3);
    tdi_lua_tree_free(&tree);
}

typedef struct Scarce {
    td_Allocator allocator;
    int left, live;
} Scarce;

static void *scarce_allocate(td_Allocator *self, size_t size, size_t alignment) {
    Scarce *scarce = (Scarce *)self;
    if (scarce->left-- == 0) {
        td_error_set("no memory");
        return NULL;
    }
    scarce->live++;
    return td_allocate(td_system_allocator(), size, alignment);
}

static void scarce_release(td_Allocator *self, void *block, size_t size, size_t alignment) {
    ((Scarce *)self)->live--;
    td_release(td_system_allocator(), block, size, alignment);
}

TEST(any_allocation_may_fail) {
    tdi_TextBuilder source = {.allocator = td_system_allocator()};
    for (int i = 0; i < 1000; i++)
        tdi_text_printf(&source,
                        "function t.f(a,...)for k,v in a do ::x:: t[k],g=a%%2,{v,...}goto x end end%s\n",
                        i % 7 ? "" : " t.a=1");
    bool ok = false;
    for (int allowed = 0; !ok; allowed++) {
        Scarce scarce = {{scarce_allocate, scarce_release}, allowed};
        tdi_TextBuilder out = {.allocator = &scarce.allocator};
        ok = tdi_rewrite("t.lua", source.data, source.length, &out);
        assert_int_equal(ok, scarce.left >= 0);
        if (!ok)
            assert_string_equal(td_error(), "no memory");
        tdi_text_free(&out);
        assert_int_equal(scarce.live, 0);
    }
    tdi_text_free(&source);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mistakes_are_named_with_their_line),
        cmocka_unit_test(names_know_their_declarations),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
