//! The trail of who did what to a group's messages.

use harebell_store::audit::Deed;
use harebell_store::groups::GroupKey;

use crate::api::{AuditTrail, ListAudit};
use crate::dispatch::Context;
use crate::error::Result;
use crate::failed::page_size;

impl Context {
    /// The handler says what was done, as only it knows the counts. The dispatcher has said by whom.
    pub(crate) async fn audit(&self, key: &GroupKey, deed: Deed) -> Result<i64> {
        Ok(self.store.audit(key, &self.caller.name, deed).await?)
    }
}

pub(crate) async fn list(context: &Context, request: ListAudit) -> Result<AuditTrail> {
    let (key, before) = (context.target(&request.scope).await?.key, request.before.unwrap_or(i64::MAX));
    Ok(AuditTrail { entries: context.store.audit_trail(&key, before, page_size(request.limit)).await? })
}
