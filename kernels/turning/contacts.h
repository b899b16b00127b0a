// Where some pieces that move as one come near those that stay, and how to move them without an overlap.
//
// Each side is a union of blocks: boxes of cells, with their faces moved in and their twelve edges cut off. Places
// are measured from the pivot of the moving side. A motion has six numbers: a shift, and a small rotation about
// the pivot times the `lever`, so that a unit of either moves the pieces about as far.
#pragma once

namespace turning {

STEP float size_of(float v) { return __builtin_fabsf(v); }
STEP float root(float v) { return __builtin_sqrtf(v); }
STEP float larger(float a, float b) { return a > b ? a : b; }
STEP float smaller(float a, float b) { return a < b ? a : b; }
STEP int nearest(float v) { return (int)(v + (v < 0 ? -0.5f : 0.5f)); }

struct Vec {
    float x, y, z;
    float& operator[](int axis) { return (&x)[axis]; }
    float operator[](int axis) const { return (&x)[axis]; }
};
STEP Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
STEP Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
STEP Vec operator*(Vec a, float k) { return {a.x * k, a.y * k, a.z * k}; }
STEP float dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
STEP Vec cross(Vec a, Vec b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }
STEP Vec sizes(Vec a) { return {size_of(a.x), size_of(a.y), size_of(a.z)}; }

struct Matrix {
    Vec x, y, z;  // its columns
    Vec operator()(Vec v) const { return x * v.x + y * v.y + z * v.z; }
    Vec undo(Vec v) const { return {dot(x, v), dot(y, v), dot(z, v)}; }
};

// A rotation about the pivot, as the unit quaternion (w, v), and then a shift.
struct Pose {
    float w;
    Vec v, shift;
    Vec turned(Vec p) const { return p + cross(v, cross(v, p) + p * w) * 2; }
    Matrix matrix() const { return {turned({1, 0, 0}), turned({0, 1, 0}), turned({0, 0, 1})}; }
};

STEP Pose unit(float w, Vec v, Vec shift) {
    const float scale = 1 / root(w * w + dot(v, v));
    return {w * scale, v * scale, shift};
}

STEP Pose halfway(Pose a, Pose b) { return unit(a.w + b.w, a.v + b.v, (a.shift + b.shift) * 0.5f); }

struct Motion {
    Vec shift, spin;
    float operator[](int at) const { return (&shift.x)[at]; }
    float length() const { return root(dot(shift, shift) + dot(spin, spin)); }
    Motion operator*(float k) const { return {shift * k, spin * k}; }
    Motion at_most(float most) const { return length() > most ? *this * (most / length()) : *this; }
};

struct Block {
    Vec centre, half;  // before its faces are moved in
};

constexpr float CLEARANCE = 0.02f;  // as in gpusolve/model/disassembly.py
constexpr float SLANT = 0.70710678f;
constexpr float WANTED_GAP = 0.004f, LEAST_GAP = 0.002f;  // a motion aims at the first, and must keep the second
constexpr int NORMALS = 9, AXES = 24;  // of a block's faces, but for sign; those of both sides, and padding
constexpr int CORNERS = 32, EDGES = 48;
constexpr int MOST_CONTACTS = 1024;
constexpr Vec NORMAL[NORMALS] = {
    {1, 0, 0},          {0, 1, 0},         {0, 0, 1},          {SLANT, SLANT, 0}, {SLANT, -SLANT, 0},
    {SLANT, 0, SLANT}, {SLANT, 0, -SLANT}, {0, SLANT, SLANT}, {0, SLANT, -SLANT},
};

// A block's shadow on each of the axes.
struct Shadow {
    float middle[AXES], half[AXES];
};

// The axes as one side sees them, and how much the bevel shortens a shadow on each.
struct View {
    float x[AXES], y[AXES], z[AXES], less[AXES];

