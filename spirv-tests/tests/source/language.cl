// Corners of the language that the corpus does not reach. Each kernel gets a buffer of zeros, and writes the line of
// its first check that fails. The expected values follow from C99 and the OpenCL C specification.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define KERNEL(name) kernel void name(global int *out) { int zero = out[1], one = zero + 1;
#define END }
#define CHECK(...) if (!(__VA_ARGS__) && !*out) *out = __LINE__
#define SAME(a, ...) CHECK(all((a) == (__VA_ARGS__)))
#define OWN __attribute__((overloadable))

typedef struct { char tag; float4 v; short tail; } Padded;
typedef struct __attribute__((packed)) { char tag; int n; short tail[3]; } Packed;
typedef struct { char a; int b __attribute__((aligned(32))); Packed c; } Aligned;
typedef union { uchar bytes[12]; float3 v; ulong wide; struct { char a; int b; } parts; } Mixed;
typedef struct { int kind; union { int i; struct { short lo, hi; }; }; int last; } Anonymous;
#pragma pack(push, 2)
typedef struct { char a; long b; } ByPragma;
#pragma pack(pop)
struct Link { struct Link *next; int value; };
enum Signed { BELOW = -2, ABOVE = BELOW + 5, NEXT };

KERNEL(layout)
    CHECK(sizeof(Padded) == 48 && sizeof(Packed) == 11 && sizeof(Aligned) == 64 && sizeof(Mixed) == 16);
    CHECK(sizeof(ByPragma) == 10 && __alignof__(Aligned) == 32 && sizeof(char3) == 4 && vec_step(int3) == 4);
    CHECK(__builtin_offsetof(Aligned, c.tail[2]) == 45 && (size_t)&((Padded *)0)->tail == 32);
    Aligned many[2] = {{1, 2, {3, 4, {5, 6, 7}}}, {8, 9, {10, 11, {12, 13, 14 + zero}}}};
    CHECK(many[one].c.n == 11 && many[one].c.tail[2] == 14 && ((char *)many)[64 + 32] == 9 && many[zero].b == 2);
    Packed copy = many[one].c;
    CHECK(copy.tag == 10 && copy.tail[one] == 13);
    Mixed m = {.wide = 0x0807060504030201 + zero}, n = m;
    CHECK(n.bytes[2] == 3 && n.parts.b == 0x08070605);
    Anonymous a = {.lo = 1, .hi = 2, 3};
    CHECK(a.kind == 0 && a.i == 0x20001 && a.last == 3);
    struct Link second = {0, 20}, first = {&second, 10};
    CHECK(first.next->value == 20 && !first.next->next && NEXT == 4 && (enum Signed)BELOW < zero);
END

constant int grid[][3] = {1, 2, 3, {4}, [3][1] = 9, 10, 11};
constant char words[][4] = {"ab", {"cde"}, "fghi"};
constant Mixed mixed[2] = {{.parts = {1, 2}}, {{3, 4}}};
constant Padded padded = {'a', (float4)(1, 2, (float2)(3, 4)) * 2, -1};
constant int *constant middle = &grid[1][0] + 2;
constant struct { constant char *text; constant Padded *to; } named[] = {{"one", 0}, {"three" + 2, &padded}};
constant long sparse[70000] = {[3] = 1, [69999] = 2};
constant int ranged[8] = {[1 ... 5] = 7, [3] = 1};
constant int COUNT = 2 * 3;
constant float2 spread[2] = {1, {2, 3}};

KERNEL(initializers)
    CHECK(sizeof grid == 5 * 12 && grid[one][0] == 4 && grid[one][1] == 0 && grid[3][one] == 9 && grid[4][zero] == 11);
    CHECK(sizeof words == 12 && words[zero][2] == 0 && words[one][2] == 'e' && words[2][3 * one] == 'i');
    CHECK(mixed[zero].parts.b == 2 && mixed[one].bytes[1] == 4 && mixed[one].bytes[11] == 0);
    SAME(padded.v, (float4)(2, 4, 6, 8));
    CHECK(middle[-2] == 4 && *named[one].text == 'r' && named[one].to->tail == -1 && !named[zero].to);
    CHECK(sparse[3 * one] == 1 && sparse[69999 * one] == 2 && sparse[500 * one] == 0);
    CHECK(ranged[zero] == 0 && ranged[2 * one] == 7 && ranged[3 * one] == 1 && ranged[5 * one] == 7);
    SAME((float4)(spread[zero], spread[one]), (float4)(1, 1, 2, 3));
    for (int turn = 0; turn < 2; turn++) {
        int fresh[COUNT] = {[2] = turn, 5};
        CHECK(fresh[zero] == 0 && fresh[2] == turn && fresh[3] == 5);
        fresh[zero] = 9;
    }
    char text[] = "a\x41\101\n" "\\";
    CHECK(sizeof text == 6 && text[one] == 'A' && text[2] == 65 && text[4] == 92 && '\377' == -1);
    __builtin_memset(text + one, 0, 1);
    __builtin_memcpy(text + 3, words[one], 2);
    CHECK(text[0] == 'a' && text[1] == 0 && text[2] == 'A' && text[4] == 'd');
    int *literal = (int[]){one, 2, 3};
    literal[one] += 5;
    CHECK(literal[0] + literal[1] == 8 && (Padded){.tail = one}.tail == 1);
