// Sprites on the screen. The camera shows ten pixels a metre, and a pixel of art is a metre.
#include "sprites/frames.h"
#include "view/picture.h"

#include "host/files/png_file.h"
#include "host/run/view/game_view.h"
#include "tandem/tandem.h"
#include "view/assets/images.h"

#define HERO "hero.aseprite"
#define FLAG "flag.aseprite" // 2 by 2: red, green; blue, clear

// The pixel that shows a point of the world.
#define assert_at(x, y, r, g, b) \
    assert_pixel((int)(WIDTH / 2.0 + 10 * (x)), (int)(HEIGHT / 2.0 - 10 * (y)), r, g, b)

static tdi_Game *played;
static td_Engine *engine;

static int set_up(void **state) {
    open_game(state);
    game_set_settings(game, "{\"pixels_per_metre\": 1}");
    save_hero(game, HERO);
    Ase ase = begin_with_layer(2, 2, 32);
    ase_cel(&ase, (AseCel){0, 0, 0, 2, 2, PIXELS(RED_DOT, GREEN_DOT, BLUE_DOT, 0)});
    ase_save(&ase, game, FLAG);
    assert_cooks(game, HERO "\n" FLAG);
    tdi_canvas_set_assets(screen, game->assets);
    return 0;
}

static int tear_down(void **state) {
    if (played) {
        tdi_game_view_close(played, screen);
        td_engine_destroy(engine);
        tdi_game_destroy(played);
        played = NULL;
    }
    tdi_canvas_set_assets(screen, NULL);
    return close_game(state);
}

static void begin_in_world(void) {
    begin();
    assert_ok(td_canvas_set_space(screen, TD_SPACE_WORLD));
}

static bool draw(const td_Frame *frame, void *user) {
    (void)user;
    begin_in_world();
    bool ok = tdi_game_view_frame(played, frame, screen);
    finish();
    return ok;
}

static void show(const char *sim) {
    played = start_lua(sim);
    td_EngineOptions options = td_engine_defaults();
    options.schedule = TD_SCHEDULE_SINGLE;
    options.frame = draw;
    assert_ok((engine = td_engine_create(played->world, &options)) &&
              tdi_game_view_open(played, engine, screen, TDI_VIEW_FIRST) && td_engine_advance(engine, 0));
}

static td_Sprite sprite_of(const char *path) {
    td_Sprite sprite = td_sprite_defaults();
    sprite.image = game_id(game, path);
    return sprite;
}

static void draw_one(td_Sprite sprite, td_Transform pose) {
    begin_in_world();
    assert_ok(td_draw_frame(screen, &sprite, pose));
    finish();
}

TEST(a_sprite_lies_as_its_fields_and_its_pose_say) {
    const td_Transform rest = {.scale = {1, 1}};
    td_Sprite sprite = sprite_of(FLAG);
    draw_one(sprite, rest);
    assert_at(-0.5, 0.5, 255, 0, 0);
    assert_at(0.5, 0.5, 0, 255, 0);
    assert_float_equal(ink(), 100, 0.01);
    draw_one(sprite, (td_Transform){{3, 0}, TD_PI / 2, {2, 1}});
    assert_at(2.5, -1.5, 255, 0, 0);
    assert_at(3.5, -1.5, 0, 0, 255);
    sprite =
        (td_Sprite){sprite.image, .size = {4, 0}, .tint = {0.2f, 1, 1, 1}, .flip_x = true, .flip_y = true};
    draw_one(sprite, rest);
    assert_at(3.5, 0.5, 51, 0, 0);
    assert_at(0.5, 0.5, 0, 255, 0);
    assert_at(3.5, 3.5, 0, 0, 255);

    sprite = sprite_of(HERO);
    sprite.frame = 99;
    draw_one(sprite, (td_Transform){.scale = {-1, 1}});
    assert_at(-1.5, 0.5, 255, 255, 255);
    assert_float_equal(ink(), 100, 0.01);

    begin();
    sprite = sprite_of(FLAG);
    assert_ok(td_draw_frame(screen, &sprite, (td_Transform){{20, 20}, 0, {10, 10}}));
    sprite.size.x = -1;
    assert_refused(td_draw_frame(screen, &sprite, rest), "td_draw_frame: size.x is -1");
    finish();
    assert_pixel(15, 15, 255, 0, 0);
}

