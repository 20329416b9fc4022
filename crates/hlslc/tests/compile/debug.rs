//! Debug information.

use std::collections::HashMap;
use std::path::Path;

use hlslc::{Compilation, Options, OutputKind};
use hlslc_container::{Parts, read_pdb};

const SOURCE: &str = "struct Pair { float a; int b; };
float square(float x) {
    float y = x * x;
    return y;
}
float main(float p : P, int n : N) : SV_Target {
    Pair pair = { 1.5, 7 };
    [unroll] for (int i = 0; i < 2; i++)
        pair.b += i + 1;
    [branch] if (n > 0)
        pair.a = square(p);
    return pair.a;
}";

fn compile(flags: &str) -> Compilation {
    let options = Options::from_args(["-T", "ps_6_0"].into_iter().chain(flags.split_whitespace())).unwrap();
    let compilation = hlslc::compile("a.hlsl", SOURCE, &options, &hlslc::NoIncludes);
    assert!(compilation.succeeded(), "{:?}", compilation.diagnostics());
    compilation
}

fn part(container: &[u8], name: &[u8; 4]) -> Option<Vec<u8>> {
    Parts::read(container).unwrap().find(&[name]).map(|part| part.bytes.to_vec())
}

struct Listing(String);

impl Listing {
    fn node(&self, id: &str) -> &str {
        self.0.lines().find_map(|line| line.strip_prefix(id)?.strip_prefix(" = ")).unwrap()
    }

    fn field(&self, id: &str, name: &str) -> Option<&str> {
        self.node(id).split_once(&format!("{name}: "))?.1.split([',', ')']).next()
    }

    fn line_with(&self, text: &str) -> &str {
        self.0.lines().find(|line| line.contains(text)).unwrap()
    }

    fn location_of(&self, text: &str) -> &str {
        self.line_with(text).split_once("!dbg ").unwrap().1.split_whitespace().next().unwrap()
    }

    /// The values that each piece of each variable gets, in order and without repeats.
    fn histories(&self) -> HashMap<String, Vec<&str>> {
        let mut histories = HashMap::<_, Vec<_>>::new();
        for call in self.0.lines().filter_map(|line| line.split_once("call void @llvm.dbg.value(")) {
            let words: Vec<_> = call.1.split([' ', ',', ')']).filter(|word| !word.is_empty()).collect();
            let name = self.field(words[6], "name").unwrap().trim_matches('"');
            let piece = self.node(words[8]).split(", ").nth(1).map_or(String::new(), |offset| format!("@{offset}"));
            histories.entry(format!("{name}{piece}")).or_default().push(words[2]);
        }
        histories.values_mut().for_each(Vec::dedup);
        histories
    }
}

#[test]
fn instructions_have_their_lines_and_inlined_calls() {
    let listing = Listing(hlslc::disassemble(compile("-Zi").object().unwrap()).unwrap());
    let line_of = |text| listing.field(listing.location_of(text), "line").unwrap();
    assert_eq!(["icmp", "fmul", "call void @dx.op.storeOutput"].map(line_of), ["10", "3", "12"]);
    let product = listing.location_of("fmul");
    assert_eq!(listing.field(listing.field(product, "scope").unwrap(), "name"), Some("\"square\""));
    assert_eq!(listing.field(listing.field(product, "inlinedAt").unwrap(), "line"), Some("11"));
    assert!(listing.0.contains("!\"a.hlsl\", !\"struct Pair { float a; int b; };\\0Afloat square("));
}

#[test]
fn variables_follow_their_assignments() {
    let listing = Listing(hlslc::disassemble(compile("-Zi").object().unwrap()).unwrap());
    let result_of = |text| listing.line_with(text).split_whitespace().next().unwrap();
    let (histories, [input, product, joined]) =
        (listing.histories(), ["loadInput.f32", "fmul", "= phi"].map(result_of));
    assert_eq!(histories["i"], ["0", "1", "2"]);
    assert_eq!(histories["pair@32"], ["7", "8", "10"]);
    assert_eq!(histories["pair@0"], ["1.500000e+00", product, joined]);
    assert_eq!([&histories["p"], &histories["x"], &histories["y"]], [&[input], &[input], &[product]]);
}