END

KERNEL(vectors)
    int4 v = (int4)(1, 2, 3, 4) + zero;
    v.wx = v.xw;
    v.hi.x += 10;
    v.even *= 2;
    SAME(v, (int4)(8, 2, 26, 1));
    vstore4((int4)(0), 1, out);
    global int4 *shared = (global int4 *)out + 1;
    shared->zx = (int2)(5, 6);
    shared->s3++;
    SAME(*shared, (int4)(6, 0, 5, 1));
    SAME((int4)(1, 0, -1, 0) * one ? (float4)(1) : 2.0f, (float4)(2, 2, 1, 2));
    SAME((uchar4)(129) << (uchar4)(1, 9, 8, 7) * (uchar)one, (uchar4)(2, 2, 129, 128));
    SAME(!(float2)(zero, one), (int2)(-1, 0));
    SAME((long2)(one, 0) && (long2)(2, 2), (long2)(-1, 0));
    SAME((uchar2)true, (uchar2)(255));
    SAME(as_uchar4(0x04030201 + zero).wzyx, (uchar4)(4, 3, 2, 1));
    SAME(as_int3((float4)(1, 2, zero, 4)), (int3)(0x3f800000, 0x40000000, 0));
    float3 three = (float3)(1, 2, 3);
    three.hi = (float2)(7, 8);
    CHECK(three.z == 7 && three[one] == 2 && (int8)(v, v).s6 == 26 && (float4)(one).w == 1);
END

KERNEL(arithmetic)
    CHECK((1 << 33 * one) == 2 && (1L << 33 * one) == 0x200000000 && (-8 >> one) == -4 && (char)one << 8 == 256);
    CHECK((-one < 1u) == 0 && -one < 1L && -7 / (2 * one) == -3 && -7 % (2 * one) == -1 && 0xffffffff + one == 0);
    CHECK(sizeof 2147483648 == 8 && sizeof 0x80000000 == 4 && sizeof(1 ? 'a' : 1.0) == 8 && 010 == 8);
    CHECK(0x1.8p1f == 3 && 0x1p-149f > 0);
    CHECK(as_uint(0x1.000001p0f) == 0x3f800000 && as_uint(0x1.0000011p0f) == 0x3f800001);
    CHECK(0.1f + 0.2f == 0.1f * one + 0.2f && (float)16777217 == (float)(16777216 + one));
    CHECK(1.0h / 3 == 1.0h / (3 * one));
    uchar small = 250;
    small += 10;
    bool truth = 256 * one;
    truth++;
    float f = 7;
    int i = 7;
    i *= 1.5f;
    f /= 2;
    CHECK(small == 4 && truth == 1 && (bool)0.25f && i == 10 && f == 3.5f && (zero ?: 4) == 4);
    int cells[4] = {1, 2, 3, 4}, *p = cells, at = 0;
    cells[at++] += 5;
    *++p = 9;
    CHECK(at == 1 && cells[0] == 6 && 1 [cells] == 9 && &cells[3] - p == 2 && p > cells && (p - 1u)[0] == 6);
    CHECK(isnan(NAN) && isinf(INFINITY) && NAN != NAN && M_PI_F == 3.14159274f && FLT_MIN == 0x1p-126f);
    CHECK(__builtin_clz(one) == 31 && __builtin_bswap32(one) == 1 << 24 && __builtin_fabsf(-one) == 1);
    CHECK(get_local_size(3 * one) == 1 && get_global_id(7) == 0 && _Generic(f, int: 0, float: 1, default: 0));
