#include "tune.h"

#include "run.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Choices {
    bool tandem, box2d, zones, peak;
    int threads, repeats, steps;
    float scale;
} Choices;

static int usage(const char *argument) {
    fprintf(stderr,
            "cannot use '%s'\n"
            "usage: bench_physics tune SCENE... [--box2d | --both] [--threads N] [--repeats N] [--steps N]\n"
            "                          [--scale X] [--zones] [--peak]\n"
            "scenes: standard awkward",
            argument);
    for (const Scene *scene = scenes; scene->name; scene++)
        fprintf(stderr, " %s", scene->name);
    fprintf(stderr, "\n");
    return 2;
}

static bool is_called(const Scene *scene, const char *name) {
    return strcmp(name, scene->name) == 0 || strcmp(name, scene->target > 0 ? "standard" : "awkward") == 0;
}

static bool is_scene(const char *name) {
    const Scene *scene = scenes;
    while (scene->name && !is_called(scene, name))
        scene++;
    return scene->name;
}

static bool read_flag(Choices *choices, const char *flag) {
    if (strcmp(flag, "--box2d") == 0 || strcmp(flag, "--both") == 0) {
        bench_require(box2d_driver.open, "Box2D is not installed");
        choices->box2d = true;
        choices->tandem = strcmp(flag, "--both") == 0;
    } else if (strcmp(flag, "--zones") == 0) {
        choices->zones = true;
    } else if (strcmp(flag, "--peak") == 0) {
        choices->peak = true;
    } else {
        return false;
    }
    return true;
}

static bool read_option(Choices *choices, const char *option, const char *text) {
    char *end;
    double value = strtod(text, &end);
    bool is_count = !*end && value >= 1 && value <= 1e6;
    if (strcmp(option, "--threads") == 0 && is_count)
        choices->threads = (int)value;
    else if (strcmp(option, "--repeats") == 0 && is_count)
        choices->repeats = (int)value;
    else if (strcmp(option, "--steps") == 0 && is_count)
        choices->steps = (int)value;
    else if (strcmp(option, "--scale") == 0 && !*end && value >= 0.05 && value <= 10)
        choices->scale = (float)value;
    else
        return false;
    return true;
}

static void run_and_print(const Run *run) {
    Outcome outcome = run_scene(run);
    printf("%-13s %-6s %8.4f ms (cpu %.4f, slowest %.2f); snapshot %.2f MB", run->scene->name,
           run->driver->name, outcome.ms, outcome.cpu_ms, outcome.slowest_ms, (double)outcome.bytes / 1e6);
    if (run->find_peak)
        printf(", at most %.2f", (double)outcome.peak_bytes / 1e6);
    if (run->driver->hash)
        printf("; hash %016llx", (unsigned long long)outcome.hash);
    print_quality(&outcome.quality);
    fflush(stdout);
}

static void tune_scene(Scene scene, const Choices *choices) {
    if (choices->steps) {
        scene.steps = choices->steps;
        scene.judged_at = 0;
    }
    Layout *layout = scene.make(choices->scale);
    Run run = {NULL, &scene, layout, choices->threads, choices->zones, choices->peak};
    for (int turn = 0; turn < 2 * choices->repeats; turn++) {
        run.driver = turn % 2 ? &box2d_driver : &tandem_driver;
        if (turn % 2 ? choices->box2d : choices->tandem)
            run_and_print(&run);
    }
    layout_destroy(layout);
}

int tune(int count, char **arguments) {
    Choices choices = {.tandem = true, .threads = 1, .repeats = 1, .scale = 1};
    int names = 0;
    for (int i = 0; i < count; i++) {
        if (is_scene(arguments[i]))
            arguments[names++] = arguments[i];
        else if (i + 1 < count && read_option(&choices, arguments[i], arguments[i + 1]))
            i++;
        else if (!read_flag(&choices, arguments[i]))
            return usage(arguments[i]);
    }
    if (!names)
        return usage("tune");
    for (int i = 0; i < names; i++)
        for (const Scene *scene = scenes; scene->name; scene++)
            if (is_called(scene, arguments[i]))
                tune_scene(*scene, &choices);
    return 0;
}
