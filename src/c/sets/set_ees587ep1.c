#include "../../../include/ntru8/ees587ep1.h"
#include "../../../params/ees587ep1.h"
#include "channel_set.h"
#include "eess_set.h"

EESS_DEFINE_SET(ees587ep1, EES587EP1)
CHANNEL_DEFINE_SET(ees587ep1, EES587EP1)
