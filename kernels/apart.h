// Taking assemblies apart.
#pragma once
#include "machine.h"
