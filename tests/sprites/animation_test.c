// Playing tags, and asking of sheets. At ten ticks a second, the hero's frame N lasts N + 1 ticks.
#include "sprites/frames.h"
#include "tandem/tandem.h"

#define HERO "hero.aseprite"

static td_World *world;
static td_Entity hero;
static char heard; // 'e' or 'l'

static void hear(td_World *in, const td_Batch *batch) {
    assert_int_equal(((const td_AnimationMessage *)batch->message)->tag,
                     ((const td_Animation *)td_get(in, batch->target, TD_ANIMATION))->tag);
    heard = *(const char *)batch->user;
}

static td_World *make_world(int tick_rate) {
    td_WorldOptions options = td_world_defaults();
    options.assets = game->assets;
    options.tick_rate = tick_rate;
    options.max_memory = 1 << 26;
    td_World *made = td_world_create(&options);
    assert_ok(made && td_animation_install(made) && td_animation_install(made));
    return made;
}

static td_Entity spawn(td_World *in, const char *image, td_Animation animation) {
    td_Sprite sprite = td_sprite_defaults();
    sprite.image = game_id(game, image);
    td_Entity entity = td_spawn(in, 0);
    assert_ok(td_add(in, entity, TD_SPRITE, &sprite) && td_add(in, entity, TD_ANIMATION, &animation));
    return entity;
}

static int set_up(void **state) {
    open_game(state);
    save_hero(game, HERO);
    assert_cooks(game, HERO);
    world = make_world(10);
    assert_ok(td_system(
        world, &(td_SystemDef){"end", hear, "e", .stage = TD_POST_UPDATE, .on = TD_ANIMATION_ENDED}));
    assert_ok(td_system(
        world, &(td_SystemDef){"loop", hear, "l", .stage = TD_POST_UPDATE, .on = TD_ANIMATION_LOOPED}));
    hero = 0;
    return 0;
}

static int tear_down(void **state) {
    td_world_destroy(world);
    return close_game(state);
}

static td_Animation *animation(void) {
    return td_get_mut(world, hero, TD_ANIMATION);
}

static int frame_of(const td_World *in, td_Entity entity) {
    return ((const td_Sprite *)td_get(in, entity, TD_SPRITE))->frame;
}

// A digit for the frame after each tick, and a letter for each message.
static void assert_plays(const char *expected) {
    char found[100] = "";
    for (size_t length = 0; length < strlen(expected);) {
        heard = 0;
        assert_ok(td_world_step(world));
        found[length++] = (char)('0' + frame_of(world, hero));
        if (heard)
            found[length++] = heard;
    }
    assert_string_equal(found, expected);
}

static void begin(td_Animation start) {
    if (hero)
        assert_ok(td_despawn(world, hero));
    hero = spawn(world, HERO, start);
}

TEST(tags_play_in_their_direction_as_often_as_they_say) {
    static const struct {
        const char *tag, *frames;
        td_PlayMode mode;
        bool backwards;
    } cases[] = {
        {"all", "0112223333l0112223333l0"},
        {"back", "3333222110l33"},
        {"swing", "011222333322211l011"},
        {"twice", "11222l11222e222"},
        {"thrice", "333322211222l333322211e111"},
        {"still", "222l222l"},
        {"all", "0112223333e333", TD_PLAY_ONCE},
        {"swing", "0112223333222110e00", TD_PLAY_ONCE},
        {"still", "222e2222", TD_PLAY_ONCE},
        {"twice", "11222l11222l11222l", TD_PLAY_LOOP},
        {"twice", "22211l22211e11", .backwards = true},
        {"back", "0112223333l0", .backwards = true},
    };
    for (int i = 0; i < TD_COUNT(cases); i++) {
        begin((td_Animation){td_id(cases[i].tag), cases[i].mode, 1, .backwards = cases[i].backwards});
        assert_plays(cases[i].frames);
        assert_int_equal(animation()->finished, strchr(cases[i].frames, 'e') != NULL);
    }
}

TEST(another_tag_starts_afresh_and_the_same_one_goes_on) {
    begin((td_Animation){TD_ID("all"), .speed = 1, .milliseconds = 300});
    assert_plays("22");
    animation()->tag = TD_ID("all");
    assert_plays("23");
    animation()->tag = TD_ID("twice");
    assert_plays("11222l11222e2");
    animation()->milliseconds = 0;
    assert_plays("11222l11222e2");
    animation()->tag = 0;
    assert_plays("011");
    animation()->tag = TD_ID("all");
    assert_plays("0112223333l011");
    animation()->mode = TD_PLAY_ONCE;
    assert_plays("2223333e3");
}

