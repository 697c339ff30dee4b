// The cells of a layer from their text, a few at a time, so that no more is expanded than is asked for.
#pragma once

#include "host/cook/node.h"

typedef enum tdi_CellFormat {
    TDI_CELLS_CSV,
    TDI_CELLS_BASE64,
    TDI_CELLS_ZLIB, // or gzip
    TDI_CELLS_ZSTD,
} tdi_CellFormat;

typedef struct tdi_CellDecoder tdi_CellDecoder;

tdi_CellDecoder *tdi_cell_decoder_create(void);
void tdi_cell_decoder_destroy(tdi_CellDecoder *decoder);

// Failures leave a message with the place. `data` is text, which must hold exactly `count` cells.
bool tdi_cell_decoder_start(tdi_CellDecoder *decoder, const tdi_Node *data, tdi_CellFormat format,
                            int64_t count);
bool tdi_cell_decoder_read(tdi_CellDecoder *decoder, uint32_t *cells, int count);
bool tdi_cell_decoder_finish(tdi_CellDecoder *decoder);

// All of a text node at once.
uint8_t *tdi_base64_decode(td_Allocator *arena, const tdi_Node *data, size_t *size);
