// The shaders and vertex layouts of the three kinds of batch.
#pragma once

#include "view/render/batch.h"

const tdi_GpuPipelineDef *tdi_batch_pipeline(tdi_BatchKind kind);

// That of sprites, for those that are drawn much smaller than their pixels.
tdi_GpuPipelineDef tdi_averaging_pipeline(void);
