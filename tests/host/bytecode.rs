//! Guards the mechanisms that speed rests on, by what they leave in the bytecode and not by time.

use spirloom::Program;

use crate::setup;

/// The instructions that run for each chunk.
fn body(program: &Program, kernel: &str) -> Vec<String> {
    let listing = program.bytecode(kernel).unwrap();
    listing.lines().skip_while(|line| !line.starts_with("each chunk")).skip(1).map(|line| line[7..].into()).collect()
}

#[test]
fn an_elementwise_kernel_makes_one_pass_over_its_lanes() {
    let body = body(&setup().1, "scale");
    let has = |words: &str| body.iter().filter(|line| line.contains(words)).count();
    assert_eq!(has("Survey"), 0, "{body:#?}");
    assert_eq!((has("= FMul.32 *v"), has("Together.2")), (1, 1), "{body:#?}");
    assert_eq!(body.iter().filter(|line| line.starts_with(['v', 'w'])).count(), 2, "{body:#?}");
}

#[test]
fn a_counter_stays_uniform_in_a_divergent_loop() {
    let body = body(&setup().1, "sums");
    assert!(
        body.iter().any(|line| line.starts_with('u') && line.contains("= Add.32") && line.ends_with(", 1")),
        "{body:#?}"
    );
    let repeat = body.iter().position(|line| line.starts_with("Repeat")).unwrap();
    let split = body.iter().position(|line| line.starts_with("SplitIf")).unwrap();
    assert!(!body[split..repeat].iter().any(|line| line.contains("Load") || line.contains("Copy")), "{body:#?}");
}
