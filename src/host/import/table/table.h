// The rules for data tables.
#pragma once

#include "host/cook/rule.h"

extern const tdi_Rule tdi_csv_table_rule, tdi_json_table_rule;
