// The arrangements that make a physics engine slow for no good reason.
#include "scene.h"
#include "tandem/random.h"

Layout *layout_giant_in_gas(float scale) {
    Layout *layout = layout_gas(scale);
    const float radius = 80 * scale;
    int kept = 0;
    for (int i = 0; i < layout->body_count; i++) {
        const LayoutBody body = layout->bodies[i];
        if (td_vec2_length(body.position) > radius + (body.is_static ? 10 : 1))
            layout->bodies[kept++] = body;
    }
    layout->body_count = kept;
    int giant = layout_add_shape(layout, layout_elastic(layout_shape(LAYOUT_CIRCLE, 2 * radius, 2 * radius)));
    layout_add_body(layout, (LayoutBody){giant, .velocity = {1, 0}});
    return layout;
}

// The gas without its walls, cut into 100 squares that lie about 1 km apart.
Layout *layout_sparse(float scale) {
    Layout *layout = layout_gas(scale);
    const float room = layout->room;
    int kept = 0;
    for (int i = 0; i < layout->body_count; i++) {
        LayoutBody body = layout->bodies[i];
        if (td_absf(body.position.x) > room || td_absf(body.position.y) > room)
            continue;
        int column = (int)(5 * (body.position.x / room + 1)), row = (int)(5 * (body.position.y / room + 1));
        body.position.x += 1000 * column + 37 * row - 4700;
        body.position.y += 1000 * row + 53 * column - 4700;
        layout->bodies[kept++] = body;
    }
    layout->body_count = kept;
    return layout;
}

// Rows of `columns` bodies just over a metre apart, each one of the shapes from `first_shape` on.
static void add_heap(Layout *layout, int first_shape, int columns, int rows, float bottom) {
    td_Random random = td_random_stream(1);
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++) {
            int shape = td_random_int(&random, first_shape, layout->shape_count - 1);
            float x = 1.1f * (column - 0.5f * (columns - 1)) + (row % 2 ? 0.25f : -0.25f);
            layout_add_body(layout, (LayoutBody){shape, .position = {x, bottom + 1.05f * row}});
        }
}

// Of boxes and circles.
static Layout *pile_in_bin(int columns, int rows) {
    Layout *layout = layout_create();
    const float half = 0.55f * columns + 0.5f, height = 2.0f * rows + 20;
    layout->room = half;
    layout_add_static(layout, layout_shape(LAYOUT_BOX, 2 * half + 4, 2), td_vec2(0, -1));
    for (int sign = -1; sign <= 1; sign += 2)
        layout_add_static(layout, layout_shape(LAYOUT_BOX, 2, height),
                          td_vec2(sign * (half + 1), height / 2));
    int first = layout_add_shape(layout, layout_shape(LAYOUT_BOX, 1, 1));
    layout_add_shape(layout, layout_shape(LAYOUT_CIRCLE, 1, 1));
    add_heap(layout, first, columns, rows, 0.55f);
    return layout;
}

Layout *layout_pile(float scale) {
    return pile_in_bin((int)(200 * scale), (int)(25 * scale));
}

Layout *layout_giant_in_pile(float scale) {
    Layout *layout = layout_pile(scale);
    int giant = layout_add_shape(layout, layout_shape(LAYOUT_BOX, 150 * scale, 20 * scale));
    layout_add_body(layout, (LayoutBody){giant, .position = {0, 37 * scale + 1}});
    return layout;
}

Layout *layout_twenty(float scale) {
    return pile_in_bin((int)(5 * scale), (int)(4 * scale));
}

Layout *layout_rollback(float scale) {
    return pile_in_bin((int)(100 * scale), (int)(20 * scale));
}

static LayoutShape regular_polygon(int corners) {
    LayoutShape shape = layout_shape(LAYOUT_POLYGON, 1, 1);
    shape.point_count = corners;
    for (int i = 0; i < corners; i++) {
        double angle = 2 * TD_PI * i / corners;
        shape.points[i] = td_vec2((float)(td_cos(angle) / 2), (float)(td_sin(angle) / 2));
    }
    return shape;
}

// Polygons of 3 to 8 corners and capsules, in a bumpy bowl.
Layout *layout_mixed_pile(float scale) {
    Layout *layout = layout_create();
    layout->room = 63 * scale;
    LayoutShape bowl = layout_shape(LAYOUT_CHAIN, 1, 1);
    bowl.point_count = LAYOUT_MOST_POINTS;
    for (int i = 0; i < bowl.point_count; i++) {
        bool is_rim = i == 0 || i == bowl.point_count - 1;
        bowl.points[i] = td_vec2((2 * i - 63) * scale, is_rim ? 60 * scale : 0.5f * (i % 3));
    }
    layout_add_static(layout, bowl, td_vec2(0, 0));
    int first = layout_add_shape(layout, layout_shape(LAYOUT_CAPSULE, 0.5f, 1));
    layout_add_shape(layout, layout_shape(LAYOUT_CAPSULE, 0.3f, 1));
    layout_add_shape(layout, layout_shape(LAYOUT_CAPSULE, 0.7f, 1));
    for (int corners = 3; corners <= 8; corners++)
        layout_add_shape(layout, regular_polygon(corners));
    add_heap(layout, first, (int)(100 * scale), (int)(30 * scale), 2);
    return layout;
}

Layout *layout_one_spot(float scale) {
    Layout *layout = layout_create();
    layout->gravity = td_vec2(0, 0);
    layout_add_shape(layout, layout_shape(LAYOUT_CIRCLE, 1, 1));
    layout_add_shape(layout, layout_shape(LAYOUT_BOX, 1, 1));
    layout_add_shape(layout, regular_polygon(5));
    for (int i = 0; i < (int)(1000 * scale * scale); i++)
        layout_add_body(layout, (LayoutBody){i % layout->shape_count});
    return layout;
}

// Stacks of two boxes on shelves, which fall asleep by themselves.
Layout *layout_sleepers(float scale) {
    const int columns = (int)(500 * scale), rows = (int)(100 * scale);
    Layout *layout = layout_create();
    layout->sleep = true;
    int shelf = layout_add_shape(layout, layout_segment(-2, 2 * columns));
    int box = layout_add_shape(layout, layout_shape(LAYOUT_BOX, 1, 1));
    for (int row = 0; row < rows; row++) {
        layout_add_body(layout, (LayoutBody){shelf, .position = {0, 6 * row}, .is_static = true});
        for (int column = 0; column < columns; column++)
            for (int level = 0; level < 2; level++)
                layout_add_body(layout, (LayoutBody){box, .position = {2 * column, 6 * row + level + 0.5f}});
    }
    return layout;
}

// On each shelf a ball bounces between two stacks, touching neither.
Layout *layout_sleepers_and_balls(float scale) {
    const int columns = (int)(500 * scale), rows = (int)(100 * scale);
    Layout *layout = layout_sleepers(scale);
    int ball = layout_add_shape(layout, layout_elastic(layout_shape(LAYOUT_CIRCLE, 0.5f, 0.5f)));
    for (int row = 0; row < rows; row++)
        layout_add_body(layout, (LayoutBody){ball, .position = {2 * (row * 37 % columns) + 1, 6 * row + 4}});
    return layout;
}
