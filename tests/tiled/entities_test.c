// Objects as entities of a world. A metre is 16 pixels.
#include "scenes/stage.h"
#include "tiled/kit.h"

#define SQUARE "<map orientation='orthogonal' width='4' height='4' tilewidth='16' tileheight='16'>\n"
#define PROPERTY(name, type, value) "<property name='" name "' type='" type "' value='" value "'/>"
#define WITH(properties) "<properties>" properties "</properties>"
#define SOLID WITH(PROPERTY("Collider", "bool", "true"))

typedef struct Level {
    TestGame *game;
    td_World *world;
    td_Entity scene;
} Level;

static Level open_level(TestGame *game, const char *path, const char *text) {
    cook_map(game, path, text);
    Level level = {game, stage_world(game->assets, NULL)};
    assert_ok(level.scene = tdi_scene_start(level.world, game_id(game, path)));
    return level;
}

static void close_level(Level level) {
    step(level.world, 1); // physics refuses a collider that is not sound
    td_world_destroy(level.world);
    game_destroy(level.game);
}

#define ENTITY(name) named(level.world, level.scene, name)
#define OF(Type, name, type) GET(Type, level.world, ENTITY(name), type)

static td_Vec2 point_of(const td_Outline *outline, int index) {
    assert_true(index < outline->points.count);
    return ((const td_Vec2 *)outline->points.items)[index];
}

TEST(shapes_lie_in_metres_with_y_up) {
    Level level = open_level(
        tiled_game(), "m.tmx",
        SQUARE
        "<group offsetx='16'><objectgroup offsety='32'>"
        "<object id='1' name='box' type='Door' x='16' y='16' width='32' height='16' rotation='90'>" SOLID
        "</object>"
        "<object id='2' name='ball' width='16' height='16'><ellipse/>" WITH(PROPERTY(
            "Sensor", "bool",
            "true")) "</object>"
                     "<object id='3' name='egg' width='32' height='16'><ellipse/>" WITH(PROPERTY(
                         "Collider.friction", "float",
                         "0.25")) "</object>"
                                  "<object id='4' name='path' x='8'><polyline points='0,0 32,16'/></object>"
                                  "<object id='5' name='twin' x='4'><point/></object><object id='6' "
                                  "name='twin' class='Sign'><text>Hello</text></object>"
                                  "</objectgroup></group></map>");
    assert_int_equal(OF(td_TileMap, "map", TD_TILE_MAP)->map, game_id(level.game, "m.tmx"));
    assert_at(level.world, ENTITY("box"), 1.5, -4);
    assert_float_equal(OF(td_Transform, "box", TD_TRANSFORM)->angle, -TD_PI / 2, 1e-6);
    const td_Collider *box = OF(td_Collider, "box", TD_COLLIDER),
                      *ball = OF(td_Collider, "ball", TD_COLLIDER);
    assert_int_equal(box->shape, TD_COLLIDER_BOX);
    assert_pair(box->size, 2, 1);
    assert_pair(box->offset, 0, 0);
    const td_MapObject *about = OF(td_MapObject, "box", TD_MAP_OBJECT);
    assert_true(about->kind == td_id("Door") && about->id == 1 && about->size.x == 2);
    assert_true(ball->shape == TD_COLLIDER_CIRCLE && ball->radius == 0.5f &&
                td_has(level.world, ENTITY("ball"), TD_SENSOR));
    assert_true(OF(td_Collider, "egg", TD_COLLIDER)->friction == 0.25f);
    td_Vec2 on_egg = point_of(OF(td_Outline, "egg", TD_OUTLINE), 5);
    assert_float_equal(on_egg.x * on_egg.x + 4 * on_egg.y * on_egg.y, 1, 1e-4);
    assert_false(td_has(level.world, ENTITY("path"), TD_COLLIDER));
    assert_pair(point_of(OF(td_Outline, "path", TD_OUTLINE), 1), 2, -1);
    assert_at(level.world, ENTITY("#5"), 1.25, -2);
    td_Description sign;
    assert_ok(td_scene_describe(level.world, ENTITY("#6"), &sign));
    assert_string_equal(sign.kind, "Sign");
    assert_string_equal(td_data_text(td_data_member(sign.properties, "text"), ""), "Hello");
    close_level(level);
}

