//! Which library defines each function, and which functions the result shows.

use hlslc_base::{HashMap, Stage};
use hlslc_bitcode::FunctionId;

use super::Request;
use super::library::Library;
use crate::{Error, Result, fail};

/// What a mangled name begins with.
const MANGLED: &str = "\x01?";

/// A function of one of the libraries.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Definition {
    pub(super) library: usize,
    pub(super) function: FunctionId,
}

/// An entry point or an export of the result.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Shown {
    pub(super) definition: Definition,
    pub(super) symbol: String,
}

pub(super) struct Symbols<'a> {
    libraries: &'a [Library<'a>],
    definitions: HashMap<&'a str, Definition>,
}

impl<'a> Symbols<'a> {
    pub(super) fn gather(libraries: &'a [Library<'a>]) -> Result<Self> {
        let mut definitions = HashMap::default();
        for (position, library) in libraries.iter().enumerate() {
            let is_of_hull_shader =
                |id| library.shader.entries.iter().any(|entry| entry.state.patch_function == Some(id));
            for (id, function) in library.code.functions.iter() {
                if function.body.blocks.is_empty() || function.linkage != "external" || is_of_hull_shader(id) {
                    continue;
                }
                let symbol = library.symbol(id);
                if let Some(Definition { library: first, .. }) =
                    definitions.insert(symbol, Definition { library: position, function: id })
                {
                    fail!("{} is defined in both '{}' and '{}'", describe(symbol), libraries[first].name, library.name);
                }
            }
        }
        Ok(Self { libraries, definitions })
    }

    pub(super) fn find(&self, symbol: &str) -> Option<Definition> {
        self.definitions.get(symbol).copied()
    }

    pub(super) fn shown(&self, request: &Request) -> Result<Vec<Shown>> {
        let show = |definition, symbol: &str| Shown { definition, symbol: symbol.into() };
        if request.profile.stage != Stage::Library {
            return Ok(vec![show(self.entry_point(request)?, request.entry_point)]);
        }
        let mut shown = Vec::new();
        if request.exports.is_empty() {
            let is_wanted = |definition| !request.exports_shaders_only || self.stage_of(definition).is_some();
            shown.extend(
                self.definitions.iter().filter(|each| is_wanted(*each.1)).map(|(symbol, &each)| show(each, symbol)),
            );
        }
        for (new_names, old) in hlslc_interface::export_items(request.exports) {
            let count = shown.len();
            for (symbol, &definition) in self.named(old) {
                let rename = |name| if name == old { symbol.to_string() } else { renamed(symbol, name) };
                shown.extend(new_names.split(',').map(|name| show(definition, &rename(name))));
            }
            if shown.len() == count {
                return Err(self.unknown(format!("-exports names '{old}', but no library defines it"), old));
            }
        }
        shown.sort();
        shown.dedup();
        let mut symbols: Vec<_> = shown.iter().map(|each| &each.symbol).collect();
        symbols.sort();
        match symbols.windows(2).find(|pair| pair[0] == pair[1]) {
            Some(pair) => fail!("two functions are exported as {}", describe(pair[0])),
            None => Ok(shown),
        }
    }

    fn entry_point(&self, request: &Request) -> Result<Definition> {
        let (name, wanted) = (request.entry_point, request.profile.stage);
        match self.named(name).map(|(_, &each)| (self.stage_of(each).map(|stage| stage == wanted), each)).max() {
            Some((Some(true), definition)) => Ok(definition),
            Some((_, definition)) => match self.stage_of(definition) {
                Some(stage) => fail!("'{name}' is a {} shader, but the profile is {}", stage.name(), request.profile),
                None => fail!("'{name}' is no entry point; compile it with [shader(\"{}\")]", wanted.name()),
            },
            None => Err(self.unknown(format!("no library defines the entry point '{name}'"), name)),
        }
    }

    /// By the name in the source, or by the mangled one.
    fn named(&self, name: &str) -> impl Iterator<Item = (&&'a str, &Definition)> {
        let mangled = name.trim_start_matches("\\01").trim_start_matches('\x01');
        self.definitions
            .iter()
            .filter(move |(symbol, _)| plain_name(symbol) == name || symbol.strip_prefix('\x01') == Some(mangled))
    }

    fn stage_of(&self, definition: Definition) -> Option<Stage> {
        self.libraries[definition.library].entry_of(definition.function).map(|entry| entry.stage)
    }

    fn unknown(&self, message: String, name: &str) -> Error {
        let mut names: Vec<_> = self.definitions.keys().map(|symbol| plain_name(symbol)).collect();
        names.sort_unstable();
        match hlslc_base::nearest(name, names) {
            Some(nearest) => Error::new(format!("{message}; did you mean '{nearest}'?")),
            None => Error::new(message),
        }
    }

    /// The error for a function that `caller` needs.
    pub(super) fn missing(&self, symbol: &str, caller: Definition) -> Error {
        let library = &self.libraries[caller.library];
        let (name, caller) = (describe(symbol), plain_name(library.symbol(caller.function)));
        let mut message = format!("no library defines {name}, which '{caller}' in '{}' calls", library.name);
        if let Some((other, definition)) = self.named(plain_name(symbol)).min() {
            let library = self.libraries[definition.library].name;
            message += &format!("; '{library}' has {}, with other types", describe(other));
        }
        Error::new(message)
    }
}

/// As it is written in the source, without namespaces.
pub(super) fn plain_name(symbol: &str) -> &str {
    symbol.strip_prefix(MANGLED).and_then(|rest| rest.split('@').next()).unwrap_or(symbol)
}

/// For a message.
pub(super) fn describe(symbol: &str) -> String {
    match symbol.strip_prefix('\x01') {
        Some(mangled) => format!("'{}' ({mangled})", plain_name(symbol)),
        None => format!("'{symbol}'"),
    }
}

fn renamed(symbol: &str, name: &str) -> String {
    match symbol.strip_prefix(MANGLED) {
        Some(rest) => [MANGLED, name, &rest[plain_name(symbol).len()..]].concat(),
        None => name.into(),
    }
}
