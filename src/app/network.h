/* Tells a launcher whether the network is there and whether it is metered, for as long as the
 * launcher lives. */
#pragma once

#include "app/model/launcher.h"

void slw_network_attach (SlwLauncher *launcher);
