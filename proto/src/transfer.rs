//! Receiving an instance.

use crate::v1::Chunk;
use campaign::ContentId;
use problems::Instance;
use tonic::{Status, Streaming};

/// Collects the chunks of an instance, checks them against its hash, and decodes them. Also gives their size.
pub async fn receive_instance(content: ContentId, mut chunks: Streaming<Chunk>) -> Result<(Instance, usize), Status> {
    let mut bytes = Vec::new();
    while let Some(chunk) = chunks.message().await? {
        bytes.extend(chunk.data);
    }
    let decode = move || {
        let instance = campaign::content::decode(&bytes).ok().filter(|_| ContentId::of(&bytes) == content)?;
        Some((instance, bytes.len()))
    };
    let decoded = tokio::task::spawn_blocking(decode).await.ok().flatten();
    decoded
        .ok_or_else(|| Status::data_loss(format!("the stored instance {content} is damaged; run `phasesweep verify`")))
}
