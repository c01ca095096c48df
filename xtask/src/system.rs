//! The operating system's packages: installed on Debian and Ubuntu, and elsewhere listed for the user to install.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, bail};

use crate::shell::{ask, is_on_path, run};

pub struct Package {
    sign: Sign,
    debian: &'static str,
    fedora: &'static str,
    arch: &'static str,
    /// `None` for what only Linux needs.
    homebrew: Option<&'static str>,
}

/// How to tell that a package is there, whoever installed it.
enum Sign {
    Program(&'static str),
    Library(&'static str),
    AnyFile(&'static [&'static str]),
}

pub static TO_BUILD: [Package; 3] = [
    linux(Sign::Program("pkg-config"), "pkg-config", "pkgconf-pkg-config", "pkgconf"),
    linux(Sign::Library("webkit2gtk-4.1"), "libwebkit2gtk-4.1-dev", "webkit2gtk4.1-devel", "webkit2gtk-4.1"),
    linux(Sign::Library("dbus-1"), "libdbus-1-dev", "dbus-devel", "dbus"),
];

pub static TO_TEST: [Package; 7] = [
    linux(Sign::AnyFile(&["/usr/bin/aiosmtpd"]), "python3-aiosmtpd", "python3-aiosmtpd", "python-aiosmtpd"),
    linux(Sign::Program("dbus-daemon"), "dbus-daemon", "dbus-daemon", "dbus"),
    linux(Sign::Program("openssl"), "openssl", "openssl", "openssl"),
    linux(Sign::Program("chromium"), "chromium", "chromium", "chromium"),
    linux(Sign::Program("Xvfb"), "xvfb", "xorg-x11-server-Xvfb", "xorg-server-xvfb"),
    linux(Sign::Program("xdotool"), "xdotool", "xdotool", "xdotool"),
    linux(Sign::Program("WebKitWebDriver"), "webkit2gtk-driver", "webkitgtk6.0", "webkitgtk-6.0"),
];

pub static TO_BENCH: [Package; 2] = [
    linux(Sign::Program("javac"), "default-jdk-headless", "java-latest-openjdk-devel", "jdk-openjdk"),
    linux(
        Sign::AnyFile(&["/usr/share/java/amqp-client.jar"]),
        "librabbitmq-client-java",
        "rabbitmq-java-client",
        "rabbitmq-java-client",
    ),
];

pub static RABBITMQ: Package = Package {
    sign: Sign::AnyFile(&[
        "/usr/lib/rabbitmq/bin/rabbitmq-server",
        "/opt/homebrew/opt/rabbitmq/sbin/rabbitmq-server",
        "/usr/local/opt/rabbitmq/sbin/rabbitmq-server",
    ]),
    debian: "rabbitmq-server",
    fedora: "rabbitmq-server",
    arch: "rabbitmq",
    homebrew: Some("rabbitmq"),
};

const fn linux(sign: Sign, debian: &'static str, fedora: &'static str, arch: &'static str) -> Package {
    Package { sign, debian, fedora, arch, homebrew: None }
}

pub fn install_missing(packages: &[&Package]) -> Result<()> {
    let missing: Vec<&Package> = packages.iter().copied().filter(|package| package.is_missing()).collect();
    let names = |name: fn(&Package) -> &'static str| missing.iter().map(|package| name(package)).collect::<Vec<_>>();
    if missing.is_empty() {
        return Ok(());
    }
    let command = if cfg!(target_os = "macos") {
        format!("brew install {}", names(|package| package.homebrew.unwrap_or_default()).join(" "))
    } else if is_on_path("apt-get") && is_on_path("dpkg") {
        return install_with_apt(&names(|package| package.debian));
    } else if is_on_path("dnf") {
        format!("sudo dnf install {}", names(|package| package.fedora).join(" "))
    } else if is_on_path("pacman") {
        format!("sudo pacman -S --needed {}", names(|package| package.arch).join(" "))
    } else {
        let debian = names(|package| package.debian).join(" ");
        bail!("some system packages are missing. Install what Debian calls {debian}, then run this again");
    };
    bail!("some system packages are missing. Install them, then run this again:\n\n    {command}\n")
}

fn install_with_apt(names: &[&str]) -> Result<()> {
    eprintln!("Installing the system packages {}", names.join(", "));
    // One broken source fails the update, though the lists that matter may be fine. The install will tell.
    if let Err(error) = run(&mut as_root(&["apt-get", "update", "--quiet"])) {
        eprintln!("{error:#}");
    }
    let install = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "install", "--yes", "--no-install-recommends"];
    run(as_root(&install).args(names))?;
    if names.contains(&RABBITMQ.debian) && Path::new("/run/systemd/system").exists() {
        eprintln!("Turning off the service that the package started: Harebell runs a node of its own, on loopback");
        run(&mut as_root(&["systemctl", "disable", "--now", "rabbitmq-server"]))?;
    }
    Ok(())
}

fn as_root(words: &[&str]) -> Command {
    let is_root = ask("id", &["-u"]).as_deref() == Some("0");
    let words = if is_root { words.to_vec() } else { [&["sudo"], words].concat() };
    let mut command = Command::new(words[0]);
    command.args(&words[1..]);
    command
}

impl Package {
    fn is_missing(&self) -> bool {
        let needed = cfg!(target_os = "linux") || (cfg!(target_os = "macos") && self.homebrew.is_some());
        needed
            && !match self.sign {
                Sign::Program(name) => is_on_path(name),
                Sign::Library(name) => ask("pkg-config", &["--exists", name]).is_some(),
                Sign::AnyFile(paths) => paths.iter().any(|path| Path::new(path).is_file()),
            }
    }
}
