//! The saved positions of the diagram's cards.

use harebell_model::limits;

use super::api::*;
use crate::dispatch::Context;
use crate::error::{ApiError, Result};

pub(crate) async fn get(context: &Context, request: GetLayout) -> Result<Layout> {
    let solution = context.newest(request.solution.as_deref()).await?.solution;
    Ok(Layout { positions: context.store.positions(&solution.id).await? })
}

pub(crate) async fn set(context: &Context, request: SetLayout) -> Result<Layout> {
    // A party can have a card on either side, and a key holds a name.
    let (most, longest) = (2 * limits::ELEMENTS, 2 * limits::NAME_BYTES);
    if request.positions.len() > most || request.positions.keys().any(|key| key.len() > longest) {
        return Err(ApiError::invalid_request(format!("a layout has at most {most} keys of {longest} bytes")));
    }
    let solution = context.newest(request.solution.as_deref()).await?.solution;
    context.store.set_positions(&solution.id, request.positions, request.replace == Some(true)).await?;
    Ok(Layout { positions: context.store.positions(&solution.id).await? })
}
