// Pictures, sheets and maps are exported here, exactly and with no GPU. All else is drawn by the view.
#include "host/preview/preview.h"

#include "base/assets/kinds/sheet.h"
#include "host/cook/arena.h"
#include "host/files/png_file.h"
#include "host/preview/map_paint.h"
#include "host/preview/view/window.h"

static bool paint_sheet(const tdi_Subject *subject, const tdi_Sheet *sheet, td_Allocator *arena,
                        tdi_Pixels *pixels) {
    const tdi_SheetFrame *last = tdi_sheet_frame(sheet, INT32_MAX);
    uint64_t time = subject->options->milliseconds % (last->start + last->milliseconds);
    int frame = (int)sheet->frames.count - 1;
    while (tdi_sheet_frame(sheet, frame)->start > time)
        frame--;
    *pixels = (tdi_Pixels){sheet->width, sheet->height,
                           td_allocate(arena, 4 * (size_t)sheet->width * (size_t)sheet->height, 16)};
    return pixels->rgba && tdi_sheet_paint(subject->assets, sheet, frame, pixels->rgba);
}

static bool paint(const tdi_Subject *subject, td_Allocator *arena, tdi_Pixels *pixels) {
    const tdi_PreviewOptions *options = subject->options;
    const tdi_Asset *asset = tdi_assets_need(subject->assets, subject->id, subject->kind);
    if (!asset)
        return false;
    if (subject->kind == TD_ASSET_SHEET)
        return paint_sheet(subject, asset->bytes, arena, pixels);
    if (subject->kind == TD_ASSET_MAP)
        return tdi_map_paint(
            subject->assets, subject->id,
            (tdi_MapPainting){options->milliseconds, options->hides_objects, options->is_complete}, arena,
            pixels);
    const tdi_ImageNote *note = tdi_image_note(asset->entry);
    *pixels = (tdi_Pixels){note->stored_width, note->stored_height, (uint8_t *)asset->bytes};
    return true;
}

static bool show(tdi_Subject *subject) {
#if TANDEM_HAS_VIEW
    return tdi_preview_show(subject);
#else
    return td_error_set(
        "%s: this tandem was built without the view, so it previews only pictures, sheets and "
        "maps, with --screenshot",
        subject->path);
#endif
}

static bool take_screenshot(tdi_Subject *subject) {
    if (subject->kind != TD_ASSET_IMAGE && subject->kind != TD_ASSET_SHEET && subject->kind != TD_ASSET_MAP)
        return show(subject);
    tdi_Arena arena = tdi_arena(TDI_MAX_COOKING_MEMORY);
    tdi_Pixels pixels;
    bool written =
        paint(subject, &arena.allocator, &pixels) && tdi_png_write(subject->options->screenshot, &pixels);
    tdi_arena_free(&arena);
    return written;
}

static bool would_overwrite(const tdi_Subject *subject) {
    char picture[TDI_MAX_PATH], path[TDI_MAX_PATH], input[TDI_MAX_PATH];
    if (!subject->options->screenshot || !tdi_path_absolute(subject->options->screenshot, picture))
        return false;
    for (int i = 0; i < subject->result->input_count; i++)
        if (tdi_path_format(path, "%s/%s", subject->folder, subject->result->inputs[i]) &&
            tdi_path_absolute(path, input) && strcmp(picture, input) == 0)
            return true;
    return false;
}

static bool preview(tdi_Subject *subject) {
    const tdi_PreviewOptions *options = subject->options;
    if (would_overwrite(subject))
        return td_error_set("--screenshot %s would overwrite a file that is shown; choose another name",
                            options->screenshot);
    if (subject->kind == TD_ASSET_BYTES)
        td_log(TD_LOG_WARNING, "%s: no importer reads such a file, so it is shown as its bytes",
               subject->path);
    if (!(options->screenshot ? !subject->id || take_screenshot(subject) : show(subject)))
        return false;
    int errors = subject->result->error_count;
    if (errors)
        return td_error_set("%s has %d error%s", options->file, errors, errors == 1 ? "" : "s");
    return subject->id || td_error_set("%s is not an asset", options->file);
}

bool tdi_preview(const tdi_PreviewOptions *options) {
    tdi_Subject subject;
    bool shown = tdi_subject_open(&subject, options) && tdi_subject_cook(&subject) && preview(&subject);
    tdi_subject_close(&subject);
    return shown;
}
