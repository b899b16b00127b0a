// Packing rectangles from the floor up, always into the narrowest valley.
//
// What is filled is a skyline: level segments from left to right. A valley is a segment lower than both its
// neighbours. Whatever covers a valley's first cell has its corner there, so there is one try for each shape,
// and a node costs the same however large the pieces are. The tables are described in
// gpusolve/search/methods/skyline/filler.py.
#pragma once
#include "../machine.h"
#ifndef __CUDACC__

struct SkylineArgs {
    i64 width;
    i64 height;
    i64 free;  // cells to fill
    i64 gaps;  // the most that may stay empty
    i64 shapes;
    i64 kinds;
    i64 longest;  // of a listed solution
    const i32* shape_table;
    const i32* kind_table;
    const i32* placement;
    const i32* next_free;  // null if the board is a whole rectangle
    i32* listed;           // [room, longest]; null when only counting
    i64* control;
    i32* frames;  // [free + 2, FRAME_WORDS + 2 * (width + 1)]
    i32* tallies;  // [kinds] copies used, [kinds + 1] scratch, [width + height + 1] scratch
};

namespace skyline {

enum Status { IDLE, STARTING, RUNNING };

// As in launcher.py.
struct Control {
    i64 status, budget, room, patience, random, steps, found, liking, depth, dead_ends;
};

struct Shape {
    i32 kind, width, height;
};

struct Kind {
    i32 low, high, side, least_area, most_area;
};

struct Segment {
    i32 x, height;  // it ends where the next begins
};

struct Frame {
    i32 segments, valley;
    i32 first, tried;  // shapes are tried in a circle, and then leaving the valley empty
    i32 shape;         // the one being tried, or NONE
    i32 placement;
    i32 free, spare;  // cells above the skyline, and how many of them may stay empty
    i32 unmet;        // copies that are still to be placed
    i32 owed;         // their least area
    STEP Segment* skyline() { return (Segment*)(this + 1); }
};

constexpr i32 NONE = -1;
constexpr i32 DRAWN_DEAD_ENDS = 100;  // after so many a run is near the leaves, where drawing costs more than it gains

struct Search : Control {
    const SkylineArgs& a;
    const Shape* shape;
    const Kind* kind;
    i32 *used, *supply, *rank;

    Search(const SkylineArgs& a)
        : Control(*(Control*)a.control), a(a), shape((const Shape*)a.shape_table), kind((const Kind*)a.kind_table),
          used(a.tallies), supply(used + a.kinds), rank(supply + a.kinds + 1) {}

    STEP Frame& frame(i64 at) const { return *(Frame*)(a.frames + at * (sizeof(Frame) / 4 + 2 * (a.width + 1))); }

    STEP u32 draw(u32 below) {
        random = u64(random) * 6364136223846793005ull + 1442695040888963407ull;
        return (u64(random) >> 32) * below >> 32;
    }

    static STEP void append(Frame& f, i32 x, i32 height) {
        if (!f.segments || f.skyline()[f.segments - 1].height != height) f.skyline()[f.segments++] = {x, height};
    }

    // Append columns that are filled up to a height, and on through any cells there that need no piece.
    STEP void append_filled(Frame& f, i32 from, i32 to, i32 height) const {
        if (!a.next_free) return append(f, from, height);
        for (i32 x = from; x < to; x++) append(f, x, a.next_free[height * a.width + x]);
    }

    // The height of the lower wall of a segment.
    STEP i32 brim(Frame& f, i32 at) const {
        const i32 left = at ? f.skyline()[at - 1].height : a.height, right = f.skyline()[at + 1].height;
        return left < right ? left : right;
    }

    // The child's skyline: the parent's with a block in the corner of its valley.
    STEP void raise(Frame& f, Frame& child, i32 width, i32 height) const {
        const Segment *old = f.skyline(), valley = old[f.valley];
        for (i32 s = 0; s < f.valley; s++) child.skyline()[s] = old[s];
        child.segments = f.valley;
        append_filled(child, valley.x, valley.x + width, valley.height + height);
        if (valley.x + width < old[f.valley + 1].x) append(child, valley.x + width, valley.height);
        for (i32 s = f.valley + 1; s < f.segments; s++) append(child, old[s].x, old[s].height);
        child.skyline()[child.segments] = {i32(a.width), i32(a.height)};
    }

    // Whether the pieces that are left have the area for each valley and for the space under the ceiling,
    // which only those with a short enough side can enter. `supply` sums areas in the order of that side.
    STEP bool areas_suffice(Frame& f) {
        i32 sum = supply[0] = f.spare;
        for (i32 k = 0; k < a.kinds; k++) {
            sum += (kind[k].high - used[k]) * kind[k].most_area;
            supply[k + 1] = sum = sum < 2 * a.free ? sum : 2 * a.free;
        }
        const Segment* line = f.skyline();
        i32 narrow = 0, widest = 0;
        for (i32 s = 0; s < f.segments; s++) {
            const i32 width = line[s + 1].x - line[s].x, depth = brim(f, s) - line[s].height;
            if (depth > 0) {
                if (width * depth > supply[rank[width]]) return false;
                narrow += width * depth, widest = width > widest ? width : widest;
            }
            i32 shallow = 0;
            for (i32 t = 0; t < f.segments; t++)
                if (line[t].height >= line[s].height) shallow += (line[t + 1].x - line[t].x) * (a.height - line[t].height);
            if (shallow > supply[rank[a.height - line[s].height]]) return false;
        }
        steps += f.segments * f.segments / 4;
        return narrow <= supply[rank[widest]];
    }

