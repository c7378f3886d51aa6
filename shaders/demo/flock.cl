// A flock in which each bird steers by its nearest neighbours, which it finds in a k-d tree.

#include "kd_tree.h"

// The bird itself is one of these.
#define NEIGHBOURS 8
// Birds keep this part of `spacing` between them.
#define ROOM 0.8f
// Without gusts, the flock would end up circling along the edge.
#define GUSTS 0.035f

// `spacing` is the distance between birds if they were spread evenly.
kernel void steer(global const KdTree* tree, global const float2* places, global const float2* headings,
                  global float2* next_headings, float2 world, float2 hawk, float spacing, float phase)
{
    uint me = get_global_id(0);
    float2 place = places[me], heading = headings[me];
    float at[2] = {place.x, place.y};
    KdHit hits[NEIGHBOURS];
    kd_nearest(tree, at, NEIGHBOURS, hits);

    float2 turn = 0;
    for (int i = 0; i < NEIGHBOURS; i++) {
        if (hits[i].id == me) continue;
        float2 towards = (places[hits[i].id] - place) / spacing;
        float crowding = ROOM * ROOM / (dot(towards, towards) + 0.02f);
        turn += 0.05f * headings[hits[i].id] + 0.035f * (1 - crowding) * fast_normalize(towards);
    }

    float2 from_middle = 2 * place / world - 1, from_hawk = place - hawk;
    turn -= 2 * from_middle * max(fabs(from_middle) - 0.8f, 0.0f);
    turn += GUSTS * native_sin((float2)(9 * place.y + 2 * phase, 7 * place.x - 3 * phase));
    turn += fast_normalize(from_hawk) * max(1 - fast_length(from_hawk) / 0.12f, 0.0f);
    next_headings[me] = fast_normalize(heading + turn);
}

kernel void fly(global float2* places, global const float2* headings, float stride)
{
    places[get_global_id(0)] += stride * headings[get_global_id(0)];
}

// Each bird is drawn as a stroke from its tail to its head.
kernel void outline(global const float2* places, global const float2* headings, float2 world, float length,
                    global float4* strokes)
{
    size_t i = get_global_id(0);
    strokes[i] = (float4)((places[i] - length * headings[i]) / world, places[i] / world);
}
