// How well an engine did, from where it left the bodies.
#include "scene.h"

#include <math.h>

static td_Vec2 turned(td_Vec2 point, double angle) {
    double sine = td_sin(angle), cosine = td_cos(angle), x = point.x, y = point.y;
    return td_vec2((float)(cosine * x - sine * y), (float)(sine * x + cosine * y));
}

static bool is_within(td_Vec2 point, float half) {
    return td_absf(point.x) < half && td_absf(point.y) < half;
}

// Along each axis, of any body.
static td_Vec2 greatest_shift(const Layout *layout, const BodyEnd *ends) {
    td_Vec2 most = {0};
    for (int i = 0; i < layout->body_count; i++) {
        td_Vec2 shift = td_vec2_sub(ends[i].position, layout->bodies[i].position);
        most = td_vec2(fmaxf(most.x, td_absf(shift.x)), fmaxf(most.y, td_absf(shift.y)));
    }
    return most;
}

Quality judge_gas(const Layout *layout, const BodyEnd *ends) {
    double before = 0, after = 0;
    int escaped = 0;
    for (int i = 0; i < layout->body_count; i++) {
        if (layout->bodies[i].is_static)
            continue;
        before += (double)td_vec2_dot(layout->bodies[i].velocity, layout->bodies[i].velocity);
        after += (double)td_vec2_dot(ends[i].velocity, ends[i].velocity);
        escaped += !is_within(ends[i].position, layout->room);
    }
    return (Quality){{{after < before ? "energy lost" : "energy gained", "%", 100 * fabs(after / before - 1)},
                      {"escaped", "circles", escaped}}};
}

Quality judge_pyramid(const Layout *layout, const BodyEnd *ends) {
    const int top = layout->body_count - 1;
    td_Vec2 shift = td_vec2_sub(ends[top].position, layout->bodies[top].position);
    return (Quality){{{"top box sank", "m", td_absf(shift.y)},
                      {"top box drifted", "m", td_absf(shift.x)},
                      {"greatest sideways shift", "m", greatest_shift(layout, ends).x}}};
}

Quality judge_pyramids(const Layout *layout, const BodyEnd *ends) {
    td_Vec2 most = greatest_shift(layout, ends);
    return (Quality){{{"greatest sinking", "m", most.y}, {"greatest sideways shift", "m", most.x}}};
}

Quality judge_tumbler(const Layout *layout, const BodyEnd *ends) {
    const BodyEnd *drum = &ends[0];
    int escaped = 0;
    for (int i = 1; i < layout->body_count; i++)
        escaped +=
            !is_within(turned(td_vec2_sub(ends[i].position, drum->position), -drum->angle), layout->room);
    return (Quality){{{"escaped", "boxes", escaped}}};
}

Quality judge_smash(const Layout *layout, const BodyEnd *ends) {
    double before = 0, after = 0;
    for (int i = 0; i < layout->body_count; i++) {
        const LayoutShape *box = &layout->shapes[layout->bodies[i].shape];
        float mass = box->density * box->size.x * box->size.y;
        before += (double)(mass * layout->bodies[i].velocity.x);
        after += (double)(mass * ends[i].velocity.x);
    }
    // Less than a hundredth of a per cent is rounding.
    return (Quality){{{"change of momentum", "%", round(1e4 * fabs(after / before - 1)) / 100}}};
}

static td_Vec2 anchor(const Layout *layout, const BodyEnd *ends, int body, td_Vec2 point) {
    if (body == LAYOUT_WORLD)
        return point;
    td_Vec2 arm = turned(td_vec2_sub(point, layout->bodies[body].position), ends[body].angle);
    return td_vec2_add(ends[body].position, arm);
}

Quality judge_joints(const Layout *layout, const BodyEnd *ends) {
    double most = 0, sum = 0;
    for (const LayoutHinge *hinge = layout->hinges; hinge < layout->hinges + layout->hinge_count; hinge++) {
        td_Vec2 a = anchor(layout, ends, hinge->a, hinge->point);
        double gap = td_vec2_length(td_vec2_sub(anchor(layout, ends, hinge->b, hinge->point), a));
        most = fmax(most, gap);
        sum += gap;
    }
    return (Quality){{{"widest joint", "m", most}, {"mean joint", "m", sum / layout->hinge_count}}};
}

Quality judge_sleep(const Layout *layout, const BodyEnd *ends) {
    int awake = 0;
    for (int i = 0; i < layout->body_count; i++)
        awake += !layout->bodies[i].is_static && !ends[i].asleep;
    return (Quality){{{"awake", "bodies", awake}}};
}

Quality judge_pile(const Layout *layout, const BodyEnd *ends) {
    int escaped = 0, count = 0;
    double speeds = 0;
    for (int i = 0; i < layout->body_count; i++) {
        if (layout->bodies[i].is_static)
            continue;
        escaped += !(ends[i].position.y > 0 && td_absf(ends[i].position.x) < layout->room);
        speeds += (double)td_vec2_length(ends[i].velocity);
        count++;
    }
    return (Quality){{{"escaped", "bodies", escaped}, {"mean speed", "m/s", speeds / count}}};
}
