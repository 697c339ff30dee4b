// Draws the arena from the past, between its last two ticks.
#include "view.h"

#define CHUNK 512

typedef struct Body {
    td_Transform pose;
    const td_Collider *collider;
    const td_Velocity *velocity; // null for a static one
    const Rider *rider;          // null for a part of the arena
} Body;

#define MAX_BOXES 256

typedef struct Boxes {
    td_DrawBox items[MAX_BOXES];
    int count;
} Boxes;

// Each river shades into a second colour across its width, and fast motes run white hot.
static void add_mote(View *view, const Body *body) {
    static const td_Colour banks[FLOCKS] = {{0.62f, 0.25f, 1, 1}, {1, 0.36f, 0.1f, 1}, {0.12f, 0.42f, 1, 1}};
    int flock = body->rider->flock;
    td_Colour colour =
        td_colour_lerp(flock_colour(flock), banks[flock], td_clampf(0.2f - body->rider->lane, 0, 1));
    float heat = td_clampf((td_vec2_length(body->velocity->linear) - 14) / 70, 0, 0.28f);
    add_disc(view, body->pose.position, body->collider->radius + 0.07f,
             faded(td_colour_lerp(colour, INK, heat), 0.85f));
    haze_add(&view->haze, body->pose.position, colour, 0.05f * (1 + heat));
}

// Pegs catch the light of whatever passes, and a slow pulse spreads through those of the core.
static void add_peg(View *view, const Body *body) {
    td_Vec2 at = body->pose.position;
    td_Colour light = haze_at(&view->haze, at);
    td_Colour colour = {0.11f + 3 * light.r, 0.11f + 3 * light.g, 0.26f + 3 * light.b, 1};
    float out = td_vec2_length(at) / CORE_RADIUS;
    if (out < 1.01f) {
        float pulse = 0.75f + 0.25f * td_sinf(7 * out - 2.5f * view->time);
        colour = faded(td_colour_lerp(td_colour(1, 0.97f, 0.9f, 1), td_colour(0.5f, 0.45f, 1, 1), out),
                       pulse * (1.15f - 0.5f * out));
        haze_add(&view->haze, at, colour, 0.14f);
    }
    add_disc(view, at, body->collider->radius, colour);
}

// Shards are dark with a bright edge, and mills have a bright spine. Static boxes are walls, out of sight.
static void add_box(Boxes *boxes, const Body *body) {
    if (!body->velocity || boxes->count + 2 > MAX_BOXES)
        return;
    td_DrawBox box = {body->pose.position, body->collider->size, NIGHT, body->pose.angle, .corner = 0.25f};
    td_DrawBox trim = box;
    if (body->rider) {
        trim.colour = INK;
        trim.outline = 0.2f;
    } else {
        box.colour = td_colour(0.24f, 0.21f, 0.5f, 1);
        box.corner = 0.5f;
        trim.colour = td_colour(0.8f, 0.78f, 1, 1);
        trim.size = td_vec2(box.size.x - 1, 0.16f);
    }
    boxes->items[boxes->count++] = box;
    boxes->items[boxes->count++] = trim;
}

static void gather_bodies(View *view, const td_Frame *frame, Boxes *boxes) {
    td_Query query = {
        {td_read(TD_COLLIDER), td_optional(td_read(TD_VELOCITY)), td_optional(td_read(types.rider))}};
    for (td_Batch batch; td_query_next(frame->world, &query, &batch);) {
        const td_Collider *colliders = td_column(&batch, TD_COLLIDER);
        const td_Velocity *velocities = td_column(&batch, TD_VELOCITY);
        const Rider *riders = td_column(&batch, types.rider);
        td_Transform poses[CHUNK];
        for (int i = 0; i < batch.count; i++) {
            if (i % CHUNK == 0)
                td_past_blend(frame->past, batch.entities + i,
                              batch.count - i < CHUNK ? batch.count - i : CHUNK, frame->alpha, poses);
            Body body = {poses[i % CHUNK], &colliders[i], velocities ? &velocities[i] : NULL,
                         riders ? &riders[i] : NULL};
            if (body.collider->shape == TD_COLLIDER_BOX)
                add_box(boxes, &body);
            else if (riders && velocities)
                add_mote(view, &body);
            else
                add_peg(view, &body);
        }
    }
}

