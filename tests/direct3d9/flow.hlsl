bool yes = true;
bool no : register(b5) = false;
bool2 pair = { false, true };
int three = 3;
float4 table[4] = { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16 };
static const float2 corners[4] = { 1, 2, 3, 4, 5, 6, 7, 8 };

// vs_1_1 vs_2_0 vs_3_0 ps_2_0 ps_3_0 = 7 5 3 1
float4 static_branches(Inputs i) {
    float4 result = i.n;
    [branch] if (yes) result *= 2;
    [branch] if (no) result = 0;
    [branch] if (!pair.y) result -= 5; else result += 1;
    return result;
}

// vs_2_0 ps_2_0 ps_3_0 = 3 0 1 1
float4 bools_as_numbers(Inputs i) { return float4(yes * i.n.x, no, pair.y, !no && i.x.x > 0); }

// vs_2_0 vs_2_a vs_3_0 ps_3_0 = 24 16 8 0
float4 counted_by_a_uniform(Inputs i) {
    for (int step = 0; step < three; step++) i.n *= 2;
    return i.n;
}

// vs_2_0 vs_3_0 ps_3_0 = 258 257 256 255
float4 as_long_as_one_rep(Inputs i) {
    [loop] for (int step = 0; step < 255; step++) i.n += 1;
    return i.n;
}

// vs_2_a vs_3_0 ps_3_0 = 1003 1002 1001 1000
float4 longer_than_one_rep(Inputs i) {
    [loop] for (int step = 0; step < 1000; step++) i.n += 1;
    return i.n;
}

// vs_3_0 ps_3_0 = 600 599 598 597
float4 long_with_a_break(Inputs i) {
    [loop] for (int step = 0; step < 1000; step++) {
        if (i.n.x >= 600) break;
        i.n += 1;
    }
    return i.n;
}

// vs_2_a vs_3_0 ps_3_0 = 1 2 4 -1
float4 a_loop_that_writes_to_an_array(Inputs i) {
    float powers[4] = { -1, -1, -1, -1 }, power = 1;
    [loop] for (int index = 0; index < i.n.x; index++) {
        powers[index] = power;
        power *= 2;
    }
    return float4(powers[0], powers[1], powers[2], powers[3]);
}

// vs_3_0 ps_3_0 = 8 3 0 0
float4 a_return_from_nested_loops(Inputs i) {
    [loop] for (int outer = 1; outer < 10 * i.n.x; outer++) {
        [loop] for (int inner = 0; inner < outer; inner++) {
            if (inner == i.n.y) continue;
            if (outer * inner == 8 * i.n.x && inner < 4) return float4(outer, inner, 0, 0);
        }
    }
    return -1;
}

// vs_2_0 vs_3_0 ps_2_0 ps_3_0 = 22 24 26 28
float4 indexed_uniforms(Inputs i) { return table[i.n.y] + table[i.n.z + 2]; }

// vkd3d ignores an index into `def` registers, so a vertex shader's form is only checked in a listing.
// ps_2_0 ps_3_0 = 7 8 3 4
float4 an_indexed_constant_array(Inputs i) { return float4(corners[i.n.x], corners[i.n.z]); }

// vs_2_0 vs_3_0 ps_2_0 ps_3_0 = 2 -1.5 0.5 7
float4 indexed_lanes(Inputs i) { return float4(i.x[i.n.x], i.x[i.n.y], i.x[i.n.w], table[1][i.n.y]); }

// ps_2_0 ps_3_0 = discarded
float4 one_negative_lane(Inputs i) { clip(i.x.xwy); return 1; }

// ps_2_0 ps_3_0 = 1 1 1 1
float4 a_discard_that_is_not_reached(Inputs i) {
    if (i.x.x < 0) clip(i.x);
    clip(i.n);
    return 1;
}

// vs_1_1 vs_2_0 ps_2_0 ps_3_0 = 14 16 18 20
float4 bounded_by_an_array(Inputs i) {
    float4 sum = 0;
    for (int row = 1; row < i.n.x; row++) sum += table[row];
    return sum;
}

// vs_1_1 ps_2_0 = 12 8 4 0
float4 bounded_by_a_minimum(Inputs i) {
    for (int step = 0; step < min(three, 4); step++) {
        if (step == i.at.w) continue;
        i.n *= 2;
    }
    return i.n;
}

struct Settings { float3 unused; bool off, on; int2 counts; };
Settings settings = { 0, 0, 0, false, true, 1, 2 };

// vs_2_0 ps_3_0 = 12 8 4 0
float4 members_in_their_own_registers(Inputs i) {
    [branch] if (settings.on) for (int step = 0; step < settings.counts.y; step++) i.n *= 2;
    return i.n;
}
