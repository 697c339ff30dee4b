// The life of a Lua view.
#include "host/script/view/state.h"

#include "host/script/vm/game.h"
#include "tandem/draw.h"
#include "tandem/look.h"
#include "tandem/sprite.h"

#include <stdlib.h>

td_Engine *tdi_view_engine(tdi_Vm *vm) {
    return vm->view ? ((tdi_LuaView *)vm->view)->engine : NULL;
}

const td_Frame *tdi_view_frame(tdi_Vm *vm) {
    const td_Frame *frame = vm->view ? ((tdi_LuaView *)vm->view)->frame : NULL;
    if (!frame)
        td_error_set("td_frame: there is no frame yet; call this inside td.draw(function() ... end)");
    return frame;
}

// A script can reach any type by its name, and one that the past lacks cannot be fetched during a frame.
static bool watch_everything(td_Engine *engine, const td_World *world) {
    for (td_Type id = 1; id < world->foundation->schema.end; id++) {
        const TypeInfo *type = tdi_type(world, id);
        if (type && !type->hidden && (type->role == ROLE_COMPONENT || type->role == ROLE_SINGLETON) &&
            !td_engine_watch(engine, id))
            return false;
    }
    return true;
}

static bool load(tdi_LuaView *view, tdi_LuaGame *game, tdi_ViewStart start) {
    static const char *const reasons[] = {
        [TDI_VIEW_FIRST] = "start", [TDI_VIEW_RELOAD] = "reload", [TDI_VIEW_RESTART] = "restart"};
    view->vm = tdi_vm_create(game, TDI_VM_VIEW);
    if (!view->vm)
        return false;
    view->vm->view = view;
    return tdi_vm_call(view->vm, NULL, "view.frame", "open", (void *)reasons[start]) &&
           (!view->listens || watch_everything(view->engine, game->world));
}

tdi_LuaView *tdi_lua_view_open(tdi_LuaGame *game, td_Engine *engine, td_Canvas *canvas, tdi_ViewStart start) {
    tdi_LuaView *view = malloc(sizeof *view);
    if (!view) {
        td_error_set("%s: out of memory", game->options.folder);
        return NULL;
    }
    *view = (tdi_LuaView){.engine = engine,
                          .canvas = canvas,
                          .circles = td_array(td_system_allocator(), sizeof(td_DrawCircle)),
                          .poses = td_array(td_system_allocator(), sizeof(tdi_KnownPose)),
                          .textures = td_array(td_system_allocator(), sizeof(td_Texture))};
    if (!load(view, game, start)) {
        tdi_lua_view_close(view);
        return NULL;
    }
    td_error_clear();
    return view;
}

bool tdi_lua_view_frame(tdi_LuaView *view, const td_Frame *frame) {
    if (!view->listens)
        return true;
    view->frame = frame;
    bool ok = tdi_vm_call(view->vm, frame->world, "view.frame", "run", NULL);
    td_canvas_set_background(tdi_view_canvas(view->vm), false);
    view->frame = NULL;
    if (ok)
        td_error_clear(); // of refusals that the script has caught
    return ok;
}

void tdi_lua_view_close(tdi_LuaView *view) {
    if (!view)
        return;
    tdi_vm_destroy(view->vm);
    for (td_Texture texture; td_array_pop(&view->textures, &texture);)
        td_texture_destroy(view->canvas, texture);
    td_array_free(&view->textures);
    td_array_free(&view->circles);
    td_array_free(&view->poses);
    free(view);
}
