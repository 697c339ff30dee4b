// Each family is one curve that starts gently; the other two members turn it about or join two halves.
#include "tandem/maths.h"
#include "tandem/tween.h"

#include <math.h>

#define MEMBERS 3

// Makes "back" overshoot by a tenth.
#define BACK_TENSION 1.70158

// A ball that falls for 4/11 of the time, and then bounces three times, each a quarter as high as the last.
static double bouncing_height(double t) {
    double since_apex = t * 2.75, half_flight = 1;
    while (since_apex > half_flight && half_flight > 0.125) {
        since_apex -= 1.5 * half_flight;
        half_flight /= 2;
    }
    return half_flight * half_flight - since_apex * since_apex;
}

static double ease_in(td_Ease family, double t) {
    switch (family) {
    case TD_EASE_IN_QUAD:
        return t * t;
    case TD_EASE_IN_CUBIC:
        return t * t * t;
    case TD_EASE_IN_QUART:
        return t * t * t * t;
    case TD_EASE_IN_SINE:
        return 1 - td_cos(t * (TD_PI / 2));
    case TD_EASE_IN_EXPO:
        return (td_pow(2, 10 * t) - 1) / 1023;
    case TD_EASE_IN_CIRC:
        return 1 - sqrt(1 - t * t);
    case TD_EASE_IN_BACK:
        return t * t * ((BACK_TENSION + 1) * t - BACK_TENSION);
    case TD_EASE_IN_ELASTIC:
        return (td_pow(2, 10 * t) - 1) / 1023 * td_cos((1 - t) * (2 * TD_PI / 0.3));
    default:
        return bouncing_height(1 - t);
    }
}

double td_ease(td_Ease ease, double t) {
    if (!(t > 0 && t < 1))
        return t >= 1;
    if (ease == TD_EASE_LINEAR || (unsigned)ease > TD_EASE_IN_OUT_BOUNCE)
        return t;
    unsigned member = (ease - TD_EASE_IN_QUAD) % MEMBERS;
    td_Ease family = ease - member;
    if (member == 0)
        return ease_in(family, t);
    if (member == 1)
        return 1 - ease_in(family, 1 - t);
    return t < 0.5 ? ease_in(family, 2 * t) / 2 : 1 - ease_in(family, 2 - 2 * t) / 2;
}
