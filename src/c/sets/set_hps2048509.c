#include "../../../include/ntru8/hps2048509.h"
#include "../../../params/hps2048509.h"
#include "ntru_set.h"

NTRU_DEFINE_SET(hps2048509, HPS2048509)
