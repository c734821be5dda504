//! Undoes `Content-Encoding`, within a cap on the output and on each decoder's window.

use std::io::{self, Read};

use brotli_decompressor::{BrotliDecoderParameter, Decompressor};
use flate2::read::{DeflateDecoder, MultiGzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use super::answer::Head;
use crate::fetcher::tap::End;

/// The most that RFC 9659 lets a server ask for.
const ZSTD_WINDOW: u64 = 8 << 20;
/// A proxy sometimes compresses what is compressed already. More than that is an attack.
const MAX_LAYERS: usize = 2;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Coding {
    Gzip,
    Deflate,
    Brotli,
    Zstd,
}

/// The compressions that an answer names, in the order in which they were applied.
pub(crate) fn codings(head: &Head) -> Vec<Coding> {
    let names = head.header("content-encoding").unwrap_or_default().to_ascii_lowercase();
    let coding = |name: &str| match name.trim() {
        "gzip" | "x-gzip" => Some(Coding::Gzip),
        "deflate" => Some(Coding::Deflate),
        "br" => Some(Coding::Brotli),
        "zstd" => Some(Coding::Zstd),
        _ => None,
    };
    names.split(',').filter_map(coding).collect()
}

/// The decoded body, of at most `cap + 1` bytes, and how it ended given how the `wire` did.
pub(super) fn decompress(
    mut wire: Vec<u8>,
    mut end: End,
    codings: &[Coding],
    cap: usize,
) -> (Vec<u8>, End) {
    if codings.len() > MAX_LAYERS {
        return (Vec::new(), End::Corrupt);
    }
    for coding in codings.iter().rev() {
        let mut decoded = Vec::new();
        let outcome = if wire.is_empty() {
            Ok(0)
        } else {
            decode(*coding, &wire, cap as u64 + 1, &mut decoded)
        };
        if decoded.len() > cap {
            end = End::OverCap;
        } else if outcome.is_err() && end == End::Whole {
            end = End::Corrupt;
        }
        wire = decoded;
    }
    (wire, end)
}

fn decode(coding: Coding, mut wire: &[u8], limit: u64, output: &mut Vec<u8>) -> io::Result<usize> {
    match coding {
        Coding::Gzip => MultiGzDecoder::new(wire).take(limit).read_to_end(output),
        Coding::Deflate if has_zlib_header(wire) => {
            ZlibDecoder::new(wire).take(limit).read_to_end(output)
        }
        // Some servers leave out the wrapper that the standard asks for, and every browser copes.
        Coding::Deflate => DeflateDecoder::new(wire).take(limit).read_to_end(output),
        Coding::Brotli => {
            let mut decoder = Decompressor::new(wire, 16_384);
            decoder.set_parameter(BrotliDecoderParameter::BROTLI_DECODER_PARAM_LARGE_WINDOW, 0);
            decoder.take(limit).read_to_end(output)
        }
        Coding::Zstd => {
            // A decoder reads one frame, and a server that flushes sends several.
            while !wire.is_empty() && (output.len() as u64) < limit {
                let frame = StreamingDecoder::new_with_max_window_size(&mut wire, ZSTD_WINDOW)
                    .map_err(io::Error::other)?;
                frame.take(limit - output.len() as u64).read_to_end(output)?;
            }
            Ok(output.len())
        }
    }
}

/// RFC 1950, 2.2: the method is 8, and the first two bytes are a multiple of 31.
fn has_zlib_header(wire: &[u8]) -> bool {
    wire.first_chunk()
        .is_some_and(|&start| start[0] & 0x8f == 8 && u16::from_be_bytes(start) % 31 == 0)
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    fn gzip(bytes: &[u8]) -> Vec<u8> {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(bytes).unwrap();
        encoder.finish().unwrap()
    }

    /// One zstd frame with a window of 2^`window_log` bytes, holding `hi` uncompressed.
    fn zstd_frame(window_log: u8) -> Vec<u8> {
        vec![0x28, 0xb5, 0x2f, 0xfd, 0, (window_log - 10) << 3, 0x11, 0, 0, b'h', b'i']
    }

    #[test]
    fn the_cap_counts_decoded_bytes() {
        let wire = gzip(&[b'a'; 100_000]);
        assert_eq!(decompress(wire.clone(), End::Whole, &[Coding::Gzip], 100_000).1, End::Whole);
        let (body, end) = decompress(wire, End::Whole, &[Coding::Gzip], 1_000);
        assert_eq!((body.len(), end), (1_001, End::OverCap));
    }

    #[test]
    fn a_false_encoding_is_corrupt_and_a_cut_one_stays_cut() {
        assert_eq!(decompress(b"plain".to_vec(), End::Whole, &[Coding::Gzip], 100).1, End::Corrupt);
        assert_eq!(
            decompress(gzip(b"hello")[..12].to_vec(), End::Cut, &[Coding::Gzip], 100).1,
            End::Cut
        );
    }

    #[test]
    fn deflate_is_read_with_or_without_its_wrapper() {
        let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(b"hi").unwrap();
        let wrapped = encoder.finish().unwrap();
        for wire in [wrapped[2..wrapped.len() - 4].to_vec(), wrapped] {
            assert_eq!(
                decompress(wire, End::Whole, &[Coding::Deflate], 9),
                (b"hi".to_vec(), End::Whole)
            );
        }
    }

    #[test]
    fn two_layers_are_undone_and_three_refused() {
        assert_eq!(
            decompress(gzip(&gzip(b"hi")), End::Whole, &[Coding::Gzip; 2], 100),
            (b"hi".to_vec(), End::Whole)
        );
        assert_eq!(
            decompress(gzip(&gzip(&gzip(b"hi"))), End::Whole, &[Coding::Gzip; 3], 100).1,
            End::Corrupt
        );
    }

    #[test]
    fn zstd_is_read_frame_by_frame_within_its_window() {
        let two_frames = [zstd_frame(23), zstd_frame(10)].concat();
        assert_eq!(
            decompress(two_frames, End::Whole, &[Coding::Zstd], 100),
            (b"hihi".to_vec(), End::Whole)
        );
        assert_eq!(decompress(zstd_frame(24), End::Whole, &[Coding::Zstd], 100).1, End::Corrupt);
    }

    #[test]
    fn brotli_is_read_unless_its_window_is_large() {
        assert_eq!(
            decompress(b"\x8b\x00\x80hi\x03".to_vec(), End::Whole, &[Coding::Brotli], 100),
            (b"hi".to_vec(), End::Whole)
        );
        // An empty stream with a window of 2^30 bytes.
        assert_eq!(
            decompress(vec![0x11, 0xde], End::Whole, &[Coding::Brotli], 100).1,
            End::Corrupt
        );
    }
}
