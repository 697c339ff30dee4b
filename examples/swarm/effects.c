// Sparks, halos and camera shake, started by the simulation's events.
#include "view.h"

#include <stdio.h>

#define HALO_TIME 1.3f

static const td_Colour alarm = {1, 0.25f, 0.2f, 1};

static void throw_sparks(Effects *effects, td_Vec2 at, td_Colour colour, int count, float speed) {
    for (int i = 0; i < count; i++) {
        td_Vec2 out = td_random_direction(&effects->random);
        float strength = td_random_range(&effects->random, 0.3f, 1);
        effects->sparks[effects->next_spark] =
            (Spark){at, td_vec2_scale(out, speed * strength), colour, 0.3f + strength * speed / 70};
        effects->next_spark = (effects->next_spark + 1) % MAX_SPARKS;
    }
}

static void start_flash(Effects *effects, const Flash *flash) {
    static const struct {
        int sparks;
        float speed, shake;
    } kinds[] = {
        [FLASH_BUMP] = {1, 14, 0},
        [FLASH_SHATTER] = {36, 26, 0.3f},
        [FLASH_BURST] = {600, 75, 1.3f},
        [FLASH_SPOIL] = {60, 35, 0.7f},
    };
    td_Colour colour =
        flash->kind == FLASH_SPOIL ? alarm : td_colour_lerp(flock_colour(flash->flock), INK, 0.35f);
    throw_sparks(effects, flash->at, colour, kinds[flash->kind].sparks, kinds[flash->kind].speed);
    effects->shake = td_maxf(effects->shake, kinds[flash->kind].shake);
    if (flash->kind == FLASH_BURST || flash->kind == FLASH_SPOIL) {
        effects->halos[effects->next_halo] = (Halo){*flash, HALO_TIME};
        effects->next_halo = (effects->next_halo + 1) % MAX_HALOS;
    }
}

void effects_update(View *view, const td_Frame *frame, float dt) {
    Effects *effects = &view->effects;
    td_Events events = td_events(frame->world, types.flash);
    for (int i = 0; i < events.count; i++)
        start_flash(effects, (const Flash *)events.values + i);

    effects->shake = td_maxf(effects->shake - 3 * dt, 0);
    for (Spark *spark = effects->sparks; spark < effects->sparks + MAX_SPARKS; spark++) {
        spark->life -= dt;
        if (spark->life <= 0)
            continue;
        spark->at = td_vec2_add(spark->at, td_vec2_scale(spark->velocity, dt));
        spark->velocity = td_vec2_scale(spark->velocity, 1 - 2.5f * dt);
        add_disc(view, spark->at, 0.1f + 0.25f * spark->life, faded(spark->colour, 3 * spark->life));
        haze_add(&view->haze, spark->at, spark->colour, 0.1f * spark->life);
    }
    for (Halo *halo = effects->halos; halo < effects->halos + MAX_HALOS; halo++) {
        halo->life = td_maxf(halo->life - dt, 0);
        if (halo->flash.kind == FLASH_BURST)
            haze_add(&view->haze, halo->flash.at, flock_colour(halo->flash.flock),
                     200 * halo->life * halo->life);
    }
}

void effects_draw(const Effects *effects, td_Canvas *canvas) {
    for (const Halo *halo = effects->halos; halo < effects->halos + MAX_HALOS; halo++) {
        char text[32] = "shard!";
        bool burst = halo->flash.kind == FLASH_BURST;
        if (halo->life == 0 || (burst && halo->flash.points == 0))
            continue;
        if (burst)
            snprintf(text, sizeof text, "+%d", halo->flash.points);
        td_Vec2 at = {halo->flash.at.x, halo->flash.at.y + 13 - 4 * halo->life};
        td_draw_text(
            canvas, text, at,
            (td_TextStyle){burst ? 6 : 4, faded(burst ? INK : alarm, 2 * halo->life), TD_ALIGN_CENTRE, true});
    }
}
