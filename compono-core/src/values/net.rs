//! Addresses from the ranges reserved for documentation (RFC 5737 and RFC 3849).

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6};

use super::generate_leaves;
use crate::compose::Node;
use crate::seed::NumberPool;

const NETWORKS: [[u8; 3]; 3] = [[192, 0, 2], [198, 51, 100], [203, 0, 113]];

fn v4(node: &Node<'_>) -> Ipv4Addr {
    let number = <NumberPool>::draw(&node.cross_thread_state().used_numbers.addresses, node.key) - 1;
    let [a, b, c] = NETWORKS[(number / 254) as usize];
    Ipv4Addr::new(a, b, c, 1 + (number % 254) as u8)
}

/// A port from the dynamic range, where no service is registered.
fn port(node: &Node<'_>) -> u16 {
    49_152 + node.key.nth(0).below(16_384) as u16
}

fn is_v4(node: &Node<'_>) -> bool {
    !node.key.nth(1).coin()
}

generate_leaves! {
    Ipv4Addr => |node| v4(node);
    Ipv6Addr => |node| Ipv6Addr::from_bits(0x2001_0db8 << 96 | u128::from(node.key.bits()));
    IpAddr => |node| if is_v4(node) { v4(node).into() } else { Ipv6Addr::__make(node).into() };
    SocketAddrV4 => |node| SocketAddrV4::new(v4(node), port(node));
    SocketAddrV6 => |node| SocketAddrV6::new(Ipv6Addr::__make(node), port(node), 0, 0);
    SocketAddr => |node| SocketAddr::new(IpAddr::__make(node), port(node));
}
