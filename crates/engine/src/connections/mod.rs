//! Gets from a group to its broker: the address, the password, and a session that is known to work.

pub mod api;
pub mod checks;
pub mod local;
pub mod passwords;
pub mod vhost;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use harebell_broker::management::{Management, Node};
use harebell_broker::{Amqp, BrokerError, Login};
use harebell_model::group::{Group, GroupSettings, Server, Tls};
use secrecy::SecretString;

use self::local::PrivateNode;
use self::passwords::Passwords;
use crate::engine::Shared;
use crate::error::{ApiError, ErrorCode, Result};
use crate::jobs::locked;

pub(crate) struct Connections {
    sessions: Mutex<HashMap<Account, Arc<Session>>>,
    pub passwords: Passwords,
    node: PrivateNode,
}

/// A broker that has taken our login. AMQP goes first, because only it tells a wrong password from a missing vhost
/// or missing rights; what then fails over HTTP is the management plugin's.
pub(crate) struct Session {
    pub login: Login,
    /// For short requests. Anything that publishes or consumes opens its own connection.
    pub amqp: Amqp,
    pub management: Management,
    version: tokio::sync::OnceCell<String>,
}

impl Session {
    async fn open(login: Login) -> std::result::Result<Self, BrokerError> {
        let amqp = Amqp::connect(&login, "control").await?;
        Ok(Self { management: Management::new(amqp.server(), &login)?, amqp, login, version: Default::default() })
    }

    /// The first call shows within seconds whether the management API is there at all.
    pub async fn version(&self) -> Result<&str> {
        Ok(self.version.get_or_try_init(|| self.management.version()).await?)
    }

    /// None for a user without the tag `monitoring`.
    pub async fn nodes(&self) -> Result<Option<Vec<Node>>> {
        match self.management.nodes().await {
            Err(BrokerError::AccessRefused { .. }) => Ok(None),
            nodes => Ok(Some(nodes?)),
        }
    }
}

/// What decides which session a group can use.
#[derive(PartialEq, Eq, Hash)]
struct Account {
    local: bool,
    tls: Option<Tls>,
    servers: Vec<Server>,
    vhost: String,
    username: String,
    password_env: Option<String>,
}

impl Account {
    fn of(settings: &GroupSettings) -> Self {
        let GroupSettings { local, tls, servers, vhost, username, password_env, .. } = settings.clone();
        Self { local, tls, servers, vhost, username, password_env }
    }
}

impl Shared {
    pub(crate) async fn session(&self, group: &Group) -> Result<Arc<Session>> {
        let session = self.stopping.run_until_cancelled(self.connections.session(group)).await;
        session.unwrap_or_else(|| Err(ApiError::cancelled()))
    }

    /// Reads from the management API. After a failure it looks at the broker afresh, so that one which has gone down
    /// or changed its password is reported as that, and not as a fault of the plugin.
    pub(crate) async fn inspect<T, Reading: Future<Output = Result<T>>>(
        &self,
        group: &Group,
        read: impl Fn(Arc<Session>) -> Reading,
    ) -> Result<T> {
        let attempt = async |session: Arc<Session>| {
            session.version().await?;
            read(session).await
        };
        let session = self.session(group).await?;
        let outcome = self.stopping.run_until_cancelled(attempt(session)).await.ok_or_else(ApiError::cancelled)?;
        if outcome.is_err() {
            locked(&self.connections.sessions).remove(&Account::of(&group.settings));
            self.session(group).await?;
        }
        outcome
    }
}

impl Connections {
    pub fn new(node_folder: PathBuf) -> Self {
        Self { sessions: Mutex::default(), passwords: Passwords::default(), node: PrivateNode::new(node_folder) }
    }

    async fn session(&self, group: &Group) -> Result<Arc<Session>> {
        let account = Account::of(&group.settings);
        if let Some(session) = locked(&self.sessions).get(&account).filter(|session| session.amqp.is_connected()) {
            return Ok(session.clone());
        }
        let session = Arc::new(match group.settings.local {
            true => self.node.session(&group.settings.vhost).await?,
            false => self.log_in(group, self.passwords.find(group).await?).await?,
        });
        locked(&self.sessions).insert(account, session.clone());
        Ok(session)
    }

    /// Opens a session that is not kept, to try settings or a password.
    pub async fn log_in(&self, group: &Group, password: SecretString) -> Result<Session> {
        Ok(Session::open(login(group, password)?).await?)
    }

    pub async fn close(&self) {
        let sessions: Vec<_> = locked(&self.sessions).drain().map(|(_, session)| session).collect();
        futures::future::join_all(sessions.iter().map(|session| session.amqp.close())).await;
        self.node.leave().await;
    }
}

fn login(group: &Group, password: SecretString) -> Result<Login> {
    let GroupSettings { servers, vhost, username, tls, .. } = group.settings.clone();
    if servers.is_empty() {
        return Err(ApiError::new(ErrorCode::InvalidSolution, format!("The group {} has no servers", group.name))
            .hint("Add a server to it, or make it local."));
    }
    let configure = |tls: Tls| {
        let passphrase = tls.passphrase_env.as_ref().map(|variable| {
            let unset = format!("The passphrase of the group {} is in {variable}, which is not set", group.name);
            let unset = ApiError::new(ErrorCode::Tls, unset).hint(format!("Set {variable} before you start Harebell."));
            std::env::var(variable).map(SecretString::from).map_err(|_| unset)
        });
        Ok::<_, ApiError>(harebell_broker::tls::configure(&tls, passphrase.transpose()?.as_ref())?)
    };
    Ok(Login { servers, vhost, username, password, tls: tls.map(configure).transpose()? })
}
