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
    td_PlayMode mode;
    bool backwards;
    tdi_Timeline line; // without frames if the sheet lacks the tag
} Reel;

// The time that a tick takes at the last entity's speed.
typedef struct Stride {
    uint64_t scale;       // of the game clock
    uint64_t millisecond; // in the unit of `fraction`
    float speed;
    bool real_clock;
    uint64_t milliseconds, fraction;
} Stride;

static bool find_sheet(td_Assets *assets, td_Asset image, Reel *reel) {
    *reel = (Reel){image, tdi_assets_entry(assets, image)};
    if (!reel->entry || reel->entry->kind != TD_ASSET_SHEET)
        return true;
    const tdi_Asset *asset = tdi_assets_need(assets, image, TD_ASSET_SHEET);
    reel->sheet = asset ? asset->bytes : NULL;
    return asset;
}

static tdi_Timeline find_timeline(const tdi_Sheet *sheet, const td_Animation *animation) {
    const tdi_SheetTag *named = animation->tag ? tdi_sheet_tag(sheet, animation->tag) : NULL;
    if (animation->tag && !named)
        return (tdi_Timeline){0};
    tdi_SheetTag tag = named ? *named : tdi_sheet_whole(sheet);
    tag.is_reversed = !tag.is_reversed == animation->backwards;
    if (animation->mode != TD_PLAY_AUTO)
        tag.repeats = animation->mode == TD_PLAY_ONCE ? tdi_tag_passes(&tag) : 0;
    return tdi_sheet_timeline(sheet, tag);
}

static bool find_reel(td_Assets *assets, td_Asset image, const td_Animation *animation, Reel *reel) {
    if (reel->image == image && reel->name == animation->tag && reel->mode == animation->mode &&
        reel->backwards == animation->backwards)
        return true;
    if (reel->image != image && !find_sheet(assets, image, reel))
        return false;
    reel->name = animation->tag;
    reel->mode = animation->mode;
    reel->backwards = animation->backwards;
    if (reel->sheet)
        reel->line = find_timeline(reel->sheet, animation);
    return true;
}

// Whole milliseconds; the rest is carried.
static uint64_t take_time(td_Animation *animation, Stride *stride) {
    if (animation->speed != stride->speed || animation->real_clock != stride->real_clock) {
        stride->speed = animation->speed;
        stride->real_clock = animation->real_clock;
        double speed = stride->speed > MAX_SPEED ? MAX_SPEED : stride->speed > 0 ? stride->speed : 0;
        uint64_t rate =
            (uint64_t)(speed * CLOCK_UNIT + 0.5) * (stride->real_clock ? CLOCK_UNIT : stride->scale);
        uint64_t parts = rate * 1000 / CLOCK_UNIT;
        stride->milliseconds = parts / stride->millisecond;
        stride->fraction = parts % stride->millisecond;
    }
    uint64_t fraction =
        (animation->fraction < stride->millisecond ? animation->fraction : 0) + stride->fraction;
    bool carries = fraction >= stride->millisecond;
    animation->fraction = (uint32_t)(fraction - carries * stride->millisecond);
    return stride->milliseconds + carries;
}

// Shows the frame for the start of the tick, and then lets the tick pass. So the end is announced in the last
// tick of the last frame, and what a handler starts follows without a gap. Gives the message to send, or 0.
static td_Type advance(const tdi_Timeline *line, Stride *stride, td_Animation *animation, td_Sprite *sprite) {
    uint64_t length = line->length, before = animation->milliseconds,
             after = before + take_time(animation, stride);
    bool wraps = after >= length && after / length > before / length;
    sprite->frame = tdi_timeline_frame(line, before);
    if (!line->tag.repeats) {
        animation->finished = false;
        animation->milliseconds = (uint32_t)(after < length ? after : after % length);
        return wraps ? TD_ANIMATION_LOOPED : 0;
    }
    uint64_t end = line->end < UINT32_MAX ? line->end : UINT32_MAX;
    bool had_finished = animation->finished && before >= end;
    animation->finished = after >= end;
    animation->milliseconds = (uint32_t)(after < end ? after : end);
    if (animation->finished) {
        animation->fraction = 0;
        return had_finished ? 0 : TD_ANIMATION_ENDED;
    }
    // A ping-pong that ends where it began has not looped on reaching that frame.
    return wraps && after / length * tdi_tag_passes(&line->tag) < line->tag.repeats ? TD_ANIMATION_LOOPED : 0;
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
static bool play(td_World *world, td_Entity entity, const Reel *reel, Stride *stride, td_Animation *animation,
                 td_Sprite *sprite) {
    td_StringId wanted = animation->tag ? animation->tag : TD_ID(WHOLE_SHEET);
    if (!reel->line.frames)
        return animation->playing == wanted || !animation->tag || !reel->entry || refuse_tag(reel);
    if (animation->playing != wanted) {
        if (animation->playing)
            animation->milliseconds = animation->fraction = 0;
        animation->playing = wanted;
        animation->finished = false;
    }
    td_Type message = advance(&reel->line, stride, animation, sprite);
    return !message || td_send(world, entity, message, &(td_AnimationMessage){animation->tag});
}

static void run(td_World *world, const td_Batch *batch) {
    td_Animation *animations = td_column_mut(batch, TD_ANIMATION);
    td_Sprite *sprites = td_column_mut(batch, TD_SPRITE);
    Stride stride = {world->sim->tick.scale, (uint64_t)CLOCK_UNIT * (uint64_t)world->foundation->tick_rate};
    Reel reel = {0};
    for (int i = 0; i < batch->count; i++) {
        if (!find_reel(world->foundation->assets, sprites[i].image, &animations[i], &reel) ||
            !play(world, batch->entities[i], &reel, &stride, &animations[i], &sprites[i])) {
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
