//! Publishes what lapin cannot, by writing the frames by hand.

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::Vhost;

/// A message whose routing key and correlation id may be any bytes. Returns once the broker has routed it.
pub async fn publish_binary(vhost: &Vhost, exchange: &str, key: &[u8], correlation_id: &[u8], body: &[u8]) {
    let short = |text: &[u8]| [&[text.len() as u8], text].concat();
    let long = |text: &[u8]| [&(text.len() as u32).to_be_bytes(), text].concat();
    let frame =
        |kind, channel, payload: &[&[u8]]| [&[kind, 0, channel][..], &long(&payload.concat()), &[0xce]].concat();
    let login = [&[0, 10, 0, 11][..], &long(b""), &short(b"PLAIN"), &long(b"\0guest\0guest"), &short(b"en_US")];
    let tune = frame(1, 0, &[&[0, 10, 0, 31, 0, 1], &131_072_u32.to_be_bytes(), &[0, 0]]);
    let message = [
        frame(1, 1, &[&[0, 60, 0, 40, 0, 0], &short(exchange.as_bytes()), &short(key), &[0]]),
        frame(2, 1, &[&[0, 60, 0, 0], &(body.len() as u64).to_be_bytes(), &[4, 0], &short(correlation_id)]),
        frame(3, 1, &[body]),
    ];
    let requests = [
        b"AMQP\0\0\x09\x01".to_vec(),
        frame(1, 0, &login),
        [tune, frame(1, 0, &[&[0, 10, 0, 40], &short(vhost.name.as_bytes()), &[0, 0]])].concat(),
        frame(1, 1, &[&[0, 20, 0, 10, 0]]),
        frame(1, 1, &[&[0, 85, 0, 10, 0]]),
        message.concat(),
    ];
    let (mut stream, mut answer) =
        (TcpStream::connect(("127.0.0.1", vhost.ports.amqp)).await.expect("the broker"), Vec::new());
    for request in requests {
        stream.write_all(&request).await.expect("a request");
        stream.read_exact(&mut [0; 3]).await.expect("an answer");
        answer = vec![0; stream.read_u32().await.expect("its length") as usize + 1];
        stream.read_exact(&mut answer).await.expect("its payload");
    }
    assert_eq!(answer[..4], [0, 60, 0, 80], "a confirm");
}
