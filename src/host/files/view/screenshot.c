#include "host/files/view/screenshot.h"

#include "host/files/png_file.h"
#include "view/render/canvas.h"

#include <stdlib.h>

bool tdi_window_screenshot(tdi_Window *window, const char *path) {
    tdi_Pixels pixels;
    if (!tdi_canvas_read(tdi_window_canvas(window), &pixels))
        return false;
    bool written = tdi_png_write(path, &pixels);
    free(pixels.rgba);
    return written;
}
