// Every header that has kernels. Each ends by declaring them with the macros below, which device.cu and
// host.cpp define so as to make their entry points.
//   EACH    a thread per element
//   FILTER  the same, with the clash tables close at hand
//   TEAMS   teams that draw their work from a queue; a struct with `scratch` gives each team its part of it
//   HOST    like TEAMS, for the CPU alone; keep its code from a GPU with `#ifndef __CUDACC__`
#include "backtrack/backtrack.h"
#include "beam/beam.h"
#include "design/design.h"
#include "levels/dive.h"
#include "levels/expand.h"
#include "levels/forget.h"
#include "levels/merge.h"
#include "levels/reduce.h"
#include "levels/rows.h"
#include "levels/sift.h"
#include "levels/whole.h"
#include "motion/apart.h"
#include "skyline/skyline.h"
#include "turning/turning.h"
