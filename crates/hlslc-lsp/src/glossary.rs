//! What the editor says of built-in names, beside the documentation in the checker's tables.

use std::sync::OnceLock;

use hlslc_base::HashMap;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Section {
    Types,
    Names,
    Members,
    Semantics,
    Attributes,
    FunctionParameters,
    MethodParameters,
}

impl Section {
    /// One piece of text, so that a compile has nothing of it to set up. A line is names, `: ` and their entry.
    fn text(self) -> &'static str {
        match self {
            Self::Types => include_str!("glossary/types.txt"),
            Self::Names => include_str!("glossary/names.txt"),
            Self::Members => include_str!("glossary/members.txt"),
            Self::Semantics => include_str!("glossary/semantics.txt"),
            Self::Attributes => include_str!("glossary/attributes.txt"),
            Self::FunctionParameters => include_str!("glossary/function_parameters.txt"),
            Self::MethodParameters => include_str!("glossary/method_parameters.txt"),
        }
    }

    /// Each name in its usual spelling, with its entry.
    pub(crate) fn entries(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        let lines = self.text().lines().filter_map(|line| line.split_once(": "));
        lines.flat_map(|(names, entry)| names.split(' ').map(move |name| (name, entry)))
    }

    pub(crate) fn find(self, name: &str) -> Option<&'static str> {
        static TABLES: [OnceLock<HashMap<String, &str>>; 7] = [const { OnceLock::new() }; 7];
        let table = || self.entries().map(|(name, entry)| (name.to_lowercase(), entry)).collect();
        TABLES[self as usize].get_or_init(table).get(&name.to_lowercase()).copied()
    }

    /// The names of a signature's parameters. An entry has a list for each signature, or one for all.
    pub(crate) fn parameters(self, name: &str, arity: usize) -> Option<Vec<&'static str>> {
        let lists = self.find(name)?.split(" | ").map(|list| list.split(' ').collect::<Vec<_>>());
        lists.filter(|list| list.len() >= arity).min_by_key(Vec::len)
    }
}

pub(crate) fn describe_type(name: &str) -> Option<String> {
    let find = |name: &str| Section::Types.find(name);
    let with_prefix = |prefix: &str, more: &str| Some(format!("{} {more}", find(name.strip_prefix(prefix)?)?));
    let shaped = |len: usize| Some((find(name.get(..name.len().checked_sub(len)?)?)?, name.get(name.len() - len..)?));
    (find(name).map(String::from))
        .or_else(|| with_prefix("RW", "This one can be written too."))
        .or_else(|| with_prefix("RasterizerOrdered", "This one can be written too, in the order of the primitives."))
        .or_else(|| {
            let (scalar, (rows, columns)) =
                shaped(3).and_then(|(scalar, shape)| Some((scalar, shape.split_once('x')?)))?;
            Some(format!("A matrix of {rows} rows and {columns} columns. {scalar}"))
        })
        .or_else(|| shaped(1).map(|(scalar, lanes)| format!("A vector of {lanes}. {scalar}")))
}

#[test]
fn every_attribute_and_system_value_has_an_entry() {
    let attributes = hlslc_sema::AttributeKind::all().map(|kind| (Section::Attributes, kind.name()));
    let values =
        (1..).map_while(hlslc_interface::SystemValue::from_number).map(|value| (Section::Semantics, value.name()));
    let missing: Vec<_> =
        attributes.chain(values).filter(|(section, name)| section.find(name).is_none()).map(|each| each.1).collect();
    assert_eq!(missing, [""; 0]);
}
