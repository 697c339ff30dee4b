// The system that plays animations.
#include "base/assets/kinds/sheet.h"
#include "base/assets/manager.h"
#include "sim/schedule/system.h"
#include "sim/world/sim.h"
#include "tandem/animation.h"

#define SYSTEM_NAME "sprite_animation"
#define MAX_SPEED 1000
#define WHOLE_SHEET "*" // as `playing`, where 0 means that nothing has been played yet

// What the last entity played, which the next is likely to play too.
typedef struct Reel {
    td_Asset image;
    const tdi_AssetEntry *entry;
    const tdi_Sheet *sheet; // null for any other asset
    td_StringId name;
    const tdi_SheetTag *tag; // null if the sheet lacks it
    tdi_SheetTag whole;
} Reel;

typedef struct Step {
    uint64_t scale;       // of the game clock
    uint64_t millisecond; // in the unit of `fraction`
} Step;

static bool find_reel(td_Assets *assets, td_Asset image, td_StringId name, Reel *reel) {
    if (reel->image == image && reel->name == name)
        return true;
    if (reel->image != image) {
        *reel = (Reel){image, tdi_assets_entry(assets, image)};
        if (reel->entry && reel->entry->kind == TD_ASSET_SHEET) {
            const tdi_Asset *asset = tdi_assets_need(assets, image, TD_ASSET_SHEET);
            if (!asset)
                return false;
            reel->sheet = asset->bytes;
            reel->whole = tdi_sheet_whole(reel->sheet);
        }
    }
    reel->name = name;
    reel->tag = !reel->sheet ? NULL : name ? tdi_sheet_tag(reel->sheet, name) : &reel->whole;
    return true;
}

static uint16_t passes_a_loop(const tdi_SheetTag *tag) {
    return tag->is_ping_pong && tag->first < tag->last ? 2 : 1;
}

static tdi_SheetTag as_played(tdi_SheetTag tag, const td_Animation *animation) {
    tag.is_reversed = !tag.is_reversed == animation->backwards;
    if (animation->mode == TD_PLAY_LOOP)
        tag.repeats = 0;
    else if (animation->mode == TD_PLAY_ONCE)
        tag.repeats = passes_a_loop(&tag);
    return tag;
}

// Whole milliseconds; the rest is carried.
static uint64_t take_time(td_Animation *animation, Step step) {
    double speed = animation->speed > MAX_SPEED ? MAX_SPEED : animation->speed > 0 ? animation->speed : 0;
    uint64_t rate = (uint64_t)(speed * CLOCK_UNIT + 0.5) * (animation->real_clock ? CLOCK_UNIT : step.scale);
    uint64_t parts = animation->fraction + rate * 1000 / CLOCK_UNIT;
    animation->fraction = (uint32_t)(parts % step.millisecond);
    return parts / step.millisecond;
}

// Shows the frame for the start of the tick, and then lets the tick pass. So the end is announced in the last
// tick of the last frame, and what a handler starts follows without a gap. Gives the message to send, or 0.
static td_Type advance(const Reel *reel, Step step, td_Animation *animation, td_Sprite *sprite) {
    const tdi_SheetTag tag = as_played(*reel->tag, animation);
    uint64_t length = tdi_sheet_length(reel->sheet, &tag), end = tdi_sheet_end(reel->sheet, &tag);
    uint64_t before = animation->milliseconds, after = before + take_time(animation, step);
    sprite->frame = tdi_sheet_frame_at(reel->sheet, &tag, before);
    if (!tag.repeats) {
        animation->finished = false;
        animation->milliseconds = (uint32_t)(after < length ? after : after % length);
        return after >= length && after / length > before / length ? TD_ANIMATION_LOOPED : 0;
    }
    end = end < UINT32_MAX ? end : UINT32_MAX;
    bool had_finished = animation->finished && before >= end;
    animation->finished = after >= end;
    animation->milliseconds = (uint32_t)(after < end ? after : end);
    if (animation->finished) {
        animation->fraction = 0;
        return had_finished ? 0 : TD_ANIMATION_ENDED;
    }
    // A ping-pong that ends where it began has not looped on reaching that frame.
    uint64_t loops = after / length;
    return loops > before / length && loops * passes_a_loop(&tag) < tag.repeats ? TD_ANIMATION_LOOPED : 0;
}

static bool refuse_tag(const Reel *reel) {
    if (reel->sheet)
        return tdi_sheet_refuse_tag(reel->sheet, reel->entry->path, reel->name);
    return td_error_set("%s is no sheet, so it has no tags; expected an Aseprite file, or a picture with the "
                        "setting \"sheet\"",
                        reel->entry->path);
}

// A tag that vanishes while it plays, as when its file is edited, is no mistake of the game's. Nor is a
// missing file.
static bool play(td_World *world, td_Entity entity, const Reel *reel, Step step, td_Animation *animation,
                 td_Sprite *sprite) {
    td_StringId wanted = animation->tag ? animation->tag : TD_ID(WHOLE_SHEET);
    if (!reel->tag)
        return animation->playing == wanted || !animation->tag || !reel->entry || refuse_tag(reel);
    if (animation->playing != wanted) {
        if (animation->playing)
            animation->milliseconds = animation->fraction = 0;
        animation->playing = wanted;
        animation->finished = false;
    }
    td_Type message = advance(reel, step, animation, sprite);
    return !message || td_send(world, entity, message, &(td_AnimationMessage){animation->tag});
}

static void run(td_World *world, const td_Batch *batch) {
    td_Animation *animations = td_column_mut(batch, TD_ANIMATION);
    td_Sprite *sprites = td_column_mut(batch, TD_SPRITE);
    const Step step = {world->sim->tick.scale, (uint64_t)CLOCK_UNIT * (uint64_t)world->foundation->tick_rate};
    Reel reel = {0};
    for (int i = 0; i < batch->count; i++) {
        if (!find_reel(world->foundation->assets, sprites[i].image, animations[i].tag, &reel) ||
            !play(world, batch->entities[i], &reel, step, &animations[i], &sprites[i])) {
            td_fail(world, "the Animation of entity %s: %s", HANDLE_TEXT(batch->entities[i]), td_error());
            return;
        }
    }
}

bool td_animation_install(td_World *world) {
    if (!tdi_check_owner(world, __func__))
        return false;
    const td_SystemDef def = {
        .name = SYSTEM_NAME,
        .run = run,
        .stage = TD_POST_UPDATE,
        .each = {td_write(TD_ANIMATION), td_write(TD_SPRITE)},
        .sends = {TD_ANIMATION_ENDED, TD_ANIMATION_LOOPED},
        .real_clock = true,
        .subsystem = "animation",
    };
    td_id(WHOLE_SHEET);
    return tdi_plan_find(&world->sim->plan, SYSTEM_NAME) || td_system(world, &def);
}
