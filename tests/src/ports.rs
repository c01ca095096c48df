use std::net::{Ipv4Addr, TcpStream};

use tokio::net::TcpSocket;

/// A loopback port that refuses connections, and that no other program can take while this lives.
pub struct ClosedPort {
    socket: TcpSocket,
}

impl ClosedPort {
    pub fn reserve() -> Self {
        // Below the ephemeral range, and below the one from which nodes choose.
        let bound = std::iter::repeat_with(|| fastrand::u16(16000..20000)).take(200).find_map(|port| {
            let socket = TcpSocket::new_v4().ok()?;
            socket.bind((Ipv4Addr::LOCALHOST, port).into()).ok().map(|()| socket)
        });
        Self { socket: bound.expect("a free port") }
    }

    pub fn port(&self) -> u16 {
        self.socket.local_addr().expect("a bound socket").port()
    }
}

pub fn is_listening(port: u16) -> bool {
    TcpStream::connect((Ipv4Addr::LOCALHOST, port)).is_ok()
}