TEST(entities_draw_themselves_by_layer_with_their_looks) {
    show("local function put(x, parts)\n"
         "    parts.Transform = { position = td.vec2(x, 0) }\n"
         "    return td.spawn(parts)\n"
         "end\n"
         "local function flag(layer) return { image = 'flag.aseprite', layer = layer } end\n"
         "local Hurt, Gone = td.component('Hurt', {}), td.component('Gone', {})\n"
         "td.start(function()\n"
         "    put(-6, { Sprite = flag(-1) })\n"
         "    put(-3, { Sprite = flag(0) })\n"
         "    put(-4.5, { Shape = { kind = 'box', size = td.vec2(5, 2) } })\n"
         "    put(0, { Sprite = flag(), Hurt = {} })\n"
         "    put(3, { Sprite = flag(), Gone = {} })\n"
         "    td.set_parent(put(1, { Sprite = flag() }), put(5, {}))\n"
         "    put(500, { Sprite = flag() })\n"
         "    put(0, { Sprite = {} })\n"
         "end)\n"
         "td.draw(function()\n"
         "    for e in td.query(td.with(Hurt)) do td.look(e).tint = td.colour(1, 1, 1, 0.6) end\n"
         "    for e in td.query(td.with(Gone)) do td.look(e).hidden = true end\n"
         "end)\n");
    assert_ok(td_engine_advance(engine, 2) && td_engine_advance(engine, 0));
    assert_at(-6.5, 0.5, 255, 255, 255);
    assert_at(-3.5, 0.5, 255, 0, 0);
    assert_at(-0.5, 0.5, 255, 153, 153);
    assert_at(0.5, -0.5, 0, 0, 0);
    assert_at(2.5, 0.5, 0, 0, 0);
    assert_at(5.5, 0.5, 255, 0, 0);
    assert_int_equal(td_canvas_counts(screen).culled, 1);
}

TEST(lower_sprites_cover_higher_ones_if_they_are_sorted_by_y) {
    show("local function pair(x, y, red, black)\n"
         "    red.image, black.image, black.tint = 'flag.aseprite', 'flag.aseprite', 'black'\n"
         "    td.spawn { Transform = { position = td.vec2(x, y) }, Sprite = red }\n"
         "    td.spawn { Transform = { position = td.vec2(x, 0.1) }, Sprite = black }\n"
         "end\n"
         "td.start(function()\n"
         "    pair(-6, -0.1, {}, {})\n"
         "    pair(-4, -0.1, { y_sort = true }, { y_sort = true })\n"
         "    pair(-2, 0.05, { y_sort = true }, { y_sort = true })\n"
         "    pair(0, 0.2, { y_sort = true }, { y_sort = true })\n"
         "    pair(2, 0.2, { y_sort = true, y_sort_offset = -1 }, { y_sort = true, y_sort_offset = -0.5 })\n"
         "    pair(4, -0.1, { y_sort = true }, { y_sort = true, layer = 1 })\n"
         "    pair(6, 0.2, { y_sort = true }, {})\n"
         "end)\n");
    assert_ok(td_engine_advance(engine, 2) && td_engine_advance(engine, 0));
    static const bool is_red[] = {false, true, true, false, true, false, true};
    for (int i = 0; i < (int)TD_COUNT(is_red); i++)
        assert_at(2.0f * (float)i - 6.5f, 0.5, is_red[i] ? 255 : 0, 0, 0);
}

TEST(sprites_of_one_atlas_take_one_draw_call) {
    show("td.start(function() for i = 1, 500 do\n"
         "    td.spawn { Transform = {}, Animation = { milliseconds = i * 7 },\n"
         "        Sprite = { image = i % 2 == 0 and 'hero.aseprite' or 'flag.aseprite', layer = i % 5 } }\n"
         "end end)\n");
    assert_ok(td_engine_advance(engine, 2) && td_engine_advance(engine, 0));
    assert_int_equal(td_canvas_counts(screen).drawn, 500);
    assert_int_equal(td_canvas_counts(screen).draw_calls, 1);
}

