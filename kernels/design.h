// Designing interlocking puzzles.
#pragma once
#include "machine.h"
