//! Compiles each shader under `tests/diagnostics/`, and compares what is reported with the marks in its comments.
//!
//! `// error: text` or `// warning: text` says that its line gets one such diagnostic, whose message contains the text.
//! Nothing else may be reported. The first line gives the arguments, as `// hlslc -T ps_6_0`.

use std::path::Path;

use hlslc::{NoIncludes, Options, Severity};

#[test]
fn diagnostics_are_those_that_the_sources_mark() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/diagnostics");
    let files = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let faults: Vec<String> = files.flat_map(|path| faults(&path)).collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

fn faults(path: &Path) -> Vec<String> {
    let (name, source) = (path.file_name().unwrap().to_str().unwrap(), std::fs::read_to_string(path).unwrap());
    let arguments = source.lines().next().and_then(|line| line.strip_prefix("// hlslc ")).expect(name);
    let compilation =
        hlslc::compile(name, &source, &Options::from_args(arguments.split_whitespace()).unwrap(), &NoIncludes);
    let mut marks = Vec::new();
    for (line, number) in source.lines().zip(1..) {
        for comment in line.split("// ").skip(1) {
            for (prefix, severity) in [("error: ", Severity::Error), ("warning: ", Severity::Warning)] {
                marks.extend(comment.strip_prefix(prefix).map(|text| (number, severity, text.trim())));
            }
        }
    }
    let mut faults = Vec::new();
    for diagnostic in compilation.diagnostics() {
        let place = (diagnostic.location().map_or(1, |location| location.line()), diagnostic.severity());
        match marks.iter().position(|mark| (mark.0, mark.1) == place && diagnostic.message().contains(mark.2)) {
            Some(index) => _ = marks.remove(index),
            None => faults.push(format!("not marked: {}", diagnostic.rendered())),
        }
    }
    faults.extend(marks.iter().map(|(line, _, text)| format!("not reported: {name}:{line}: {text}")));
    faults
}
