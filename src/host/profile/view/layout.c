#include "host/profile/view/overlay.h"

#include <math.h>

#define WIDE_ENOUGH 900 // for three panes side by side
#define HIGH_ENOUGH 420 // for the lanes above them
#define PANES_HEIGHT (13 * TDI_ROW)
#define LANE_HEIGHT (2 * TDI_ROW)
#define LANE_NAME_WIDTH 72
#define SCOPE_WIDTH 96

static void lay_out_panes(tdi_OverlayLayout *layout, tdi_Area area, int tab_count, int tab) {
    static const float shares[] = {
        [TDI_PANE_SYSTEMS] = 0.35f, [TDI_PANE_WAITS] = 0.45f, [TDI_PANE_MEMORY] = 0.2f};
    if (tab_count == 0) {
        float x = area.x;
        for (int i = 0; i < TD_COUNT(shares); i++) {
            layout->panes[i] =
                (tdi_Area){x, area.y, floorf((area.width - 4 * TDI_GAP) * shares[i]), area.height};
            x += layout->panes[i].width + 2 * TDI_GAP;
        }
        return;
    }
    tdi_Area strip = tdi_area_take(&area, TDI_ROW + 4);
    float width = floorf(fminf(strip.width / (float)tab_count, 100));
    for (int i = 0; i < tab_count; i++)
        layout->tabs[i] = (tdi_Area){strip.x + (float)i * width, strip.y, width - 2, TDI_ROW + 1};
    layout->panes[tab < tab_count ? tab : 0] = area;
}

tdi_OverlayLayout tdi_overlay_lay_out(const tdi_Picture *picture) {
    td_Vec2 screen = picture->view.screen;
    bool is_high = screen.y >= HIGH_ENOUGH, is_wide = screen.x >= WIDE_ENOUGH;
    float gap = is_high ? TDI_GAP : TDI_GAP / 2, graph = is_high ? 52 : 24;
    float lanes = floorf(fminf((float)picture->lane_count * LANE_HEIGHT, screen.y * 0.3f)) + TDI_ROW + 2;
    float height = 5 * gap + TDI_ROW + graph + lanes + PANES_HEIGHT + (is_wide ? 0 : TDI_ROW);
    height = is_high ? fminf(height, screen.y) : screen.y;

    tdi_OverlayLayout layout = {.panel = {0, screen.y - height, screen.x, height}};
    tdi_Area area = {gap, layout.panel.y + gap, fmaxf(screen.x - 2 * gap, 1), height - 2 * gap};
    layout.header = tdi_area_take(&area, TDI_ROW);
    tdi_area_take(&area, gap / 2);
    layout.graph = tdi_area_take(&area, graph);
    layout.bar_width = fmaxf(3, ceilf(area.width / TDI_PICTURE_FRAMES));
    tdi_area_take(&area, gap / 2);
    if (is_high) {
        layout.panes[TDI_PANE_LANES] = tdi_area_take(&area, lanes);
        tdi_area_take(&area, gap);
    }
    lay_out_panes(&layout, area, !is_high ? TDI_PANES : is_wide ? 0 : TDI_PANE_LANES, picture->view.tab);

    area = layout.panes[TDI_PANE_LANES];
    if (area.width > SCOPE_WIDTH && area.height > 2 * TDI_ROW) {
        layout.scope = (tdi_Area){area.x + LANE_NAME_WIDTH, area.y, SCOPE_WIDTH, TDI_ROW};
        layout.tracks = (tdi_Area){layout.scope.x, area.y + TDI_ROW + 2, area.width - LANE_NAME_WIDTH,
                                   area.height - TDI_ROW - 2};
    }
    return layout;
}

uint64_t tdi_graph_first(const tdi_Picture *picture, const tdi_OverlayLayout *layout) {
    uint64_t room = (uint64_t)fmaxf(1, layout->graph.width / layout->bar_width);
    uint64_t oldest = tdi_picture_oldest(picture);
    return picture->frame_count - oldest > room ? picture->frame_count - room : oldest;
}

uint64_t tdi_graph_frame_at(const tdi_Picture *picture, const tdi_OverlayLayout *layout, float x) {
    uint64_t back = (uint64_t)(fmaxf(0, layout->graph.x + layout->graph.width - x) / layout->bar_width);
    uint64_t first = tdi_graph_first(picture, layout), last = picture->frame_count - 1;
    return back < last - first ? last - back : first;
}
