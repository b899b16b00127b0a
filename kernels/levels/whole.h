// A whole level in four launches and one wait, for a GPU. It makes what expand.h and merge.h make.
//
// The filter of expand.h comes first. The host does not know how many children that left, so it gives room for
// `capacity`, and each kernel reads the number from the device. It waits once, between `claim` and `gather`.
//
// Each team takes one part of the states or of the children, in order. Every kernel that needs a running sum
// follows one that has added up each part, so a team finds where its output starts from the parts before its own.
#pragma once
#include "expand.h"
#include "forget.h"
#include "merge.h"

struct LevelArgs {
    EmitArgs emit;      // without `ends`
    ForgetArgs forget;  // with null keys if nothing is forgotten
    i64 states;
    const u8* done;
    const u32* ways;  // [states, limbs]
    i64 limbs;        // 0 if there are no ways
    i64 soft;
    i64 merges;          // 0 keeps equal children apart
    const i32* mirrors;  // [mirror_count, 64 * words], the bit that each bit of an image comes from
    i64 mirror_count;
    i64 most_mirrored;  // with more children than this, none is mirrored
    u64* images;        // what is merged: the children or, with mirrors, their least images
    i64 capacity;
    u64* table;  // [2 * capacity, SUMS + limbs]
    u32* slot;   // of each child
    u64* report;  // [TOTALS + 2 * (limbs + 1)], zero at first
    i64 parts;
    i64 part_size;       // in states
    const u64* counted;  // [parts], the children of each part of the states
    u64* leaders;        // [parts], the children in each part of theirs that are the first of their key; zero at first
    u64* merged;
    i64 new_limbs;
    u32* new_ways;
    i32* source;
    i32* target;
    i32* placement;
};

