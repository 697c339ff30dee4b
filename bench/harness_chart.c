// A chart brings its own background, light or dark as the reader prefers, so it reads well on any page.
// The benchmarks never leave the C locale, so printf's numbers are fit for SVG.
#include "harness_chart.h"

enum {
    WIDTH = 760,
    MARGIN = 24,
    HEADER_HEIGHT = 72,
    PANEL_TITLE_HEIGHT = 28,
    PANEL_GAP = 14,
    ROW_HEIGHT = 22,
    BAR_HEIGHT = 15,
    BAR_LEFT = 210,
    LONGEST_BAR = 460,
};

static const char STYLE[] =
    "<style>\n"
    "text{font:13px system-ui,-apple-system,'Segoe UI',Helvetica,Arial,sans-serif;fill:#1f2933}\n"
    ".title{font-size:18px}.title,.strong{font-weight:600}.note{fill:#5f6b7a;font-weight:400}\n"
    ".card{fill:#fff;stroke:#d5dae1}.rule{stroke:#e4e8ed}.ours{fill:#1a73d9}.peer{fill:#aab4c0}\n"
    ".best{stroke:#fff;stroke-width:1.5}\n"
    "@media (prefers-color-scheme:dark){text{fill:#e4e9ef}.note{fill:#98a4b3}\n"
    ".card{fill:#151a21;stroke:#333c48}.rule{stroke:#2a323d}.ours{fill:#4c9ffe}.peer{fill:#5d6979}\n"
    ".best{stroke:#151a21}}\n"
    "</style>\n";

int bench_decimals(double value) {
    return value >= 99.95 || value == 0 ? 0 : value >= 9.995 ? 1 : value >= 0.9995 ? 2 : 3;
}

static void append_escaped(tdi_TextBuilder *svg, const char *text) {
    for (; *text; text++) {
        if (*text == '<' || *text == '>' || *text == '&')
            tdi_text_printf(svg, "&#%d;", *text);
        else
            tdi_text_append_char(svg, *text);
    }
}

// A workload that only prints checks has no panel.
static int panel_height(const BenchWorkload *workload) {
    if (!workload->contender_count)
        return 0;
    int height = PANEL_TITLE_HEIGHT + PANEL_GAP;
    for (int i = 0; i < workload->contender_count; i++)
        height += workload->contenders[i].trial ? ROW_HEIGHT : 0;
    return height;
}

static void draw_row(tdi_TextBuilder *svg, const BenchContender *contender, int top, double scale) {
    const char *weight = contender->ours ? " class='strong'" : "";
    double length = contender->median * scale < 2 ? 2 : contender->median * scale;
    double best = contender->best * scale;
    int baseline = top + BAR_HEIGHT - 3;
    tdi_text_printf(svg, "<text%s x='%d' y='%d' text-anchor='end'>", weight, BAR_LEFT - 10, baseline);
    append_escaped(svg, contender->name);
    tdi_text_printf(svg, "</text>\n<rect class='%s' x='%d' y='%d' width='%.1f' height='%d' rx='2'/>\n",
                    contender->ours ? "ours" : "peer", BAR_LEFT, top, length, BAR_HEIGHT);
    if (length - best > 3)
        tdi_text_printf(svg, "<path class='best' d='M%.1f %dv%d'/>\n", BAR_LEFT + best, top, BAR_HEIGHT);
    tdi_text_printf(svg, "<text%s x='%.1f' y='%d'>%.*f</text>\n", weight, BAR_LEFT + length + 7, baseline,
                    bench_decimals(contender->median), contender->median);
}

static void draw_panel(tdi_TextBuilder *svg, const BenchWorkload *workload, int top) {
    tdi_text_printf(svg, "<path class='rule' d='M%d %d.5H%d'/>\n", MARGIN, top - 2, WIDTH - MARGIN);
    tdi_text_printf(svg, "<text class='strong' x='%d' y='%d'>", MARGIN, top + 18);
    append_escaped(svg, workload->name);
    tdi_text_printf(svg, "</text>\n<text class='note' x='%d' y='%d' text-anchor='end'>", WIDTH - MARGIN,
                    top + 18);
    append_escaped(svg, workload->unit);
    tdi_text_append(svg, "</text>\n");
    double longest = 0;
    for (int i = 0; i < workload->contender_count; i++)
        if (workload->contenders[i].median > longest)
            longest = workload->contenders[i].median;
    top += PANEL_TITLE_HEIGHT;
    for (int i = 0; i < workload->contender_count; i++) {
        if (workload->contenders[i].trial) {
            draw_row(svg, &workload->contenders[i], top, longest > 0 ? LONGEST_BAR / longest : 0);
            top += ROW_HEIGHT;
        }
    }
}

void bench_draw_chart(tdi_TextBuilder *svg, const BenchWorkload *workloads, int count) {
    int height = HEADER_HEIGHT;
    for (int i = 0; i < count; i++)
        height += panel_height(&workloads[i]);
    tdi_text_printf(svg,
                    "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d' "
                    "role='img'>\n<title>",
                    WIDTH, height, WIDTH, height);
    append_escaped(svg, workloads->chart_title);
    tdi_text_printf(svg, "</title>\n%s<rect class='card' x='.5' y='.5' width='%d' height='%d' rx='8'/>\n",
                    STYLE, WIDTH - 1, height - 1);
    tdi_text_printf(svg, "<text class='title' x='%d' y='35'>", MARGIN);
    append_escaped(svg, workloads->chart_title);
    tdi_text_printf(svg,
                    "</text>\n<text class='note' x='%d' y='56'>Shorter is better. Bars are medians, each "
                    "panel to its own scale; a gap marks the best run.</text>\n",
                    MARGIN);
    for (int i = 0, top = HEADER_HEIGHT; i < count; top += panel_height(&workloads[i++]))
        if (panel_height(&workloads[i]))
            draw_panel(svg, &workloads[i], top);
    tdi_text_append(svg, "</svg>\n");
}
