// Natives for textures and sprites. Lua holds a texture's handle as a number, which is 0 after a failure.
#include "host/script/view/state.h"

#include "base/core/text.h"
#include "base/platform/file.h"
#include "host/script/vm/game.h"
#include "tandem/sprite.h"

static const char *entry_name(const void *list, int index) {
    return ((const tdi_FolderList *)list)->entries[index].name;
}

// Going by the listing makes letter case count on every system.
static bool check_listed(const char *folder, const char *part, const char *name) {
    tdi_FolderList list;
    if (!tdi_folder_list(folder, &list))
        return td_error_set("td_texture_load: the game has no file '%s'", name);
    bool found = false;
    for (int i = 0; i < list.count; i++)
        found |= strcmp(list.entries[i].name, part) == 0;
    if (!found) {
        td_error_set("td_texture_load: the game has no file '%s', as there is no '%s'", name, part);
        tdi_error_add_choices_from(part, entry_name, &list, list.count);
    }
    tdi_folder_list_free(&list);
    return found;
}

static bool refuse_outside(const char *name) {
    return td_error_set(
        "td_texture_load: '%s' is not inside the game; expected a path from the game's folder, "
        "with '/', such as 'assets/hero.png'",
        name);
}

static bool check_parts(const char *folder, const char *name) {
    for (const char *start = name;; start += strcspn(start, "/") + 1) {
        char parent[TDI_MAX_PATH], part[TDI_MAX_PATH];
        int length = (int)strcspn(start, "/");
        if (!tdi_path_format(parent, "%s/%.*s", folder, (int)(start - name), name) ||
            !tdi_path_format(part, "%.*s", length, start))
            return false;
        if (!length || strcmp(part, "..") == 0 || strpbrk(part, "\\:"))
            return refuse_outside(name);
        if (strcmp(part, ".") != 0 && !check_listed(parent, part, name))
            return false;
        if (!start[length])
            return true;
    }
}

// A link may lead outside too.
static bool find_file(const char *folder, const char *name, char path[TDI_MAX_PATH]) {
    char real_folder[TDI_MAX_PATH], real_path[TDI_MAX_PATH];
    if (!check_parts(folder, name) || !tdi_path_format(path, "%s/%s", folder, name) ||
        !tdi_path_absolute(folder, real_folder) || !tdi_path_absolute(path, real_path))
        return false;
    size_t length = strlen(real_folder);
    return (strncmp(real_path, real_folder, length) == 0 && real_path[length] == '/') || refuse_outside(name);
}

static double own(tdi_LuaView *view, td_Texture texture) {
    if (!texture || td_array_push(&view->textures, &texture))
        return (double)texture;
    td_texture_destroy(view->canvas, texture);
    return 0;
}

static double tdi_view_texture_load(tdi_Vm *vm, const char *name, int filter) {
    char path[TDI_MAX_PATH];
    if (!find_file(vm->game->options.folder, name, path))
        return 0;
    tdi_lua_source_exists(vm, name); // lists it among the files whose change reloads the view
    return own(vm->view, td_texture_load(tdi_view_canvas(vm), path, filter));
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

TDI_NATIVES(view_textures) = {
    TDI_NATIVE(double, tdi_view_texture_load, tdi_Vm *, const char *, int),
    TDI_NATIVE(double, tdi_view_texture_create, tdi_Vm *, int, int, const uint8_t *, int),
    TDI_NATIVE(bool, tdi_view_texture_write, tdi_Vm *, double, const uint8_t *),
    TDI_NATIVE(bool, tdi_view_texture_destroy, tdi_Vm *, double),
    TDI_NATIVE(bool, tdi_view_texture_size, tdi_Vm *, double, float *),
    TDI_NATIVE(bool, tdi_view_sprite, tdi_Vm *, double, const td_DrawSprite *),
    {0},
};
