// Natives for textures and sprites. Lua holds a texture's handle as a number, which is 0 after a failure.
#include "host/script/view/state.h"

#include "tandem/sprite.h"

static double own(tdi_LuaView *view, td_Texture texture) {
    if (!texture || td_array_push(&view->textures, &texture))
        return (double)texture;
    td_texture_destroy(view->canvas, texture);
    return 0;
}

// Lua has checked the number of bytes, here and below.
static double tdi_view_texture_create(tdi_Vm *vm, int width, int height, const uint8_t *pixels, int filter) {
    return own(vm->view, td_texture_create(tdi_view_canvas(vm), width, height, pixels, filter));
}

static bool tdi_view_texture_write(tdi_Vm *vm, double texture, const uint8_t *pixels) {
    return td_texture_write(tdi_view_canvas(vm), (td_Texture)texture, pixels);
}

static bool tdi_view_texture_destroy(tdi_Vm *vm, double texture) {
    if (!td_texture_destroy(tdi_view_canvas(vm), (td_Texture)texture))
        return false;
    td_Array *owned = &((tdi_LuaView *)vm->view)->textures;
    for (int i = 0; i < owned->count; i++)
        if (((td_Texture *)owned->items)[i] == (td_Texture)texture)
            td_array_swap_remove(owned, i);
    return true;
}

static bool tdi_view_texture_size(tdi_Vm *vm, double texture, float *out) {
    tdi_view_give(out, td_texture_size(tdi_view_canvas(vm), (td_Texture)texture));
    return out[0] > 0;
}

static bool tdi_view_sprite(tdi_Vm *vm, double texture, const td_DrawSprite *sprite) {
    return td_draw_sprites(tdi_view_canvas(vm), (td_Texture)texture, sprite, 1);
}

static bool tdi_view_image(tdi_Vm *vm, double image, const td_DrawSprite *sprite) {
    return td_draw_images(tdi_view_canvas(vm), (td_Asset)image, sprite, 1);
}

static bool tdi_view_draw_frame(tdi_Vm *vm, const td_Sprite *sprite, const td_Transform *pose) {
    return td_draw_frame(tdi_view_canvas(vm), sprite, *pose);
}

TDI_NATIVES(view_textures) = {
    TDI_NATIVE(bool, tdi_view_draw_frame, tdi_Vm *, const td_Sprite *, const td_Transform *),
    TDI_NATIVE(double, tdi_view_texture_create, tdi_Vm *, int, int, const uint8_t *, int),
    TDI_NATIVE(bool, tdi_view_texture_write, tdi_Vm *, double, const uint8_t *),
    TDI_NATIVE(bool, tdi_view_texture_destroy, tdi_Vm *, double),
    TDI_NATIVE(bool, tdi_view_texture_size, tdi_Vm *, double, float *),
    TDI_NATIVE(bool, tdi_view_sprite, tdi_Vm *, double, const td_DrawSprite *),
    TDI_NATIVE(bool, tdi_view_image, tdi_Vm *, double, const td_DrawSprite *),
    {0},
};
