// Slang's pointers are buffer device addresses.
struct Node { Node *next; int values[7]; }

[shader("compute")]
[numthreads(7, 1, 1)]
void main(uint3 id : SV_DispatchThreadID, uniform Node *head, uniform Node *last, uniform int *results) {
    int sum = 0;
    for (Node *node = head; node != nullptr; node = node->next) sum = 10 * sum + node->values[id.x];
    *(results + 1 + id.x) = sum - last->values[0];
}
