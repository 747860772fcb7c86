kernel void reloaded(constant int *fixed, global int *changed) {
    int i = get_global_id(0);
    changed[i] = fixed[i] + 1;
    changed[i] = fixed[i] * 10;
}

kernel void in_a_loop(constant int *fixed, global int *changed, int turns) {
    int i = get_global_id(0), k = 0;
    do changed[i] = fixed[i] * 2 + k;
    while (++k < turns);
}

// Neighbouring stores may be done together, but not past a load of what they write.
kernel void between_stores(constant int *fixed, global int *changed) {
    int i = 3 * get_global_id(0);
    changed[i] = i;
    changed[i + 1] = fixed[i] + 1;
    changed[i + 2] = fixed[i + 1] * 2;
}

kernel void through_memory(constant int *fixed, global int *changed, global ulong *kept) {
    int i = get_global_id(0);
    ((global int *global volatile *)kept)[i] = changed + i;
    *((global int *global volatile *)kept)[i] = fixed[i] + 5;
}

typedef struct Node {
    global struct Node *next;
    int value;
} Node;

kernel void tie(global Node *pool, global int *out) {
    int i = get_global_id(0);
    pool[i].next = pool + (i + 2) % get_global_size(0);
    pool[i].value = 100 + i;
}

kernel void walk(global Node *pool, global int *out) {
    out[get_global_id(0)] = pool[get_global_id(0)].next->next->value;
}
