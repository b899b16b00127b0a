// The stack of a thread of kernels/levels/sift.h, and what it learns about each depth.
//
// As in kernels/levels/dive.h the stack lies in an arena, so that a launch can stop after about `budget` nodes.
#pragma once
#include "node.h"
#ifndef __CUDACC__

namespace sift {

constexpr i64 BATCH = 64;    // the most nodes in one
constexpr i64 LARGE = 600;   // nodes in a subtree, from which its root is opened with care
constexpr int MEMORY = 16;   // batches, over which the size of a subtree is averaged
constexpr i64 TRUST = 4096;  // for each placement that the best of the four picks may have, and still be branched on

// What a thread has learnt of the nodes at one depth.
struct Level {
    i64 subtree = 2 * LARGE * MEMORY;  // MEMORY times their recent mean size
    i64 trust = 3 * TRUST;             // it falls when weighing all the items spares more than it costs, and else rises
};

// Nodes of one depth, which follow it. Those that have untried placements take turns, in a ring.
struct Batch {
    Batch* parent;
    Sieve* sieve;
    char* end;
    i64 opened, size;  // the thread's clock then, and the nodes that it had
    double share;      // of the state's search, for each child; or 0 if the batch was not opened with care
    u32 head, tail;
    Node* ring[BATCH];
    i32 placed[BATCH];  // in a listing, the placement that made each node
};

// The start of an arena. The launcher reads the first four words, and clears the first five.
struct Thread {
    Batch* top;
    i64 nodes, listed;  // in this launch
    double begun;       // the share of the state's search, if all branches are equal
    Sieve* whole;
    char* free;
    u64 state, found;
    i64 depth, clock, began;  // the clock counts nodes over all launches; and what it read at the start of the state
    Level levels[MOST_ITEMS + 2];
};

STEP Batch& new_batch(char* free, Batch* parent, Sieve* sieve) {
    Batch& batch = *take<Batch>(free, 1);
    batch.parent = parent, batch.sieve = sieve, batch.end = (char*)take<Node>(free, 0), batch.head = batch.tail = 0;
    batch.share = 0;
    return batch;
}

STEP void enter(Thread& thread, Batch& batch) {
    if ((batch.size = batch.tail)) batch.opened = thread.clock, thread.depth++, thread.top = &batch;
}

STEP void leave(Thread& thread) {
    i64& subtree = thread.levels[--thread.depth].subtree;
    subtree += (thread.clock - thread.top->opened) / thread.top->size - u64(subtree) / MEMORY;
    thread.top = thread.top->parent;
}

}  // namespace sift
#endif
