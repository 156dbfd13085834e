#include "../../../include/ntru8/hrss701.h"
#include "../../../params/hrss701.h"
#include "ntru_set.h"

NTRU_DEFINE_SET(hrss701, HRSS701)
