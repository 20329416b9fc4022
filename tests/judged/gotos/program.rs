//! Writes the programs. Nothing in them is undefined, and each jump backwards costs fuel, so they end.

use crate::mutation::Random;

pub(super) const THREADS: usize = 8;
pub(super) const RESULTS: usize = 16;

const FUNCTIONS: usize = 3;

const START: &str = "\
typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned u32;
typedef unsigned long long u64;
typedef struct { u8 byte; short half; u32 words[4]; u64 wide; } Record;
typedef union { u32 words[4]; u16 halves[8]; u8 bytes[16]; u64 wides[2]; } Overlay;
typedef struct { u32 *words; u32 count; } View;
static const u16 primes[8] = {2, 3, 5, 7, 11, 13, 17, 19};
";

/// `p`, `q` and each view always lead to four words.
const LOCALS: &str = "\
    u32 b = a * 2654435761u, c = b >> 7, fuel = 12, own[8] = {1, 2, 3, a, 5, 6, 7, 8}, *q = own;
    u64 w = (u64)a << 29 | b;
    signed char k = b;
    Record records[2] = {{1, -2, {3, 4, 5, b}, 7}};
    Overlay overlay = {{a, b, c}};
    View views[2] = {{own, 1}, {p, 2}};
";

const END: &str = "\
#ifdef NATIVE
#include <stdio.h>
int main(void) {
    for (u32 thread = 0; thread < THREADS; thread++) {
        u32 results[RESULTS] = {0};
        results[RESULTS - 1] = f0(thread, results);
        fwrite(results, 4, RESULTS, stdout);
    }
}
#else
#include <hlslc_shader.h>
void shader(void) {
    HLSL_COMPUTE(THREADS, 1, 1);
    HLSL_INPUT(uint, thread, SV_GroupIndex);
    HLSL_BUFFER(uint, all, u0);
    all[thread * RESULTS + RESULTS - 1] = f0(thread, all + thread * RESULTS);
}
#endif
";

// In these, `#` is an expression, `$` a place, and `@` a pointer to four words.

const PLACES: [&str; 17] = [
    "a",
    "a",
    "b",
    "b",
    "c",
    "c",
    "w",
    "k",
    "p[b & 3]",
    "q[1]",
    "own[c & 7]",
    "records[a & 1].half",
    "records[1].byte",
    "records[c & 1].wide",
    "overlay.bytes[a & 15]",
    "overlay.halves[3]",
    "views[b & 1].words[a & 3]",
];

const POINTERS: [&str; 7] =
    ["p", "q", "own", "(own + (# & 3))", "records[# & 1].words", "overlay.words", "views[# & 1].words"];

const EXPRESSIONS: [&str; 19] = [
    "(# + #)",
    "(# - #)",
    "(# * #)",
    "(# ^ #)",
    "(# | #)",
    "(# < #)",
    "((int)# < (int)#)",
    "((u32)# << (# & 31))",
    "((int)# >> (# & 31))",
    "((u32)# / ((u8)# + 1))",
    "((short)# % ((u8)# + 1))",
    "(# & 1 ? # : #)",
    "(u32)(w >> (# & 63))",
    "(u32)((u64)(u32)# * (u32)# >> 32)",
    "(u32)((long long)w / ((u16)# + 1))",
    "primes[# & 7]",
    "__builtin_popcount(#)",
    "__builtin_bswap32(#)",
    "(p == q)",
];

const STATEMENTS: [&str; 14] = [
    "$ = #;",
    "$ = #;",
    "$ += #;",
    "$ ^= #;",
    "a = a * 31 + #;",
    "w = w * 1000003 + #;",
    "q = @;",
    "q = # & 2 ? @ : @;",
    "views[# & 1].words = @;",
    "views[a & 1] = views[b & 1];",
    "records[a & 1] = records[c & 1];",
    "__builtin_memmove(@, @, # % 17u);",
    "__builtin_memset(@, #, 16);",
    "for (u32 *r = @, *end = r + (# & 3); r <= end; r++) b += *r;",
];

pub(super) fn write(seed: u64) -> String {
    let mut writer = Writer(Random(seed));
    let functions: String = (0..FUNCTIONS).rev().map(|number| writer.function(number)).collect();
    format!("enum {{ THREADS = {THREADS}, RESULTS = {RESULTS} }};\n{START}\n{functions}{END}")
}

struct Writer(Random);

impl Writer {
    /// It calls only those with higher numbers.
    fn function(&mut self, number: usize) -> String {
        let (labels, mut text) = (4 + self.0.below(6), format!("static u32 f{number}(u32 a, u32 *p) {{\n{LOCALS}"));
        let call = (number + 1 < FUNCTIONS).then(|| self.0.below(labels));
        for label in 0..labels {
            text += &format!("L{label}:\n    c = c * 7 + {label};\n");
            for _ in 0..self.0.below(3) {
                let statement = self.choose(&STATEMENTS);
                text += &format!("    {}\n", self.fill(statement, 2));
            }
            if call == Some(label) {
                text += &self.fill(&format!("    {{ u32 result = f{}(#, @); b ^= result; }}\n", number + 1), 1);
            }
            let jump = match self.0.below(6) {
                0 => format!(
                    "switch (# & 7) {{ case 1: {} case 2: case 5: {} case 3: a++; }}",
                    self.jump(label, labels),
                    self.jump(label, labels)
                ),
                1 => format!("if (# & 1) {} else if (# & 4) {}", self.jump(label, labels), self.jump(label, labels)),
                2 if number > 0 => "if (# % 7 == 3) return c;".into(),
                _ => format!("if ((c >> 2 ^ #) & 1) {}", self.jump(label, labels)),
            };
            text += &format!("    {}\n", self.fill(&jump, 1));
        }
        let summary =
            "own[a & 7] ^ overlay.words[b & 3] ^ records[c & 1].words[a & 3] ^ records[1].half ^ records[0].wide";
        let stores = if number == 0 {
            "p[4] = a, p[5] = b, p[6] = c, p[7] = w, p[8] = w >> 32, p[9] = k, p[10] = fuel;"
        } else {
            ""
        };
        text + &format!("L{labels}:\n    {stores}\n    return c + *q + ({summary});\n}}\n\n")
    }

    fn jump(&mut self, from: usize, labels: usize) -> String {
        match self.0.below(labels + 1) {
            to if to > from => format!("goto L{to};"),
            to => format!("{{ if (fuel) {{ fuel--; goto L{to}; }} }}"),
        }
    }

    fn choose(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.0.below(choices.len())]
    }

    fn fill(&mut self, pattern: &str, depth: u32) -> String {
        let mut filled = String::new();
        for letter in pattern.chars() {
            let inner = match letter {
                '#' if depth > 0 && self.0.below(4) > 0 => self.choose(&EXPRESSIONS),
                '#' if self.0.below(5) == 0 => self.choose(&["0", "1", "7", "255", "0x80000000", "-3"]),
                '#' | '$' => self.choose(&PLACES),
                '@' => self.choose(&POINTERS),
                _ => {
                    filled.push(letter);
                    continue;
                }
            };
            filled += &self.fill(inner, depth.saturating_sub(1));
        }
        filled
    }
}
