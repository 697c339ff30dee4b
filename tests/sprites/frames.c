#include "sprites/frames.h"

TestGame *game;

int open_game(void **state) {
    (void)state;
    game = game_create();
    return 0;
}

int close_game(void **state) {
    (void)state;
    game_destroy(game);
    return 0;
}

const tdi_Sheet *sheet_at(const char *path) {
    return game_asset(game, path, TD_ASSET_SHEET)->bytes;
}

const tdi_Sheet *cook(Ase *ase) {
    ase_save(ase, game, ASE_FILE);
    assert_cooks(game, ASE_FILE);
    return sheet_at(ASE_FILE);
}

Ase begin_with_layer(int width, int height, int bits) {
    Ase ase = ase_begin(width, height, bits, HAS_OPACITY, 0);
    ase_frame(&ase, 100);
    ase_layer(&ase, (AseLayer){"only", VISIBLE});
    return ase;
}

tdi_Pixels paint_frame(td_Assets *assets, const tdi_Sheet *sheet, int frame) {
    tdi_Pixels pixels = {sheet->width, sheet->height, malloc(4 * (size_t)sheet->width * sheet->height)};
    assert_ok(pixels.rgba && tdi_sheet_paint(assets, sheet, frame, pixels.rgba));
    return pixels;
}

void expect_frame(const tdi_Sheet *sheet, int frame, const uint32_t *expected, size_t size) {
    tdi_Pixels found = paint_frame(game->assets, sheet, frame);
    assert_int_equal(4 * sheet->width * sheet->height, size);
    assert_like_pixels(&found, &(tdi_Pixels){sheet->width, sheet->height, (uint8_t *)expected}, "the frame",
                       0);
    free(found.rgba);
}

tdi_Game *start_lua(const char *sim) {
    game_write(game, "sim.lua", sim);
    static tdi_RunOptions options;
    options = (tdi_RunOptions){.simd = td_simd_best(), .headless = true, .assets = game->assets};
    tdi_Game *played = tdi_game_create(tdi_manifest_read(game->folder), &options);
    assert_ok(played && tdi_game_declare(played, NULL, &options) && tdi_game_start(played));
    return played;
}
