// Two entry points, which use different bindings.
struct Particle { place: vec3f, mass: f32, speed: vec2f }
struct World { turn: mat3x3f, skew: mat2x2f, step: f32 }

@group(0) @binding(0) var<storage, read_write> particles: array<Particle>;
@group(1) @binding(0) var<uniform> world: World;

fn moved(particle: Particle) -> Particle {
    let speed = world.skew * particle.speed;
    return Particle(world.turn * particle.place + vec3(speed * world.step, 0), particle.mass, speed);
}

@compute @workgroup_size(8)
fn advance(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&particles) {
        particles[id.x] = moved(particles[id.x]);
    }
}

@compute @workgroup_size(1)
fn weigh(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u) {
    particles[group.x].mass *= f32(groups.x);
}
