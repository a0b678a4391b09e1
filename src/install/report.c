#include "install/report.h"
