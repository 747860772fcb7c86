typedef struct Node { global struct Node* next; int value; } Node;

constant int table[4] = {100, 200, 300, 400};

int pick(long key, global Node* node) {
    switch (key) {
    case 1: return node->value;
    case 0x100000001: return vload2(1, table).y;
    case 0x200000001: return max((int)get_global_id(0), 1);
    default: return -1;
    }
}
