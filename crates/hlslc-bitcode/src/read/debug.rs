//! The nodes of debug information, and the fields of each in the order of its record.

use crate::MetadataId;

pub struct DebugKind {
    pub(crate) code: u32,
    pub name: &'static str,
    pub fields: &'static [DebugField],
}

pub struct DebugField {
    pub name: &'static str,
    pub form: Form,
    /// Whether assembly must spell it out even if it is zero.
    pub is_required: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Number,
    Signed,
    /// Signed, with the sign in the lowest bit.
    Rotated,
    Truth,
    Tag,
    Encoding,
    Text,
    Reference,
}

impl DebugKind {
    /// The metadata that a node of this kind refers to.
    pub fn references(&self, fields: &[u64]) -> impl DoubleEndedIterator<Item = MetadataId> {
        let fields = self.fields.iter().zip(fields).filter(|(field, _)| field.is_reference());
        fields.filter_map(|(_, &value)| Some(MetadataId::new(value.checked_sub(1)? as usize)))
    }
}

impl DebugField {
    pub(super) fn is_reference(&self) -> bool {
        matches!(self.form, Form::Text | Form::Reference)
    }
}

macro_rules! kinds {
    ($($code:literal $name:ident { $($field:ident: $form:ident $($required:literal)?),* })*) => {
        &[$(DebugKind {
            code: $code,
            name: stringify!($name),
            fields: &[$(DebugField {
                name: stringify!($field),
                form: Form::$form,
                is_required: false $(|| $required)?,
            }),*],
        }),*]
    };
}

pub(super) const LOCATION: &DebugKind = &KINDS[0];

/// `true` marks a required field.
pub(crate) const KINDS: &[DebugKind] = kinds! {
    7 DILocation { line: Number true, column: Number, scope: Reference true, inlinedAt: Reference }
    13 DISubrange { count: Signed true, lowerBound: Rotated }
    14 DIEnumerator { value: Rotated true, name: Text true }
    15 DIBasicType { tag: Tag, name: Text, size: Number, align: Number, encoding: Encoding }
    16 DIFile { filename: Text true, directory: Text true }
    17 DIDerivedType {
        tag: Tag true, name: Text, file: Reference, line: Number, scope: Reference, baseType: Reference true,
        size: Number, align: Number, offset: Number, flags: Number, extraData: Reference
    }
    18 DICompositeType {
        tag: Tag true, name: Text, file: Reference, line: Number, scope: Reference, baseType: Reference, size: Number,
        align: Number, offset: Number, flags: Number, elements: Reference, runtimeLang: Number,
        vtableHolder: Reference, templateParams: Reference, identifier: Text
    }
    19 DISubroutineType { flags: Number, types: Reference true }
    20 DICompileUnit {
        language: Number true, file: Reference true, producer: Text, isOptimized: Truth, flags: Text,
        runtimeVersion: Number true, splitDebugFilename: Text, emissionKind: Number true, enums: Reference,
        retainedTypes: Reference, subprograms: Reference, globals: Reference, imports: Reference, dwoId: Number
    }
    21 DISubprogram {
        scope: Reference true, name: Text, linkageName: Text, file: Reference, line: Number, type: Reference,
        isLocal: Truth, isDefinition: Truth, scopeLine: Number, containingType: Reference, virtuality: Number,
        virtualIndex: Number, flags: Number, isOptimized: Truth, function: Reference, templateParams: Reference,
        declaration: Reference, variables: Reference
    }
    22 DILexicalBlock { scope: Reference true, file: Reference, line: Number, column: Number }
    23 DILexicalBlockFile { scope: Reference true, file: Reference, discriminator: Number true }
    24 DINamespace { scope: Reference true, file: Reference, name: Text, line: Number }
    25 DITemplateTypeParameter { name: Text, type: Reference true }
    26 DITemplateValueParameter { tag: Tag, name: Text, type: Reference, value: Reference true }
    27 DIGlobalVariable {
        scope: Reference true, name: Text true, linkageName: Text, file: Reference, line: Number, type: Reference,
        isLocal: Truth, isDefinition: Truth, variable: Reference, declaration: Reference
    }
    28 DILocalVariable {
        tag: Tag true, scope: Reference true, name: Text, file: Reference, line: Number, type: Reference, arg: Number,
        flags: Number
    }
    31 DIImportedEntity { tag: Tag true, scope: Reference true, entity: Reference, line: Number, name: Text }
};
