//! Small random edits to valid shaders. Most make a mistake, and the rest make code that no one would write.

/// Words that change what a declaration or an expression is.
const INTRUDERS: &str = "float float4 int3 uint bool double half float2x3 uint64_t min16float void struct static const \
    out inout precise groupshared row_major [2] [0] [unroll] [loop] 0 -1 1e38 0xffffffff 1.5 true . , ; : ? ( ) { } < > \
    = += << % && ! ~ ++ .x .zyx break continue return discard if else for while switch case default hidden(1)";

const LLVM_INTRUDERS: &str = "i1 i8 i16 i24 i32 i64 i128 half float double ptr void 0 1 -1 3 4 255 4294967295 undef poison null \
    zeroinitializer true add sdiv shl fadd sext trunc bitcast ult sgt , = [ ] < > { } % @";

pub(crate) struct Random(pub(crate) u64);

impl Random {
    pub(crate) fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % limit
    }
}

pub(crate) fn mutate(source: &str, seed: u64) -> String {
    let mut random = Random(seed);
    let (comment, intruders) = if source.starts_with(';') { (";", LLVM_INTRUDERS) } else { ("//", INTRUDERS) };
    let code: Vec<&str> = source.lines().map(|line| line.split(comment).next().unwrap_or(line)).collect();
    let code = code.join("\n");
    let mut pieces = pieces_of(&code);
    let intruders: Vec<&str> = intruders.split_whitespace().collect();
    let solid: Vec<usize> = (0..pieces.len()).filter(|&index| !pieces[index].trim().is_empty()).collect();
    for _ in 0..=random.below(2) {
        let at = solid[random.below(solid.len())];
        // A piece of the same kind is the likeliest to leave the shader valid.
        let kind = |piece: &str| piece.chars().next().map(|first| (first.is_alphabetic(), first.is_numeric()));
        let alike: Vec<&str> =
            solid.iter().map(|&index| pieces[index]).filter(|&each| kind(each) == kind(pieces[at])).collect();
        pieces[at] = match random.below(8) {
            0 => "",
            1..=3 => intruders[random.below(intruders.len())],
            _ => alike[random.below(alike.len())],
        };
    }
    pieces.concat()
}

/// Words, numbers, and single other characters.
fn pieces_of(mut text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    while let Some(first) = text.chars().next() {
        let end = text.find(|letter: char| !letter.is_alphanumeric() && letter != '_').unwrap_or(text.len());
        let (piece, rest) = text.split_at(end.max(first.len_utf8()));
        pieces.push(piece);
        text = rest;
    }
    pieces
}
