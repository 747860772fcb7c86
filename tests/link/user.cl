typedef struct Node { global struct Node* next; int value; } Node;

extern constant int table[4];
constant int* constant table_pointer = &table[0];

int pick(long key, global Node* node);

kernel void use(global int* output, global Node* nodes) {
    size_t i = get_global_id(0);
    output[i] = pick(((long)i << 32) + 1, nodes) + table_pointer[i];
}
