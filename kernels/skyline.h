// Filling the narrowest gap first.
#pragma once
#include "machine.h"
