//! What each profile has, and how much of it.

use hlslc_base::{Diagnostic, Profile, Span, Stage};

#[derive(Clone, Copy)]
pub(super) struct Model {
    pub profile: Profile,
    pub is_pixel: bool,
    pub major: u8,
    pub minor: u8,
    pub slots: u32,
    pub temporaries: u32,
    pub constants: u32,
    pub samplers: u32,
}

/// Whether it is a pixel shader and its version, then its instruction slots, temporaries, constants and samplers.
const LIMITS: [((bool, u8, u8), [u32; 4]); 12] = [
    ((false, 1, 1), [128, 12, 256, 0]),
    ((false, 2, 0), [256, 12, 256, 0]),
    ((false, 2, 1), [256, 13, 256, 0]),
    ((false, 3, 0), [32768, 32, 256, 4]),
    ((true, 1, 1), [8, 2, 8, 4]),
    ((true, 1, 2), [8, 2, 8, 4]),
    ((true, 1, 3), [8, 2, 8, 4]),
    ((true, 1, 4), [8, 6, 8, 6]),
    ((true, 2, 0), [96, 12, 32, 16]),
    ((true, 2, 1), [512, 22, 32, 16]),
    ((true, 2, 2), [512, 32, 32, 16]),
    ((true, 3, 0), [32768, 32, 224, 16]),
];

impl Model {
    pub(super) fn of(profile: Profile) -> Result<Self, Diagnostic> {
        let is_pixel = profile.stage == Stage::Pixel;
        let key @ (_, major, minor) = match profile.level9 {
            Some(3) => (is_pixel, 2, 1),
            Some(_) => (is_pixel, 2, 0),
            None => (is_pixel, profile.model.major, profile.model.minor),
        };
        let Some(&(_, [slots, temporaries, constants, samplers])) = LIMITS.iter().find(|row| row.0 == key) else {
            return Err(Diagnostic::error(Span::NONE, format!("the profile {profile} is not one of Direct3D 9")));
        };
        let temporaries = if is_pixel && profile.level9 == Some(3) { 32 } else { temporaries };
        Ok(Self { profile, is_pixel, major, minor, slots, temporaries, constants, samplers })
    }

    /// The first token. The `a` and `b` profiles share one.
    pub(super) fn version(self) -> u32 {
        let kind = if self.is_pixel { 0xffff_0000 } else { 0xfffe_0000 };
        kind | u32::from(self.major) << 8 | u32::from(if self.major == 2 { self.minor.min(1) } else { self.minor })
    }

    pub(super) fn is_pixel_2(self) -> bool {
        self.is_pixel && self.major == 2
    }

    pub(super) fn is_pixel_2_0(self) -> bool {
        self.is_pixel_2() && self.minor == 0
    }

    /// `ps_2_0` and `ps_2_b` have only eight swizzles, no gradients, and a limit on dependent reads.
    pub(super) fn is_basic_pixel(self) -> bool {
        self.is_pixel_2() && self.minor != 1
    }

    pub(super) fn has_dynamic_flow(self) -> bool {
        self.major == 3 || !self.is_pixel && (self.major, self.minor) == (2, 1)
    }

    /// Whether it has the boolean and integer registers.
    pub(super) fn has_static_flow(self) -> bool {
        self.major >= if self.is_pixel { 3 } else { 2 }
    }

    pub(super) fn check(self, needed: u32, limit: u32, what: &str) -> Result<(), Diagnostic> {
        self.check_at(Span::NONE, needed, limit, what)
    }

    pub(super) fn check_at(self, span: Span, needed: u32, limit: u32, what: &str) -> Result<(), Diagnostic> {
        if needed <= limit {
            return Ok(());
        }
        let (excess, profile) = (needed - limit, self.profile);
        Err(Diagnostic::error(
            span,
            format!("the shader needs {needed} {what}, {excess} more than the {limit} of {profile}"),
        ))
    }

    pub(super) fn lacks(self, span: Span, what: &str) -> Diagnostic {
        Diagnostic::error(span, format!("{} has no {what}", self.profile))
    }
}
