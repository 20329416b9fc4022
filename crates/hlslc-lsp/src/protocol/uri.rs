//! Between URIs and paths.

use std::path::{Path, PathBuf};

/// A buffer that is no file, such as `untitled:1`, has its URI for a path.
pub(crate) fn path_of(uri: &str) -> PathBuf {
    let Some(rest) = uri.strip_prefix("file:") else { return uri.into() };
    let local = rest.strip_prefix("//localhost").or(rest.strip_prefix("//")).filter(|path| path.starts_with('/'));
    let (mut bytes, mut rest) = (Vec::new(), local.unwrap_or(rest).as_bytes());
    while let [first, after @ ..] = rest {
        let escaped = after.get(..2).filter(|_| *first == b'%');
        let escaped = escaped.and_then(|digits| u8::from_str_radix(str::from_utf8(digits).ok()?, 16).ok());
        bytes.push(escaped.unwrap_or(*first));
        rest = if escaped.is_some() { &after[2..] } else { after };
    }
    let has_drive = cfg!(windows) && matches!(bytes[..], [b'/', _, b':', ..]);
    String::from_utf8_lossy(&bytes[usize::from(has_drive)..]).into_owned().into()
}

pub(crate) fn uri_of(path: &Path) -> String {
    let path = path.to_string_lossy();
    let path = if cfg!(windows) { path.replace('\\', "/") } else { path.into_owned() };
    let mut uri = String::from(match path.as_bytes() {
        [b'/', b'/', ..] => "file:",
        [b'/', ..] => "file://",
        _ => "file:///",
    });
    for byte in path.bytes() {
        if byte.is_ascii_alphanumeric() || b"/-._~:+".contains(&byte) {
            uri.push(byte.into());
        } else {
            uri += &format!("%{byte:02X}");
        }
    }
    uri
}

#[test]
fn paths_survive_the_round_trip() {
    let pairs = [("/a b/é%.hlsl", "file:///a%20b/%C3%A9%25.hlsl"), ("//host/share/a.hlsl", "file://host/share/a.hlsl")];
    for (path, uri) in pairs {
        assert_eq!((uri_of(Path::new(path)), path_of(uri)), (uri.into(), path.into()));
    }
    assert_eq!(uri_of(Path::new("c:/a.hlsl")), "file:///c:/a.hlsl");
}