    // Whether each short valley, and each short space under the ceiling, is a sum of sides that are left.
    STEP bool lengths_suffice(Frame& f) {
        u64 widths = 1, heights = 1;
        for (i32 s = 0; s < a.shapes; s++) {
            const Shape each = shape[s];
            const i32 left = kind[each.kind].high - used[each.kind];
            for (i32 copy = 0; copy < left && copy < 64; copy++, steps++) {
                if (each.width < 64) widths |= widths << each.width;
                if (each.height < 64) heights |= heights << each.height;
            }
        }
        const Segment* line = f.skyline();
        for (i32 s = 0; s < f.segments; s++) {
            const i32 width = line[s + 1].x - line[s].x, room = a.height - line[s].height;
            if (room < 64 && !(heights >> room & 1)) return false;
            if (width < 64 && line[s].height < brim(f, s) && !(widths >> width & 1)) return false;
        }
        return true;
    }

    // A shape that fits the valley, by chance: in proportion to the area of its copies that are left, and
    // `liking` times as often for each step that it spares the skyline.
    STEP i32 drawn_shape(Frame& f) {
        const Segment* valley = f.skyline() + f.valley;
        const i32 width = valley[1].x - valley->x, left = f.valley ? valley[-1].height : a.height;
        i32 chosen = 0;
        float sum = 0;
        for (i32 s = 0; s < a.shapes; s++) {
            const Shape each = shape[s];
            const i32 top = valley->height + each.height;
            if (each.width > width) continue;
            float weight = float(kind[each.kind].high - used[each.kind]) * each.width * each.height;
            if (each.width == width) weight *= top == valley[1].height ? liking * liking : liking;
            if (top == left || top == a.height) weight *= liking;
            sum += weight;
            if (draw(1 << 20) * sum < weight * (1 << 20)) chosen = s;
        }
        return chosen;
    }

    // Find a new frame's narrowest valley. Returns false if the frame is a solution or a dead end.
    STEP bool open(Frame& f) {
        steps += 8 + a.shapes + f.segments;
        if (!f.unmet && f.free <= f.spare) return record(), false;
        if (f.owed > f.free || !f.free) return false;
        if (!a.next_free && !(areas_suffice(f) && (f.spare || lengths_suffice(f)))) return false;
        const Segment* line = f.skyline();
        i32 narrowest = a.width + 1;
        for (i32 s = 0; s < f.segments; s++) {
            const i32 width = line[s + 1].x - line[s].x;
            if (width < narrowest && line[s].height < brim(f, s)) narrowest = width, f.valley = s;
        }
        f.first = liking && dead_ends < DRAWN_DEAD_ENDS ? drawn_shape(f) : 0, f.tried = 0, f.shape = NONE;
        return true;
    }

    STEP void record() {
        if (a.listed) {
            i32 *row = a.listed + found * a.longest, *const end = row + a.longest;
            for (i64 at = 0; at < depth; at++)
                if (frame(at).shape != NONE) *row++ = frame(at).placement;
            while (row < end) *row++ = NONE;
        }
        found++;
    }

    // Make a frame's next child. Returns false if it has no more.
    STEP bool branch(Frame& f, Frame& child) {
        if (f.shape != NONE) used[shape[f.shape].kind]--, f.shape = NONE;
        const Segment valley = f.skyline()[f.valley];
        const i32 width = f.skyline()[f.valley + 1].x - valley.x;
        child.free = f.free, child.spare = f.spare, child.unmet = f.unmet, child.owed = f.owed;
        while (f.tried < a.shapes) {
            const i32 turn = f.first + f.tried++, s = turn < a.shapes ? turn : turn - a.shapes;
            const Shape each = shape[s];
            if (each.width > width || used[each.kind] == kind[each.kind].high) continue;
            if ((f.placement = a.placement[(valley.height * a.width + valley.x) * a.shapes + s]) == NONE) continue;
            if (used[each.kind]++ < kind[each.kind].low) child.unmet--, child.owed -= kind[each.kind].least_area;
            f.shape = s, child.free -= each.width * each.height;
            return raise(f, child, each.width, each.height), true;
        }
        const i32 rows = a.next_free ? 1 : brim(f, f.valley) - valley.height;
        if (f.tried++ > a.shapes || width * rows > f.spare) return false;
        child.free -= width * rows, child.spare -= width * rows;
        return raise(f, child, width, rows), true;
    }

    void start() {
        Frame& f = frame(depth = 0);
        f = {0, 0, 0, 0, NONE, NONE, i32(a.free), i32(a.gaps), 0, 0};
        for (i32 k = 0; k < a.kinds; k++) used[k] = 0, f.unmet += kind[k].low, f.owed += kind[k].low * kind[k].least_area;
        for (i32 length = 0, k = 0; length <= a.width + a.height; rank[length++] = k)
            while (k < a.kinds && kind[k].side <= length) k++;
        dead_ends = 0;
        append_filled(f, 0, a.width, 0);
        f.skyline()[f.segments] = {i32(a.width), i32(a.height)};
        status = open(f) ? RUNNING : IDLE;
    }

    void run() {
        steps = found = 0;
        if (status == STARTING) start();
        while (status == RUNNING && steps < budget && found < room && patience > 0) {
            if (branch(frame(depth), frame(depth + 1))) {
                if (!open(frame(++depth))) depth--, patience--, dead_ends++;
            } else if (depth) depth--;
            else status = IDLE;
        }
    }
};

inline void run(const SkylineArgs& a, i64, Team, u64*) {
    Search search(a);
    search.run();
    *(Control*)a.control = search;
}

static_assert(sizeof(Frame) == 10 * 4, "as in launcher.py");

}  // namespace skyline

HOST(skyline, SkylineArgs, skyline::run)

#endif
