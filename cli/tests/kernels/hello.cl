kernel void hello(void) {
    printf("item %d <\x01>\n", (int)get_global_id(0));
}
