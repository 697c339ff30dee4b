// JSON and CSV files, as people save them.
#include "base/assets/kinds/tree.h"
#include "cook/kit.h"
#include "support/fuzz.h"

#include <stdio.h>

static TestGame *game;

static void spell(const td_Data *data, tdi_TextBuilder *text) {
    td_DataKind kind = td_data_kind(data);
    if (kind == TD_DATA_TEXT)
        tdi_text_printf(text, "'%s'", td_data_text(data, ""));
    else if (kind < TD_DATA_TEXT)
        tdi_text_append(text, tdi_data_describe(data, (char[TDI_DESCRIPTION_SIZE]){0}));
    if (kind <= TD_DATA_TEXT)
        return;
    tdi_text_append_char(text, kind == TD_DATA_LIST ? '[' : '{');
    for (int i = 0; i < td_data_count(data); i++) {
        const td_Data *item = td_data_at(data, i);
        tdi_text_append(text, i ? " " : "");
        if (kind == TD_DATA_RECORD) {
            tdi_text_printf(text, "%s=", td_data_key(item));
            assert_ptr_equal(td_data_member(data, td_data_key(item)), item);
        }
        spell(item, text);
    }
    tdi_text_append_char(text, kind == TD_DATA_LIST ? ']' : '}');
}

static const td_Data *root_of(const char *path) {
    return tdi_tree_root(game_asset(game, path, TD_ASSET_TABLE)->bytes);
}

static void assert_table(const char *path, const char *expected) {
    assert_cooks(game, path);
    tdi_TextBuilder text = {td_system_allocator()};
    spell(root_of(path), &text);
    assert_string_equal(tdi_text_string(&text), expected);
    tdi_text_free(&text);
}

static void write_csv(const char *text, const char *settings) {
    game_write(game, "t.csv", text);
    game_write(game, "t.csv.settings", settings ? settings : "{}");
}

TEST(every_way_of_saving_gives_the_same_table) {
    static const char *const ways[] = {
        "name,hp,speed,flies\nbat,3,4.5,true\nögre,1200,0.25,false\n",
        "\xef\xbb\xbfname,hp,speed,flies\r\nbat,3,4.5,TRUE\r\nögre,1200,.25,FALSE",
        "name,hp,speed,flies\rbat,3,4.5,True\rögre,\"1,200\",2.5E-1,False\r",
        "name;hp;speed;flies\nbat;3;4,5;true\nögre;1.200;0,25;false\n",
        "name;hp;speed;flies\nbat;3;4.5;true\nögre;1'200;0.25;false\n",
        "sep=;\nname;hp;speed;flies\nbat;+3;4,50;true\nögre;1\u00a0200;0,25;false\n",
        "name\thp\tspeed\tflies\nbat\t3\t4.5\ttrue\nögre\t1200\t0.25\tfalse\n",
        "Creatures\n\nname,hp,speed,flies\nbat,3,4.5,true\n\nögre,1200,0.25,false\n\n\n",
        "Creatures, by size;;;;\n;;;;\nname;hp;speed;flies;\nbat;3;4,5;true;\nögre;1200;0,25;false;\n;;;;\n",
        ",name,hp,,speed,flies\n,bat,3,,4.5,true\n,ögre,1200,,0.25,false\n",
        "\"name\", \"hp\" , speed , flies\n \"bat\" , \"3\", 4.5, true \nögre ,1200,\"0.25\",false\n",
    };
    const char *expected =
        "[{name='bat' hp=3 speed=4.5 flies=true} {name='ögre' hp=1200 speed=0.25 flies=false}]";
    for (int i = 0; i < TD_COUNT(ways); i++) {
        write_csv(ways[i], NULL);
        assert_table("t.csv", expected);
    }
    static const uint16_t wide[] = u"\ufeffname\thp\r\n\U0001F987ö\t3\r\n";
    game_write_bytes(game, "T.TSV", wide, sizeof wide - 2);
    assert_table("T.TSV", "[{name='\U0001F987ö' hp=3}]");
}

