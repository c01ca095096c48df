//! TLS against a broker that demands a client certificate, with files as OpenSSL makes them.

use std::fs;
use std::path::Path;
use std::process::Command;

use harebell_broker::local::LocalNode;
use harebell_tests::{Cli, ClosedPort};

use crate::depot::*;

const CERTIFICATES: &str = r#"
for ca in ca stranger; do
  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=$ca -keyout $ca.key -out $ca.pem
done
issue() {
  openssl req -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=$1 -keyout $1.key -out $1.csr
  echo "subjectAltName=DNS:localhost" > $1.ext
  openssl x509 -req -in $1.csr -CA $2.pem -CAkey $2.key -CAcreateserial -days $3 -extfile $1.ext -out $1.pem
}
issue server ca 2; issue client ca 2; issue expired ca 0; issue outsider stranger 2
openssl pkcs8 -topk8 -in client.key -passout 'pass:open sesame' -out locked.key
openssl pkcs12 -export -in client.pem -inkey client.key -passout 'pass:open sesame' -out client.p12
cat client.pem client.key | sed 's/$/\r/' > both.pem
"#;

pub fn make_certificates(folder: &Path) {
    let made = Command::new("sh").args(["-ec", CERTIFICATES]).current_dir(folder).output().unwrap();
    assert!(made.status.success(), "{made:?}");
}

/// A node with this certificate. Gives its TLS ports as the end of a `--server`, and its plain ones.
pub async fn broker(folder: &Path, certificate: &str) -> (LocalNode, String, String) {
    let home = folder.join(certificate);
    let [amqp, management] = [ClosedPort::reserve(), ClosedPort::reserve()].map(|port| port.port());
    let mut settings = format!(
        "listeners.ssl.1 = 127.0.0.1:{amqp}\nmanagement.ssl.ip = 127.0.0.1\nmanagement.ssl.port = {management}\n\
         log.file.level = info\n"
    );
    for section in ["ssl_options", "management.ssl"] {
        for (key, file) in [
            ("cacertfile", "ca.pem".into()),
            ("certfile", format!("{certificate}.pem")),
            ("keyfile", format!("{certificate}.key")),
        ] {
            settings += &format!("{section}.{key} = {}\n", folder.join(file).display());
        }
        settings += &format!("{section}.verify = verify_peer\n{section}.fail_if_no_peer_cert = true\n");
    }
    fs::create_dir_all(home.join("conf.d")).unwrap();
    fs::write(home.join("conf.d/tls.conf"), settings).unwrap();
    let node = LocalNode::new(home);
    let plain = node.hold().await.unwrap();
    (node, format!("{amqp}:{management}"), format!("{}:{}", plain.amqp, plain.management))
}

#[tokio::test]
async fn every_form_of_certificate_connects_and_every_fault_is_named() {
    let cli = Cli::fresh().with_env("RIGHT", "open sesame").with_env("WRONG", "guess");
    make_certificates(&cli.folder);
    let ((node, ports, plain), (old_node, old_ports, _)) =
        tokio::join!(broker(&cli.folder, "server"), broker(&cli.folder, "expired"));
    let point_at = async |server: &str, tls: &str| {
        let [host, port, management] = server.split(':').collect::<Vec<_>>()[..] else { unreachable!() };
        let server = format!("{{ host = '{host}', port = {port}, management_port = {management} }}");
        cli.import(&format!("{DESIGN}[groups.Test]\nservers = [{server}]\ntls = {{ {tls} }}")).await;
    };
    let (server, client) = (format!("localhost:{ports}"), "certificate = 'client.pem', key = 'client.key'");

    for (tls, command) in [
        (client, "deploy"),
        ("certificate = 'both.pem', min_version = '1.3'", "plan"),
        ("certificate = 'client.pem', key = 'locked.key', passphrase_env = 'RIGHT'", "queues"),
        ("certificate = 'client.p12', passphrase_env = 'RIGHT'", "queues"),
    ] {
        point_at(&server, &format!("ca = 'ca.pem', {tls}")).await;
        cli.ok(&[command, "--yes"]).await;
    }
    assert!(names(&cli.json(&["queues"]).await["queues"]).contains(&SORTER));

    let files = format!("cacertfile={0}/ca.pem&certfile={0}/client.p12&password=open%20sesame", cli.folder.display());
    let url = format!("amqps://localhost:{}?{files}", ports.split(':').next().unwrap());
    let dock = harebell_party::Party::connect(&url, "Harebell.Depot", "Dock").await.unwrap();
    dock.send("Parcels.Lost", "over TLS").await.and(dock.drain().await).unwrap();
    assert!(cli.ok(&["receive", "--party", "Tracker", "--count", "1"]).await.contains("over TLS"));

    let trusting = format!("ca = 'ca.pem', {client}");
    for (server, tls, cause) in [
        (&format!("localhost:{old_ports}"), &*trusting, "has a certificate that has expired"),
        (&format!("127.0.0.1:{ports}"), &trusting, "has a certificate for another name"),
        (&server, &format!("ca = 'stranger.pem', {client}"), "authority that is not trusted"),
        (&server, client, "authority that is not trusted"),
        (&server, "ca = 'ca.pem'", "demands a client certificate"),
        (
            &server,
            "ca = 'ca.pem', certificate = 'outsider.pem', key = 'outsider.key'",
            "does not trust our client certificate",
        ),
        (
            &server,
            "ca = 'ca.pem', certificate = 'expired.pem', key = 'expired.key'",
            "client certificate, which has expired",
        ),
        (&server, "ca = 'ca.pem', certificate = 'client.pem', key = 'server.key'", "does not go with its key"),
        (
            &server,
            "ca = 'ca.pem', certificate = 'client.p12', passphrase_env = 'WRONG'",
            "does not open with the passphrase",
        ),
        (&server, "ca = 'ca.pem', certificate = 'client.pem', key = 'locked.key'", "needs a passphrase"),
        (&server, "ca = 'absent.pem'", "absent.pem cannot be used"),
        (&format!("localhost:{plain}"), &trusting, "does not speak TLS"),
    ] {
        point_at(server, tls).await;
        let checks = cli.run(&["group", "test", "Test", "--json"]).await.exits(1).json()["checks"].take();
        for check in items(&checks).iter().filter(|check| check["outcome"] != "skipped") {
            assert!(check["code"] == "tls" && text(&check["message"]).contains(cause), "{tls}: {check}");
        }
        assert!(text(&cli.error(&["plan"]).await["message"]).contains(cause), "{tls}");
    }
    tokio::try_join!(node.unhold(), old_node.unhold()).unwrap();
}