    void set(int k, Vec axis, float bevel) {
        const Vec a = sizes(axis);
        const float sum = a.x + a.y + a.z;
        x[k] = axis.x, y[k] = axis.y, z[k] = axis.z;
        less[k] = CLEARANCE * sum + bevel * smaller(sum / 2, sum - larger(a.x, larger(a.y, a.z)));
    }
    void cast(Vec centre, Vec half, Shadow& __restrict shadow) const {
        for (int k = 0; k < AXES; k++) {
            shadow.middle[k] = x[k] * centre.x + y[k] * centre.y + z[k] * centre.z;
            shadow.half[k] = size_of(x[k]) * half.x + size_of(y[k]) * half.y + size_of(z[k]) * half.z - less[k];
        }
    }
};

// How far a point lies beyond the face of a block that it is farthest beyond. That is at most their distance.
struct Height {
    float gap;
    Vec normal;
};

STEP Height height(Vec point, Vec half, float bevel) {
    const Vec out = sizes(point) - half;
    const float top = larger(out.x, larger(out.y, out.z)), low = smaller(out.x, smaller(out.y, out.z));
    const float cut = (out.x + out.y + out.z - low + 2 * CLEARANCE + bevel) * SLANT;
    // A flat face is across the axis that is farthest out, and a bevel along that which is least far.
    const bool is_flat = top + CLEARANCE >= cut;
    const float limit = is_flat ? top : low;
    const bool x = out.x == limit, y = !x & (out.y == limit), z = !x & !y;
    const float parts[2] = {is_flat ? 0 : SLANT, is_flat ? 1.0f : 0};
    const auto part = [&](bool flag, float sign) { return __builtin_copysignf(parts[flag], sign); };
    return {larger(top + CLEARANCE, cut), {part(x, point.x), part(y, point.y), part(z, point.z)}};
}

// Corner 4 * octant + k of a block lies on the face across axis k, or for k = 3 where three bevels meet.
struct Corners {
    float x[CORNERS], y[CORNERS], z[CORNERS];

    Vec operator[](int at) const { return {x[at], y[at], z[at]}; }
    void put(int at, Vec place) { x[at] = place.x, y[at] = place.y, z[at] = place.z; }
    void set(Block block, float bevel) {
        for (int at = 0; at < CORNERS; at++) {
            Vec place = block.centre;
            for (int axis = 0, k = at & 3; axis < 3; axis++) {
                const float out = block.half[axis] - CLEARANCE - (k == 3 ? bevel / 2 : k == axis ? 0 : bevel);
                place[axis] += at >> (2 + axis) & 1 ? out : -out;
            }
            put(at, place);
        }
    }
    // A bit for each that lies below a level, with `up` as the upright.
    u32 below(Vec up, float level) const {
        u32 bits = 0;
        for (int at = 0; at < CORNERS; at++) bits |= (u32)(x[at] * up.x + y[at] * up.y + z[at] * up.z < level) << at;
        return bits;
    }
};

struct Edges {
    int from[EDGES] = {}, to[EDGES] = {};
    u64 at_corner[CORNERS] = {};  // a bit for each edge that ends there
    constexpr Edges() {
        for (int at = 0, count = 0; at < CORNERS; at++) {
            if (at % 4 == 3) continue;
            from[count] = at, to[count++] = at | 3;
            for (int axis = 0; axis < 3; axis++)
                if (axis != at % 4 && !(at >> (2 + axis) & 1)) from[count] = at, to[count++] = at | 4 << axis;
        }
        for (int edge = 0; edge < EDGES; edge++) at_corner[from[edge]] |= 1ull << edge, at_corner[to[edge]] |= 1ull << edge;
    }
};
constexpr Edges EDGE;

// After a small motion m, the gap at a contact is about gap + rate . m.
struct Contacts {
    int count;
    float least;  // of the gaps, or the reach if there is none
    float gap[MOST_CONTACTS], rate[6][MOST_CONTACTS];