TEST(text_stays_text) {
    write_csv("code,name,line,big\n007,1942,\"Say \"\"%s\"\",\nplease\",9007199254740993\n"
              "010,Pong,5\" nail,\n099,=1+1,\" x \"\n",
              NULL);
    assert_table("t.csv", "[{code='007' name='1942' line='Say \"%s\",\nplease' big='9007199254740993'} "
                          "{code='010' name='Pong' line='5\" nail'} {code='099' name='=1+1' line=' x '}]");
    assert_int_equal(td_data_at(root_of("t.csv"), 1)->line, 4);
}

TEST(what_is_ambiguous_is_refused_until_a_setting_says) {
    static const struct {
        const char *text, *message, *settings, *table;
    } cases[] = {
        {"a;b\nx;1,234\n", "t.csv:2: b is \"1,234\", which can be read in two", "{\"decimal\": \",\"}",
         "[{a='x' b=1.234}]"},
        {"a;b\nx;1.234\n", "t.csv:2: b is \"1.234\", which", "{\"decimal\": \",\"}", "[{a='x' b=1234}]"},
        {"a,b\nx,\"3,4\"\n", "t.csv:2: b is \"3,4\"", "{\"columns\": {\"b\": \"text\"}}",
         "[{a='x' b='3,4'}]"},
        {"hp\n1\n1O\n3\n", "t.csv:3: hp is \"1O\"; expected a number", "{\"columns\": {\"hp\": \"text\"}}",
         "[{hp='1'} {hp='1O'} {hp='3'}]"},
        {"a,b;c\nx,y;z\n", "both commas and semicolons", "{\"separator\": \";\"}", "[{a,b='x,y' c='z'}]"},
        {"By,me\na,b,c\nx,y,z\n", "t.csv:2: \"c\" is in column 3, which has no name", "{\"header_line\": 2}",
         "[{a='x' b='y' c='z'}]"},
        {"bat,3\nogre,9\n", "t.csv:1: column 2 is named \"3\"", "{\"header_line\": 1}", "[{bat='ogre' 3=9}]"},
    };
    for (int i = 0; i < TD_COUNT(cases); i++) {
        write_csv(cases[i].text, NULL);
        assert_cook_fails(game, "t.csv", cases[i].message);
        write_csv(cases[i].text, cases[i].settings);
        assert_table("t.csv", cases[i].table);
    }
}

TEST(a_key_makes_a_record_of_the_rows) {
    write_csv("name,hp\nogre,9\nbat,\n", "{\"key\": \"name\"}");
    assert_table("t.csv", "{ogre={name='ogre' hp=9} bat={name='bat'}}");
}

TEST(mistakes_name_their_line) {
    static const char *const cases[][3] = {
        {"", NULL, "t.csv:1: the file is empty"},
        {"a,b\n1,\"open\n2,3\n", NULL, "t.csv:2: the cell that opens with a quote in column 2"},
        {"a,b,a\n", NULL, "t.csv:1: columns 1 and 3 are both named \"a\""},
        {"a,b\nx,\xf6\n", NULL, "t.csv:2: the byte 0xf6 is not UTF-8"},
        {"a,b\nx,1\ny,2\nx,3\n", "{\"key\": \"a\"}", "t.csv:4: a is \"x\", as on line 2"},
        {"a,b\n,1\n", "{\"key\": \"a\"}", "t.csv:2: a is empty"},
        {"name,b\n", "{\n\"key\": \"nmae\"}",
         "t.csv.settings:2: t.csv has no column \"nmae\"; did you mean 'name'"},
        {"a,b\n", "{\"columns\": {\"a\": 1}}", "t.csv.settings:1: a is 1; expected \"text\""},
        {"a,b\n", "{\"header_line\": 9}", "header_line is 9; expected a line of t.csv"},
        {"a,b\n", "{\"decimal\": \";\"}", "decimal is \";\"; expected \".\" or \",\""},
    };
    for (int i = 0; i < TD_COUNT(cases); i++) {
        write_csv(cases[i][0], cases[i][1]);
        assert_cook_fails(game, "t.csv", cases[i][2]);
    }
    game_write(game, "t.json", "{\"a\": 1,\n \"a\": 2}");
    assert_cook_fails(game, "t.json", "t.json:2:");
}

