//! The gRPC protocol and access files.
