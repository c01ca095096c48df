//! Reads an AMQP URL, which may name several hosts, or the URL of a team service.

use harebell_broker::{Login, tls};
use harebell_model::group::{Server, Tls, TlsVersion};
use percent_encoding::percent_decode_str;
use secrecy::SecretString;
use url::Url;

use crate::Error;

pub(crate) fn login(url: &str) -> Result<Login, Error> {
    let form = || invalid("write it like amqp://user:password@host:5672,other-host/vhost");
    let (scheme, rest) = url.trim().split_once("://").ok_or_else(form)?;
    let (authority, tail) = rest.split_at(rest.find(['/', '?']).unwrap_or(rest.len()));
    if tail.split('?').next().is_some_and(|path| path.contains('@')) || rest.contains('#') {
        return Err(invalid("write a \"/\" in its password as %2F, a \"#\" as %23, and an \"@\" in its vhost as %40"));
    }
    let (user, hosts) = authority.split_at(authority.rfind('@').map_or(0, |at| at + 1));
    let urls = hosts.split(',').map(|host| Url::parse(&format!("{scheme}://{user}{}{tail}", host.trim())));
    let urls: Vec<_> = urls.collect::<Result<_, _>>().map_err(invalid)?;
    let first = &urls[0];
    let default_port = match first.scheme() {
        "amqp" => 5672,
        "amqps" => 5671,
        _ => return Err(form()),
    };
    let server = |url: &Url| {
        let host = url.host_str().ok_or_else(form)?.trim_matches(['[', ']']).into();
        Ok(Server { host, port: url.port().unwrap_or(default_port), ..Server::default() })
    };
    let text = |encoded: &str, default: &str| match encoded {
        "" => Ok(default.to_string()),
        _ => percent_decode_str(encoded).decode_utf8().map(String::from).map_err(invalid),
    };
    Ok(Login {
        servers: urls.iter().map(server).collect::<Result<_, Error>>()?,
        vhost: text(first.path().strip_prefix('/').unwrap_or_default(), "/")?,
        username: text(first.username(), "guest")?,
        password: text(first.password().unwrap_or_default(), "guest")?.into(),
        tls: match (first.scheme(), first.query()) {
            ("amqps", _) => {
                Some(tls_of(first).and_then(|(files, passphrase)| Ok(tls::configure(&files, passphrase.as_ref())?))?)
            }
            (_, None | Some("")) => None,
            _ => return Err(invalid("its parameters are for TLS, so it must start with amqps")),
        },
    })
}

/// Where a team service is, and which of its groups is meant.
#[cfg_attr(not(feature = "service"), allow(dead_code))]
pub(crate) struct ServiceAddress {
    /// Of the request. It holds no secret.
    pub url: Url,
    pub token: SecretString,
    pub tls: Option<tls::Config>,
}

pub(crate) fn is_of_service(url: &str) -> bool {
    url.trim().split_once("://").is_some_and(|(scheme, _)| matches!(&*scheme.to_lowercase(), "ws" | "wss"))
}

impl ServiceAddress {
    /// The token may also stand in the URL, as its password or its user.
    pub fn parse(text: &str, token: Option<SecretString>) -> Result<Self, Error> {
        let form = || invalid("write it like wss://:token@host:7672/group");
        let given = Url::parse(text.trim()).ok().filter(|url| is_of_service(text) && url.fragment().is_none());
        let given = given.filter(|url| !url.path().contains('@')).ok_or_else(form)?;
        let decoded = |text| percent_decode_str(text).decode_utf8().map(String::from).map_err(invalid);
        let written = Some(decoded(given.password().unwrap_or(given.username()))?).filter(|it| !it.is_empty());
        let token = token.or(written.map(SecretString::from));
        let token = token.ok_or_else(|| invalid("it has no token. Write one into it, or use Options::token"))?;
        let host = given.host_str().unwrap_or_default().trim_matches(['[', ']']).into();
        let is_loopback = Server { host, ..Server::default() }.is_loopback();
        let tls = match (given.scheme(), given.query()) {
            ("wss", _) => {
                let (files, passphrase) = tls_of(&given)?;
                Some(tls::configure(&files, passphrase.as_ref()).map_err(|error| Error::Invalid(error.to_string()))?)
            }
            (_, None | Some("")) if is_loopback => None,
            (_, None | Some("")) => return Err(invalid("beyond loopback it must start with wss, to hide the token")),
            _ => return Err(invalid("its parameters are for TLS, so it must start with wss")),
        };
        let url = Url::parse(&format!("{}/api/party", given.origin().ascii_serialization())).map_err(invalid)?;
        let group = decoded(given.path().trim_matches('/'))?;
        Ok(Self { url, token, tls }.with("group", Some(&*group).filter(|group| !group.is_empty())))
    }

