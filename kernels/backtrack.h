// Backtracking on sparse lists.
#pragma once
#include "machine.h"