TEST(lua_draws_a_frame_or_a_tag_at_a_time) {
    show("td.draw(function()\n"
         "    td.frame('hero.aseprite', td.vec2(0, 0), { tag = 'back', time = 0.45 })\n"
         "    td.frame('hero.aseprite', td.vec2(0, 3), { frame = 1, flip_x = true, tint = '#003300' })\n"
         "    local _, message = pcall(td.frame, 'hero.aseprite', td.vec2(0, 0), { tag = 'bak' })\n"
         "    assert(message:find(\"did you mean 'back'\"), message)\n"
         "end)\n");
    assert_at(0.5, 0.5, 0, 0, 255);
    assert_at(0.5, 3.5, 0, 51, 0);
}

TEST(a_tile_of_a_map_is_a_sprite_and_plays_by_the_game_clock) {
    char path[TDI_MAX_PATH];
    uint32_t tiles[] = {RED_DOT, GREEN_DOT, BLUE_DOT};
    assert_ok(tdi_path_format(path, "%s/tiles.png", game->folder) &&
              tdi_png_write(path, &(tdi_Pixels){3, 1, (uint8_t *)tiles}));
    game_write(game, "level.tmx",
               "<map orientation='orthogonal' width='1' height='1' tilewidth='1' tileheight='1'>"
               "<tileset firstgid='1' name='t' tilewidth='1' tileheight='1' tilecount='3' columns='3'>"
               "<image source='tiles.png' width='3' height='1'/><tile id='0'><animation>"
               "<frame tileid='0' duration='100'/><frame tileid='2' duration='100'/>"
               "</animation></tile></tileset></map>");
    assert_cooks(game, "level.tmx");
    show("td.start(function() for i = 1, 2 do\n"
         "    td.spawn { Transform = { position = td.vec2(i, 0) }, Sprite = { image = 'level.tmx', frame = i "
         "} }\n"
         "end end)\n");
    assert_at(1, 0, 255, 0, 0);
    assert_at(2, 0, 0, 255, 0);
    assert_float_equal(ink(), 100, 0.01);
    assert_ok(td_engine_advance(engine, 8) && td_engine_advance(engine, 0));
    assert_at(1, 0, 0, 0, 255);
    assert_at(2, 0, 0, 255, 0);
}

static bool is_seen(td_Assets *assets, td_Sprite sprite) {
    draw_one(sprite, (td_Transform){.scale = {1, 1}});
    tdi_assets_tidy(assets);
    return td_canvas_counts(screen).drawn;
}

TEST(nothing_blinks_while_frames_load_or_are_swapped) {
    td_Assets *assets = tdi_assets_create(NULL);
    assert_ok(assets && tdi_assets_mount(assets, game->result->packs, game->result->pack_count, NULL));
    tdi_canvas_set_assets(screen, assets);
    td_Sprite sprite = sprite_of(HERO);
    for (int frame = 0; !is_seen(assets, sprite); frame++)
        assert_in_range(frame, 0, 100);
    for (sprite.frame = 3; sprite.frame >= 0; sprite.frame--)
        assert_true(is_seen(assets, sprite));

    Ase ase = begin_with_layer(4, 2, 32);
    ase_cel(&ase, (AseCel){0, 0, 0, 1, 1, PIXELS(BLUE_DOT)});
    ase_save(&ase, game, HERO);
    assert_cooks(game, HERO);
    assert_ok(tdi_assets_mount(assets, game->result->packs, game->result->pack_count, NULL));
    for (int frame = 0; frame < 2 || picture[HEIGHT / 2 - 5][WIDTH / 2 - 15][2] != 255; frame++)
        assert_true(frame < 100 && is_seen(assets, sprite));
    tdi_canvas_set_assets(screen, NULL);
    tdi_assets_destroy(assets);
}

#define VIEW_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        VIEW_TEST(a_sprite_lies_as_its_fields_and_its_pose_say),
        VIEW_TEST(entities_draw_themselves_by_layer_with_their_looks),
        VIEW_TEST(lower_sprites_cover_higher_ones_if_they_are_sorted_by_y),
        VIEW_TEST(sprites_of_one_atlas_take_one_draw_call),
        VIEW_TEST(lua_draws_a_frame_or_a_tag_at_a_time),
        VIEW_TEST(a_tile_of_a_map_is_a_sprite_and_plays_by_the_game_clock),
        VIEW_TEST(nothing_blinks_while_frames_load_or_are_swapped),
    };
    return cmocka_run_group_tests(tests, open_canvas, close_canvas);
}
