//! The macros that exist before the first line.

use hlslc_base::{Format, List, Span, Stage};

use super::Preprocessor;
use super::define::{Form, Macro};
use super::directive::Line;
use crate::literal;
use crate::token::{Kind, Token};

/// A macro whose value is computed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Builtin {
    Line,
    File,
    BaseFile,
    Counter,
    IncludeLevel,
    Pragma,
    HasInclude,
    /// A question about an extension of Clang's, to which the answer is no.
    HasExtension,
}

const BUILTINS: [(&str, Builtin); 12] = [
    ("__LINE__", Builtin::Line),
    ("__FILE__", Builtin::File),
    ("__BASE_FILE__", Builtin::BaseFile),
    ("__COUNTER__", Builtin::Counter),
    ("__INCLUDE_LEVEL__", Builtin::IncludeLevel),
    ("_Pragma", Builtin::Pragma),
    ("__has_include", Builtin::HasInclude),
    ("__has_feature", Builtin::HasExtension),
    ("__has_extension", Builtin::HasExtension),
    ("__has_builtin", Builtin::HasExtension),
    ("__has_attribute", Builtin::HasExtension),
    ("__has_cpp_attribute", Builtin::HasExtension),
];

/// The date and time are fixed, so that output depends on nothing but input.
const DATE_AND_TIME: [(&str, &str); 2] = [("__DATE__", "\"Jan  1 1970\""), ("__TIME__", "\"00:00:00\"")];

/// Shaders choose their path by these, so they are those of the DXC that hlslc stands in for.
const DXC_MACROS: [(&str, u32); 19] = [
    ("__hlsl_dx_compiler", 1),
    ("__DXC_VERSION_MAJOR", 1),
    ("__DXC_VERSION_MINOR", 8),
    ("__DXC_VERSION_RELEASE", 2405),
    ("__DXC_VERSION_COMMITS", 0),
    ("__clang__", 1),
    ("__clang_major__", 3),
    ("__clang_minor__", 7),
    ("__llvm__", 1),
    ("__GNUC__", 4),
    ("__SHADER_STAGE_PIXEL", Stage::Pixel as u32),
    ("__SHADER_STAGE_VERTEX", Stage::Vertex as u32),
    ("__SHADER_STAGE_GEOMETRY", Stage::Geometry as u32),
    ("__SHADER_STAGE_HULL", Stage::Hull as u32),
    ("__SHADER_STAGE_DOMAIN", Stage::Domain as u32),
    ("__SHADER_STAGE_COMPUTE", Stage::Compute as u32),
    ("__SHADER_STAGE_LIBRARY", Stage::Library as u32),
    ("__SHADER_STAGE_MESH", Stage::Mesh as u32),
    ("__SHADER_STAGE_AMPLIFICATION", Stage::Amplification as u32),
];

