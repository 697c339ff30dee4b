// Drawing pictures, and textures made in code. Main thread only; sprites follow the rules of draw.h.
#pragma once

#include "tandem/animation.h"
#include "tandem/canvas.h"
#include "tandem/image.h"
#include "tandem/transform.h"

/// A generational handle of one canvas, which frees those that are left when it ends. Zero is null.
typedef uint64_t td_Texture;

typedef enum td_Filter {
    TD_FILTER_SMOOTH,  ///< blends neighbouring pixels
    TD_FILTER_NEAREST, ///< for pixel art
} td_Filter;

/// Copies `pixels`: rows from the top, four bytes a pixel (red, green, blue, alpha; not premultiplied).
TD_API td_Texture td_texture_create(td_Canvas *canvas, int width, int height, const uint8_t *pixels,
                                    td_Filter filter);

/// Replaces all the pixels, given as for td_texture_create(). Sprites drawn earlier keep the old ones.
TD_API bool td_texture_write(td_Canvas *canvas, td_Texture texture, const uint8_t *pixels);

/// Sprites that were drawn with it earlier in the frame still appear.
TD_API bool td_texture_destroy(td_Canvas *canvas, td_Texture texture);

/// In pixels; zero and a message for a dead handle.
TD_API td_Vec2 td_texture_size(const td_Canvas *canvas, td_Texture texture);

typedef struct td_DrawSprite {
    td_Vec2 centre;
    td_Vec2 size;   ///< full width and height; below 0 mirrors
    td_Colour tint; ///< multiplies the texture; white leaves it as it is
    float angle;
    td_Vec2 source;      ///< the top left corner of the part to show, in the texture's pixels
    td_Vec2 source_size; ///< of that part, or <0, 0> for the rest of the texture; nothing outside bleeds in
} td_DrawSprite;

/// The whole texture, upright in either space.
TD_API bool td_draw_sprite(td_Canvas *canvas, td_Texture texture, td_Vec2 centre, td_Vec2 size, float angle,
                           td_Colour tint);

/// Consecutive sprites of one texture share a draw call.
TD_API bool td_draw_sprites(td_Canvas *canvas, td_Texture texture, const td_DrawSprite *sprites, int count);

/// A whole picture at its natural size: td_image_world_size(), or in screen space td_image_size(). Nothing
/// appears while it loads, and a placeholder if it is missing or damaged.
TD_API bool td_draw_image(td_Canvas *canvas, td_Asset image, td_Vec2 centre);

/// The same for many, or for parts. A `size` of <0, 0> is the natural one of the part. Consecutive pictures
/// of one atlas page share a draw call.
TD_API bool td_draw_images(td_Canvas *canvas, td_Asset image, const td_DrawSprite *sprites, int count);

/// Draws what an entity with this sprite and pose would show, upright in either space; its layer is ignored.
/// td_sheet_frame_at() gives the frame for a tag and a time. Nothing appears while the image loads.
TD_API bool td_draw_frame(td_Canvas *canvas, const td_Sprite *sprite, td_Transform pose);