TEST(absurd_sizes_are_refused) {
    enum {
        SIZE = 1 << 22
    };
    char *text = malloc(SIZE);
    assert_non_null(text);
    assert_refused(game_try(game, "big.csv", "big.csv", memset(text, '\n', SIZE), SIZE), "4194305 cells");
    memset(memset(text, ']', 130), '[', 65);
    assert_refused(game_try(game, "deep.json", "deep.json", text, 130),
                   "deep.json:1: lists and objects are nested");
    assert_ok(game_try(game, "deep.json", "deep.json", text + 1, 128));
    free(text);
}

static const char json[] =
    "\xef\xbb\xbf{\"z\": [1, -2.5, true, null,\r\n [], {}],\r\n \"a\\\"]\": {\"k\":\r\n"
    "\"\\u00e9\"},\r\n\"m\": 9007199254740993}";

TEST(json_keeps_its_order_and_its_lines) {
    game_write(game, "t.json", json);
    assert_table("t.json", "{z=[1 -2.5 true null [] {}] a\"]={k='é'} m=9007199254740993}");
    const td_Data *root = root_of("t.json");
    assert_int_equal(td_data_at(td_data_member(root, "z"), 4)->line, 2);
    assert_int_equal(td_data_member(td_data_at(root, 1), "k")->line, 4);
    assert_int_equal(td_data_member(root, "m")->line, 5);
    assert_int_equal(td_data_integer(td_data_at(td_data_member(root, "absent"), 0), 7), 7);
    assert_null(td_data_at(root, 3));
}

TEST(a_path_in_a_table_includes_its_file) {
    game_write(game, "notes/a b.txt", "hello");
    write_csv("name,note\nbat,notes\\a b.txt\n", NULL);
    assert_cooks(game, "t.csv");
    assert_string_equal(game_asset(game, "notes/a b.txt", TD_ASSET_BYTES)->bytes, "hello");
}

TEST(damaged_files_and_trees_are_refused_or_read) {
    static const char *const words[] = {"\"", "\"\"", ",", ";", "\n", "1,234",
                                        "-",  "e9",   "[", "}", "\\", NULL};
    static const char csv[] = "Title\n\nname;hp;say\nbat;1.234,5;\"a\"\"b\n\"\nogre;2;true\n";
    game_write(game, "t.json", json);
    assert_cooks(game, "t.json");
    const tdi_Asset *tree = game_asset(game, "t.json", TD_ASSET_TABLE);
    td_Random random = td_random_stream(1);
    int cooked = 0, whole = 0, rounds = fuzz_rounds(2000);
    for (int round = 0; round < rounds; round++) {
        _Alignas(8) char bytes[1024];
        const char *path = round % 2 ? "f.csv" : "f.json";
        size_t size = (size_t)snprintf(bytes, sizeof bytes, "%s", round % 2 ? csv : json);
        if (game_try(game, path, path, bytes, fuzz_damage(&random, bytes, size, sizeof bytes, words)))
            cooked++;
        else
            assert_contains(td_error(), path);
        size = fuzz_damage(&random, memcpy(bytes, tree->bytes, tree->size), tree->size, sizeof bytes, NULL);
        char *exact = memcpy(malloc(size + 1), bytes, size);
        const td_Data *root = tdi_tree_check(exact, size) ? tdi_tree_root(exact) : NULL;
        for (int i = 0; i < td_data_count(root); i++) {
            const td_Data *item = td_data_at(root, i), *inner = td_data_member(item, "k");
            whole += strlen(tdi_data_file(item)) + strlen(td_data_text(inner, "")) < size;
        }
        free(exact);
    }
    assert_in_range(cooked, rounds / 50, rounds - rounds / 50);
    assert_true(whole > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_of_saving_gives_the_same_table),
        cmocka_unit_test(text_stays_text),
        cmocka_unit_test(what_is_ambiguous_is_refused_until_a_setting_says),
        cmocka_unit_test(a_key_makes_a_record_of_the_rows),
        cmocka_unit_test(mistakes_name_their_line),
        cmocka_unit_test(absurd_sizes_are_refused),
        cmocka_unit_test(json_keeps_its_order_and_its_lines),
        cmocka_unit_test(a_path_in_a_table_includes_its_file),
        cmocka_unit_test(damaged_files_and_trees_are_refused_or_read),
    };
    game = game_create();
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    game_destroy(game);
    return failures;
}
