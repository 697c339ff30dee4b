// Pictures that entities show, and the playing of their frames. Frames count from 0.
#pragma once

#include "tandem/data.h"
#include "tandem/maths.h"
#include "tandem/string_id.h"
#include "tandem/types.h"

/// The component TD_SPRITE. It draws itself at the entity's TD_TRANSFORM.
typedef struct td_Sprite {
    td_Asset image;      ///< a picture, a sheet or a map
    int32_t frame;       ///< of a sheet, from 0, or a tile of a map
    int32_t layer;       ///< higher layers cover lower ones
    td_Vec2 size;        ///< in metres; default <0, 0>, for the picture's own. With one 0 it keeps its shape
    td_Vec2 pivot;       ///< what lies on the entity: <0, 0> is the bottom left corner; default <0.5, 0.5>
    td_Colour tint;      ///< multiplies the picture; default white
    float y_sort_offset; ///< from the entity up to the line that it is sorted by, in metres
    bool y_sort;         ///< of such sprites in a layer, lower ones cover higher ones, as seen from above
    bool flip_x, flip_y;
} td_Sprite;

TD_API td_Sprite td_sprite_defaults(void);

typedef enum td_PlayMode {
    TD_PLAY_AUTO, ///< as often as the tag says, which by default is for ever
    TD_PLAY_LOOP,
    TD_PLAY_ONCE, ///< a ping-pong goes there and back
} td_PlayMode;

/// The component TD_ANIMATION. At the end of each tick it sets the frame of the entity's TD_SPRITE.
typedef struct td_Animation {
    td_StringId tag;       ///< of the sprite's sheet; default none, for all its frames. Another starts afresh
    td_PlayMode mode;      ///< default TD_PLAY_AUTO
    float speed;           ///< 0 to 1000; default 1
    uint32_t milliseconds; ///< played so far, less any endless loops. Set it to 0 to play again
    td_StringId playing;   ///< kept by the engine: the tag that `milliseconds` belongs to
    uint32_t fraction;     ///< kept by the engine: of a millisecond
    bool backwards;        ///< against the tag's direction
    bool real_clock;       ///< ignores the game clock's scale
    bool finished;         ///< kept by the engine: it has ended, and stays on its last frame
} td_Animation;

TD_API td_Animation td_animation_defaults(void);

/// The messages TD_ANIMATION_ENDED and TD_ANIMATION_LOOPED, to the animated entity.
typedef struct td_AnimationMessage {
    td_StringId tag;
} td_AnimationMessage;

/// Adds the system "sprite_animation" to the end of TD_POST_UPDATE, unless the world has it. `tandem` does
/// this for each game that has assets, after the game has declared its own.
TD_API bool td_animation_install(td_World *world);

/// A sheet's size, frames, tags, slices and user data, as docs/sprites.md lists them. It lasts until the tick
/// or the frame ends.
TD_API const td_Data *td_sheet(const td_World *world, td_Asset sheet);

/// The frame that a tag, or with 0 the whole sheet, shows after it has played for so long. -1 on failure.
TD_API int td_sheet_frame_at(const td_World *world, td_Asset sheet, td_StringId tag, double seconds);

/// A rectangle that the artist has marked, in metres in the entity's own space.
typedef struct td_Slice {
    bool present; ///< in this frame. If not, the rest is zero
    td_Vec2 centre, size;
    td_Vec2 pivot;        ///< or the centre, if it has none
    td_Vec2 inner_centre; ///< of the middle of a nine-patch, which for any other slice is all of it
    td_Vec2 inner_size;
} td_Slice;

/// Where a slice is in the frame that a sprite shows, with its size, pivot and flips.
TD_API bool td_sprite_slice(const td_World *world, const td_Sprite *sprite, td_StringId name,
                            td_Slice *slice);
