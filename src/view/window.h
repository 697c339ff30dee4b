// The host's side of the view: a window or an offscreen target, its events and its frames.
//
// One may be open at a time, and only the thread that opened it may use it and its canvas.
//   while (tdi_window_poll(window, &event)) ...
//   tdi_window_begin_frame(window);  the game draws on tdi_window_canvas(window); tdi_window_present(window);
#pragma once

#include "tandem/canvas.h"

typedef struct tdi_Window tdi_Window;

typedef struct tdi_WindowOptions {
    const char *title; // default "Tandem"
    int width, height; // in screen units; default 1280 by 720
    bool vsync;        // default true; some displays ignore it, so cap the frame rate as well
    bool resizable;    // default true
    bool high_dpi;     // default true
    bool offscreen;    // needs no display, shows nothing and has no events; default false
} tdi_WindowOptions;

tdi_WindowOptions tdi_window_defaults(void);

// Whether a window could be seen by anybody. Ask while none is open.
bool tdi_display_exists(void);

// Null, with a message for the player, where there is no display or no OpenGL 3.3.
tdi_Window *tdi_window_open(const tdi_WindowOptions *options);
void tdi_window_close(tdi_Window *window);

// Lives as long as the window. Textures can be made, and its size and camera read, outside a frame too.
td_Canvas *tdi_window_canvas(tdi_Window *window);

typedef enum tdi_WindowEventKind {
    TDI_WINDOW_KEY_DOWN, // never from auto-repeat
    TDI_WINDOW_KEY_UP,
    TDI_WINDOW_BUTTON_DOWN,
    TDI_WINDOW_BUTTON_UP,
    TDI_WINDOW_MOTION,
    TDI_WINDOW_WHEEL,
    TDI_WINDOW_FOCUS_LOST,
    TDI_WINDOW_RESIZED, // the canvas has its new size from the next frame on
    TDI_WINDOW_MINIMISED,
    TDI_WINDOW_RESTORED,
    TDI_WINDOW_QUIT, // the close button, or Ctrl-C in the terminal
    TDI_WINDOW_KEY_REPEAT,
    TDI_WINDOW_TEXT, // only after tdi_window_take_text()
} tdi_WindowEventKind;

typedef struct tdi_WindowEvent {
    tdi_WindowEventKind kind;
    int key;                  // keys: the physical key's USB HID usage number, as in keys.h
    int button;               // buttons: 1 left, 2 middle, 3 right, 4 back, 5 forward
    td_Vec2 position;         // buttons and motion: in screen units
    td_Vec2 wheel;            // notches to the right and away from the player
    int letter;               // keys: the small letter that the key has in the player's layout, or 0
    bool shift, control, alt; // keys; Command counts as Ctrl, and AltGr as neither
    char text[32];            // UTF-8
} tdi_WindowEvent;

// Takes the next event; false if there is none.
bool tdi_window_poll(tdi_Window *window, tdi_WindowEvent *event);

// As tdi_window_poll(), but sleeps for up to `seconds` until there is one.
bool tdi_window_wait(tdi_Window *window, double seconds, tdi_WindowEvent *event);

// Starts or stops the events for typing. Meanwhile an input method may keep keys to itself.
void tdi_window_take_text(bool on);
// Has this key start them when it is pressed without Shift, so that what is typed before the next poll
// counts too. 0 is no key.
void tdi_window_take_text_after(int key);

// The clipboard's text, or null; free() it.
char *tdi_window_clipboard(void);

// Starts a black frame at the window's present size.
bool tdi_window_begin_frame(tdi_Window *window);

// Starts a frame whose drawing is checked and counted, but neither rendered nor shown.
bool tdi_window_begin_unseen_frame(tdi_Window *window);

// Finishes the frame and shows it.
void tdi_window_present(tdi_Window *window);
