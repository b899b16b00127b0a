// The depth-first finish with the tightest rule, a team per state, states taken from a queue.
//
// A node is a key and a bitset of live placements. A matrix gives, for each bit of the key, the placements
// that clash with it. As the live placements thin out, the matrix is squeezed down to their columns, so the
// deep nodes, which are nearly all of them, cost a few words per item.
//
// The whole stack lies in the team's arena. A launch stops after `budget` nodes and the next one carries on,
// which is what lets Python show progress, stop, and list solutions lazily.
#pragma once
#include "state.h"

struct DiveArgs {
    Layout layout;
    const u64* matrix;  // [64 * words, width]
    i64 width;
    const u64* keys;
    i64 states;
    u64* progress;  // [1 + teams, HEADER], zero at first
    u64* found;  // solutions below each state
    u64* arena;  // [teams, arena_words]
    i64 arena_words;
    i64 budget;
    i64 first;   // whether to leave a state at its first solution
    i64 only;    // 0, or 1 + the one state that may be worked on
    i32* paths;  // [teams * room, 1 + longest]: a state, and a path from it that ends in -1; null when only counting
    i64 room;    // the paths that one team may list
    i64 longest;
};

// The rows of `progress`, which gpusolve/search/levels/depth_first/dive.py reads: the shared one, and each team's.
enum { QUEUE, LISTED };
enum { TOP, NODES, STATE, FOUND, HEADER };

// Followed by key[words] and live[width], and then, if squeezed here, by the matrix and its columns' ids.
struct Frame {
    Frame* parent;
    Frame* next;  // the first free word
    const u64* matrix;
    const u32* ids;  // null in the full matrix
    i64 width;
    const u64* row;  // of the item to cover
    i64 word;        // how far its live placements have been tried
    u64 untried;
    i64 chosen;  // the placement that led here
    STEP u64* key() { return (u64*)(this + 1); }
};

constexpr u64 NO_ITEM = ~0ull;
// A listing is not timed, so it counts a node that has weighed many long rows as several.
constexpr int WORDS_TO_A_NODE = 128;

// Fill in a child's live placements. Returns (fewest placements << 32 | item), or NO_ITEM if none is open.
// WIDTH is the width, or 0 for any.
template <int WIDTH>
STEP u64 weigh(const Layout& t, const Frame& f, const u64* key, const u64* live, u64* child, Team team) {
    const i64 width = WIDTH ? WIDTH : f.width;
    constexpr bool HELD = WIDTH && Team::LANES == 1;
    u64 held[HELD ? WIDTH : 1];
    u64* __restrict__ rest = HELD ? held : child + t.words;
    for (i64 j = team.lane; j < width; j += Team::LANES) rest[j] = live[j];
    for (i64 w = 0; w < t.words; w++) {
        for (u64 fresh = child[w] & ~key[w] & t.blocking[w]; fresh; fresh &= fresh - 1) {
            const u64* row = f.matrix + (w * 64 + lowest(fresh)) * width;
            for (i64 j = team.lane; j < width; j += Team::LANES) rest[j] &= ~row[j];
        }
    }
    team.sync();
    u64 best = NO_ITEM;
    for (i64 w = 0; w < t.words; w++) {
        for (u64 open = t.needed[w] & ~child[w] & team.share(); open; open &= open - 1) {
            const u64 bit = w * 64 + lowest(open), *row = f.matrix + bit * width;
            u64 n = 0;
            for (i64 j = 0; j < width; j++) n += popcount(rest[j] & row[j]);
            if (Team::LANES == 1 && !n) return 0;
            best = (n << 32 | bit) < best ? n << 32 | bit : best;
        }
    }
    if (HELD)
        for (i64 j = 0; j < width; j++) child[t.words + j] = held[j];
    return team.least(best);
}

// Rewrite a new frame in terms of its live placements alone.
STEP void narrow(const Layout& t, Frame& f, u64* key, i64 width, Team team) {
    u64 *live = key + t.words, *matrix = live + f.width;
    u32* ids = (u32*)(matrix + 64 * t.words * width);
    for (i64 w = 0; w < t.words; w++) {
        for (u64 open = t.blocking[w] & ~key[w] & team.share(); open; open &= open - 1) {
            const i64 bit = w * 64 + lowest(open);
            const u64* row = f.matrix + bit * f.width;
            u64 *out = matrix + bit * width, *end = out + width, partial = 0;
            for (i64 j = 0, filled = 0; j < f.width; j++) {
                const u64 v = squeeze(row[j], live[j]);
                partial |= v << filled;
                const i64 before = filled;
                if ((filled += popcount(live[j])) >= 64) {
                    *out++ = partial;
                    partial = v >> 1 >> (63 - before);
                    filled -= 64;
                }
            }
            for (; out < end; partial = 0) *out++ = partial;
        }
    }
    i64 n = 0;
    for (i64 j = 0; j < f.width; n += popcount(live[j++])) {
        for (u64 v = live[j] & team.share(); v; v &= v - 1) {
            const i64 column = j * 64 + lowest(v);
            ids[n + popcount(live[j] & (v - 1) & ~v)] = f.ids ? f.ids[column] : column;
        }
    }
    team.sync();
    for (i64 j = team.lane; j < width; j += Team::LANES)
        live[j] = n >= 64 * (j + 1) ? ~0ull : n > 64 * j ? (1ull << (n & 63)) - 1 : 0;
    f.matrix = matrix, f.ids = ids, f.width = width, f.next = (Frame*)(ids + 64 * width);
}

