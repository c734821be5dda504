#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| ars_fuzz::sitemap(&String::from_utf8_lossy(bytes)));
