#include "../../../include/ntru8/ees443ep1.h"
#include "../../../params/ees443ep1.h"
#include "channel_set.h"
#include "eess_set.h"

EESS_DEFINE_SET(ees443ep1, EES443EP1)
CHANNEL_DEFINE_SET(ees443ep1, EES443EP1)
