//! Random programs must write the same outputs before and after they are optimised.

mod generator;
mod interpreter;

use hlslc_base::Diagnostics;
use hlslc_ir::print;

/// Set `HLSLC_RANDOM_PROGRAMS` for a longer run.
#[test]
fn optimising_keeps_the_meaning() {
    let count = std::env::var("HLSLC_RANDOM_PROGRAMS").map_or(100, |count| count.parse().unwrap());
    for seed in 0..count {
        let before = generator::program(seed);
        hlslc_ir::verify(&before).unwrap();
        let (mut after, mut diagnostics) = (before.clone(), Diagnostics::default());
        hlslc_opt::optimize(&mut after, &Default::default(), &mut diagnostics);
        let context = || format!("seed {seed}:\n{}\nbecame\n{}", print(&before), print(&after));
        assert_eq!((diagnostics.as_slice(), hlslc_ir::verify(&after)), (&[][..], Ok(())), "{}", context());
        for input in [0, 1, 2, 7, 0x8000_0003, 0xffff_fffe] {
            assert_eq!(interpreter::run(&before, input), interpreter::run(&after, input), "{}", context());
        }
    }
}
