#include "layout.h"

#include "base/core/bits.h"

#include <stdlib.h>

Layout *layout_create(void) {
    Layout *layout = calloc(1, sizeof *layout);
    if (!layout)
        abort();
    layout->gravity = td_vec2(0, -10);
    return layout;
}

void layout_destroy(Layout *layout) {
    free(layout->bodies);
    free(layout->hinges);
    free(layout);
}

LayoutShape layout_shape(LayoutForm form, float width, float height) {
    return (LayoutShape){.form = form, .size = {width, height}, .density = 1, .friction = 0.6f};
}

LayoutShape layout_elastic(LayoutShape shape) {
    shape.friction = 0;
    shape.restitution = 1;
    return shape;
}

LayoutShape layout_segment(float left, float right) {
    LayoutShape shape = layout_shape(LAYOUT_SEGMENT, 1, 1);
    shape.point_count = 2;
    shape.points[0].x = left;
    shape.points[1].x = right;
    return shape;
}

int layout_add_shape(Layout *layout, LayoutShape shape) {
    if (layout->shape_count == LAYOUT_MOST_SHAPES)
        abort();
    layout->shapes[layout->shape_count] = shape;
    return layout->shape_count++;
}

// An array is full whenever its count is a power of two.
static void *with_room(void *items, int count, size_t size) {
    if (count & (count - 1))
        return items;
    void *grown = realloc(items, (count ? 2 * (size_t)count : 1) * size);
    if (!grown)
        abort();
    return grown;
}

int layout_add_body(Layout *layout, LayoutBody body) {
    layout->bodies = with_room(layout->bodies, layout->body_count, sizeof body);
    layout->bodies[layout->body_count] = body;
    return layout->body_count++;
}

int layout_add_static(Layout *layout, LayoutShape shape, td_Vec2 position) {
    int number = layout_add_shape(layout, shape);
    return layout_add_body(layout, (LayoutBody){number, .position = position, .is_static = true});
}

int layout_add_hinge(Layout *layout, LayoutHinge hinge) {
    layout->hinges = with_room(layout->hinges, layout->hinge_count, sizeof hinge);
    layout->hinges[layout->hinge_count] = hinge;
    return layout->hinge_count++;
}

static int scaled(int count, float scale) {
    int result = (int)(count * scale + 0.5f);
    return result > 1 ? result : 1;
}

static uint64_t splitmix64(uint64_t *state) {
    return tdi_mix64(*state += TDI_GOLDEN);
}

static int *shuffled(int count, uint64_t *state) {
    int *order = calloc(count, sizeof *order);
    if (!order)
        abort();
    for (int n = 0; n < count; n++)
        order[n] = n;
    for (int n = count - 1; n > 0; n--) {
        int other = (int)(splitmix64(state) % (uint64_t)(n + 1)), kept = order[n];
        order[n] = order[other];
        order[other] = kept;
    }
    return order;
}

Layout *layout_gas(float scale) {
    const int side = scaled(200, scale), sites = side * side, boxes = sites / 20, circles = sites / 2;
    const double speed = 5;
    Layout *layout = layout_create();
    layout->gravity = td_vec2(0, 0);
    layout->room = side;
    for (int sign = -1; sign <= 1; sign += 2) {
        float middle = sign * (side + 1), length = 2 * (side + 2);
        layout_add_static(layout, layout_elastic(layout_shape(LAYOUT_BOX, 2, length)), td_vec2(middle, 0));
        layout_add_static(layout, layout_elastic(layout_shape(LAYOUT_BOX, length, 2)), td_vec2(0, middle));
    }
    int box = layout_add_shape(layout, layout_elastic(layout_shape(LAYOUT_BOX, 1, 1)));
    int circle = layout_add_shape(layout, layout_elastic(layout_shape(LAYOUT_CIRCLE, 1, 1)));
    uint64_t state = 1;
    int *order = shuffled(sites, &state);
    for (int n = 0; n < boxes + circles; n++) {
        int column = order[n] % side, row = order[n] / side;
        LayoutBody body = {n < boxes ? box : circle, .position = {1 - side + 2 * column, 1 - side + 2 * row},
                           .is_static = n < boxes};
        if (!body.is_static) {
            double angle = (double)(splitmix64(&state) >> 11) * 0x1p-53 * 2 * TD_PI;
            body.velocity = td_vec2((float)(speed * td_cos(angle)), (float)(speed * td_sin(angle)));
        }
        layout_add_body(layout, body);
    }
    free(order);
    return layout;
}

