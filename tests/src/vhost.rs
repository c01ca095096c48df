use harebell_broker::local::Ports;
use serde_json::json;
use uuid::Uuid;

use crate::amqp::Amqp;
use crate::keeper;
use crate::management::{Management, segment};

/// The variable from which a [`Vhost::group`] takes its password.
pub const PASSWORD_ENV: &str = "TEST_BROKER_PASSWORD";

/// One test's part of the shared broker, with a user who has the rights that Harebell asks for and no more.
pub struct Vhost {
    pub name: String,
    pub username: String,
    pub password: String,
    pub ports: Ports,
    pub management: Management,
}

impl Vhost {
    pub async fn create() -> Self {
        Self::at(keeper::broker()).await
    }

    /// On another broker than the shared one.
    pub async fn at(ports: Ports) -> Self {
        let id = format!("{:08x}", fastrand::u32(..));
        // Both need escaping in a URL.
        let (name, password) = (format!("tests/{id}"), format!("p@ss/{}", Uuid::new_v4().simple()));
        let username = format!("user-{id}");

        let management = Management::new(ports.management, &name);
        management.put("vhosts/{vhost}", json!({})).await;
        let user = json!({ "password": password, "tags": "policymaker,monitoring" });
        management.put(&format!("users/{username}"), user).await;
        for user in ["guest", &username] {
            let everything = json!({ "configure": ".*", "write": ".*", "read": ".*" });
            management.put(&format!("permissions/{{vhost}}/{user}"), everything).await;
        }
        Self { name, username, password, ports, management }
    }

    pub async fn amqp(&self) -> Amqp {
        Amqp::connect(&format!("amqp://guest:guest@127.0.0.1:{}/{}", self.ports.amqp, segment(&self.name))).await
    }

    /// For this vhost's own user, at these ports.
    pub fn url(&self, ports: &[u16]) -> String {
        let hosts: Vec<_> = ports.iter().map(|port| format!("127.0.0.1:{port}")).collect();
        format!("amqp://{}:{}@{}/{}", self.username, segment(&self.password), hosts.join(","), segment(&self.name))
    }

    /// The TOML table of a deployment group that points here. Further keys may be appended.
    pub fn group(&self, group: &str) -> String {
        let Self { name, username, ports: Ports { amqp, management }, .. } = self;
        format!(
            r#"
[groups.{group}]
servers = [{{ host = "127.0.0.1", port = {amqp}, management_port = {management} }}]
vhost = "{name}"
username = "{username}"
password_env = "{PASSWORD_ENV}"
"#
        )
    }
}
