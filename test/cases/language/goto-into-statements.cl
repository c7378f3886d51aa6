/*case
{ "about": "Jumps into a loop's body, into both arms of an if, from one arm to the other, and into a switch.",
  "buffers": { "in": { "type": "int", "length": 64, "init": "integers(-50,50)" },
               "out": { "type": "int", "length": 256 } },
  "steps": [ { "kernel": "run", "global": [64], "args": ["in", "out"] } ],
  "check": { "out": "exact" } }
case*/
int into_loop(int n)
{
    int i = 0, sum = 0;
    if (n & 1) goto middle;
    for (i = 1; i < 5; i++) {
        sum += 100;
    middle:
        sum += i * n;
        if (sum > 400) continue;
        sum++;
    }
    return sum;
}

int test_at_bottom(int n)
{
    int steps = 0;
    goto test;
body:
    n = n / 2 - 1;
    steps++;
test:
    if (n > 0) goto body;
    return steps;
}

int between_arms(int n)
{
    int trace = 0;
    if (n < -30) goto second;
    if (n > 0) {
        trace = trace * 10 + 1;
        if (n % 3 == 0) goto third;
    first:
        trace = trace * 10 + 2;
    } else if (n > -20) {
        trace = trace * 10 + 3;
    second:
        trace = trace * 10 + 4;
    } else {
        trace = trace * 10 + 5;
    third:
        trace = trace * 10 + 6;
        if (n & 1) goto first;
    }
    return trace;
}

int into_switch(int n)
{
    int trace = 0, rounds = 0;
    if (n > 25) goto inside;
again:
    switch (n & 3) {
    case 0: trace += 1;
    inside: trace *= 3;
        break;
    case 1: trace += 7; n++; goto again;
    case 2: if (rounds++ < 2) goto inside;
    default: trace -= 2;
    }
    do { n += 5; if (++rounds < 4) goto again; } while (0);
    return trace;
}

__kernel void run(__global const int* in, __global int4* out)
{
    int n = in[get_global_id(0)];
    out[get_global_id(0)] = (int4)(into_loop(n), test_at_bottom(n), between_arms(n), into_switch(n));
}
