#include "sim/sprite/types.h"

#include "sim/types/range.h"
#include "sim/world/world.h"
#include "tandem/animation.h"

td_Sprite td_sprite_defaults(void) {
    return (td_Sprite){.pivot = {0.5f, 0.5f}, .tint = {1, 1, 1, 1}};
}

td_Animation td_animation_defaults(void) {
    return (td_Animation){.speed = 1};
}

static bool declare_animation(td_World *world) {
    static const char *const modes[] = {"auto", "loop", "once", NULL};
    static const td_Field animation[] = {
        TD_FIELD(td_Animation, tag, TD_STRING_ID),
        TD_FIELD(td_Animation, mode, TD_PLAY_MODE),
        TD_FIELD(td_Animation, speed, TD_F32, "1", "0..1000"),
        TD_FIELD(td_Animation, milliseconds, TD_U32),
        TD_FIELD(td_Animation, playing, TD_STRING_ID),
        TD_FIELD(td_Animation, fraction, TD_U32),
        TD_FIELD(td_Animation, backwards, TD_BOOL),
        TD_FIELD(td_Animation, real_clock, TD_BOOL),
        TD_FIELD(td_Animation, finished, TD_BOOL),
        {0},
    };
    static const td_Field message[] = {TD_FIELD(td_AnimationMessage, tag, TD_STRING_ID), {0}};
    return td_enum(world, "PlayMode", modes) == TD_PLAY_MODE &&
           td_component(world, &(td_TypeDef){"Animation", .fields = animation}) == TD_ANIMATION &&
           td_message(world, &(td_TypeDef){"AnimationEnded", .fields = message}) == TD_ANIMATION_ENDED &&
           td_message(world, &(td_TypeDef){"AnimationLooped", .fields = message}) == TD_ANIMATION_LOOPED;
}

bool tdi_sprite_declare_types(td_World *world) {
    static const td_Field sprite[] = {
        TD_FIELD(td_Sprite, image, TD_ASSET),
        TD_FIELD(td_Sprite, frame, TD_I32, .range = "0.."),
        TD_FIELD(td_Sprite, layer, TD_I32),
        TD_FIELD(td_Sprite, size, TD_VEC2, .range = "0.."),
        TD_FIELD(td_Sprite, pivot, TD_VEC2, "<0.5, 0.5>"),
        TD_FIELD(td_Sprite, tint, TD_COLOUR, "<1, 1, 1, 1>"),
        TD_FIELD(td_Sprite, y_sort_offset, TD_F32),
        TD_FIELD(td_Sprite, y_sort, TD_BOOL),
        TD_FIELD(td_Sprite, flip_x, TD_BOOL),
        TD_FIELD(td_Sprite, flip_y, TD_BOOL),
        {0},
    };
    if (td_component(world, &(td_TypeDef){"Sprite", .fields = sprite}) != TD_SPRITE)
        return false;
    tdi_field_expect_kinds(tdi_type(world, TD_SPRITE), "image", TD_ASSET_IMAGE, TD_ASSET_MAP);
    return declare_animation(world);
}