static void draw_well(View *view, td_Canvas *canvas, const Well *well, const Lure *lure) {
    td_Vec2 at = well_place(well->flock);
    bool open = well_is_open(well), wanted = open && lure->stir == STIR_GATHER && lure->flock == well->flock;
    td_Colour colour = faded(flock_colour(well->flock), open ? 1 : 0.25f);
    float full = open ? (float)well->fill / WELL_CAPACITY : 0;
    haze_add(&view->haze, at, colour, open ? 8 + 30 * full : 0);

    td_draw_circle(canvas, at, WELL_RADIUS, faded(NIGHT, 0.85f));
    td_draw_ring(canvas, at, WELL_RADIUS, 0.2f, colour);
    td_draw_ring(canvas, at, WELL_RADIUS + 1, 0.6f, faded(colour, 0.16f * colour.a));
    if (full > 0)
        td_draw_arc(canvas, at, WELL_RADIUS + 1, 0.6f, TD_PIF / 2, -2 * TD_PIF * full,
                    td_colour_lerp(colour, INK, 0.4f));
    if (!open)
        return;
    td_draw_glow(canvas, at, 2 + 2.5f * full, colour);
    for (int arm = 0; arm < 6; arm++) {
        float radius = arm % 2 ? 3.4f : 2.4f;
        td_draw_arc(canvas, at, radius, 0.18f, (float)arm * TD_PIF / 3 + 6 * view->time / radius, 1.1f,
                    faded(colour, 0.7f));
    }
    // A ring closes in on the well that wants the catch.
    float beat = 1.2f * view->time - (float)(int)(1.2f * view->time);
    if (wanted)
        td_draw_ring(canvas, at, WELL_RADIUS + 1 + 5 * (1 - beat), 0.2f, faded(colour, beat));
}

static void draw_lure(const View *view, td_Canvas *canvas, const Lure *lure, td_Vec2 at) {
    td_Colour colour = td_colour_lerp(flock_colour(lure->flock), INK, 0.45f);
    float reach = lure->stir == STIR_SWIRL ? 2 * LURE_REACH : LURE_REACH;
    float spin = view->time * (lure->stir == STIR_NONE ? 0.4f : lure->stir == STIR_SCATTER ? -4.0f : 2.5f);
    for (int dash = 0; dash < 6; dash++)
        td_draw_arc(canvas, at, 0.85f * reach, 0.2f, spin + (float)dash * TD_PIF / 3, 0.5f,
                    faded(colour, lure->stir == STIR_NONE ? 0.35f : 0.9f));
    td_draw_ring(canvas, at, 0.8f, 0.22f, INK);
    if (lure->charge > 0) {
        td_draw_glow(canvas, at, 7 * lure->charge, faded(INK, 0.6f));
        td_draw_arc(canvas, at, 2.6f, 0.5f, TD_PIF / 2, -2 * TD_PIF * lure->charge, INK);
    }
}

static void draw_wave(td_Canvas *canvas, const Wave *wave, float lag) {
    float radius = td_maxf(wave->radius - lag * WAVE_SPEED, 0), left = 1 - radius / wave->reach;
    td_DrawBox front = {
        wave->centre, {2 * radius, 2 * radius}, {0.5f, 0.6f, 1, 0.7f * left}, .corner = radius, .outline = 2,
        .blur = 3};
    td_draw_boxes(canvas, &front, 1);
    td_draw_ring(canvas, wave->centre, radius, 0.3f, faded(INK, 1.5f * left));
}

void scene_draw(View *view, const td_Frame *frame, td_Canvas *canvas, float dt) {
    Boxes boxes;
    boxes.count = view->disc_count = 0;
    gather_bodies(view, frame, &boxes);
    effects_update(view, frame, dt);
    haze_draw(&view->haze, canvas, dt);

    const Lure *lure = td_singleton_get(frame->world, types.lure);
    const Lure *earlier = td_singleton_get(td_past_previous(frame->past), types.lure);
    td_Batch batch;
    for (td_Query query = {{td_read(types.well)}}; td_query_next(frame->world, &query, &batch);)
        for (int i = 0; i < batch.count; i++)
            draw_well(view, canvas, (const Well *)td_column(&batch, types.well) + i, lure);

    td_canvas_set_blend(canvas, TD_BLEND_ADD);
    td_draw_circles(canvas, view->discs, view->disc_count);
    for (td_Query query = {{td_read(types.wave)}}; td_query_next(frame->world, &query, &batch);)
        for (int i = 0; i < batch.count; i++)
            draw_wave(canvas, (const Wave *)td_column(&batch, types.wave) + i,
                      (1 - frame->alpha) / (float)td_tick_rate(frame->world));
    td_canvas_set_blend(canvas, TD_BLEND_OVER);
    td_draw_boxes(canvas, boxes.items, boxes.count);
    draw_lure(view, canvas, lure, td_vec2_lerp(earlier->at, lure->at, frame->alpha));
    effects_draw(&view->effects, canvas);
}
