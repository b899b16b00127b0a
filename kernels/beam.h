// The beam.
#pragma once
#include "machine.h"