#[test]
fn a_pdb_has_the_hash_of_its_shader() {
    let (plain, separate) = (compile(""), compile("-Zi -Fd symbols/"));
    let pdb = separate.outputs().iter().find(|output| output.kind() == OutputKind::Pdb).unwrap();
    let (object, inner) = (separate.object().unwrap(), read_pdb(pdb.bytes()).unwrap().unwrap());
    let hash = part(plain.object().unwrap(), b"HASH").unwrap();
    assert_eq!([part(object, b"HASH").unwrap(), part(&inner, b"HASH").unwrap()], [&*hash, &*hash]);
    let name: String = hash[4..].iter().map(|byte| format!("{byte:02x}")).chain([".pdb".into()]).collect();
    assert_eq!(pdb.path().unwrap(), Path::new("symbols").join(&name));
    assert!(part(object, b"ILDN").unwrap()[4..].starts_with(name.as_bytes()));
    assert!(hlslc::disassemble(pdb.bytes()).unwrap().contains("!DILocalVariable("));
    assert_ne!(part(compile("-Zi -Zss").object().unwrap(), b"HASH").unwrap()[4..], hash[4..]);
}

#[test]
fn the_flags_decide_whether_it_stays_in_the_container() {
    for (flags, stays) in [
        ("-Zi", true),
        ("-Zi -Fd a.pdb", false),
        ("-Zi -Fd a.pdb -Qembed_debug", true),
        ("-Zi -Qstrip_debug", false),
        ("-Zs", false),
    ] {
        let compilation = compile(flags);
        hlslc::validate(compilation.object().unwrap()).unwrap();
        assert_eq!(part(compilation.object().unwrap(), b"ILDB").is_some(), stays, "{flags}");
    }
    assert!(read_pdb(&part(compile("-Zi -Qpdb_in_private").object().unwrap(), b"PRIV").unwrap()).unwrap().is_ok());
    assert_eq!(Options::from_args(["-T", "ps_6_0", "-Fd", "a.pdb"]).unwrap_err().to_string(), "'-Fd' needs -Zi or -Zs");
}

/// Each instruction's opcode and operands.
fn instructions(module: &[u8]) -> Vec<(u32, Vec<u32>)> {
    let words: Vec<_> = module.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
    let (mut rest, mut all) = (&words[5..], Vec::new());
    while let Some(first) = rest.first() {
        let (own, others) = rest.split_at(*first as usize >> 16);
        all.push((first & 0xffff, own[1..].to_vec()));
        rest = others;
    }
    all
}

#[test]
fn spirv_has_the_source_and_its_lines() {
    const LINE: u32 = 8;
    const MULTIPLY: u32 = 133;
    let compilation = compile("-spirv -Zi");
    let object = compilation.object().unwrap();
    assert!(object.windows(SOURCE.len()).any(|window| window == SOURCE.as_bytes()));
    let all = instructions(object);
    let before = &all[all.iter().position(|each| each.0 == MULTIPLY).unwrap() - 1];
    assert_eq!((before.0, &before.1[1..]), (LINE, &[3, 15][..]));
}

#[test]
fn spirv_gives_a_variable_its_value() {
    const STRING: u32 = 7;
    const EXTENDED: u32 = 12;
    const MULTIPLY: u32 = 133;
    let all = instructions(compile("-spirv -fspv-debug=vulkan-with-source").object().unwrap());
    let find =
        |opcode, test: &dyn Fn(&[u32]) -> bool| &all.iter().find(|each| each.0 == opcode && test(&each.1)).unwrap().1;
    let name = find(STRING, &|words| words[1..] == [u32::from(b'y')])[0];
    let variable = find(EXTENDED, &|words| words[3..].starts_with(&[26, name]))[1];
    let value = find(EXTENDED, &|words| words[3..].starts_with(&[29, variable]))[5];
    assert_eq!(value, find(MULTIPLY, &|_| true)[1]);
}