TEST(isometric_objects_are_projected) {
    Level level =
        open_level(tiled_game(), "m.tmx",
                   "<map orientation='isometric' width='4' height='2' tilewidth='32' tileheight='16'>" TILES
                   "<objectgroup><object name='cell' x='16' width='16' height='16'>" SOLID "</object>"
                   "<object name='tree' gid='1' x='32' y='16' width='16' height='32'/></objectgroup></map>");
    // The top of cell 0, 0 is two half tiles from the left, and cell 1, 0 half a tile right of and below it.
    assert_at(level.world, ENTITY("cell"), 3, -1);
    assert_pair(point_of(OF(td_Outline, "cell", TD_OUTLINE), 0), 0, 0.5);
    assert_pair(point_of(OF(td_Outline, "cell", TD_OUTLINE), 1), 1, 0);
    assert_at(level.world, ENTITY("tree"), 3, -0.5);
    close_level(level);
}

TEST(tile_objects_are_sprites) {
    Level level = open_level(
        tiled_game(), "m.tmx",
        SQUARE TILES
        "<tileset firstgid='5' tilewidth='8' tileheight='8' objectalignment='topright'><tileoffset x='4' "
        "y='0'/><image source='t.png'/>"
        "<tile id='0'><objectgroup><object width='2' height='4'/><object x='4' y='4' width='4' "
        "height='4'><ellipse/></object></objectgroup></tile></tileset>"
        "<layer/><objectgroup opacity='0.5' tintcolor='#ff0000'><object name='a' gid='2147483650' x='16' "
        "y='32' width='32' height='16'/>"
        "<object name='b' gid='2147483653' width='16' height='16'>" WITH(PROPERTY(
            "Sensor", "bool", "true")) "</object>"
                                       "<object name='c' gid='536870913' width='16' height='16'/><object "
                                       "name='hidden' gid='1' visible='0'/></objectgroup></map>");
    const td_Sprite *a = OF(td_Sprite, "a", TD_SPRITE), *c = OF(td_Sprite, "c", TD_SPRITE);
    assert_true(a->image == game_id(level.game, "m.tmx") && a->frame == 2 && a->layer == 1 && a->flip_x &&
                !a->flip_y);
    assert_true(a->y_sort && a->y_sort_offset == -0.5f);
    assert_memory_equal(&a->tint, (&(td_Colour){1, 0, 0, 0.5f}), sizeof a->tint);
    assert_pair(a->size, 2, 1);
    assert_at(level.world, ENTITY("a"), 2, -1.5);
    assert_at(level.world, ENTITY("b"), 0, -0.5);
    assert_pair(OF(td_Collider, "b", TD_COLLIDER)->size, 0.25, 0.5);
    assert_pair(OF(td_Collider, "b", TD_COLLIDER)->offset, 0.375, 0.25);
    assert_pair(OF(td_Collider, "b/collider-2", TD_COLLIDER)->offset, -0.25, -0.25);
    assert_true(td_has(level.world, ENTITY("b/collider-2"), TD_SENSOR));
    // Swapping the axes is a flip from top to bottom and then a quarter turn clockwise.
    assert_true(!c->flip_x && c->flip_y);
    assert_float_equal(OF(td_Transform, "c", TD_TRANSFORM)->angle, -TD_PI / 2, 1e-6);
    assert_false(td_has(level.world, ENTITY("hidden"), TD_SPRITE));
    close_level(level);
}