TEST(speed_and_the_game_clock_scale_time) {
    begin((td_Animation){TD_ID("all"), .speed = 2});
    assert_plays("01233l0");
    begin((td_Animation){TD_ID("all"), .speed = 0.5f});
    assert_ok(td_clock_set_scale(world, 0.5));
    assert_plays("0000111111112");
    assert_ok(td_clock_set_scale(world, 0));
    assert_plays("222222222222222");
    *animation() = (td_Animation){TD_ID("back"), .speed = 1, .real_clock = true};
    assert_plays("3333222110l");
    *animation() = (td_Animation){TD_ID("twice"), .speed = 1000, .real_clock = true};
    assert_plays("1e22");
}

TEST(time_does_not_drift) {
    td_World *other = make_world(60);
    td_Entity entity = spawn(other, HERO, td_animation_defaults());
    for (int tick = 0; tick < 6000; tick++) {
        assert_ok(td_world_step(other));
        assert_int_equal(frame_of(other, entity), "0112223333"[tick / 6 % 10] - '0');
    }
    td_world_destroy(other);
}

TEST(it_goes_on_alike_after_a_save_or_a_snapshot_on_any_threads) {
    td_World *first = make_world(144), *second = make_world(144);
    td_Jobs *jobs = td_jobs_create(3);
    assert_ok(jobs && td_world_set_schedule(second, jobs, TD_SCHEDULE_FORK_JOIN));
    for (int i = 0; i < 600; i++)
        spawn(first, HERO,
              (td_Animation){i % 2 ? TD_ID("thrice") : 0, (td_PlayMode)(i % 3), 0.13f * (float)i});
    for (int i = 0; i < 7; i++)
        assert_ok(td_world_step(first));
    size_t size;
    void *save = td_world_save(first, td_system_allocator(), &size);
    td_Snapshot *snapshot = td_snapshot_create(first);
    assert_ok(save && snapshot && td_world_load(second, save, size));
    for (int i = 0; i < 5; i++)
        assert_ok(td_world_step(first));
    assert_ok(td_world_restore(first, snapshot));
    for (int i = 0; i < 30; i++) {
        assert_ok(td_world_step(first) && td_world_step(second));
        assert_int_equal(td_world_hash(first), td_world_hash(second));
    }
    td_release(td_system_allocator(), save, size, 1);
    td_snapshot_destroy(snapshot);
    td_world_destroy(first);
    td_world_destroy(second);
    td_jobs_destroy(jobs);
}

// As a live swap does it: the state goes to a new world.
static void swap_to(const AseTag *tag) {
    td_Snapshot *snapshot = td_snapshot_create(world);
    td_world_destroy(world);
    Ase ase = begin_with_layer(1, 1, 32);
    ase_tags(&ase, tag, 1);
    ase_frame(&ase, 100);
    ase_save(&ase, game, HERO);
    assert_cooks(game, HERO);
    world = make_world(10);
    assert_ok(td_world_restore(world, snapshot));
    td_snapshot_destroy(snapshot);
}

TEST(it_outlives_a_sheet_with_fewer_frames_or_other_tags) {
    begin((td_Animation){TD_ID("all"), .speed = 1});
    assert_plays("0112223");
    swap_to(&(AseTag){"all", 0, 1});
    assert_plays("1010");
    swap_to(&(AseTag){"other"});
    assert_plays("0000");
    swap_to(&(AseTag){"all", 0, 1, FORWARD, 1});
    assert_plays("111");
    assert_true(animation()->finished);
}

TEST(an_unknown_tag_lists_the_others) {
    begin((td_Animation){td_id("swong"), .speed = 1});
    assert_refused(td_world_step(world), HERO " has no tag 'swong'; did you mean 'swing'? Valid: all, back");
    ((td_Sprite *)td_get_mut(world, hero, TD_SPRITE))->image = game_id(game, HERO "#0");
    assert_refused(td_world_step(world), HERO "#0 is no sheet, so it has no tags");
    ((td_Sprite *)td_get_mut(world, hero, TD_SPRITE))->image = 12345; // a missing file shows a placeholder
    assert_ok(td_world_step(world));
    assert_int_equal(td_sheet_frame_at(world, game_id(game, HERO), TD_ID("all"), -1), -1);
    assert_contains(td_error(), "seconds is -1; expected 0 to");
    assert_refused(td_sheet(world, game_id(game, HERO "#0")), "td_sheet: ");
}

