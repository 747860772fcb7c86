// cl-std: CL3.0
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define JOIN(a, b) a##b
#define SHOW(format, ...) printf(#format "\n", ##__VA_ARGS__)
#if defined(cl_khr_fp64) && (1 << 4) / 2 == 8
typedef double real;
#else
typedef float real;
#endif
typedef struct node { global struct node *next; union { int i; float2 v; }; char name[3]; } Node;
struct __attribute__((packed)) Tight { char c; long n; };
enum Kind { FIRST = 1, SECOND };
constant int table[2][3] = {{1, 2}, [1][1] = 5};
constant int *constant cursor = &table[1][1];
constant sampler_t nearest = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
atomic_int total = 0;

__attribute__((overloadable)) static Node twice(Node n) { n.i *= 2; return n; }
inline real scale(real x, const int *by) { return by ? x * *by : -x; }

kernel __attribute__((reqd_work_group_size(4, 1, 1)))
void everything(global Node *nodes, read_only image2d_t image, local float4 *restrict tile, struct Tight tight) {
    local half shared[4];
    size_t id = get_global_id(0);
    int count = *cursor, steps[] = {count, sizeof(Node), 'a'};
    for (uint i = 0; i < 3 && count != SECOND; ++i) {
        switch (steps[i]) {
            case FIRST ... 3: continue;
            default: count += ({ int t = i; t > 1 ? t : (int)tight.n; });
        }
        if (count < 0) goto done; else if (!nodes->next) break;
    }
    do shared[id % 4] = 0.5h; while (0);
    tile[id].xz = JOIN(convert_, float2)((int2)(count, 1) << 2) + read_imagef(image, nearest, (int2)(id)).hi;
    barrier(CLK_LOCAL_MEM_FENCE);
    nodes[id] = twice((Node){.v = vload2(0, (local float *)tile), .name = "ab"});
    atomic_fetch_add(&total, as_int((float)scale(sub_group_reduce_add(1.0), &count)));
done:
    SHOW(%d %v4hlf, count, count ? tile[0] : fmax(tile[1], 0.0f));
}
