//! Addresses from the ranges reserved for documentation (RFC 5737 and RFC 3849).

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6};

use super::generate_leaves;
use super::unique::Pool;
use crate::Composer;
use crate::engine::seed::hash;

const NETWORKS: [[u8; 3]; 3] = [[192, 0, 2], [198, 51, 100], [203, 0, 113]];

fn v4(c: &Composer) -> Ipv4Addr {
    let number = <Pool>::draw(&c.state().origin.pools.addresses, c.key) - 1;
    let [a, b, c] = NETWORKS[(number / 254) as usize];
    Ipv4Addr::new(a, b, c, 1 + (number % 254) as u8)
}

/// A port from the dynamic range, where no service is registered.
fn port(c: &Composer) -> u16 {
    49_152 + hash::below(hash::nth(c.key, 0), 16_384) as u16
}

fn is_v4(c: &Composer) -> bool {
    hash::nth(c.key, 1) >> 63 == 0
}

generate_leaves! {
    Ipv4Addr => |c| v4(c);
    Ipv6Addr => |c| Ipv6Addr::from_bits(0x2001_0db8 << 96 | u128::from(c.key));
    IpAddr => |c| if is_v4(c) { v4(c).into() } else { Ipv6Addr::generate(c).into() };
    SocketAddrV4 => |c| SocketAddrV4::new(v4(c), port(c));
    SocketAddrV6 => |c| SocketAddrV6::new(Ipv6Addr::generate(c), port(c), 0, 0);
    SocketAddr => |c| SocketAddr::new(IpAddr::generate(c), port(c));
}
