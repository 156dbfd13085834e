#include "../../../include/ntru8/ees743ep1.h"
#include "../../../params/ees743ep1.h"
#include "channel_set.h"
#include "eess_set.h"

EESS_DEFINE_SET(ees743ep1, EES743EP1)
CHANNEL_DEFINE_SET(ees743ep1, EES743EP1)
