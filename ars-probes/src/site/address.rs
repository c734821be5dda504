//! Which IP addresses a scan may connect to.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

const PRIVATE_V4: [([u8; 4], u32); 13] = [
    ([0, 0, 0, 0], 8),
    ([10, 0, 0, 0], 8),
    ([100, 64, 0, 0], 10),
    ([127, 0, 0, 0], 8),
    ([169, 254, 0, 0], 16),
    ([172, 16, 0, 0], 12),
    ([192, 0, 0, 0], 24),
    ([192, 0, 2, 0], 24),
    ([192, 168, 0, 0], 16),
    ([198, 18, 0, 0], 15),
    ([198, 51, 100, 0], 24),
    ([203, 0, 113, 0], 24),
    ([224, 0, 0, 0], 3),
];

/// Whether `address` is on the public internet: not loopback, private, link-local, multicast,
/// reserved, or an IPv6 form that carries an IPv4 address. A NAT64 address, which is all that a
/// network without IPv4 gets for many sites, counts as the IPv4 address inside it.
///
/// ```
/// use ars_probes::fetcher::is_public_address;
///
/// assert!(is_public_address([93, 184, 215, 14].into()));
/// assert!(!is_public_address([10, 0, 0, 1].into()));
/// ```
pub fn is_public_address(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => is_public_v4(address),
        IpAddr::V6(address) => is_public_v6(address),
    }
}

fn is_public_v4(address: Ipv4Addr) -> bool {
    !PRIVATE_V4.iter().any(|&(network, bits)| {
        (address.to_bits() ^ u32::from_be_bytes(network)) >> (32 - bits) == 0
    })
}

/// Only 2000::/3 is handed out as global unicast, so everything else is refused unseen.
fn is_public_v6(address: Ipv6Addr) -> bool {
    match address.segments() {
        [0x64, 0xff9b, 0, 0, 0, 0, ..] => {
            is_public_v4(Ipv4Addr::from_bits(address.to_bits() as u32))
        }
        // Teredo and 6to4 tunnel to an IPv4 address, and the other two are for documentation.
        [0x2001, 0 | 0xdb8, ..] | [0x2002, ..] | [0x3fff, ..0x1000, ..] => false,
        [first, ..] => (0x2000..0x4000).contains(&first),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_range_is_refused_to_its_edges_and_no_further() {
        let private = "0.255.255.255 10.0.0.0 100.64.0.0 100.127.255.255 127.0.0.1 169.254.0.1 172.16.0.0 \
            172.31.255.255 192.0.0.9 192.0.2.1 192.168.1.1 198.19.255.255 198.51.100.1 203.0.113.1 224.0.0.1 \
            255.255.255.255 :: ::1 fc00::1 fdff::1 fe80::1 febf::1 ff02::1 2001:db8::1 64:ff9b::7f00:1 \
            64:ff9b:1::808:808 \
            2002:808:808:: ::8.8.8.8 ::ffff:8.8.8.8 2001::1";
        let public = "1.0.0.0 9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 172.15.255.255 172.32.0.0 \
            192.0.1.1 198.17.255.255 198.20.0.0 223.255.255.255 2606:4700::1 2001:4860::1 64:ff9b::808:808";
        for (addresses, expected) in [(private, false), (public, true)] {
            for address in addresses.split_whitespace() {
                assert_eq!(is_public_address(address.parse().unwrap()), expected, "{address}");
            }
        }
    }
}
