//! The commands that read compiled shaders.

use std::path::Path;

use hlslc::{BinaryError, DiskIncludes, Options};

use crate::{input, report};

/// `hlslc disasm FILE [-Fc LISTING]`
pub(crate) fn disassemble(arguments: &[&str]) -> Result<(), String> {
    let (name, destination) = match *arguments {
        [name] => (name, "-"),
        [name, "-Fc" | "/Fc", destination] | ["-Fc" | "/Fc", destination, name] => (name, destination),
        _ => return Err("usage: hlslc disasm FILE [-Fc LISTING]".into()),
    };
    let listing = hlslc::disassemble(&input::read(name)?).map_err(|error| format!("{name}: {error}"))?;
    hlslc::internal::write_all([(Path::new(destination), listing.as_bytes())], &[name])
}

/// `hlslc reflect [FLAGS] FILE`, which prints what `-Fre` writes unless that names a file.
pub(crate) fn reflect(arguments: &[&str]) -> Result<bool, String> {
    let options = |first: &[&str]| Options::from_args(first.iter().chain(arguments)).map_err(|error| error.to_string());
    let for_binary = options(&["-Fre", "-", "-dumpbin"])?;
    let name = for_binary.input().ok_or("usage: hlslc reflect [FLAGS] FILE")?;
    let bytes = input::read(name)?;
    let options = if hlslc::internal::is_compiled(&bytes) { for_binary.clone() } else { options(&["-Fre", "-"])? };
    crate::compile_input(name, &bytes, &options)
}

/// `hlslc link FILE... FLAGS`, or `-link`.
pub(crate) fn link(options: &Options) -> Result<bool, String> {
    let names: Vec<_> = options.input().unwrap_or("").split(';').filter(|name| !name.is_empty()).collect();
    if names.is_empty() {
        return Err("no library is named".into());
    }
    let libraries = names.iter().map(|name| Ok((name, input::read(name)?))).collect::<Result<Vec<_>, String>>()?;
    crate::deliver(&hlslc::link(libraries, options, &DiskIncludes), &names)
}

/// `hlslc validate FILE...`, which checks every file and is silent about the valid ones.
pub(crate) fn validate(names: &[&str]) -> Result<bool, String> {
    if names.is_empty() || names.iter().any(|name| name.len() > 1 && name.starts_with('-')) {
        return Err("usage: hlslc validate FILE...".into());
    }
    let mut are_valid = true;
    for name in names {
        match input::read(name).map(|bytes| hlslc::validate(&bytes)) {
            Ok(Ok(())) => continue,
            Ok(Err(error)) => report_faults(name, &error),
            Err(message) => report(&format!("hlslc: error: {message}\n")),
        }
        are_valid = false;
    }
    Ok(are_valid)
}

/// `hlslc sign FILE [-Fo OUTPUT]`, which replaces the file unless an output is named.
pub(crate) fn sign(arguments: &[&str]) -> Result<bool, String> {
    let (name, destination) = match *arguments {
        [name] => (name, name),
        [name, "-Fo" | "/Fo", destination] | ["-Fo" | "/Fo", destination, name] => (name, destination),
        _ => return Err("usage: hlslc sign FILE [-Fo OUTPUT]".into()),
    };
    match hlslc::sign(&input::read(name)?) {
        // No input is named, since this one may be overwritten.
        Ok(signed) => hlslc::internal::write_all([(Path::new(destination), &signed[..])], &[]).map(|()| true),
        Err(error) => {
            report_faults(name, &error);
            Ok(false)
        }
    }
}

fn report_faults(name: &str, error: &BinaryError) {
    let line =
        |line: &str| if line.starts_with(' ') { format!("{line}\n") } else { format!("{name}: error: {line}\n") };
    report(&error.to_string().lines().map(line).collect::<String>());
}
