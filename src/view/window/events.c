// Turns SDL's events into ours.
#include "view/window.h"

#include <SDL.h>
#include <string.h>

static bool translate_window_event(const SDL_WindowEvent *from, tdi_WindowEvent *event) {
    switch (from->event) {
    case SDL_WINDOWEVENT_FOCUS_LOST:
        event->kind = TDI_WINDOW_FOCUS_LOST;
        return true;
    case SDL_WINDOWEVENT_SIZE_CHANGED:
        event->kind = TDI_WINDOW_RESIZED;
        return true;
    case SDL_WINDOWEVENT_MINIMIZED:
        event->kind = TDI_WINDOW_MINIMISED;
        return true;
    case SDL_WINDOWEVENT_RESTORED:
    case SDL_WINDOWEVENT_MAXIMIZED:
        event->kind = TDI_WINDOW_RESTORED;
        return true;
    default:
        return false;
    }
}

static void translate_key(const SDL_KeyboardEvent *from, tdi_WindowEvent *event) {
    const SDL_Keysym *key = &from->keysym;
    event->kind = from->repeat                ? TDI_WINDOW_KEY_REPEAT
                  : from->type == SDL_KEYDOWN ? TDI_WINDOW_KEY_DOWN
                                              : TDI_WINDOW_KEY_UP;
    event->key = (int)key->scancode;
    event->letter = key->sym >= 'a' && key->sym <= 'z' ? key->sym : 0;
    event->shift = key->mod & KMOD_SHIFT;
    // Windows reports AltGr as the left Ctrl with the right Alt.
    event->control = (key->mod & (KMOD_CTRL | KMOD_GUI)) && !(key->mod & KMOD_RALT);
    event->alt = key->mod & KMOD_LALT;
}

// False for an event that the host has no use for.
static bool translate(const SDL_Event *from, tdi_WindowEvent *event) {
    *event = (tdi_WindowEvent){0};
    switch (from->type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        translate_key(&from->key, event);
        return true;
    case SDL_TEXTINPUT:
        event->kind = TDI_WINDOW_TEXT;
        SDL_strlcpy(event->text, from->text.text, sizeof event->text);
        return true;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        event->kind = from->type == SDL_MOUSEBUTTONDOWN ? TDI_WINDOW_BUTTON_DOWN : TDI_WINDOW_BUTTON_UP;
        event->button = from->button.button;
        event->position = td_vec2((float)from->button.x, (float)from->button.y);
        return event->button <= SDL_BUTTON_X2;
    case SDL_MOUSEMOTION:
        event->kind = TDI_WINDOW_MOTION;
        event->position = td_vec2((float)from->motion.x, (float)from->motion.y);
        return true;
    case SDL_MOUSEWHEEL:
        event->kind = TDI_WINDOW_WHEEL;
        event->wheel = td_vec2((float)from->wheel.x, (float)from->wheel.y);
        return true;
    case SDL_WINDOWEVENT:
        return translate_window_event(&from->window, event);
    case SDL_QUIT:
        event->kind = TDI_WINDOW_QUIT;
        return true;
    default:
        return false;
    }
}

bool tdi_window_poll(tdi_Window *window, tdi_WindowEvent *event) {
    (void)window; // SDL has one queue, and there is one window
    SDL_Event next;
    while (SDL_PollEvent(&next))
        if (translate(&next, event))
            return true;
    return false;
}

bool tdi_window_wait(tdi_Window *window, double seconds, tdi_WindowEvent *event) {
    Uint32 start = SDL_GetTicks(), limit = (Uint32)(1000 * td_clampf((float)seconds, 0, 3600));
    for (Uint32 waited = 0; waited < limit; waited = SDL_GetTicks() - start) {
        SDL_Event next;
        if (SDL_WaitEventTimeout(&next, (int)(limit - waited)) && translate(&next, event))
            return true;
    }
    return tdi_window_poll(window, event);
}

void tdi_window_take_text(bool on) {
    if (on)
        SDL_StartTextInput();
    else
        SDL_StopTextInput();
}

// SDL calls it as each event arrives, and so before it translates the keys that follow.
static int watch_for_text_key(void *user, SDL_Event *event) {
    const int *key = user;
    if (event->type == SDL_KEYDOWN && !event->key.repeat && (int)event->key.keysym.scancode == *key &&
        !(event->key.keysym.mod & KMOD_SHIFT) && !SDL_IsTextInputActive())
        SDL_StartTextInput();
    return 0;
}

void tdi_window_take_text_after(int key) {
    static int watched;
    SDL_DelEventWatch(watch_for_text_key, &watched);
    watched = key;
    if (key)
        SDL_AddEventWatch(watch_for_text_key, &watched);
}

char *tdi_window_clipboard(void) {
    char *text = SDL_GetClipboardText(), *copy = text ? strdup(text) : NULL;
    SDL_free(text);
    return copy;
}