TEST(properties_come_from_layer_tile_template_and_object) {
    TestGame *game = tiled_game();
    put(game, "sets/t.tsx",
        "<tileset tilewidth='4' tileheight='4'><image source='../t.png'/><tile id='1' class='Bat'>" WITH(
            PROPERTY("Health.hp", "int", "5") PROPERTY("Health.most", "int", "50")) "</tile></tileset>");
    put(game, "kinds/bat.tj",
        "{'tileset':{'firstgid':7,'source':'../sets/t.tsx'},'object':{'gid':8,'width':32,'height':32,"
        "'properties':[{'name':'Health.hp','type':'int','value':6},{'name':'mood','value':'sour'}]}}");
    put(game, "kinds/lamp.prefab.json", "{'version':1,'Label':{'text':'lamp'},'Sprite':{'image':'t.png'}}");
    Level level = open_level(
        game, "m.tmx",
        SQUARE TILES "<objectgroup>" WITH(PROPERTY(
            "Health.most", "int",
            "9")) "<object id='1' name='a' template='kinds/bat.tj'/>"
                  "<object id='2' name='b' template='kinds/bat.tj' width='16' height='16'>" WITH(
                      PROPERTY("Health.hp", "int", "7")
                          PROPERTY("Watches.target", "object",
                                   "3")) "</object>"
                                         "<object id='3' gid='1'>" WITH(
                                             PROPERTY("prefab", "file", "kinds/lamp.prefab.json") PROPERTY(
                                                 "Sprite", "bool",
                                                 "false") "<property name='Health' "
                                                          "type='class'>" WITH(PROPERTY(
                                                              "hp", "int", "1")) "</property>") "</"
                                                                                                "object>"
                                                                                                "</"
                                                                                                "objectg"
                                                                                                "roup></"
                                                                                                "map>");
    assert_memory_equal(OF(Health, "a", HEALTH), (&(Health){6, 50}), sizeof(Health));
    assert_memory_equal(OF(Health, "b", HEALTH), (&(Health){7, 50}), sizeof(Health));
    assert_memory_equal(OF(Health, "#3", HEALTH), (&(Health){1, 9}), sizeof(Health));
    assert_true(td_has(level.world, ENTITY("a"), ENEMY));
    assert_int_equal(OF(td_Sprite, "a", TD_SPRITE)->frame, 6); // after the map's own four tiles
    assert_true(OF(td_Sprite, "a", TD_SPRITE)->size.x == 2 && OF(td_Sprite, "b", TD_SPRITE)->size.x == 1);
    assert_int_equal(OF(Watches, "b", WATCHES)->target, ENTITY("#3"));
    assert_string_equal(td_text(&OF(Label, "#3", LABEL)->text), "lamp");
    assert_int_equal(OF(td_Sprite, "#3", TD_SPRITE)->image, game_id(game, "t.png"));
    close_level(level);
}

TEST(members_of_a_class_in_json_name_objects_and_files) {
    Level level = open_level(
        tiled_game(), "maps/m.tmj",
        JSON_MAP(1,
                 1) "'layers':[{'type':'objectgroup','objects':[{'id':9,'name':'a'},"
                    "{'id':2,'name':'b','properties':[{'name':'Watches','type':'class','value':{'target':9}},"
                    "{'name':'Sprite','type':'class','value':{'image':'../t.png','tint':'#00ff0000'}}]}]}]}");
    assert_int_equal(OF(Watches, "b", WATCHES)->target, ENTITY("a"));
    assert_int_equal(OF(td_Sprite, "b", TD_SPRITE)->image, game_id(level.game, "t.png"));
    assert_memory_equal(&OF(td_Sprite, "b", TD_SPRITE)->tint, (&(td_Colour){1, 0, 0, 0}), sizeof(td_Colour));
    close_level(level);
}

TEST(a_misspelt_field_names_its_line) {
    TestGame *game = tiled_game();
    cook_map(game, "m.tmx",
             SQUARE "<objectgroup><object><properties>" PROPERTY("Mana.mp", "int", "1") "\n" PROPERTY(
                 "Health.hq", "int", "1") "</properties></object></objectgroup></map>");
    td_World *world = stage_world(game->assets, NULL);
    assert_refused(tdi_scene_start(world, game_id(game, "m.tmx")), "m.tmx:3: ");
    assert_contains(td_error(), "hq");
    assert_null(strstr(td_error(), "Mana"));
    td_world_destroy(world);
    game_destroy(game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_lie_in_metres_with_y_up),
        cmocka_unit_test(isometric_objects_are_projected),
        cmocka_unit_test(tile_objects_are_sprites),
        cmocka_unit_test(properties_come_from_layer_tile_template_and_object),
        cmocka_unit_test(members_of_a_class_in_json_name_objects_and_files),
        cmocka_unit_test(a_misspelt_field_names_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
