//! Compiles each shader under `tests/diagnostics/`, and compares what is reported with the marks in its comments.
//!
//! `// error: text` or `// warning: text` says that its line gets one such diagnostic, whose message contains the text.
//! Nothing else may be reported. A line such as `// hlslc -T ps_6_0` begins a shader, and gives its arguments.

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
    let (name, text) = (path.file_name().unwrap().to_str().unwrap(), std::fs::read_to_string(path).unwrap());
    let mut starts: Vec<usize> = text.match_indices("// hlslc ").map(|found| found.0).collect();
    assert_eq!(starts.first(), Some(&0), "{name}");
    starts.push(text.len());
    // Blank lines keep the numbers those of the file.
    let shader = |pair: &[usize]| "\n".repeat(text[..pair[0]].lines().count()) + &text[pair[0]..pair[1]];
    starts.windows(2).flat_map(|pair| faults_in(name, &shader(pair))).collect()
}

fn faults_in(name: &str, source: &str) -> Vec<String> {
    let (arguments, first_line) =
        source.lines().zip(1..).find_map(|(line, number)| Some((line.strip_prefix("// hlslc ")?, number))).unwrap();
    let compilation =
        hlslc::compile(name, source, &Options::from_args(arguments.split_whitespace()).unwrap(), &NoIncludes);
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
        let place = (diagnostic.location().map_or(first_line, |location| location.line()), diagnostic.severity());
        match marks.iter().position(|mark| (mark.0, mark.1) == place && diagnostic.message().contains(mark.2)) {
            Some(index) => _ = marks.remove(index),
            None => faults.push(format!("not marked: {}", diagnostic.rendered())),
        }
    }
    faults.extend(marks.iter().map(|(line, _, text)| format!("not reported: {name}:{line}: {text}")));
    faults
}
