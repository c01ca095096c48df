//! TLS for AMQP and the management API alike: a group's certificate files, and plain words for a failed handshake.

use std::error::Error;
use std::sync::Arc;

use harebell_model::group::{Tls, TlsVersion};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, PrivatePkcs8KeyDer};
use rustls::{AlertDescription, CertificateError, ClientConfig, RootCertStore};
use rustls_platform_verifier::BuilderVerifierExt;
use secrecy::{ExposeSecret, SecretString};

use crate::BrokerError;

pub type Config = Arc<ClientConfig>;

type Identity = (Vec<CertificateDer<'static>>, PrivateKeyDer<'static>);

/// With a `ca`, only that authority is trusted. Without one, the system's are.
pub fn configure(tls: &Tls, passphrase: Option<&SecretString>) -> Result<Config, BrokerError> {
    let versions = match tls.min_version {
        Some(TlsVersion::V1_3) => &[&rustls::version::TLS13][..],
        _ => rustls::ALL_VERSIONS,
    };
    let unusable = |error: rustls::Error| BrokerError::Tls { reason: error.to_string(), hint: FILES };
    let provider = rustls::crypto::aws_lc_rs::default_provider().into();
    let builder = ClientConfig::builder_with_provider(provider).with_protocol_versions(versions).map_err(unusable)?;
    let builder = match &tls.ca {
        Some(path) => {
            let mut roots = RootCertStore::empty();
            certificates(path)?.into_iter().try_for_each(|it| roots.add(it)).map_err(|error| bad_file(path, error))?;
            builder.with_root_certificates(roots)
        }
        None => builder.with_platform_verifier().map_err(unusable)?,
    };
    let Some(path) = &tls.certificate else { return Ok(builder.with_no_client_auth().into()) };
    let passphrase = passphrase.map(ExposeSecret::expose_secret);
    let (chain, key) = match path.to_lowercase().rsplit('.').next() {
        Some("p12" | "pfx") => pkcs12(path, passphrase)?,
        _ => (certificates(path)?, pem_key(tls.key.as_ref().unwrap_or(path), passphrase)?),
    };
    let mismatch = |error| bad_file(path, format!("it does not go with its key ({error})"));
    Ok(builder.with_client_auth_cert(chain, key).map_err(mismatch)?.into())
}

fn certificates(path: &str) -> Result<Vec<CertificateDer<'static>>, BrokerError> {
    match CertificateDer::pem_slice_iter(&read(path)?).collect::<Result<Vec<_>, _>>() {
        Ok(certificates) if certificates.is_empty() => Err(bad_file(path, "it holds no PEM certificate")),
        found => found.map_err(|error| bad_file(path, error)),
    }
}

fn pem_key(path: &str, passphrase: Option<&str>) -> Result<PrivateKeyDer<'static>, BrokerError> {
    let text = read(path)?;
    let sections = pem::parse_many(&text).map_err(|error| bad_file(path, error))?;
    if sections.iter().any(|section| section.headers().get("DEK-Info").is_some()) {
        return Err(bad_file(path, "its key has OpenSSL's old encryption. Convert it with `openssl pkcs8 -topk8`"));
    }
    let Some(encrypted) = sections.iter().find(|section| section.tag() == "ENCRYPTED PRIVATE KEY") else {
        return PrivateKeyDer::from_pem_slice(&text).map_err(|_| bad_file(path, "it holds no PEM private key"));
    };
    let key = pkcs8::EncryptedPrivateKeyInfo::try_from(encrypted.contents()).map_err(|error| bad_file(path, error))?;
    let key = key.decrypt(passphrase.unwrap_or_default()).map_err(|_| locked(path, passphrase))?;
    Ok(PrivatePkcs8KeyDer::from(key.as_bytes().to_vec()).into())
}

fn pkcs12(path: &str, passphrase: Option<&str>) -> Result<Identity, BrokerError> {
    let store = p12_keystore::KeyStore::from_pkcs12(&read(path)?, passphrase.unwrap_or_default());
    let store = store.map_err(|error| match error {
        p12_keystore::error::Error::MacError(_) => locked(path, passphrase),
        other => bad_file(path, format!("it is not a PKCS#12 file that can be read ({other})")),
    })?;
    let (_, identity) = store.private_key_chain().ok_or_else(|| bad_file(path, "it holds no private key"))?;
    let chain = identity.chain().iter().map(|certificate| certificate.as_der().to_vec().into()).collect();
    Ok((chain, PrivatePkcs8KeyDer::from(identity.key().to_vec()).into()))
}

const FILES: &str = "Check the group's TLS files: PEM, or PKCS#12 with a name that ends in .p12 or .pfx.";

fn read(path: &str) -> Result<Vec<u8>, BrokerError> {
    std::fs::read(path).map_err(|error| bad_file(path, error))
}

fn bad_file(path: &str, reason: impl std::fmt::Display) -> BrokerError {
    BrokerError::Tls { reason: format!("{path} cannot be used: {reason}"), hint: FILES }
}

fn locked(path: &str, passphrase: Option<&str>) -> BrokerError {
    let problem = if passphrase.is_some() { "does not open with the passphrase" } else { "needs a passphrase" };
    let hint = "Put the passphrase in the variable that the group's passphrase_env names.";
    BrokerError::Tls { reason: format!("{path} {problem}"), hint }
}

/// The handshake's failure, if that is what lies at the bottom of an error.
pub(crate) fn explain(error: &(dyn Error + 'static), server: &str) -> Option<BrokerError> {
    // An I/O error's `source` passes over the error that it wraps.
    let mut causes = std::iter::successors(Some(error), |&error| match error.downcast_ref::<std::io::Error>() {
        Some(error) => error.get_ref().map(|inner| inner as _),
        None => error.source(),
    });
    let cause = causes.find_map(|cause| cause.downcast_ref::<rustls::Error>())?;
    let (problem, hint) = match cause {
        rustls::Error::InvalidCertificate(CertificateError::Expired | CertificateError::ExpiredContext { .. }) => (
            "has a certificate that has expired".into(),
            "Renew the server's certificate, or set this machine's clock.",
        ),
        rustls::Error::InvalidCertificate(CertificateError::UnknownIssuer | CertificateError::BadSignature) => (
            "has a certificate from an authority that is not trusted".into(),
            "Name the authority's certificate in the group's TLS setting ca.",
        ),
        rustls::Error::InvalidCertificate(
            wrong @ (CertificateError::NotValidForName | CertificateError::NotValidForNameContext { .. }),
        ) => (
            format!("has a certificate for another name: {wrong}"),
            "Use a host name that the certificate lists among its subject alternative names.",
        ),
        rustls::Error::AlertReceived(AlertDescription::CertificateExpired) => {
            ("refused our client certificate, which has expired".into(), "Renew the client certificate.")
        }
        rustls::Error::AlertReceived(AlertDescription::CertificateRequired) => {
            ("demands a client certificate".into(), "Name one in the group's TLS setting certificate.")
        }
        rustls::Error::AlertReceived(AlertDescription::UnknownCA | AlertDescription::BadCertificate) => {
            ("does not trust our client certificate".into(), "Use one from an authority that the broker trusts.")
        }
        rustls::Error::InvalidMessage(_) => ("does not speak TLS".into(), PORTS),
        other => (format!("did not complete the handshake: {other}"), PORTS),
    };
    Some(BrokerError::Tls { reason: format!("{server} {problem}"), hint })
}

const PORTS: &str =
    "Check the ports, which are usually 5671 and 15671 for TLS, the TLS version, and the client certificate.";
