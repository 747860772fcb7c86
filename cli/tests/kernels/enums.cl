// debug-info: full
enum Turn { LEFT = -1, AHEAD, RIGHT = 7 };

kernel void steer(global int *out) {
    enum Turn turn = out[0] ? LEFT : RIGHT;
    out[0] = turn;
}
