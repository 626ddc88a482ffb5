//! What the compiler says about each mistake. `TRYBUILD=overwrite` updates the expected output.

#[test]
#[rustversion::attr(not(stable(1.95)), ignore = "the compiler's wording changes between versions")]
fn errors() {
    trybuild::TestCases::new().compile_fail("ui/*.rs");
}
