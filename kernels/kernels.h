// Every kernel. device.cu and host.cpp each define the three macros, and so make their entry points.
//   EACH    a thread per element
//   FILTER  the same, with the clash tables close at hand
//   TEAMS   teams that draw their work from a queue
FILTER(sweep4, FilterArgs, sweep<4>)
FILTER(sweep8, FilterArgs, sweep<8>)
FILTER(sweep16, FilterArgs, sweep<16>)
FILTER(tightest, FilterArgs, tightest)
EACH(emit, EmitArgs, emit)
EACH(locate, MergeArgs, locate)
EACH(claim, MergeArgs, claim)
EACH(elect, MergeArgs, elect)
EACH(gather, MergeArgs, gather)
EACH(soften, MergeArgs, soften)
EACH(add_ways, WaysArgs, add_ways)
EACH(carry, WaysArgs, carry)
TEAMS(accumulate1, AccumulateArgs, accumulate<1>)
TEAMS(accumulate0, AccumulateArgs, accumulate<0>)
TEAMS(join1, JoinArgs, join<1>)
TEAMS(join0, JoinArgs, join<0>)
TEAMS(dive, DiveArgs, dive)
