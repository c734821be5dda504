//! Finds a text however a site escaped it: for a URL, JSON, a JSON pointer or HTML.

/// Where `text` ends if it is spelt at `start`, in any letter case. A text that an ellipsis cuts
/// off counts from `least` characters on.
pub(super) fn end_of(text: &str, bytes: &[u8], start: usize, least: usize) -> Option<usize> {
    // An escape character may stand for itself or begin its own escape, so both are followed.
    let mut ends = vec![start];
    for (matched, wanted) in text.chars().enumerate() {
        let clipped = ends.iter().find(|&&at| bytes[at..].starts_with("…".as_bytes()));
        if matched >= least && clipped.is_some() {
            return clipped.copied();
        }
        let after = |&at: &usize| lengths(wanted, &bytes[at..]).map(move |length| at + length);
        ends = ends.iter().flat_map(after).collect();
        ends.sort_unstable();
        ends.dedup();
        ends.first()?;
    }
    ends.pop()
}

/// Whether a spelling of `text` can begin with this byte.
pub(super) fn may_begin(text: &str, byte: u8) -> bool {
    b"%\\&+~".contains(&byte)
        || text.bytes().next().is_some_and(|it| it.eq_ignore_ascii_case(&byte))
}

/// The length of each spelling of `wanted` that `bytes` begin with.
fn lengths(wanted: char, bytes: &[u8]) -> impl Iterator<Item = usize> + use<> {
    let mut buffer = [0; 4];
    let plain = wanted.encode_utf8(&mut buffer).as_bytes();
    let as_it_is = bytes.get(..plain.len()).filter(|it| it.eq_ignore_ascii_case(plain));
    let escaped = match bytes.first() {
        Some(b'+') if wanted == ' ' => Some(bytes.len() - 1),
        Some(b'%') => plain.iter().try_fold(bytes, after_percent).map(<[u8]>::len),
        Some(b'\\') => after_backslash(wanted, bytes).map(<[u8]>::len),
        Some(b'~') if wanted == '/' => bytes.strip_prefix(b"~1").map(<[u8]>::len),
        Some(b'~') if wanted == '~' => bytes.strip_prefix(b"~0").map(<[u8]>::len),
        Some(b'&') => after_entity(wanted, bytes).map(<[u8]>::len),
        _ => None,
    };
    let total = bytes.len();
    as_it_is.map(<[u8]>::len).into_iter().chain(escaped.map(|left| total - left))
}

fn after_hex(bytes: &[u8], digits: usize, wanted: u32) -> Option<&[u8]> {
    let (hex, rest) = bytes.split_at_checked(digits)?;
    (u32::from_str_radix(str::from_utf8(hex).ok()?, 16) == Ok(wanted)).then_some(rest)
}

/// A URL inside another URL's query is escaped twice.
fn after_percent<'a>(bytes: &'a [u8], wanted: &u8) -> Option<&'a [u8]> {
    [&b"%25"[..], b"%"]
        .iter()
        .find_map(|escape| after_hex(bytes.strip_prefix(*escape)?, 2, u32::from(*wanted)))
}

/// JSON inside a JSON string is escaped twice.
fn after_backslash(wanted: char, bytes: &[u8]) -> Option<&[u8]> {
    if wanted == '\\' && bytes.starts_with(br"\\") {
        return bytes.get(2..);
    }
    if let [sign, rest @ ..] = past_backslashes(bytes)?
        && sign.is_ascii_punctuation()
    {
        return (char::from(*sign) == wanted).then_some(rest);
    }
    let mut units = [0; 2];
    wanted.encode_utf16(&mut units).iter().try_fold(bytes, |bytes, unit| {
        after_hex(past_backslashes(bytes)?.strip_prefix(b"u")?, 4, u32::from(*unit))
    })
}

fn past_backslashes(bytes: &[u8]) -> Option<&[u8]> {
    let count = bytes.iter().take(3).take_while(|byte| **byte == b'\\').count();
    (count > 0).then(|| &bytes[count..])
}

fn after_entity(wanted: char, bytes: &[u8]) -> Option<&[u8]> {
    let end = bytes.iter().take(10).position(|byte| *byte == b';')?;
    let code = match str::from_utf8(&bytes[1..end]).ok()? {
        "amp" => '&'.into(),
        "lt" => '<'.into(),
        "gt" => '>'.into(),
        "quot" => '"'.into(),
        "apos" => '\''.into(),
        name => match name.strip_prefix('#')?.strip_prefix(['x', 'X']) {
            Some(hex) => u32::from_str_radix(hex, 16).ok()?,
            None => name[1..].parse().ok()?,
        },
    };
    (code == u32::from(wanted)).then_some(&bytes[end + 1..])
}
