//! Our listing and our validator against DXC's assembler and validator.

use anyhow::{Context, Result, ensure};

use crate::dxil_validator;

/// The listing must assemble to valid DXIL. With each edit that a comment states, both validators must refuse it.
pub(crate) fn check(source: &str, object: &[u8]) -> Result<()> {
    let listing = hlslc::disassemble(object)?;
    let again = dxil_validator::assemble(&listing)?;
    dxil_validator::validate(&again).context("after listing and assembling")?;
    hlslc::validate(&again).context("after listing and assembling")?;
    let breaches = source.lines().filter_map(|line| line.trim().strip_prefix("// breaks "));
    let faults: Vec<_> =
        breaches.filter_map(|breach| Some(format!("{breach}: {:#}", check_breach(&listing, breach).err()?))).collect();
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    Ok(())
}

fn check_breach(listing: &str, breach: &str) -> Result<()> {
    let parts = breach.split_once(": ").and_then(|(rule, edit)| Some((rule, edit.split_once(" => ")?)));
    let (rule, (old, new)) = parts.context("the form is 'RULE: OLD => NEW'")?;
    ensure!(listing.contains(old), "the listing has no such text");
    let broken = dxil_validator::assemble(&listing.replacen(old, new, 1))?;
    ensure!(dxil_validator::validate(&broken).is_err(), "DXC's validator accepts it");
    let message = hlslc::validate(&broken).err().context("our validator accepts it")?.to_string();
    ensure!(message.contains(&format!("[{rule}]")), "our validator says: {message}");
    Ok(())
}