    pub fn with(mut self, name: &str, value: Option<&str>) -> Self {
        self.url.query_pairs_mut().extend_pairs(value.map(|value| (name, value)));
        self
    }

    pub fn server(&self) -> &str {
        self.url.authority()
    }
}

fn tls_of(url: &Url) -> Result<(Tls, Option<SecretString>), Error> {
    let (mut files, mut passphrase) = (Tls::default(), None);
    for (name, value) in url.query_pairs() {
        match (&*name, &*value) {
            ("cacertfile", _) => files.ca = Some(value.into()),
            ("certfile", _) => files.certificate = Some(value.into()),
            ("keyfile", _) => files.key = Some(value.into()),
            ("password", text) => passphrase = Some(text.into()),
            ("min_version", "1.2") => {}
            ("min_version", "1.3") => files.min_version = Some(TlsVersion::V1_3),
            _ => return Err(invalid("its parameters may be cacertfile, certfile, keyfile, password and min_version")),
        }
    }
    Ok((files, passphrase))
}

fn invalid(reason: impl std::fmt::Display) -> Error {
    Error::Invalid(format!("The URL is not valid: {reason}"))
}

#[cfg(test)]
mod tests {
    use secrecy::ExposeSecret;

    use super::*;

    #[test]
    fn a_url_gives_its_servers_and_login() {
        let read = |url| {
            let Login { servers, vhost, username, password, tls } = login(url).unwrap();
            let servers: Vec<_> = servers.iter().map(|it| it.address(it.port)).collect();
            format!("{} {vhost} {username} {} {}", servers.join(","), password.expose_secret(), tls.is_some())
        };
        assert_eq!(read(" amqp://localhost\n"), "localhost:5672 / guest guest false");
        assert_eq!(read("AMQP://a:p%2F@s,s@one:1, [::1]/x%2Fy"), "one:1,[::1]:5672 x/y a p/@s,s false");
        assert_eq!(read("amqps://one/%2f"), "one:5671 / guest guest true");
    }

    #[test]
    fn a_token_stays_out_of_the_request_and_of_errors() {
        for url in ["ws://:secret@[::1]:1/Night%20shift", "WS://secret@[::1]:1/Night%20shift/"] {
            let ServiceAddress { url, token, .. } = ServiceAddress::parse(url, None).unwrap();
            assert_eq!((url.as_str(), token.expose_secret()), ("ws://[::1]:1/api/party?group=Night+shift", "secret"));
        }
        for url in [
            "ws://h?token=secret",
            "ws://:secret@h",
            "ws://h/#token=secret",
            "ws://a/secret@h",
            "wss://:secret@h?x",
            "secret",
        ] {
            let message = ServiceAddress::parse(url, None).err().unwrap().to_string();
            assert!(message.starts_with("The URL is not valid: ") && !message.contains("secret"), "{message}");
        }
    }

    #[test]
    fn a_bad_url_is_explained_and_not_repeated() {
        for url in [
            "secret",
            "http://a:secret@h",
            "amqp://a:1/secret@h",
            "amqp://a:secret@h:x",
            "amqps://h?secret",
            "amqp://h?password=secret",
        ] {
            let message = login(url).unwrap_err().to_string();
            assert!(message.starts_with("The URL is not valid: ") && !message.contains("secret"), "{message}");
        }
    }
}
