// Four shapes on a tiled floor, found by marching rays through a field of distances.
//
//   hlslc -T vs_6_0 -E cover scene.hlsl
//   hlslc -T ps_6_0 -E paint scene.hlsl

cbuffer View : register(b0) {
    float aspect;
};

static const float3 Sun = normalize(float3(-0.5, 0.8, -0.45));
static const float3 Sky = float3(0.62, 0.74, 0.90);
static const float3 Colors[4] = { { 0.85, 0.12, 0.08 }, { 0.95, 0.55, 0.04 }, { 0.05, 0.50, 0.25 }, { 0.08, 0.22, 0.80 } };
static const float Far = 12;

struct Corner {
    float4 position : SV_Position;
    float2 screen : TEXCOORD0;
};

// One triangle that covers the picture.
Corner cover(uint index : SV_VertexID) {
    Corner corner;
    corner.screen = float2(index & 1, index >> 1) * 4 - 1;
    corner.position = float4(corner.screen, 0, 1);
    return corner;
}

float3 turn(float3 p, float angle) {
    float s, c;
    sincos(angle, s, c);
    return float3(mul(float2x2(c, -s, s, c), p.xz), p.y).xzy;
}

int nearestShape(float3 p) {
    return clamp(int(floor(p.x / 1.6 + 2)), 0, 3);
}

float distanceToShape(int shape, float3 p) {
    p -= float3((shape - 1.5) * 1.6, 0.55, 0);
    switch (shape) {
    case 0:
        return length(p) - 0.55;
    case 1:
        return length(max(abs(turn(p, 0.7) + float3(0, 0.1, 0)) - 0.37, 0)) - 0.08;
    case 2:
        p = turn(p, -0.6);
        return length(float2(length(p.xy) - 0.38, p.z)) - 0.17;
    default:
        return dot(abs(turn(p - float3(0, 0.1, 0), 0.1)), 0.577) - 0.375;
    }
}

float distanceToShapes(float3 p) {
    float nearest = Far;
    for (int shape = 0; shape < 4; shape++)
        nearest = min(nearest, distanceToShape(shape, p));
    return nearest;
}

bool march(float3 origin, float3 direction, out float travelled) {
    travelled = 0;
    for (int i = 0; i < 96 && travelled < Far; i++) {
        float room = distanceToShapes(origin + direction * travelled);
        if (room < 0.001)
            return true;
        travelled += room;
    }
    return false;
}

float sunlight(float3 p) {
    float light = 1;
    for (float travelled = 0.02; travelled < 3 && light > 0;) {
        float room = distanceToShapes(p + Sun * travelled);
        light = min(light, 12 * room / travelled);
        travelled += max(room, 0.02);
    }
    return saturate(light);
}

float3 shade(float3 origin, float3 direction) {
    float travelled;
    float3 color, normal = float3(0, 1, 0);
    float toFloor = -origin.y / direction.y;
    bool isShape = march(origin, direction, travelled) && travelled < toFloor;
    float3 p = origin + direction * (isShape ? travelled : toFloor);
    if (isShape) {
        int shape = nearestShape(p);
        const float2 e = float2(0.002, 0);
        float3 beside = { distanceToShape(shape, p + e.xyy), distanceToShape(shape, p + e.yxy), distanceToShape(shape, p + e.yyx) };
        normal = normalize(beside - distanceToShape(shape, p));
        color = Colors[shape];
    } else {
        int2 tile = floor(turn(p, 0.5).xz);
        color = (tile.x ^ tile.y) & 1 ? 0.55 : 0.7;
    }
    float light = saturate(dot(normal, Sun)) * sunlight(p);
    float gleam = isShape ? pow(saturate(dot(reflect(direction, normal), Sun)), 40) : 0;
    return color * (Sky * (0.25 + 0.1 * normal.y) + light * 0.85) + gleam * light;
}

float4 paint(Corner corner) : SV_Target {
    const float3 eye = { 0, 3.2, -6.5 };
    const float3 forward = normalize(float3(0, 0.45, 0) - eye), right = { 1, 0, 0 };
    float2 pixel = float2(ddx(corner.screen.x), ddy(corner.screen.y));
    float3 sum = 0;
    for (int i = 0; i < 4; i++) {
        float2 screen = (corner.screen + pixel * (float2(i & 1, i >> 1) - 0.5) / 2) * float2(aspect, 1);
        sum += shade(eye, normalize(forward * 7 + right * screen.x + cross(forward, right) * screen.y));
    }
    return float4(sum / 4, 1);
}
