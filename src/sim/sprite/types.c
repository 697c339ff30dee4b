#include "sim/sprite/types.h"

#include "tandem/animation.h"

bool tdi_sprite_declare_types(td_World *world) {
    static const td_Field sprite[] = {
        TD_FIELD(td_Sprite, image, TD_ASSET),
        TD_FIELD(td_Sprite, frame, TD_I32, .range = "0.."),
        TD_FIELD(td_Sprite, layer, TD_I32),
        TD_FIELD(td_Sprite, size, TD_VEC2, .range = "0.."),
        TD_FIELD(td_Sprite, pivot, TD_VEC2, "<0.5, 0.5>"),
        TD_FIELD(td_Sprite, tint, TD_COLOUR, "<1, 1, 1, 1>"),
        TD_FIELD(td_Sprite, flip_x, TD_BOOL),
        TD_FIELD(td_Sprite, flip_y, TD_BOOL),
        {0},
    };
    return td_component(world, &(td_TypeDef){"Sprite", sizeof(td_Sprite), sprite}) == TD_SPRITE;
}
