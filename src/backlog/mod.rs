//! Where plans live, their documents, and what they record. Knows nothing of what changed.

pub mod find;
pub mod item;
pub mod recorded_hash;
