// Every header that has kernels. Each ends by declaring them with the macros below, which device.cu and
// host.cpp define so as to make their entry points.
//   EACH    a thread per element
//   FILTER  the same, with the clash tables close at hand
//   TEAMS   teams that draw their work from a queue; a struct with `scratch` gives each team its part of it
//   HOST    like TEAMS, for the CPU alone; keep its code from a GPU with `#ifndef __CUDACC__`
#include "apart.h"
#include "backtrack.h"
#include "beam.h"
#include "design.h"
#include "dive.h"
#include "expand.h"
#include "forget.h"
#include "merge.h"
#include "reduce.h"
#include "rows.h"
#include "sift.h"
#include "skyline.h"