static void assert_point(td_Vec2 point, float x, float y) {
    assert_float_equal(point.x, x, 1e-6);
    assert_float_equal(point.y, y, 1e-6);
}

TEST(slices_follow_the_frame_the_size_the_pivot_and_the_flips) {
    td_Sprite sprite = {game_id(game, HERO), .pivot = {0.5f, 0.5f}};
    td_Slice slice;
    for (sprite.frame = 0; sprite.frame < 6; sprite.frame++) {
        assert_ok(td_sprite_slice(world, &sprite, TD_ID("hit"), &slice));
        assert_int_equal(slice.present, sprite.frame == 1 || sprite.frame == 2);
    }
    sprite.frame = 1;
    assert_ok(td_sprite_slice(world, &sprite, TD_ID("hit"), &slice));
    assert_point(slice.centre, 1.5f / 16, 0.5f / 16);
    assert_point(slice.size, 1.0f / 16, 1.0f / 16);
    assert_point(slice.pivot, 1.0f / 16, 0);
    sprite = (td_Sprite){sprite.image, 1, .size = {0, 2}, .flip_x = true, .flip_y = true};
    assert_ok(td_sprite_slice(world, &sprite, TD_ID("hit"), &slice));
    assert_point(slice.centre, 0.5f, 0.5f);
    assert_ok(td_sprite_slice(world, &sprite, TD_ID("panel"), &slice));
    assert_point(slice.size, 4, 2);
    assert_point(slice.inner_centre, 2.5f, 0.5f);
    assert_point(slice.inner_size, 1, 1);
    assert_refused(td_sprite_slice(world, &sprite, td_id("hot"), &slice),
                   "no slice 'hot'; did you mean 'hit'?");
}

TEST(lua_plays_and_asks) {
    tdi_Game *played = start_lua(
        "local HERO = 'hero.aseprite'\n"
        "local Seen = td.singleton('Seen', { ends = 0, hits = 0 })\n"
        "td.start(function() td.spawn { Sprite = { image = HERO }, Animation = { mode = 'once' } } end)\n"
        "td.system('steer', { each = { td.write(td.Animation) } }, function(_, animation) animation.tag = "
        "'all' end)\n"
        "td.system('strike', function()\n"
        "    for _, sprite in td.query(td.Sprite) do\n"
        "        if td.sprite_slice(sprite, 'hit') then Seen.hits = Seen.hits + 1 end\n"
        "    end\n"
        "end)\n"
        "td.system('end', { on = td.AnimationEnded }, function() Seen.ends = Seen.ends + 1 end)\n"
        "td.system('judge', function()\n"
        "    if td.tick() < 70 then return end\n"
        "    local sheet = td.sheet(HERO)\n"
        "    local box = td.sprite_slice({ image = HERO, frame = 2, flip_x = true }, 'hit')\n"
        "    error(table.concat({ Seen.ends, Seen.hits, #sheet.frames, sheet.tags.swing.seconds,\n"
        "        sheet.slices.hit.text, td.sheet_frame_at(HERO, 'all', 0.3), box.centre.x }, ' '))\n"
        "end)\n");
    while (td_world_step(played->world) && td_tick(played->world) < 80) {
    }
    assert_contains(td_error(), "1 30 4 1.5 sharp 2 -0.0625");
    tdi_game_destroy(played);
}

#define WORLD_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(tags_play_in_their_direction_as_often_as_they_say),
        WORLD_TEST(another_tag_starts_afresh_and_the_same_one_goes_on),
        WORLD_TEST(speed_and_the_game_clock_scale_time),
        WORLD_TEST(time_does_not_drift),
        WORLD_TEST(it_goes_on_alike_after_a_save_or_a_snapshot_on_any_threads),
        WORLD_TEST(it_outlives_a_sheet_with_fewer_frames_or_other_tags),
        WORLD_TEST(an_unknown_tag_lists_the_others),
        WORLD_TEST(slices_follow_the_frame_the_size_the_pivot_and_the_flips),
        WORLD_TEST(lua_plays_and_asks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
