// Conjugate gradients for the steady heat in a square plate with cold edges: A x = b, on a grid of SIDE by SIDE.

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

// Reductions write `curvature` and `next_residual`. Residuals are squared lengths.
typedef struct {
    double curvature, next_residual, residual, first_residual, alpha, beta, iterations;
} State;

// Heat enters around one spot, and leaves around two fixed ones.
kernel void set_sources(global double* b, global double* x, global double* r, global double* p, float2 spot)
{
    int i = get_global_id(0);
    float2 at = ((float2)(i % SIDE, i / SIDE) + 0.5f) / SIDE;
    float3 away = (float3)(fast_distance(at, spot), fast_distance(at, (float2)(0.72f, 0.3f)), fast_distance(at, (float2)(0.58f, 0.74f)));
    b[i] = r[i] = p[i] = dot(native_exp(-200 * away * away), (float3)(1.0f, -0.55f, -0.45f));
    x[i] = 0;
}

kernel void apply_matrix(global const double* p, global double* ap)
{
    int i = get_global_id(0), column = i % SIDE, row = i / SIDE;
    double left = column > 0 ? p[i - 1] : 0, right = column < SIDE - 1 ? p[i + 1] : 0;
    double above = row > 0 ? p[i - SIDE] : 0, below = row < SIDE - 1 ? p[i + SIDE] : 0;
    ap[i] = 4 * p[i] - (left + right + above + below);
}

kernel void choose_step(global State* state)
{
    state->alpha = state->residual / state->curvature;
}

kernel void take_step(global const State* state, global const double* p, global const double* ap, global double* x, global double* r)
{
    size_t i = get_global_id(0);
    x[i] += state->alpha * p[i];
    r[i] -= state->alpha * ap[i];
}

kernel void begin(global State* state)
{
    state->residual = state->first_residual = state->next_residual;
    state->iterations = 0;
}

// Setting `done` makes the GPU skip every iteration still in the queue.
kernel void judge(global State* state, double tolerance, global float* decades, global uint* done)
{
    float ratio = (float)state->next_residual / (float)state->first_residual;
    state->iterations += 1;
    decades[(int)state->iterations] = -0.5f * native_log10(ratio);
    *done = state->next_residual <= tolerance * tolerance * state->first_residual;
    state->beta = state->next_residual / state->residual;
    state->residual = state->next_residual;
}

kernel void turn(global const State* state, global const double* r, global double* p)
{
    size_t i = get_global_id(0);
    p[i] = r[i] + state->beta * p[i];
}