impl Preprocessor<'_> {
    pub(super) fn predefine(&mut self) {
        let options = self.options;
        let is_dxc = !options.dialect.has_old_preprocessor();
        for (name, builtin) in BUILTINS {
            if is_dxc || matches!(builtin, Builtin::Line | Builtin::File) {
                self.predefine_as(name, Form::Builtin(builtin), List::EMPTY);
            }
        }
        if is_dxc {
            DATE_AND_TIME.into_iter().for_each(|(name, text)| self.predefine_token(name, Kind::String, text));
        } else {
            ["D3DX", "DIRECT3D"].into_iter().for_each(|name| self.predefine_as(name, Form::Object, List::EMPTY));
        }
        let (target, profile) = (options.target, options.target.profile);
        let is_spirv = target.format == Format::Spirv;
        let by_target = [
            ("__HLSLC__", 1, true),
            ("D3DX_VERSION", 0xa2f, !is_dxc),
            ("__HLSL_VERSION", options.dialect.version_number(), is_dxc),
            ("__HLSL_ENABLE_16_BIT", 1, target.native_16bit),
            ("__SHADER_TARGET_STAGE", profile.stage as u32, is_dxc),
            ("__SHADER_TARGET_MAJOR", profile.model.major.into(), is_dxc),
            ("__SHADER_TARGET_MINOR", profile.model.minor.into(), is_dxc),
            ("__spirv__", 1, is_spirv),
            ("__SPIRV_MAJOR_VERSION__", options.spirv_version.0.into(), is_spirv),
            ("__SPIRV_MINOR_VERSION__", options.spirv_version.1.into(), is_spirv),
        ];
        for (name, value, exists) in DXC_MACROS.map(|(name, value)| (name, value, is_dxc)).into_iter().chain(by_target)
        {
            if exists {
                self.predefine_token(name, Kind::Number, &value.to_string());
            }
        }
        if !options.defines.is_empty() {
            let lines = options.defines.iter().map(|(name, body)| format!("#define {name} {body}\n\n"));
            self.enter_text("<command line>", lines.collect());
        }
    }

    fn predefine_token(&mut self, name: &str, kind: Kind, text: &str) {
        let body = self.macros.bodies.add(&[Token::new(kind, self.names.intern(text), Span::NONE)]);
        self.predefine_as(name, Form::Object, body);
    }

    fn predefine_as(&mut self, name: &str, form: Form, body: List<Token>) {
        let definition = Macro { name_span: Span::NONE, body, form, has_operators: false, active: false };
        let symbol = self.names.intern(name);
        self.macros.insert(symbol, definition);
        self.record(|this| this.record_definition(symbol));
    }

    /// `false` if `name` is not a use after all.
    pub(super) fn expand_builtin(&mut self, builtin: Builtin, name: Token) -> bool {
        let quoted = |file: Option<&str>| {
            let mut text = String::from('"');
            literal::escape(file.unwrap_or_default(), &mut text);
            text + "\""
        };
        let text = match builtin {
            Builtin::Line => self.sources.locate(name.span.start).map_or(0, |place| place.line).to_string(),
            Builtin::File => quoted(self.sources.locate(name.span.start).map(|place| place.name)),
            Builtin::BaseFile => quoted(self.sources.files().next().map(|file| &*file.name)),
            Builtin::IncludeLevel => self.includers.len().to_string(),
            Builtin::Counter => {
                self.counter += 1;
                (self.counter - 1).to_string()
            }
            Builtin::Pragma | Builtin::HasInclude | Builtin::HasExtension => {
                let Some(operand) = self.builtin_operand(name) else { return false };
                if builtin == Builtin::Pragma {
                    self.pragma_operator(&operand, name.span);
                    return true;
                }
                u8::from(builtin == Builtin::HasInclude && self.has_include(&operand, name.span)).to_string()
            }
        };
        let kind = if text.starts_with('"') { Kind::String } else { Kind::Number };
        self.pending.push(Token::new(kind, self.names.intern(&text), name.span));
        true
    }

    /// The tokens between the parentheses that follow.
    fn builtin_operand(&mut self, name: Token) -> Option<Line> {
        self.next_raw_if(Kind::OpenParen)?;
        let (mut operand, mut depth) = (Line::new(), 0);
        loop {
            let token = self.next_raw();
            match token.kind {
                Kind::CloseParen if depth == 0 => return Some(operand),
                Kind::CloseParen => depth -= 1,
                Kind::OpenParen => depth += 1,
                _ => {}
            }
            if token.kind == Kind::End || token.symbol == name.symbol {
                self.pending.push(token);
                self.error(name.span, format!("expected ')' after the operand of {}", name.spelling(&self.names)));
                return None;
            }
            operand.push(token);
        }
    }

    fn has_include(&mut self, operand: &[Token], span: Span) -> bool {
        let named = self.header_name_in(operand).or_else(|| {
            let expanded = self.expand_all(operand);
            self.header_name_in(&expanded)
        });
        let Some((name, quoted)) = named else {
            self.error(span, "expected \"file\" or <file> in __has_include");
            return false;
        };
        self.find_header(&name, quoted, span).is_some()
    }
}
