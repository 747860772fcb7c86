//! Indices that are wrong within the bounds of their variable.

use spirloom::check::Class;

use crate::findings;

#[test]
fn an_index_is_followed_through_a_pointer_until_that_is_moved() {
    let table = "int t[4][4] = {0}, *p = &t[0][i % 6];";
    assert_eq!(findings(&format!("{table} data[i] = *p;")), [Class::OutOfBounds]);
    for right in ["if (i % 6 < 4) data[i] = *p;", "if (i % 6 > 3) p -= 2; data[i] = *p;"] {
        assert_eq!(findings(&format!("{table} {right}")), [], "{right}");
    }
    let walk = "int t[4][4] = {0}; for (int *p = &t[0][0]; p < &t[3][4]; p++) data[i] += *p;";
    assert_eq!(findings(walk), []);
}

#[test]
fn only_the_last_array_of_a_struct_may_run_on() {
    let store =
        |member| format!("struct S {{ int a[1], b[1]; }}; if (i == 1) ((global struct S *)data)->{member}[i] = 1;");
    assert_eq!(findings(&store("a")), [Class::OutOfBounds]);
    assert_eq!(findings(&store("b")), []);
}
