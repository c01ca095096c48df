//! The socket that lapin is given: TCP or TLS, with every frame passed through an [`Adapter`].

use std::io::{self, IoSlice};
use std::net::SocketAddr;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::task::{Context, Poll, ready};
use std::time::{Duration, Instant};

use async_rs::traits::Reactor;
use async_rs::util::{DummyIO, RuntimeParts};
use async_rs::{Runtime, Tokio};
use futures::{AsyncRead, AsyncWrite, Stream};
use lapin::tcp::AsyncTcpStream;

use crate::frames::{Adapter, Direction};

type Inner = AsyncTcpStream<<Tokio as Reactor>::TcpStream>;

const CHUNK: usize = 64 << 10;

pub(crate) struct Socket {
    inner: Inner,
    chunk: Box<[u8]>,
    incoming: Pipe,
    outgoing: Pipe,
}

impl Socket {
    /// lapin's own TLS settings have no minimum version, and would add the system's authorities to a private one.
    pub async fn connect(
        host: String,
        port: u16,
        tls: Option<Arc<rustls::ClientConfig>>,
        frame_max: Arc<AtomicU32>,
    ) -> io::Result<Self> {
        let runtime = Runtime::tokio_current();
        let mut inner = Inner::connect(&runtime, runtime.to_socket_addrs((host.clone(), port))).await?;
        if let Some(config) = tls {
            inner = inner.into_rustls(&config.into(), &host).await?;
        }
        let [incoming, outgoing] = [Direction::In, Direction::Out].map(|direction| Pipe {
            adapter: Adapter { direction, frame_max: frame_max.clone() },
            partial: Vec::new(),
            adapted: Vec::new(),
            taken: 0,
        });
        Ok(Self { inner, chunk: vec![0; CHUNK].into(), incoming, outgoing })
    }
}

struct Pipe {
    adapter: Adapter,
    /// The start of a frame.
    partial: Vec<u8>,
    adapted: Vec<u8>,
    taken: usize,
}

impl Pipe {
    fn put(&mut self, bytes: &[u8]) {
        if self.partial.is_empty() {
            let used = self.adapter.adapt(bytes, &mut self.adapted);
            self.partial.extend_from_slice(&bytes[used..]);
        } else {
            self.partial.extend_from_slice(bytes);
            let used = self.adapter.adapt(&self.partial, &mut self.adapted);
            self.partial.drain(..used);
        }
    }

    fn waiting(&self) -> &[u8] {
        &self.adapted[self.taken..]
    }

    fn take(&mut self, count: usize) {
        self.taken += count;
        if self.waiting().is_empty() {
            self.taken = 0;
            self.adapted.clear();
        }
    }
}

impl AsyncRead for Socket {
    fn poll_read(self: Pin<&mut Self>, context: &mut Context<'_>, buffer: &mut [u8]) -> Poll<io::Result<usize>> {
        let Self { inner, chunk, incoming, .. } = self.get_mut();
        while incoming.waiting().is_empty() {
            match ready!(Pin::new(&mut *inner).poll_read(context, chunk))? {
                0 => return Poll::Ready(Ok(0)),
                count => incoming.put(&chunk[..count]),
            }
        }
        let count = io::Read::read(&mut incoming.waiting(), buffer)?;
        incoming.take(count);
        Poll::Ready(Ok(count))
    }
}

impl AsyncWrite for Socket {
    fn poll_write(self: Pin<&mut Self>, context: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(context, &[IoSlice::new(bytes)])
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        parts: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        ready!(self.as_mut().poll_flush(context))?;
        parts.iter().for_each(|part| self.outgoing.put(part));
        Poll::Ready(Ok(parts.iter().map(|part| part.len()).sum()))
    }

    fn poll_flush(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        let Self { inner, outgoing, .. } = self.get_mut();
        while !outgoing.waiting().is_empty() {
            match ready!(Pin::new(&mut *inner).poll_write(context, outgoing.waiting()))? {
                0 => return Poll::Ready(Err(io::ErrorKind::WriteZero.into())),
                count => outgoing.take(count),
            }
        }
        Pin::new(inner).poll_flush(context)
    }

    fn poll_close(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        ready!(self.as_mut().poll_flush(context))?;
        Pin::new(&mut self.inner).poll_close(context)
    }
}

/// lapin takes the type of its socket from its runtime, so this is tokio under another name.
pub(crate) fn runtime() -> Runtime<RuntimeParts<Tokio, Timers>> {
    Runtime::new(RuntimeParts::new(Tokio::current(), Timers(Tokio::current())))
}

#[derive(Debug, Clone)]
pub(crate) struct Timers(Tokio);

impl Reactor for Timers {
    type TcpStream = Socket;
    type Sleep = <Tokio as Reactor>::Sleep;

    fn register<H>(&self, _: H) -> io::Result<impl AsyncRead + AsyncWrite + Send + Unpin + 'static> {
        Err::<DummyIO, _>(io::ErrorKind::Unsupported.into())
    }

    fn sleep(&self, duration: Duration) -> Self::Sleep {
        self.0.sleep(duration)
    }

    fn interval(&self, duration: Duration) -> impl Stream<Item = Instant> + Send + 'static {
        self.0.interval(duration)
    }

    fn tcp_connect_addr(&self, _: SocketAddr) -> impl Future<Output = io::Result<Socket>> + Send + 'static {
        std::future::ready(Err(io::ErrorKind::Unsupported.into()))
    }
}