END

int copied(int count) {
    int done = 0, turns = (count + 3) / 4;
    switch (count % 4) {
        case 0: do { done++;
        case 3: done++;
        case 2: done++;
        case 1: done++;
        } while (--turns > 0);
    }
    return done;
}

int classify(long x) {
    switch (x) {
        default: return 0;
        case -5 ... 5: return 1;
        case 0x100000000: return 2;
    }
}

int backwards(int x) {
    goto later;
earlier:
    return x * 2;
later:
    x += ({ if (x > 9) return -1; 3; });
    goto earlier;
}

KERNEL(control)
    CHECK(copied(7 * one) == 7 && copied(8 * one) == 8 && backwards(one) == 8 && backwards(10 * one) == -1);
    CHECK(classify(-5 * one) == 1 && classify(6 * one) == 0 && classify((long)one << 32) == 2);
    int calls = 0, sum = 0;
    CHECK((zero && ++calls) == 0 && (one || ++calls) && (one ? 5 : ++calls) == 5 && sizeof(++calls) && calls == 0);
    for (int i = 0; i < 9; i++) {
        switch (i) { case 1: continue; case 2: break; }
        sum += ({ __typeof__(i) twice = 2 * i; if (i == 4) break; twice; });
    }
    CHECK(sum == 10);
END

Padded changed(Padded p, int by) { p.tail += by; return p; }
OWN int min(int a, int b, int c) { return min(min(a, b), c); }
OWN int which(float x) { return 1; }
OWN int which(int x) { return 2; }
OWN int which(global int *x) { return 3; }
OWN int which(int4 x) { return 4; }
float length(Padded p) { return p.tail; }
__inline__ int rows(int (*__restrict__ table)[2], int row[static 2]) { return table[1][0] + row[1]; }
kernel void called(global int *out) { out[2] = 6; }

KERNEL(functions)
    Padded p = padded, q = changed(p, 3);
    CHECK(p.tail == -1 && q.tail == 2 && changed(padded, one).tail == 0 && (zero ? p : padded).tag == 'a');
    p = q = changed(q, one);
    CHECK(p.tail == 3 && length(p) == 3 && min(5, one, 3) == 1 && min(2u, 3u) == 2);
    CHECK(which(1.0f) == 1 && which((char)1) == 2 && which(out) == 3 && which((int4)1) == 4);
    int table[2][2] = {1, 2, 3, 4};
    called(out);
    CHECK(rows(table, *table) == 5 && out[2] == 6 && __func__[0] == 'f');
END

typedef float4 Loose __attribute__((aligned(4)));
typedef int Strict __attribute__((aligned(16)));
typedef struct { int x, y; } Point;
typedef struct __attribute__((packed)) { char tag; Point point; } Tagged;
typedef union { int i; float f; } Either;
#define TWO 2
#pragma pack(push, TWO)
typedef struct { char a; int b; } ByMacro;
#pragma pack(pop)
constant Point points[2][4] = {[0 ... 1][1 ... 3] = {1, 2}, [1][2 ... 3].y = 5, [0][2] = {7}};
constant Either either = (Either)1.0f;
constant ushort pair[] = u"é\U0001F600" "z";
float fabs(float);
int sum_of(Point p) { return p.x + p.y; }

KERNEL(extensions)
    CHECK(points[zero][0].y == 0 && points[zero][1].y == 2 && points[zero][2].y == 0 && points[zero][3].x == 1);
    CHECK(points[one][1].y == 2 && points[one][2].x == 1 && points[one][2].y == 5 && points[one][3].y == 5);
    int calls = 0;
    Point made[3] = {[0 ... 2] = {++calls, 4}};
    CHECK(calls == 1 && made[zero].x == 1 && made[one].y == 4 && either.i == 0x3f800000 && ((Either)one).i == 1);
    CHECK(sizeof pair == 10 && pair[zero] == 0xe9 && pair[one] == 0xd83d && pair[2] == 0xde00 && pair[3] == 'z');
    CHECK(L'é' == 0xe9 && sizeof u'a' == 2 && U'\xffffffff' > 0 && L'\xffffffff' < 0 && sizeof u8"é" == 3);
    CHECK(_Alignof(Loose) == 4 && _Alignof(Strict) == 16 && sizeof(ByMacro) == 6 && fabs(-one) == 1);
    __typeof__(*out) *same = out + 5, copy = one;
    *(global Loose *)same = (float4)(copy);
    CHECK(out[5] == 0x3f800000 && out[8] == 0x3f800000 && ((global Loose *)same)->w == 1);
    Tagged tagged[2] = {{1, {2, 3}}, {4, {5, 6}}};
    Point taken = tagged[one].point;
    CHECK(taken.y == 6 && sum_of(tagged[zero].point) == 5 && (tagged[zero].point = taken).x == 5);
    struct { Point at; Either e; } kept = {.at = taken, .at.x = 1};
    union { Point p; int all[2]; } switched = {.all = {1, 2}, .p.x = 5};
    CHECK(kept.at.x == 1 && kept.at.y == 6 && switched.all[zero] == 5 && switched.all[one] == 0);
    int4 v = zero;
    v.zw[1] = 3;
    SAME(v, (int4)(0, 0, 0, 3));
