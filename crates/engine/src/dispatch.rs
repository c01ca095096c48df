//! The one way into the engine. Roles and tracing live here, so no face and no handler can forget them.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::{RawValue, to_raw_value};
use tracing::Instrument;
use ts_rs::TS;

use crate::access::place::Place;
use crate::engine::Shared;
use crate::error::{ApiError, ErrorCode, Result};
use crate::{Caller, Engine, Role};

/// A row of the command table.
pub trait Request: DeserializeOwned + Send + 'static {
    const NAME: &str;
    /// It needs all of them.
    const ROLES: &[Role];
    type Response: Serialize + Send + 'static;

    #[doc(hidden)]
    fn place(&mut self) -> Place<'_>;

    #[doc(hidden)]
    fn handle(self, context: &Context) -> impl Future<Output = Result<Self::Response>> + Send;
}

/// What a handler works with.
#[derive(Clone)]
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
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Done {}

type Pending<'a, T> = futures::future::BoxFuture<'a, Result<T>>;

impl Engine {
    /// Runs a command. It runs to its end even if the caller stops waiting, so that a closed tab cannot cut it off
    /// between two steps. To stop long work, use `job.cancel`.
    pub async fn run<R: Request>(&self, caller: &Caller, mut request: R) -> Result<R::Response> {
        let context = self.admit(caller, R::NAME, R::ROLES, request.place()).await?;
        self.execute(context, request).await
    }

    /// The answer is text, as a tree of values takes ten times the memory.
    pub(crate) async fn run_json<R: Request>(&self, caller: &Caller, json: Value) -> Result<Box<RawValue>> {
        let mut request = R::deserialize(&json)
            .map_err(|error| ApiError::new(ErrorCode::InvalidRequest, format!("This is not valid: {error}")))?;
        let context = self.admit(caller, R::NAME, R::ROLES, request.place()).await?;
        let listed = if let Place::Listing(scope) = request.place() { Some(scope.clone()) } else { None };
        let question = listed.map(|scope| (context.clone(), scope, json));
        let answer: Pending<_> =
            Box::pin(async { to_raw_value(&self.execute(context, request).await?).map_err(ApiError::internal) });
        match question {
            Some((context, scope, json)) => context.share(&self.answers, R::NAME, &scope, json, answer).await,
            None => answer.await,
        }
    }

    pub(crate) fn admit<'a>(
        &self,
        caller: &Caller,
        name: &'a str,
        roles: &'a [Role],
        place: Place<'a>,
    ) -> Pending<'a, Context> {
        let context = Context { engine: self.clone(), caller: caller.clone() };
        Box::pin(async move {
            if context.stopping.is_cancelled() {
                return Err(ApiError::cancelled());
            }
            let outcome = context.authorise(name, roles, place).await;
            outcome.inspect_err(
                |error| tracing::debug!(name, caller = context.caller.name, code = ?error.code, "refused"),
            )?;
            Ok(context)
        })
    }

    async fn execute<R: Request>(&self, context: Context, request: R) -> Result<R::Response> {
        let span = tracing::info_span!("command", name = R::NAME, caller = context.caller.name);
        let work = async move {
            let outcome = request.handle(&context).await;
            // Requests are never logged: they hold passwords and message bodies.
            match &outcome {
                Ok(_) => tracing::debug!("done"),
                Err(error) if R::ROLES == [Role::Viewer] => tracing::debug!(code = ?error.code, "failed"),
                Err(error) => tracing::info!(code = ?error.code, "failed"),
            }
            outcome
        };
        self.tasks.spawn(Box::pin(work).instrument(span)).await.map_err(ApiError::internal)?
    }
}
