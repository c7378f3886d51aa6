// A buffer of structs. Its first contents are an expression of the index i.
typedef struct {
    float2 place, speed;
    ulong id;
} Particle;

kernel void fall(global Particle* particles, float dt)
{
    global Particle* p = &particles[get_global_id(0)];
    p->speed.y -= 10 * dt;
    p->place += p->speed * dt;
    if (p->place.y < 0) p->speed.y = fabs(p->speed.y);
}