END

KERNEL(gnu_functions)
    int i;
    uchar small;
    long wide;
    ulong widest;
    CHECK(__builtin_add_overflow(INT_MAX, one, &i) && i == INT_MIN && !__builtin_sadd_overflow(-one, INT_MAX, &i));
    CHECK(!__builtin_add_overflow(256u, -one, &small) && small == 255 && __builtin_sub_overflow(zero, 1, &small));
    CHECK(__builtin_add_overflow(ULONG_MAX, one, &widest) && !widest && !__builtin_add_overflow(1UL, -one, &widest));
    CHECK(!__builtin_sub_overflow(zero, 1UL << 63, &wide) && wide == LONG_MIN);
    CHECK(__builtin_sub_overflow(zero, LONG_MIN, &wide) && !__builtin_sub_overflow(zero, LONG_MIN, &widest));
    CHECK(!__builtin_mul_overflow(-one, 1UL << 63, &wide) && __builtin_smull_overflow(-one, LONG_MIN, &wide));
    CHECK(__builtin_mul_overflow(ULONG_MAX, ULONG_MAX + zero, &wide) && wide == 1);
    CHECK(!__builtin_mul_overflow(-3, -5 * one, &small) && small == 15);
    CHECK(__builtin_mul_overflow(1 << 16, one << 15, &i) && i == INT_MIN);
    CHECK(__builtin_ffs(zero) == 0 && __builtin_ffs(-8 * one) == 4 && __builtin_ffsl((long)one << 40) == 41);
    CHECK(__builtin_parity(7 * one) == 1 && __builtin_parityl(-one) == 0 && __builtin_rotateright8(one, 1) == 128);
    char text[32 - __builtin_clz(200)] = "abcdefg";
    CHECK(sizeof text == 8 && __builtin_ctzl(1L << 40) == 40 && __builtin_popcount(-1) == 32);
    __builtin_memmove(text + one, text, 3 * one);
    __builtin_memmove(text + 4, text + 5, 2 * one);
    CHECK(__builtin_memset(text + 6, 0x100 + 'x', one) == text + 6 && __builtin_memset(text, 1, zero));
    CHECK(__builtin_memcmp(text, "aabcfgx", 8) == 0 && __builtin_memcmp(text, "ab\0", 3 * one) < 0);
    CHECK(__builtin_memcmp("\377", text, one) > 0 && __builtin_memcmp(text, "z", zero) == 0);
END

#if __OPENCL_C_VERSION__ >= 200
int counter = 4, *to_counter = &counter;
atomic_int ticket = ATOMIC_VAR_INIT(2);
int next(void) { static int last = 10; return ++last; }

KERNEL(generic_pointers)
    local int shared;
    int own = 1, *any = one ? (int *)&shared : &own;
    *any = 8;
    CHECK(shared == 8 && to_local(any) == &shared && !to_global(any) && to_global(to_counter) && any != NULL);
    CHECK(++*to_counter == 5 && counter == 5 && next() == 11 && next() == 12);
    int expected = 3;
    atomic_int mine;
    atomic_init(&mine, one);
    CHECK(atomic_fetch_add(&mine, 2) == 1 && atomic_load(&mine) == 3);
    CHECK(!atomic_compare_exchange_strong(&ticket, &expected, 7) && expected == 2);
    CHECK(atomic_compare_exchange_strong(&ticket, &expected, 7) && atomic_load(&ticket) == 7);
    CHECK(atomic_fetch_sub_explicit(&ticket, 2, (memory_order)zero, memory_scope_device) == 7);
END
#endif
