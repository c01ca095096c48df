//! Opens the WebSocket.

use std::time::Duration;

use futures::{SinkExt, StreamExt, TryStreamExt, future};
use harebell_model::limits;
use secrecy::ExposeSecret;
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::http::{HeaderValue, Response, header};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{self, Message};
use tokio_util::either::Either;

use super::frames::{FRAME_BYTES, Socket};
use crate::Error;
use crate::address::ServiceAddress;

const HANDSHAKE: Duration = Duration::from_secs(30);
/// A message that has been edited and resubmitted may be larger than any that a party sends.
const LARGEST: Option<usize> = Some(limits::STORED_BODY_BYTES + FRAME_BYTES);

pub(super) async fn dial(address: &ServiceAddress, party: &str) -> Result<Socket, Error> {
    let mut url = address.url.clone();
    url.query_pairs_mut().append_pair("party", party).append_pair("host", &crate::link::host());
    let mut bearer = HeaderValue::try_from(format!("Bearer {}", address.token.expose_secret()))
        .map_err(|_| Error::Invalid("The token holds a character that no token has".into()))?;
    bearer.set_sensitive(true);

    let opening = async {
        let mut request = url.as_str().into_client_request()?;
        request.headers_mut().insert(header::AUTHORIZATION, bearer);
        let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
        let stream = TcpStream::connect((host, url.port_or_known_default().unwrap_or_default())).await?;
        stream.set_nodelay(true)?;
        let stream = match &address.tls {
            None => Either::Left(stream),
            Some(tls) => {
                let name = host.to_string().try_into().map_err(std::io::Error::other)?;
                Either::Right(TlsConnector::from(tls.clone()).connect(name, stream).await?)
            }
        };
        let config = WebSocketConfig::default().max_message_size(LARGEST).max_frame_size(LARGEST);
        tokio_tungstenite::client_async_with_config(request, stream, Some(config)).await
    };
    let unreachable = |reason: String| Error::Service {
        reason: format!("Cannot reach the service at {}: {reason}", address.server()),
        status: None,
    };
    let (sink, stream) = match tokio::time::timeout(HANDSHAKE, opening).await {
        Ok(Ok((socket, _))) => socket.split(),
        Ok(Err(tungstenite::Error::Http(response))) => return Err(refusal(address, &response)),
        Ok(Err(tungstenite::Error::Io(error))) => return Err(unreachable(error.to_string())),
        Ok(Err(error)) => return Err(unreachable(error.to_string())),
        Err(_) => return Err(unreachable(format!("no answer in {HANDSHAKE:?}"))),
    };
    let sink = sink.sink_map_err(|error| error.to_string()).with(|frame: Vec<u8>| future::ok(Message::binary(frame)));
    let stream = stream.map_err(|error| error.to_string()).try_filter_map(|message| match message {
        Message::Binary(frame) => future::ok(Some(frame.into())),
        _ => future::ok(None),
    });
    Ok(Socket { sink: Box::pin(sink), stream: stream.boxed() })
}

/// In the service's own words, where it is the service that has answered and not a proxy.
fn refusal(address: &ServiceAddress, response: &Response<Option<Vec<u8>>>) -> Error {
    let body = response.body().as_ref().and_then(|body| serde_json::from_slice::<serde_json::Value>(body).ok());
    let words = body.as_ref().and_then(|body| body["message"].as_str());
    let words = words.map_or_else(|| response.status().to_string(), String::from);
    let reason = format!("The service at {} refused the party: {words}", address.server());
    Error::Service { reason, status: Some(response.status().as_u16()) }
}
