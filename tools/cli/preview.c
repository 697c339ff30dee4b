// tandem preview
#include "cli.h"

#include "host/preview/preview.h"

#define MAX_MILLISECONDS 3600000

enum {
    SCREENSHOT,
    HIDE_OBJECTS,
    COMPLETE,
    TIME,
    ASSET_PROFILE
};

static const Flag flags[] = {
    [SCREENSHOT] = {"--screenshot", "PNG", "Write a picture of it, and open no window"},
    [HIDE_OBJECTS] = {"--hide-objects", NULL, "Leave out a map's object layers"},
    [COMPLETE] = {"--complete", NULL, "Also paint what tmxrasterizer 1.8 misses, such as XML templates"},
    [TIME] = {"--time", "MS", "Show animations after so many milliseconds; by default 0"},
    [ASSET_PROFILE] = {"--asset-profile", "NAME", "Show it as this profile cooks it"},
};

static Status preview_file(const char *file, const char *const *values) {
    tdi_PreviewOptions options = {file, values[SCREENSHOT], values[ASSET_PROFILE],
                                  .hides_objects = values[HIDE_OBJECTS], .is_complete = values[COMPLETE]};
    if (!parse_whole(&flags[TIME], values[TIME], 0, MAX_MILLISECONDS, &options.milliseconds))
        return report(STATUS_USAGE);
    return tdi_preview(&options) ? STATUS_OK : report(STATUS_FAILED);
}

const Command preview_command = {"preview", "FILE", "Show one asset", flags, TD_COUNT(flags), preview_file};
