// An array of structs, and short branches.
typedef struct { float height, speed, drag; } Ball;

kernel void bounce(global const Ball *in, global Ball *out, float dt) {
    Ball ball = in[get_global_id(0)];
    ball.speed -= (9.8f + ball.drag * ball.speed) * dt;
    ball.height += ball.speed * dt;
    if (ball.height < 0.0f) ball.height = -ball.height, ball.speed *= -0.75f;
    out[get_global_id(0)] = ball;
}
