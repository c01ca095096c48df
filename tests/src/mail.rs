//! A real mail server, aiosmtpd, with a port for each kind of security.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::{Process, scratch_folder};

const CERTIFICATES: &str = "
new='openssl req -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes'
$new -x509 -subj /CN=ca -keyout ca.key -out ca.pem
$new -subj /CN=server -keyout server.key -out server.csr
echo subjectAltName=IP:127.0.0.1 > server.ext
openssl x509 -req -in server.csr -CA ca.pem -CAkey ca.key -CAcreateserial -days 2 -extfile server.ext -out server.pem";

pub struct MailServer {
    pub plain: u16,
    /// It demands the user `alerts` with [`MailServer::PASSWORD`].
    pub starttls: u16,
    pub tls: u16,
    /// The authority that signed its certificate.
    pub ca: PathBuf,
    process: Process,
}

impl MailServer {
    pub const PASSWORD: &str = "stamp-and-seal-4711";

    pub fn start() -> Self {
        let folder = scratch_folder();
        let made = Command::new("sh").args(["-ec", CERTIFICATES]).current_dir(&folder).output().expect("a shell");
        assert!(made.status.success(), "{made:?}");
        // The system's own, which has the system's packages.
        let mut python = Command::new("/usr/bin/python3");
        python.args(["-c", include_str!("mail.py"), Self::PASSWORD]).current_dir(&folder);
        let mut process = Process::spawn(python.stdin(Stdio::piped()).stdout(Stdio::piped()));
        let [plain, starttls, tls] = serde_json::from_str(&process.read_line()).expect("three ports");
        Self { plain, starttls, tls, ca: folder.join("ca.pem"), process }
    }

    /// Waits for a message: its `recipients`, its decoded `headers`, and its `parts` by content type.
    pub fn next_message(&mut self) -> Value {
        serde_json::from_str(&self.process.read_line()).expect("JSON")
    }
}