STEP void dive(const DiveArgs& a, i64 index, Team team, u64*) {
    const Layout& t = a.layout;
    u64* mine = a.progress + (1 + index) * HEADER;
    // The bottom frame is the empty board, with every placement live. A state from the queue is its child.
    Frame* const bottom = (Frame*)(a.arena + index * a.arena_words);
    const Frame empty = {nullptr, (Frame*)(bottom->key() + t.words + a.width), a.matrix, nullptr, a.width, nullptr, 0, 0, -1};
    for (i64 w = team.lane; w < t.words; w += Team::LANES) bottom->key()[w] = 0;
    for (i64 j = team.lane; j < a.width; j += Team::LANES) bottom->key()[t.words + j] = ~0ull;
    if (t.placements & 63 && (a.width - 1) % Team::LANES == team.lane)
        bottom->key()[t.words + a.width - 1] = (1ull << (t.placements & 63)) - 1;

    Frame* top = mine[TOP] ? (Frame*)mine[TOP] : bottom;
    Frame f = top == bottom ? empty : *top;  // every lane's own copy of *top
    u64 state = mine[STATE], found = mine[FOUND];
    i64 nodes = 0, listed = 0;
    const bool rests = a.only && (top == bottom || state + 1 != u64(a.only));
    team.sync();

    while (!rests) {
        const u64 *key = top->key(), *live = key + t.words;
        u64* child = f.next->key();
        i64 p = -1;
        if (top == bottom) {
            if (found && !team.lane) a.found[state] = found;
            found = 0;
            if (nodes >= a.budget || listed == a.room || a.only) break;
            state = team.from_first(team.lane ? 0 : atomic_add(a.progress + QUEUE, 1));
            if (state >= u64(a.states)) break;
            for (i64 w = team.lane; w < t.words; w += Team::LANES) child[w] = a.keys[state * t.words + w];
        } else {
            if (a.first && found) {
                top = bottom, f = empty;
                continue;
            }
            while (!f.untried && ++f.word < f.width) f.untried = live[f.word] & f.row[f.word];
            if (!f.untried) {
                top = f.parent;
                f = top == bottom ? empty : *top;
                team.sync();
                continue;
            }
            if (nodes >= a.budget || listed == a.room) break;
            p = f.word * 64 + lowest(f.untried);
            if (f.ids) p = f.ids[p];
            f.untried &= f.untried - 1;
            const Child made(t, key, p);
            for (i64 w = team.lane; w < t.words; w += Team::LANES) child[w] = made[w];
        }
        team.sync();
        nodes++;

        u64 best = 0;
        if (!overflowed(t, child)) {
            switch (Team::LANES == 1 ? f.width : 0) {
                case 4: best = weigh<4>(t, f, key, live, child, team); break;
                case 8: best = weigh<8>(t, f, key, live, child, team); break;
                default: best = weigh<0>(t, f, key, live, child, team);
            }
        }
        if (best == NO_ITEM) {
            if (within(t, child, t.limits, true)) {
                found++;
                if (a.paths) {
                    listed++;
                    if (!team.lane) {
                        i32* path = a.paths + atomic_add(a.progress + LISTED, 1) * (1 + a.longest);
                        *path++ = state, *path++ = p;
                        for (Frame* up = top; up != bottom; up = up->parent) *path++ = up->chosen;
                    }
                }
            }
        } else if (best >> 32) {
            int open = 0, alive = 0;
            for (i64 w = 0; w < t.words; w++) open += popcount(t.needed[w] & ~child[w]);
            if (a.paths) nodes += open * (f.width + 4) / WORDS_TO_A_NODE;
            if (open == 1 && !t.limits && !a.paths) {
                found += best >> 32;
            } else {
                if (!team.lane && top != bottom) top->word = f.word, top->untried = f.untried;
                f.parent = top, top = f.next, f.next = (Frame*)(child + t.words + f.width);
                for (i64 j = 0; j < f.width; j++) alive += popcount(child[t.words + j]);
                i64 width = (alive + 63) / 64;
                if (width < 8) width = width > 4 ? 8 : 4;
                // Squeezing 8 words or fewer cost a fifth more time than it saved, on the Bedlam cube.
                if (width * 2 <= f.width && f.width > 8 && best >> 32 > 1) narrow(t, f, child, width, team);
                f.row = f.matrix + u32(best) * f.width, f.word = -1, f.untried = 0, f.chosen = p;
                if (!team.lane) *top = f;
            }
        }
        team.sync();
    }
    if (team.lane) return;
    if (top != bottom) top->word = f.word, top->untried = f.untried;
    mine[TOP] = top == bottom ? 0 : u64(top);
    mine[NODES] = nodes, mine[STATE] = state, mine[FOUND] = found;
}

TEAMS(dive, DiveArgs, dive)
