//! What the `-W` flags make of each warning.

use hlslc_syntax::WarningLevel;

use crate::Severity;
use crate::diagnostic::Style;

/// These fail a compile unless a flag or a pragma says otherwise.
const ERRORS_BY_DEFAULT: [&str; 2] = ["return-type", "hlsl-availability"];
const HIDDEN_BY_DEFAULT: [&str; 1] = ["nonportable-include-path"];

#[derive(Clone, Debug)]
pub(crate) struct Warnings {
    pub(super) all_hidden: bool,
    pub(super) all_are_errors: bool,
    pub(crate) style: Style,
    /// Zero for no limit.
    pub(crate) error_limit: usize,
    /// In the order given, so that the last wins.
    shown: Vec<(String, bool)>,
    promoted: Vec<(String, bool)>,
}

impl Default for Warnings {
    fn default() -> Self {
        Self {
            all_hidden: false,
            all_are_errors: false,
            style: Style::default(),
            error_limit: 2000,
            shown: Vec::new(),
            promoted: Vec::new(),
        }
    }
}

impl Warnings {
    /// Takes what follows `-W`. Any name is accepted, since builds name warnings that only DXC has.
    pub(super) fn add_flag(&mut self, flag: &str) {
        let (on, name) = flag.strip_prefix("no-").map_or((true, flag), |name| (false, name));
        match name.strip_prefix("error=") {
            Some(name) if on => {
                self.shown.push((name.into(), true));
                self.promoted.push((name.into(), true));
            }
            Some(name) => self.promoted.push((name.into(), false)),
            None if name == "error" => self.all_are_errors = on,
            None => self.shown.push((name.into(), on)),
        }
    }

    /// `None` if the warning is hidden. A pragma overrides the flags that name the warning.
    pub(crate) fn severity(&self, name: &str, pragma: Option<WarningLevel>) -> Option<Severity> {
        let last = |rules: &[(String, bool)]| {
            rules.iter().rev().find(|rule| rule.0 == name || rule.0 == "everything").map(|rule| rule.1)
        };
        let is_grave = pragma.is_none() && ERRORS_BY_DEFAULT.contains(&name);
        let is_error =
            pragma == Some(WarningLevel::Error) || last(&self.promoted).unwrap_or(self.all_are_errors || is_grave);
        let is_shown = match pragma {
            Some(WarningLevel::Ignored) => false,
            Some(WarningLevel::Warning) => !self.all_hidden,
            Some(WarningLevel::Error) => true,
            None => (is_grave || !self.all_hidden) && last(&self.shown).unwrap_or(!HIDDEN_BY_DEFAULT.contains(&name)),
        };
        is_shown.then_some(if is_error { Severity::Error } else { Severity::Warning })
    }
}
