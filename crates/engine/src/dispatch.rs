//! The one way into the engine. Roles and tracing live here, so no face and no handler can forget them.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::value::{RawValue, to_raw_value};
use tracing::Instrument;
use ts_rs::TS;

use crate::Engine;
use crate::engine::Shared;
use crate::error::{ApiError, ErrorCode, Result};

/// A row of the command table.
pub trait Request: DeserializeOwned + Send + 'static {
    const NAME: &str;
    const ROLE: Role;
    type Response: Serialize + Send + 'static;

    #[doc(hidden)]
    fn handle(self, context: &Context) -> impl Future<Output = Result<Self::Response>> + Send;
}

/// Anyone with a role may view, and an administrator may do everything.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Viewer,
    Operator,
    Designer,
    Deployer,
    Administrator,
}

#[derive(Debug, Clone)]
pub struct Caller {
    pub name: String,
    pub role: Role,
}

impl Caller {
    /// The person at this machine, who can read the database anyway.
    pub fn local() -> Self {
        let name = ["USER", "USERNAME"].into_iter().find_map(|variable| std::env::var(variable).ok());
        Self { name: name.unwrap_or_else(|| "local".into()), role: Role::Administrator }
    }

    pub(crate) fn require(&self, role: Role, action: &str) -> Result<()> {
        let message = || format!("{action} needs the role {role:?}, which {} does not have", self.name);
        let may = role == Role::Viewer || self.role == role || self.role == Role::Administrator;
        may.then_some(()).ok_or_else(|| ApiError::new(ErrorCode::Forbidden, message()))
    }
}

/// What a handler works with.
pub struct Context {
    pub(crate) engine: Engine,
    pub(crate) caller: Caller,
}

impl std::ops::Deref for Context {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.engine
    }
}

/// The response of a command that has nothing to say.
#[derive(Debug, Serialize, TS)]
pub struct Done {}

impl Engine {
    /// Runs a command. It runs to its end even if the caller stops waiting, so that a closed tab cannot cut it off
    /// between two steps. To stop long work, use `job.cancel`.
    pub async fn run<R: Request>(&self, caller: &Caller, request: R) -> Result<R::Response> {
        caller.require(R::ROLE, R::NAME)?;
        if self.stopping.is_cancelled() {
            return Err(ApiError::cancelled());
        }
        let context = Context { engine: self.clone(), caller: caller.clone() };
        let span = tracing::info_span!("command", name = R::NAME, caller = caller.name);
        let work = async move {
            let outcome = request.handle(&context).await;
            // Requests are never logged: they hold passwords and message bodies.
            match &outcome {
                Ok(_) => tracing::debug!("done"),
                Err(error) if R::ROLE == Role::Viewer => tracing::debug!(code = ?error.code, "failed"),
                Err(error) => tracing::info!(code = ?error.code, "failed"),
            }
            outcome
        };
        self.tasks.spawn(Box::pin(work).instrument(span)).await.map_err(ApiError::internal)?
    }

    /// The answer is text, as a tree of values takes ten times the memory.
    pub(crate) async fn run_json<R: Request>(&self, caller: &Caller, request: Value) -> Result<Box<RawValue>> {
        let request = serde_json::from_value::<R>(request)
            .map_err(|error| ApiError::new(ErrorCode::InvalidRequest, format!("This is not valid: {error}")))?;
        to_raw_value(&self.run(caller, request).await?).map_err(ApiError::internal)
    }
}
