#include "install/location.h"