    void add(float size, Motion change) {
        if (count == MOST_CONTACTS) return;
        for (int k = 0; k < 6; k++) rate[k][count] = change[k];
        gap[count++] = size;
    }
    Motion rate_of(int at) const { return {{rate[0][at], rate[1][at], rate[2][at]}, {rate[3][at], rate[4][at], rate[5][at]}}; }
};

// The contacts that stopped a motion, each with its force.
struct Stops {
    int count, contact[6];
    double force[6];
};

// Write a contact's rate as `shares` of the stops' rates, and a `rest` at right angles to them all.
static void resolve(const Contacts& near, const Stops& stops, int contact, double* shares, double* rest) {
    double basis[7][6], upper[7][7];
    for (int i = 0; i <= stops.count; i++) {
        for (int k = 0; k < 6; k++) basis[i][k] = near.rate[k][i < stops.count ? stops.contact[i] : contact];
        for (int j = 0; j <= i; j++) {
            double product = 0;
            for (int k = 0; k < 6; k++) product += basis[i][k] * basis[j][k];
            upper[j][i] = j < i ? product / upper[j][j] : product;
            for (int k = 0; k < 6 && j < i; k++) basis[i][k] -= upper[j][i] * basis[j][k];
        }
    }
    for (int k = 0; k < 6; k++) rest[k] = basis[stops.count][k];
    for (int i = stops.count - 1; i >= 0; i--) {
        shares[i] = upper[i][stops.count];
        for (int j = i + 1; j < stops.count; j++) shares[i] -= upper[i][j] * shares[j];
    }
}

// Change a motion as little as will leave every contact the gap that is wanted. False if no motion does.
// This is the dual method of Goldfarb and Idnani, which is exact in the narrow wedges that are usual here.
static bool allow(const Contacts& near, float wanted, Motion& motion, Stops& stops) {
    constexpr double NEVER = 1e30;
    constexpr int MOST_ROUNDS = 40;
    stops.count = 0;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        float gaps[MOST_CONTACTS], least = wanted - 2e-4f;
        const Motion m = motion;
        for (int at = 0; at < near.count; at++) {
            gaps[at] = near.gap[at];
            UNROLL for (int k = 0; k < 6; k++) gaps[at] += near.rate[k][at] * m[k];
        }
        int worst = -1;
        for (int at = 0; at < near.count; at++)
            if (gaps[at] < least) least = gaps[at], worst = at;
        if (worst < 0) return true;
        for (double lack = wanted - least, force = 0;;) {
            double shares[6], rest[6], square = 0;
            resolve(near, stops, worst, shares, rest);
            for (int k = 0; k < 6; k++) square += rest[k] * rest[k];
            double push = square > 1e-7 && stops.count < 6 ? lack / square : NEVER;
            int freed = -1;
            for (int i = 0; i < stops.count; i++)
                if (shares[i] > 1e-9 && stops.force[i] / shares[i] < push) push = stops.force[i] / shares[i], freed = i;
            if (push == NEVER) return false;
            for (int k = 0; k < 6; k++) (&motion.shift.x)[k] += push * rest[k];
            for (int i = 0; i < stops.count; i++) stops.force[i] -= push * shares[i];
            force += push, lack -= push * square;
            if (freed < 0) {
                stops.contact[stops.count] = worst, stops.force[stops.count++] = force;
                break;
            }
            stops.count--;
            stops.contact[freed] = stops.contact[stops.count], stops.force[freed] = stops.force[stops.count];
        }
    }
    return false;
}

// The two sides, and the contacts at the pose that was looked at last.
struct Scene {
    const Block *moving, *staying;
    int movers, stayers;
    float bevel, radius, lever;  // no point of the moving side is farther than `radius` from the pivot
    Shadow* shadows;  // [stayers]
    Corners* corners;  // [movers + stayers], before the move
    i64 looks;  // the measure of work
    Contacts near;

    Pose moved(Pose from, Motion by) const {
        const Vec spin = by.spin * (0.5f / lever);
        return unit(from.w - dot(spin, from.v), from.v + spin * from.w + cross(spin, from.v), from.shift + by.shift);
    }

    // Exact in direction, and in length while the angle is small.
    Motion between(Pose from, Pose to) const {
        const float sign = from.w * to.w + dot(from.v, to.v) < 0 ? -2 : 2;
        return {to.shift - from.shift, (to.v * from.w - from.v * to.w - cross(to.v, from.v)) * (sign * lever)};
    }

    float distance(Pose from, Pose to) const { return between(from, to).length(); }

    // `lever_arm` is from the pivot, and `normal` is the way that the moving side must go to widen the gap.
    void touch(float gap, Vec lever_arm, Vec normal) {
        near.least = smaller(near.least, gap);
        near.add(gap, {normal, cross(lever_arm, normal) * (1 / lever)});
    }

