//! The debugger's expressions have the values that they have in OpenCL C.

#![cfg(all(feature = "source", feature = "printf"))]

use spirloom::check::debug::{Motion, Refusal, Session, Stop};

use crate::Sample;

fn with_variables(ask: impl FnOnce(Stop)) {
    let body = "typedef struct Tag { int a, b; } Pair; Pair pair = {1, 2}; \
        int n = -7; uint u = 0xf0000001; uchar c = 200; long big = 1L << 40; float f = -2.75f; int none; \
        int4 v = (int4)(10, 11, 12, 13); short three[3];
        data[0] = 0;";
    Sample { body, global: 1, local: 1 }.run(&mut Session::new(), |mut launch| {
        launch.advance(u64::MAX).unwrap();
        launch.stop().unwrap().go(Motion::Next(2));
        launch.advance(u64::MAX).unwrap();
        ask(launch.stop().unwrap());
    });
}

#[test]
fn operators_and_casts_give_the_results_of_c() {
    let cases = "u & 0xff = 1; u | 6 = 4026531847; u ^ u = 0; ~u = 268435454; ~n = 6; ~c = -201; u >> 28 = 15; n >> 1 = -4
        c << 4 = 3200; u << 4 = 16; 1 << 31 = -2147483648; 1 << 33 = 2; 1L << 33 = 8589934592; big >> 38 = 4; u + u = 3758096386
        1 | 2 ^ 3 & 4 == 4 = 3; 1 << 2 + 1 < 9 = 1; 6 & 3 && 4 | 0 = 1; n < u = 0; n < c = 1; n < big = 1; -1 < 0xffffffff = 0
        n / 2 = -3; n % 4 = -3; -u = 268435455; 017 + 0b11 + 0X1F = 49; 2147483648 - 1 > -1 = 1; 1u - 2 = 4294967295
        n < 0 ? 1 : 2 = 1; 0 ? 1 : n ? 2 : 3 = 2; 1 ? n : u = 4294967289; 1 ? 3 : f = 3.0; 1 ? 5 : 1 / 0 = 5; 0 ? none : 4 = 4
        (char)c = -56; (uchar)n = 249; (unsigned short)n = 65529; (ulong)n = 18446744073709551609; (int)big = 0; (int)f = -2
        (unsigned)-1 = 4294967295; (bool)0.5 = 1; (float)n / 2 = -3.5; (float)16777217 = 16777216.0; (half)2049 = 2048.0
        (double)0.1f = 0.10000000149011612; 0.1f + 0.2f = 0.3; .5 + 1e1 = 10.5; (n) - 1 = -8; (long int)(c) * -1 = -200
        as_uint(1.0f) = 1065353216; as_float(0x40400000) = 3.0; get_local_id(0) - 1 > 0 = 1
        ((global uchar *)data)[4 * 258] = 2; *(__global const long *)(data + 2) = 12884901890; ((int4 *)data)[2].y = 9
        ((Pair *)data + 3)->b = 7; ((struct Tag *)data)[1] = {a = 2, b = 3}; *(int *)((size_t)data + 20) = 5
        &data[9] - data = 9; (char *)&data[9] - (char *)data = 36; *(2 + data) = 2; (void *)0 == 0 = 1; *(float *)&pair.a > 0 = 1
        sizeof(int) * 2 = 8; sizeof(float3) = 16; sizeof(Pair) = 8; sizeof pair = 8; sizeof(three) / sizeof three[0] = 3
        sizeof(none) = 4; sizeof c + 1 = 2; sizeof(c + 1) = 4; sizeof(char *) = 8; sizeof v.xyz = 16; sizeof(int) - 5 > 0 = 1
        'a' + 1 = 98; ' ' = 32; '\\n' = 10; '\\'' = 39; '\\\\' = 92; '\\0' = 0; '\\101' = 65; '\\xff' = -1; sizeof 'a' = 4
        v.xy = {10, 11}; v.wzz = {13, 12, 12}; v.s30 = {13, 10}; v.hi = {12, 13}; v.odd.x = 11; v.wzyx.lo[1] = 12; v.b = 12
        ((int16 *)data)->sF0 = {15, 0}; ((int8 *)data)->even.hi = {4, 6}";
    with_variables(|stop| {
        for (expression, value) in cases.split([';', '\n']).map(|case| case.split_once(" = ").unwrap()) {
            assert_eq!(stop.evaluate(expression).map(|it| it.to_string()), Ok(value.into()), "{expression}");
        }
    });
}

#[test]
fn what_c_refuses_is_refused() {
    with_variables(|stop| {
        for text in
            ["f & 1", "~f", "1 << f", "data & 3", "-data", "(float)data", "(int *)f", "(Pair)1", "as_int(c)", "+none"]
        {
            assert!(matches!(stop.evaluate(text), Err(Refusal::Other(_))), "{text}");
        }
        for text in ["v.s4", "v.xg", "v.xyzwx", "v.xy.z", "v.xy[2]", "v.xy + 1", "&v.xy", "sizeof(void)"] {
            assert!(matches!(stop.evaluate(text), Err(Refusal::Other(_))), "{text}");
        }
        for text in ["''", "'ab'", "'a", "'é'", r"'\q'", r"'\'", r"'\x100'", "sizeof"] {
            assert!(matches!(stop.evaluate(text), Err(Refusal::Malformed(_))), "{text}");
        }
        for text in ["1 ? 2", "(int)", "n <<", "09", "1 ^^ 2", "99999999999999999999", &"(".repeat(200)] {
            assert!(matches!(stop.evaluate(text), Err(Refusal::Malformed(_))), "{text}");
        }
    });
}