// `first` is the middle of its bottom left box. The top box comes last.
static void add_pyramid(Layout *layout, int box, int base, td_Vec2 first) {
    for (int i = 0; i < base; i++)
        for (int k = 0; k < base - i; k++)
            layout_add_body(layout, (LayoutBody){box, .position = {first.x + 0.5f * i + k, first.y + i}});
}

Layout *layout_large_pyramid(float scale) {
    const int base = scaled(100, scale);
    Layout *layout = layout_create();
    layout_add_static(layout, layout_shape(LAYOUT_BOX, 2 * base, 2), td_vec2(0, -1));
    int box = layout_add_shape(layout, layout_shape(LAYOUT_BOX, 1, 1));
    add_pyramid(layout, box, base, td_vec2(0.5f - 0.5f * base, 0.5f));
    return layout;
}

Layout *layout_many_pyramids(float scale) {
    const int side = scaled(20, scale);
    const float half = 5.5f * side;
    Layout *layout = layout_create();
    int shelf = layout_add_shape(layout, layout_segment(-half, half));
    int box = layout_add_shape(layout, layout_shape(LAYOUT_BOX, 1, 1));
    for (int row = 0; row < side; row++)
        layout_add_body(layout, (LayoutBody){shelf, .position = {0, 11 * row}, .is_static = true});
    for (int row = 0; row < side; row++)
        for (int column = 0; column < side; column++)
            add_pyramid(layout, box, 10, td_vec2(1 - half + 11 * column, 11 * row + 0.5f));
    return layout;
}

Layout *layout_tumbler(float scale) {
    const int side = scaled(45, scale);
    const float half = 1 + side / 5.0f;
    Layout *layout = layout_create();
    layout->sleep = true;
    layout->room = half - 0.5f;
    for (int i = 0; i < 4; i++) {
        float offset = i % 2 ? half : -half;
        LayoutShape wall = layout_shape(LAYOUT_BOX, i < 2 ? 1 : 2 * half, i < 2 ? 2 * half : 1);
        wall.offset = i < 2 ? td_vec2(offset, 0) : td_vec2(0, offset);
        wall.density = 50;
        layout_add_shape(layout, wall);
    }
    int drum = layout_add_body(layout, (LayoutBody){0, 3, .position = {0, half}});
    layout_add_hinge(layout, (LayoutHinge){LAYOUT_WORLD, drum, {0, half}, (float)(25 * TD_PI / 180), 1e8f});
    int box = layout_add_shape(layout, layout_shape(LAYOUT_BOX, 0.25f, 0.25f));
    for (int row = 0; row < side; row++)
        for (int column = 0; column < side; column++)
            layout_add_body(layout,
                            (LayoutBody){box, .position = {1 - half + 0.4f * column, 1 + 0.4f * row}});
    return layout;
}

Layout *layout_smash(float scale) {
    const int columns = scaled(120, scale), rows = scaled(80, scale), middle = rows / 2;
    Layout *layout = layout_create();
    layout->gravity = td_vec2(0, 0);
    layout->sleep = true;
    LayoutShape heavy = layout_shape(LAYOUT_BOX, 8 * scale, 8 * scale);
    heavy.density = 8;
    int hammer = layout_add_shape(layout, heavy);
    int box = layout_add_shape(layout, layout_shape(LAYOUT_BOX, 0.4f, 0.4f));
    layout_add_body(layout, (LayoutBody){hammer, .position = {-20 * scale, 0}, .velocity = {40, 0}});
    for (int i = 0; i < columns; i++)
        for (int j = 0; j < rows; j++)
            layout_add_body(
                layout,
                (LayoutBody){box, .position = {30 * scale + 0.4f * i, 0.4f * (j - middle)}, .asleep = true});
    return layout;
}

Layout *layout_joint_grid(float scale) {
    const int side = scaled(100, scale), held = scaled(3, scale);
    Layout *layout = layout_create();
    LayoutShape ghost = layout_shape(LAYOUT_CIRCLE, 0.8f, 0.8f);
    ghost.meets_nothing = true;
    int circle = layout_add_shape(layout, ghost);
    for (int k = 0; k < side; k++)
        for (int i = 0; i < side; i++) {
            bool is_held = i == 0 && abs(k - side / 2) <= held;
            int body =
                layout_add_body(layout, (LayoutBody){circle, .position = {k, -i}, .is_static = is_held});
            if (i > 0)
                layout_add_hinge(layout, (LayoutHinge){body - 1, body, {k, 0.5f - i}});
            if (k > 0)
                layout_add_hinge(layout, (LayoutHinge){body - side, body, {k - 0.5f, -i}});
        }
    return layout;
}
