//! Names that have the same [`Symbol`] in every compile.

use hlslc_base::{Interner, Symbol};

/// Numbers the names in order. The groups exist so that belonging to one is a comparison.
macro_rules! names {
    ($($end:ident { $($name:ident $text:literal)* })*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Position { $($($name,)*)* }
        const TEXTS: &[&str] = &[$($($text,)*)*];
        $(
            $(pub const $name: Symbol = Symbol::new(Position::$name as usize);)*
            const $end: usize = { let positions = [$(Position::$name as usize),*]; positions[positions.len() - 1] + 1 };
        )*
    };
}

names! {
    KEYWORDS_END {
        BREAK "break" CASE "case" CBUFFER "cbuffer" CLASS "class" COLUMN_MAJOR "column_major" CONST "const"
        CONTINUE "continue" DEFAULT "default" DISCARD "discard" DO "do" ELSE "else" ENUM "enum" EXPORT "export"
        EXTERN "extern" FALSE "false" FOR "for" GROUPSHARED "groupshared" IF "if" IN "in" INLINE "inline" INOUT "inout"
        INTERFACE "interface" NAMESPACE "namespace" NOINTERPOLATION "nointerpolation" NOPERSPECTIVE "noperspective"
        OPERATOR "operator" OUT "out" PACKOFFSET "packoffset" REGISTER "register" RETURN "return" ROW_MAJOR "row_major"
        SIZEOF "sizeof" SNORM "snorm" STATIC "static" C_STATIC_ASSERT "_Static_assert" STRUCT "struct" SWITCH "switch"
        TBUFFER "tbuffer" TEMPLATE "template" TRUE "true" TYPEDEF "typedef" TYPENAME "typename"
        UNIFORM "uniform" UNORM "unorm" UNSIGNED "unsigned" USING "using" VOID "void" VOLATILE "volatile" WHILE "while"
        CENTROID "centroid" LINEAR "linear" SHARED "shared" POINT "point" LINE "line" TRIANGLE "triangle"
        LINEADJ "lineadj" TRIANGLEADJ "triangleadj" DECLTYPE "__decltype" SAMPLER_STATE "sampler_state"
    }
    RESERVED_END {
        AUTO "auto" CATCH "catch" CHAR "char" CONST_CAST "const_cast" DELETE "delete" DYNAMIC_CAST "dynamic_cast"
        EXPLICIT "explicit" FRIEND "friend" GOTO "goto" LONG "long" MUTABLE "mutable" NEW "new" PRIVATE "private"
        PROTECTED "protected" PUBLIC "public" REINTERPRET_CAST "reinterpret_cast" SHORT "short" SIGNED "signed"
        STATIC_CAST "static_cast" THROW "throw" TRY "try" TYPEID "typeid" UNION "union" VIRTUAL "virtual"
    }
    CONTEXTUAL_END {
        PRECISE "precise" SAMPLE "sample" CENTER "center" GLOBALLYCOHERENT "globallycoherent"
        REORDERCOHERENT "reordercoherent" INDICES "indices" VERTICES "vertices" PRIMITIVES "primitives"
        PAYLOAD "payload" STATIC_ASSERT "static_assert" TECHNIQUE "technique" TECHNIQUE_CAPITAL "Technique"
        TECHNIQUE10 "technique10" TECHNIQUE11 "technique11" READ "read" WRITE "write" FINAL "final" VK "vk"
        COMPILE "compile"
        COMPILE_FRAGMENT "compile_fragment" COMPILE_SHADER "CompileShader" CONSTRUCT_GS_WITH_SO "ConstructGSWithSO"
        BIND_INTERFACES "BindInterfaces" STATEBLOCK_STATE "stateblock_state" FXGROUP "fxgroup" NULL "NULL"
        SINGLE "single" THIS "this"
    }
    PREPROCESSOR_END {
        DEFINE "define" UNDEF "undef" INCLUDE "include" IFDEF "ifdef" IFNDEF "ifndef" ELIF "elif" ENDIF "endif"
        ERROR "error" WARNING "warning" PRAGMA "pragma" DEFINED "defined" VA_ARGS "__VA_ARGS__"
    }
    BUILTIN_MEMBERS_END {
        ORIGIN "Origin" T_MIN "TMin" DIRECTION "Direction" T_MAX "TMax" BARYCENTRICS "barycentrics"
    }
    OPERATORS_END {
        EMPTY "" OPERATOR_CALL "operator()" OPERATOR_INDEX "operator[]" OPERATOR_CONVERSION "conversion operator"
    }
}

/// An interner that starts with the names of this module.
pub fn interner(capacity: usize) -> Interner {
    const _: () = assert!(
        CONTEXTUAL_END < PREPROCESSOR_END && PREPROCESSOR_END < BUILTIN_MEMBERS_END && OPERATORS_END == TEXTS.len()
    );
    let mut names = Interner::with_capacity(TEXTS.len() + capacity);
    for text in TEXTS {
        names.intern(text);
    }
    names
}

/// The keywords that have a meaning.
pub fn keywords() -> &'static [&'static str] {
    &TEXTS[..KEYWORDS_END]
}

/// Whether nothing can be declared with this name.
#[inline]
pub fn is_keyword(symbol: Symbol) -> bool {
    symbol.index() < RESERVED_END
}

/// Whether this is one of the C++ keywords that HLSL sets aside without giving it a meaning.
#[inline]
pub fn is_reserved(symbol: Symbol) -> bool {
    (KEYWORDS_END..RESERVED_END).contains(&symbol.index())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_constant_is_its_text() {
        let names = interner(0);
        assert!(TEXTS.iter().enumerate().all(|(index, text)| names.get(text) == Some(Symbol::new(index))));
        assert_eq!(names.text(VA_ARGS), "__VA_ARGS__");
        assert!(is_keyword(WHILE) && is_reserved(GOTO) && !is_keyword(SAMPLE));
    }
}