namespace level {

// The report, as gpusolve/search/levels/launcher.py reads it. The totals are the ways of the states that are
// done, and those of the new level. Each has limbs + 1 words, 32 bits apart.
enum { CHILDREN, MERGED, OVERFLOWED, DONE, TESTS, TOTALS };
// A slot: its first child, and in the upper half that child's place in the new level; the AND of its children's
// last words; and their ways. All but the last limb have passed on what they hold above 32 bits.
enum { HOLDER, LAST_WORD, SUMS };

STEP u64* slot_at(const LevelArgs& a, u64 slot) { return a.table + slot * (SUMS + a.limbs); }

STEP i64 least(i64 x, i64 y) { return x < y ? x : y; }

STEP i64 children_to_a_part(const LevelArgs& a) {
    return ((a.report[CHILDREN] + a.parts - 1) / a.parts + 31) / 32 * 32;
}

STEP u64 sum_of(const u64* values, i64 count, Team team) {
    u64 sum = 0;
    for (i64 j = team.lane; j < count; j += Team::LANES) sum += values[j];
    return team.add(sum).all;
}

STEP void add_to(u64* total, u64 value, Team team) {
    value = team.add(value).all;
    if (value && !team.lane) atomic_add(total, value);
}

STEP void least_image(const LevelArgs& a, const u64* key, u64* best, i64 mirrors) {
    const i64 words = a.emit.layout.words;
    for (i64 w = 0; w < words; w++) best[w] = key[w];
    for (i64 mirror = 0; mirror < mirrors; mirror++) {
        bool lower = false;
        for (i64 w = 0; w < words; w++) {
            const i32* from = a.mirrors + (mirror * words + w) * 64;
            u64 word = 0;
            for (int bit = 0; bit < 64; bit++) word |= (key[from[bit] >> 6] >> (from[bit] & 63) & 1) << bit;
            if (!lower && word > best[w]) break;
            lower |= word < best[w];
            best[w] = word;
        }
    }
}

// Write the children, and clear two slots for each.
STEP void emit(const LevelArgs& a, i64 part, Team team, u64*) {
    const Layout& t = a.emit.layout;
    const i64 children = sum_of(a.counted, a.parts, team);
    if (!part && !team.lane) a.report[CHILDREN] = children;
    if (children > a.capacity) return;
    const i64 start = sum_of(a.counted, part, team), last = least(a.states, (part + 1) * a.part_size);
    u64 made = start, done = 0, tests = 0;
    for (i64 first = part * a.part_size; first < last; first += Team::LANES) {
        const i64 i = first + team.lane, count = i < last ? a.emit.counts[i] : 0;
        const Sums sums = team.add(count);
        if (i < last) {
            emit_until(a.emit, i, made + sums.before + count);
            const i64 cell = first_empty(a.emit.keys + i * t.words, t.words, t.cells);
            tests += t.first[cell + 1] - t.first[cell], done += a.done[i];
            for (i64 j = 0; a.done[i] && j < a.limbs; j++) atomic_add(a.report + TOTALS + j, a.ways[i * a.limbs + j]);
        }
        made += sums.all;
    }
    add_to(a.report + DONE, done, team), add_to(a.report + TESTS, tests, team);
    team.sync();
    for (u64 child = start + team.lane; child < made; child += Team::LANES) {
        if (a.forget.keys) forget(a.forget, child);
        if (a.mirror_count)
            least_image(a, a.emit.children + child * t.words, a.images + child * t.words,
                        children <= a.most_mirrored ? a.mirror_count : 0);
        for (u64 *slot = slot_at(a, 2 * child), *end = slot_at(a, 2 * child + 2); slot < end; slot += SUMS + a.limbs)
            for (i64 j = 0; j < SUMS + a.limbs; j++) slot[j] = j < SUMS ? ~0ull : 0;
    }
}

// Find the slot of child i. Returns the child that held it before: VACANT for none, and i or less if it stays.
STEP u32 take_slot(const LevelArgs& a, u32 i) {
    const i64 words = a.emit.layout.words;
    const u64 *key = a.images + i * words, slots = 2 * a.report[CHILDREN];
    for (u64 slot = a.merges ? hash_of(key, words, a.soft) * slots >> 32 : i;; slot = slot + 1 < slots ? slot + 1 : 0) {
        u32* at = (u32*)slot_at(a, slot);
        u32 holder = atomic_swap_if(at, VACANT, i);
        if (holder != VACANT && differ(key, a.images + holder * words, words, a.soft)) continue;
        while (holder != VACANT && holder > i) {
            const u32 seen = atomic_swap_if(at, holder, i);
            if (seen == holder) break;
            holder = seen;
        }
        a.slot[i] = slot;
        return holder;
    }
}

STEP u64 flow(const LevelArgs& a, i64 child, i64 limb) {
    return u64(a.ways[a.emit.source[child] * a.limbs + limb]) * a.emit.layout.weights[a.emit.placement[child]];
}

// Bring equal children together, and add up their ways. Carries are passed on at once, so that the host learns
// from this launch whether the new level needs one more limb.
STEP void claim(const LevelArgs& a, i64 part, Team team, u64*) {
    const i64 children = a.report[CHILDREN], size = children_to_a_part(a), words = a.emit.layout.words;
    const i64 first = part * size + team.lane, last = least(children, (part + 1) * size);
    if (children > a.capacity || part * size >= children) return;
    u64 leaders = 0, fresh = 0, carried_out = 0;
    for (i64 i = first; i < last; i += Team::LANES) {
        const u32 ousted = take_slot(a, i);
        if (ousted > i) leaders++;
        if (ousted == VACANT) fresh++;
        else if (ousted > i) atomic_add(a.leaders + ousted / u32(size), ~0ull);
        u64 *slot = slot_at(a, a.slot[i]), carry = 0;
        if (a.soft) atomic_and(slot + LAST_WORD, a.images[(i + 1) * words - 1]);
        for (i64 j = 0; j < a.limbs; j++) {
            const u64 added = flow(a, i, j) + carry, before = atomic_add(slot + SUMS + j, added);
            carry = ((before + added) >> 32) - (before >> 32);
        }
        carried_out |= carry;
    }
    add_to(a.leaders + part, leaders, team), add_to(a.report + MERGED, fresh, team);
    add_to(a.report + OVERFLOWED, carried_out != 0, team);
    for (i64 j = 0; j < a.limbs; j++) {
        u64 low = 0, high = 0, *total = a.report + TOTALS + a.limbs + 1 + j;
        for (i64 i = first; i < last; i += Team::LANES) low += u32(flow(a, i, j)), high += flow(a, i, j) >> 32;
        add_to(total, low, team), add_to(total + 1, high, team);
    }
}

// Write the new level, in the order of first appearance.
STEP void gather(const LevelArgs& a, i64 part, Team team, u64*) {
    const i64 size = children_to_a_part(a), words = a.emit.layout.words;
    const i64 last = least(a.report[CHILDREN], (part + 1) * size);
    if (part * size >= last) return;
    u64 made = sum_of(a.leaders, part, team);
    for (i64 first = part * size; first < last; first += Team::LANES) {
        const i64 i = first + team.lane;
        u64* slot = slot_at(a, i < last ? a.slot[i] : 0);
        const bool leads = i < last && *(u32*)slot == i;
        const Sums sums = team.add(leads);
        if (leads) {
            const u64 to = ((u32*)slot)[1] = made + sums.before;
            for (i64 w = 0; w < words; w++) a.merged[to * words + w] = a.images[i * words + w];
            if (a.soft) a.merged[(to + 1) * words - 1] = slot[LAST_WORD];
            for (i64 j = 0; j < a.new_limbs; j++)
                a.new_ways[to * a.new_limbs + j] = j < a.limbs ? slot[SUMS + j] : slot[SUMS + j - 1] >> 32;
        }
        made += sums.all;
    }
}

// For a caller that keeps the edges: they go in arrays of their own size.
STEP void link(const LevelArgs& a, i64 i) {
    a.source[i] = a.emit.source[i], a.placement[i] = a.emit.placement[i];
    a.target[i] = ((u32*)slot_at(a, a.slot[i]))[1];
}

}  // namespace level

TEAMS(level_emit, LevelArgs, level::emit)
TEAMS(level_claim, LevelArgs, level::claim)
TEAMS(level_gather, LevelArgs, level::gather)
EACH(level_link, LevelArgs, level::link)
