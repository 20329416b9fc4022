//! Tokens, as the lexer makes them and the preprocessor hands them on.

use bitflags::bitflags;
use hlslc_base::{Interner, Span, Symbol};

use crate::names;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub(crate) kind: Kind,
    pub(crate) flags: Flags,
    /// The spelling of everything but punctuation, which has [`names::EMPTY`].
    pub(crate) symbol: Symbol,
    pub(crate) span: Span,
}

const _: () = assert!(size_of::<Token>() == 16);

bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Flags: u8 {
        const LINE_START = 1 << 0;
        const SPACE_BEFORE = 1 << 1;
        const SPACING = Self::LINE_START.bits() | Self::SPACE_BEFORE.bits();
        /// A macro's name that was met inside that macro, and so is never expanded.
        const PAINTED = 1 << 2;
        /// A `>` that was written as one token with the next. The parser gets `>>`, `>=` and `>>=` in pieces, since
        /// each piece may close a list of template arguments.
        const JOINED = 1 << 3;
        /// The `#pragma pack_matrix` in force.
        const ROW_MAJOR = 1 << 4;
        const COLUMN_MAJOR = 1 << 5;
    }
}

macro_rules! kinds {
    ($($(#[$doc:meta])* $name:ident $spelling:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Kind { $($(#[$doc])* $name,)* }

        impl Kind {
            /// Empty unless this is punctuation.
            pub(crate) fn spelling(self) -> &'static str {
                [$($spelling),*][self as usize]
            }
        }
    };
}

kinds! {
    /// Or a keyword.
    Identifier "",
    Number "",
    String "",
    Character "",
    /// A character that starts no token, or a quotation mark that is never closed.
    Stray "",
    /// The end of a file, a directive or a macro's argument.
    End "",
    /// In a macro's body. The symbol's index is the parameter's.
    Parameter "",
    /// Follows the expansion of the macro that it names.
    EndOfMacro "",
    /// A whole pragma, kept for preprocessed text.
    Pragma "",
    OpenParen "(", CloseParen ")", OpenBracket "[", CloseBracket "]", OpenBrace "{", CloseBrace "}",
    Comma ",", Semicolon ";", Colon ":", ColonColon "::", Question "?", Dot ".", Ellipsis "...", Arrow "->",
    Hash "#", HashHash "##",
    Plus "+", Minus "-", Star "*", Slash "/", Percent "%", Amp "&", Pipe "|", Caret "^", Tilde "~", Bang "!",
    PlusPlus "++", MinusMinus "--", AmpAmp "&&", PipePipe "||", ShiftLeft "<<", ShiftRight ">>",
    Less "<", Greater ">", LessEqual "<=", GreaterEqual ">=", EqualEqual "==", BangEqual "!=",
    Equal "=", PlusEqual "+=", MinusEqual "-=", StarEqual "*=", SlashEqual "/=", PercentEqual "%=", AmpEqual "&=",
    PipeEqual "|=", CaretEqual "^=", ShiftLeftEqual "<<=", ShiftRightEqual ">>=",
}

impl Token {
    pub(crate) fn new(kind: Kind, symbol: Symbol, span: Span) -> Self {
        Self { kind, flags: Flags::empty(), symbol, span }
    }

    pub(crate) fn end(span: Span) -> Self {
        Self::new(Kind::End, names::EMPTY, span)
    }

    pub(crate) fn spelling(self, names: &Interner) -> &str {
        if self.symbol == names::EMPTY { self.kind.spelling() } else { names.text(self.symbol) }
    }

    /// An identifier that is not a keyword.
    #[inline]
    pub(crate) fn is_name(self) -> bool {
        self.kind == Kind::Identifier && !names::is_keyword(self.symbol)
    }

    #[inline]
    pub(crate) fn with_spacing(mut self, spacing: Flags) -> Self {
        self.flags = self.flags.difference(Flags::SPACING) | (spacing & Flags::SPACING);
        self
    }
}