    // Find the contacts whose gaps are below `reach`.
    void look(Pose pose, float reach) {
        looks++, near.count = 0, near.least = reach;
        const Matrix turn = pose.matrix();
        View fixed, turned;
        for (int k = 0; k < AXES; k++) {
            const Vec axis = k < NORMALS ? NORMAL[k] : turn(NORMAL[k % NORMALS]);
            fixed.set(k, axis, bevel), turned.set(k, turn.undo(axis), bevel);
        }
        for (int b = 0; b < stayers; b++) fixed.cast(staying[b].centre - pose.shift, staying[b].half, shadows[b]);
        for (int a = 0; a < movers; a++) {
            Shadow own;
            turned.cast(moving[a].centre, moving[a].half, own);
            Corners moved;
            bool has_corners = false;
            for (int b = 0; b < stayers; b++) {
                float gaps[AXES];
                int apart = 0, best = 0;
                for (int k = 0; k < AXES; k++) {
                    gaps[k] = size_of(own.middle[k] - shadows[b].middle[k]) - own.half[k] - shadows[b].half[k];
                    apart |= gaps[k] >= reach;
                }
                if (apart) continue;
                for (int k = 1; k < 2 * NORMALS; k++) best = gaps[k] > gaps[best] ? k : best;
                if (!has_corners)
                    for (int at = 0; at < CORNERS; at++) moved.put(at, turn(corners[a][at]));
                has_corners = true;
                const float sign = own.middle[best] < shadows[b].middle[best] ? -1 : 1;
                const Vec away = Vec{fixed.x[best], fixed.y[best], fixed.z[best]} * sign;
                const Block other = {staying[b].centre - pose.shift, staying[b].half};
                meet_edges(moved, other, away, sign * shadows[b].middle[best] + shadows[b].half[best], reach);
                const float bottom = sign * own.middle[best] - own.half[best] + dot(pose.shift, away);
                for (u32 left = corners[movers + b].below(away * -1, reach - bottom); left; left &= left - 1) {
                    const Vec point = corners[movers + b][lowest(left)] - pose.shift;
                    const Height found = height(turn.undo(point) - moving[a].centre, moving[a].half, bevel);
                    if (found.gap < reach) touch(found.gap, point, turn(found.normal) * -1);
                }
                // One block can lie deep in another and yet be clear of its edges.
                near.least = smaller(near.least, gaps[best] < -0.3f ? gaps[best] : reach);
            }
        }
    }

    // The corners and edges of a moving block, against one that stays. That reaches to `top` along `away`.
    void meet_edges(const Corners& own, Block other, Vec away, float top, float reach) {
        Height heights[CORNERS];
        const u32 low = own.below(away, top + reach);
        u64 edges = 0;
        auto height_at = [&](Vec point) { return height(point - other.centre, other.half, bevel); };
        for (u32 left = low; left; left &= left - 1) {
            const int at = lowest(left);
            heights[at] = height_at(own[at]), edges |= EDGE.at_corner[at];
            if (heights[at].gap < reach) touch(heights[at].gap, own[at], heights[at].normal);
        }
        for (; edges; edges &= edges - 1) {
            const int from = EDGE.from[lowest(edges)], to = EDGE.to[lowest(edges)];
            const Vec start = own[from], along = own[to] - start;
            // The height is convex along the edge. It is least where a face that falls meets one that rises.
            Height falls = low >> from & 1 ? heights[from] : height_at(start);
            float down = dot(falls.normal, along);
            if (down >= 0) continue;
            Height rises = low >> to & 1 ? heights[to] : height_at(own[to]);
            float up = dot(rises.normal, along);
            if (up <= 0) continue;
            rises.gap -= up;  // both are now heights at the start
            for (int round = 0; round < 8; round++) {
                const float share = (falls.gap - rises.gap) / (up - down), gap = falls.gap + share * down;
                if (gap >= reach) break;
                const Vec point = start + along * share;
                Height here = height_at(point);
                if (here.gap < gap + 1e-5f) {
                    touch(gap, point, (falls.normal * up - rises.normal * down) * (1 / (up - down)));
                    break;
                }
                const float slope = dot(here.normal, along);
                here.gap -= share * slope;
                if (slope < 0) falls = here, down = slope;
                else rises = here, up = slope;
            }
        }
    }

    // Move a pose the short way out of any overlap. False if that fails. It is the last to be looked at.
    bool settle(Pose& pose, float reach) {
        constexpr int ROUNDS = 5;
        constexpr float FARTHEST = 0.15f;
        // An edge that lies across a face has one contact at a time, so earlier ones are kept lest it rock.
        Motion rates[6];
        Stops stops = {};
        for (int round = 0;; round++) {
            look(pose, reach);
            if (near.least >= LEAST_GAP) return true;
            if (round == ROUNDS) return false;
            for (int i = 0; i < stops.count; i++) near.add(WANTED_GAP, rates[i]);
            Motion out = {};
            if (!allow(near, WANTED_GAP, out, stops) || out.length() > FARTHEST) return false;
            for (int i = 0; i < stops.count; i++) rates[i] = near.rate_of(stops.contact[i]);
            pose = moved(pose, out);
        }
    }
};

}  // namespace turning
